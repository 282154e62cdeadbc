"""Profiles and normals from files, against NumPy and closed forms."""
import math
import resource

import numpy as np
import pytest
import tifffile
from PIL import Image

from support import IMAGEJ_EXAMPLE, column, failure, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])


@DEVICES
def test_columns_are_columns_and_rows_are_rows(tmp_path, device):
    pixels = np.random.default_rng(1).integers(0, 65536, (37, 101), dtype=np.uint16)
    path = save(tmp_path, pixels)
    for axis, name, along in (("columns", "x", 0), ("rows", "y", 1)):
        rows = table("profile", "--axis", axis, "--device", device, path)
        sums = pixels.sum(along, dtype=np.uint64)
        assert list(rows[0]) == [name, "sum", "mean", "count"]
        assert [row["sum"] for row in rows] == [str(total) for total in sums]
        assert column(rows, "mean") == list(sums / pixels.shape[along])
        assert column(rows, name) == list(range(len(sums)))


@DEVICES
@pytest.mark.parametrize("values, dtype, expected", [
    ([65535] * 257, "u2", "0,16842495,65535,257"),
    ([40000, 40001, 40001], "u2", "0,120002,40000.666666666664,3"),
    ([65535] * 70000, "u2", "0,4587450000,65535,70000"),
    ([1, math.nan, 3], "f4", "0,4,2,2"),
    ([math.inf, math.nan, -math.inf], "f4", "0,0,,0"),
    ([-32768, -32767], "i2", "0,-65535,-32767.5,2"),
    ([4000000001] * 3, "u4", "0,12000000003,4000000001,3"),
])
def test_one_line_along_either_axis(tmp_path, device, values, dtype, expected):
    line = np.array([values], dtype)
    for axis, pixels in (("columns", line.T), ("rows", line)):
        done = run("profile", "--axis", axis, "--device", device, save(tmp_path, pixels))
        assert done.stdout.decode().split("\n")[1:] == [expected, ""]


def test_means_have_the_fewest_digits_that_read_back(tmp_path):
    random = np.random.default_rng(2)
    pixels = random.random((1, 20000)) * 10.0 ** random.integers(-6, 18, 20000)
    pixels[0, :120] = 2.0 ** np.arange(-60, 60)
    pixels[0, 120:5000] = random.integers(1, 10**7, 4880) / 1000
    means = [row["mean"] for row in table("profile", save(tmp_path, pixels))]
    assert means == [repr(float(value)).removesuffix(".0") for value in pixels[0]]


def test_a_region_keeps_the_images_coordinates_and_agrees_with_imagej(tmp_path):
    rows = table("profile", "--region", "1,0,3,3", save(tmp_path, IMAGEJ_EXAMPLE))
    assert column(rows, "x") == [1, 2, 3]
    assert column(rows, "mean") == pytest.approx([22.3333, 106.6667, 42.6667], abs=1e-4)


def test_a_region_is_clipped_with_a_warning_or_refused(tmp_path):
    path = save(tmp_path, IMAGEJ_EXAMPLE)
    done = run("profile", "--region", "-2,3,4,2000000000", path)
    assert (done.returncode, done.stdout) == (0, b"x,sum,mean,count\n0,17,17,1\n1,28,28,1\n")
    assert b"clipped to 0,3,2,1" in done.stderr
    assert f"{path}: the region 5,0,1,1 is outside" in failure("profile", "--region=5,0,1,1", path)


@DEVICES
@pytest.mark.parametrize("options, expected", [
    ([], ["182.376", "77"]),
    (["--weights", "601"], ["149.685", "77"]),
    (["--weights", "equal"], ["85", "77"]),
    (["--channel", "green"], ["255", "77"]),
    (["--channel", "alpha"], ["9", "200"]),
])
def test_colour_becomes_one_value(tmp_path, device, options, expected):
    path = tmp_path / "colour.png"
    Image.fromarray(np.array([[[0, 255, 0, 9], [77, 77, 77, 200]]], np.uint8)).save(path)
    rows = table("profile", "--device", device, *options, path)
    assert [row["mean"] for row in rows] == expected


def test_linear_decodes_srgb(tmp_path):
    rows = table("profile", "--linear", save(tmp_path, np.array([[0, 10, 128, 255]], np.uint8)))
    assert column(rows, "mean") == pytest.approx([0, 0.00303527, 0.2158605, 1], rel=1e-6)


def test_a_missing_channel_is_an_error(tmp_path):
    assert "no alpha" in failure("profile", "--channel", "alpha", save(tmp_path, IMAGEJ_EXAMPLE))


