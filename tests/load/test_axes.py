"""Channels, slices and times: in stacks that tifffile, NumPy and Astropy write."""
import itertools
import json
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from astropy.io import fits

from support import column, failure, parse, run, save, table

SIZES = {"C": 2, "Z": 3, "T": 4, "P": 2}


def stack(axes):
    """Frames of 5×6 whose mean is 100 t + 10 z + c + 1000 p."""
    index = dict(zip(axes, np.indices([SIZES[axis] for axis in axes])))
    means = sum(index.get(axis, 0) * 10**power for power, axis in enumerate("CZTP"))
    return (means[..., None, None] + np.zeros((5, 6))).astype("u2")


def over_frames(path, *options):
    return table("profile", "--axis", "frames", *options, path)


def assert_positions(rows, pixels):
    """The frames are in the array's order, and each one's mean spells its c, z and t."""
    assert column(rows, "mean") == pixels.mean((-2, -1)).ravel().tolist()
    assert column(rows, "frame") == list(range(len(rows)))
    for row in rows:
        assert float(row["mean"]) % 1000 == int(row["t"] + row["z"] + row["c"])


@pytest.fixture
def hyperstack(tmp_path):
    path = tmp_path / "hyperstack.tif"
    tifffile.imwrite(path, stack("TZC"), imagej=True, metadata={"axes": "TZCYX", "finterval": 0.1})
    return path


def rewrite(path, old, new):
    text = tifffile.tiffcomment(path)
    assert old in text
    tifffile.tiffcomment(path, text.replace(old, new).encode())


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_a_hyperstack_has_three_axes(hyperstack, device):
    rows = over_frames(hyperstack, "--device", device)
    assert_positions(rows, stack("TZC"))
    rows = over_frames(hyperstack, "--device", device, "--plane", "c=1,z=2")
    assert_positions(rows, stack("TZC")[:, 2, 1])
    assert [row["time_s"] for row in rows] == ["0", "0.1", "0.2", "0.3"]


def test_frames_are_counted_in_the_plane(hyperstack):
    [row] = table("stats", "--plane", "z=1", "--frame", 5, hyperstack)
    assert row["mean"] == "211" and "c" not in row
    rows = table("stats", "--plane", "t=3", "--frame", "all", hyperstack)
    assert_positions(rows, stack("TZC")[3])
    [info] = table("info", "--plane", "c=0", hyperstack)
    assert info["frames"] == "12" and "t=4 z=3 c=2" in info["notes"]
    assert "the plane has 4" in failure("stats", "--plane", "c=0,z=0", "--frame", 4, hyperstack)


def test_json_records_the_position(hyperstack):
    done = run("stats", "--format", "json", "--plane", "c=1,z=2", "--frame", 3, hyperstack)
    record = json.loads(done.stdout)
    assert [record[key] for key in ("c", "z", "t", "time_s")] == [1, 2, 3, 0.3]


def test_as_stored_gives_bare_frames(hyperstack):
    rows = over_frames(hyperstack, "--as-stored")
    assert len(rows) == 24 and not {"c", "z", "t", "time_s"} & set(rows[0])


def test_a_plane_that_is_not_there(hyperstack, tmp_path):
    assert "no plane c=2" in failure("stats", "--plane", "c=2", hyperstack)
    assert "declares no axes" in failure("stats", "--plane", "z=0", save(tmp_path, stack("Z")))
    for text in ("", "c", "c=", "c=-1", "c=1,c=0", "q=1", "c=1,", "c=1.5", "c=99999999999"):
        assert "--plane" in failure("stats", "--plane", text, hyperstack, status=2)


@pytest.mark.parametrize("unit, seconds", [("ms", 0.0025), ("min", 150), ("beats", None)])
def test_imagej_units_of_time(tmp_path, unit, seconds):
    path = tmp_path / "timed.tif"
    tifffile.imwrite(path, stack("T"), imagej=True,
                     metadata={"axes": "TYX", "finterval": 2.5, "tunit": unit})
    if seconds:
        assert column(over_frames(path), "time_s") == pytest.approx(np.arange(4) * seconds)
    else:
        assert "time_s" not in over_frames(path)[0]
        assert "unit is unknown" in table("info", path)[0]["notes"]