@pytest.mark.parametrize("scale", [["--scale", "0.5um"], ["--scale", "0.5", "µm"]])
def test_a_scale_adds_a_last_column(tmp_path, scale):
    rows = table("profile", "--region", "2,0,2,1", *scale, save(tmp_path, IMAGEJ_EXAMPLE))
    assert list(rows[0])[-1] == "position_um"
    assert column(rows, "position_um") == [1, 1.5]


def flat_map(tmp_path, texel):
    path = tmp_path / "map.png"
    Image.new("RGB", (7, 5), texel).save(path)
    return path


@DEVICES
def test_the_flat_texel_leans_a_little(tmp_path, device):
    path = flat_map(tmp_path, (128, 128, 255))
    for options, azimuth in (([], 45), (["--linear"], 45), (["--green", "down"], -45)):
        [row] = table("normal", "--device", device, *options, path)
        assert float(row["tilt_deg"]) == pytest.approx(math.degrees(math.atan(2**0.5 / 255)))
        assert float(row["azimuth_deg"]) == pytest.approx(azimuth)
        assert (float(row["length"]), row["count"]) == (pytest.approx(1), "35")


@DEVICES
def test_a_plane_of_heights_leans_downhill(tmp_path, device):
    y, x = np.mgrid[0:6, 0:9]
    # Rises 3 to the right and 4 towards the bottom, so it faces left and up.
    path = save(tmp_path, ((3 * x + 4 * y) * 257).astype("u2"))
    [row] = table("normal", "--device", device, path)
    direction = [float(row[name]) for name in ("nx", "ny", "nz")]
    assert direction == pytest.approx(np.array([-3, 4, 1]) / math.sqrt(26))


def test_a_level_surface_has_no_azimuth(tmp_path):
    done = run("normal", save(tmp_path, np.full((1, 1), 7, np.uint8)))
    assert done.stdout == b"nx,ny,nz,length,tilt_deg,azimuth_deg,count\n0,0,1,1,0,,1\n"


def test_normals_by_column_follow_a_cylinder(tmp_path):
    x = np.arange(-10.0, 11)
    rows = table("normal", "--axis", "columns", save(tmp_path, np.tile(-x**2 / 20, (4, 1))))
    assert column(rows, "nx")[1:-1] == pytest.approx((x / np.hypot(x, 10))[1:-1])


def test_what_is_no_normal_map_draws_a_warning(tmp_path):
    assert b"unit length" in run("normal", flat_map(tmp_path, (250, 240, 255))).stderr
    assert run("normal", flat_map(tmp_path, (128, 128, 255))).stderr == b""
    assert run("normal", "--rebuild-z", flat_map(tmp_path, (200, 128, 128))).stderr == b""
    assert "not a normal map" in failure("normal", "--as", "map", save(tmp_path, IMAGEJ_EXAMPLE))


@pytest.mark.parametrize("shape, dtype, options", [
    ((1201, 1003), "u2", {}),
    ((1201, 1003), "u2", {"compression": "zlib", "rowsperstrip": 7}),
    ((1201, 1003), "u2", {"compression": "zlib", "tile": (112, 64)}),
    ((901, 803, 3), "u1", {"photometric": "rgb"}),
])
def test_a_large_file_is_summed_as_it_is_read(tmp_path, shape, dtype, options):
    pixels = np.random.default_rng(3).integers(0, np.iinfo(dtype).max, shape, dtype)
    tifffile.imwrite(tmp_path / "large.tif", pixels, **options)
    values = pixels @ [2126, 7152, 722] if pixels.ndim == 3 else pixels.astype(int) * 10000
    for axis, along in (("columns", 0), ("rows", 1)):
        rows = table("profile", "--axis", axis, "--region", "5,301,700,555", tmp_path / "large.tif")
        assert column(rows, "sum") == list(values[301:856, 5:705].sum(along) / 10000)


def test_a_frame_larger_than_memory_can_be_profiled(tmp_path):
    with open(tmp_path / "huge.raw", "wb") as file:
        file.seek(16384 * 16384 * 2 - 2)
        file.write(b"\x01\x02")
    cap = 256 << 20
    rows = table("profile", "--raw", "16384x16384:u16be", tmp_path / "huge.raw",
                 env={"TRANSECT_THREADS": "2"},
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)))
    assert rows[-1]["sum"] == "258"


def test_a_jpeg_larger_than_memory_can_be_profiled(tmp_path):
    Image.new("L", (16384, 8192), 128).save(tmp_path / "huge.jpg")
    cap = 128 << 20
    rows = table("profile", tmp_path / "huge.jpg", env={"TRANSECT_THREADS": "2"},
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)))
    assert set(column(rows, "sum")) == {128 * 8192}