@pytest.mark.parametrize("axes", ["".join(order) for order in itertools.permutations("CZT")])
@pytest.mark.parametrize("ome", [True, False])
def test_every_dimension_order(tmp_path, axes, ome):
    path = tmp_path / "stack.tif"
    pixels = stack(axes)
    tifffile.imwrite(path, pixels, ome=ome, photometric="minisblack",
                     metadata={"axes": axes + "YX"})
    assert_positions(over_frames(path), pixels)
    assert_positions(over_frames(path, "--device", "cpu", "--plane", "z=1"),
                     pixels.take(1, axes.index("Z")))


def test_other_axes_repeat_the_positions(tmp_path):
    path = tmp_path / "stack.tif"
    tifffile.imwrite(path, stack("TPC"), photometric="minisblack", metadata={"axes": "TPCYX"})
    assert_positions(over_frames(path, "--plane", "c=1"), stack("TPC")[:, :, 1])


def test_ome_timestamps_come_before_its_increment(tmp_path):
    path = tmp_path / "stack.ome.tif"
    metadata = {"axes": "TCYX", "TimeIncrement": 250, "TimeIncrementUnit": "ms"}
    tifffile.imwrite(path, stack("TC"), metadata=metadata)
    assert column(over_frames(path, "--plane", "c=1"), "time_s") == [0, 0.25, 0.5, 0.75]
    stamps = [0, 0.5, 3, 3.5, 7, 7.5, 20, 20.5]
    metadata["Plane"] = {"DeltaT": stamps, "DeltaTUnit": ["min"] * 8}
    tifffile.imwrite(path, stack("TC"), metadata=metadata)
    assert column(over_frames(path, "--plane", "c=1"), "time_s") == [30, 210, 450, 1230]


@pytest.mark.parametrize("name, has_other_file", [("run.ome.tif", True), ("renamed.tif", False)])
def test_ome_planes_in_a_file_that_does_not_give_its_own_uuid(tmp_path, name, has_other_file):
    path = tmp_path / name
    tifffile.imwrite(path, stack("TZC"), ome=True, metadata={"axes": "TZCYX"})
    text = re.sub(r' UUID="[^"]*"', "", tifffile.tiffcomment(path))
    image = re.search("<Image.*</Image>", text)[0]
    own, other = (re.sub("(<TiffData[^>]*)/>",
                         rf'\1><UUID FileName="{stem}.ome.tif">urn:uuid:{stem}</UUID></TiffData>',
                         image) for stem in ("run", "other"))
    tifffile.tiffcomment(path, text.replace(image, other * has_other_file + own).encode())
    assert_positions(over_frames(path), stack("TZC"))


def test_an_ome_file_that_leaves_its_description_to_another_says_so(tmp_path):
    path = tmp_path / "part.ome.tif"
    text = '<OME><BinaryOnly MetadataFile="set.companion.ome" UUID="urn:uuid:set"/></OME>'
    tifffile.imwrite(path, stack("C"), description=text, metadata=None)
    assert "in another file of the OME set" in table("info", path)[0]["notes"]


def test_the_samples_of_a_colour_page_are_not_channels(tmp_path):
    path = tmp_path / "colour.tif"
    pixels = np.stack([stack("TZ") * 0, stack("TZ"), stack("TZ") * 0], -1).astype("u1")[:2]
    for kind in ({"ome": True}, {"imagej": True}, {}):
        tifffile.imwrite(path, pixels, photometric="rgb", metadata={"axes": "TZYXS"}, **kind)
        assert_positions(over_frames(path, "--channel", "green"), pixels[..., 1])


@pytest.mark.parametrize("kind, old, new, cause", [
    ({"imagej": True}, "channels=2", "channels=3", "36"),
    ({"ome": True}, 'SizeZ="3"', 'SizeZ="2"', "beyond its image's axes"),
    ({"ome": True}, 'PlaneCount="24"', 'PlaneCount="25"', "more pages than the file has"),
    ({}, "[4, 3, 2,", "[4, 3, 3,", "36"),
    ({}, "TZCYX", "TZZYX", "twice"),
])
def test_axes_that_contradict_the_file(tmp_path, kind, old, new, cause):
    path = tmp_path / "stack.tif"
    tifffile.imwrite(path, stack("TZC"), metadata={"axes": "TZCYX"}, **kind)
    rewrite(path, old, new)
    assert cause in failure("stats", path)
    rows = over_frames(path, "--as-stored")
    assert column(rows, "mean") == stack("TZC")[..., 0, 0].ravel().tolist()


def test_metamorph_planes_have_their_times(tmp_path):
    path = tmp_path / "series.stk"
    made = [(2460000, 86399000), (2460001, 500), (2460001, 4000), (2460001, 9000)]
    planes = [number for day, ms in made for number in (0, 1, day, ms, day, ms)]
    tifffile.imwrite(path, stack("T"), photometric="minisblack", truncate=True, metadata={},
                     extratags=[(33629, 5, 12, planes, True)])
    # The tag counts planes, though each of them has three rationals.
    entry = struct.pack("<HH", 33629, 5)
    data = path.read_bytes().replace(entry + struct.pack("<I", 12), entry + struct.pack("<I", 4))
    path.write_bytes(data)
    rows = over_frames(path)
    assert_positions(rows, stack("T"))
    assert column(rows, "time_s") == [0, 1.5, 5, 10]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("axes", ["TC", "TZC"])
def test_arrays(tmp_path, axes, order):
    path = save(tmp_path, np.asarray(stack(axes), order=order))
    assert_positions(over_frames(path), stack(axes))
    assert_positions(over_frames(path, "--device", "cpu", "--plane", "c=1"),
                     stack(axes)[..., 1, :, :])


def test_fits_axes_by_their_types(tmp_path):
    path = tmp_path / "cube.fits"
    header = fits.Header({"CTYPE3": "WAVE", "CTYPE4": "TIME", "CDELT4": 2, "CUNIT4": "min"})
    fits.writeto(path, stack("TC"), header)
    rows = over_frames(path, "--plane", "c=1")
    assert_positions(rows, stack("TC")[:, 1])
    assert column(rows, "time_s") == [0, 120, 240, 360]


def test_a_dark_frame_gives_the_same_channel(hyperstack, tmp_path):
    dark = tmp_path / "dark.tif"
    tifffile.imwrite(dark, stack("C") * 7, imagej=True, metadata={"axes": "CYX"})
    assert table("stats", "--dark", dark, "--plane", "c=1,z=2,t=3", hyperstack)[0]["mean"] == "314"
    assert "--plane c=N" in failure("stats", "--dark", dark, hyperstack)


def test_a_batch_of_files_with_and_without_axes(hyperstack, tmp_path):
    plain = save(tmp_path, stack("Z"))
    rows = table("stats", "--frame", "all", hyperstack, plain)
    assert [row["c"] + row["time_s"] for row in rows[-4:]] == ["10.3", "", "", ""]
    done = run("stats", "--frame", "all", plain, hyperstack)
    assert len(parse(done.stdout)) == 27 and done.stderr.count(b"c, z and t are left out") == 1


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs the corpus")
def test_real_files_agree_with_tifffile():
    paths = sorted(Path(os.environ["TRANSECT_CORPUS"]).rglob("*.ome.tif"))
    checked = 0
    for path in paths:
        with tifffile.TiffFile(path) as file:
            series = file.series[0]
            if len(file.pages) == 1 or len(series.pages) != len(file.pages):
                continue
            pixels = series.asarray()
        for row in over_frames(path):
            index = tuple(int(row[axis.lower()]) for axis in series.axes[:-2])
            assert float(row["mean"]) == pytest.approx(pixels[index].mean(), rel=1e-12)
            checked += 1
    assert checked > 0
