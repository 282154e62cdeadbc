"""OpenEXR, written by the library through write_exr.cpp."""
import subprocess

import numpy as np
import pytest

import writers as w
from reading import check_cuts, corpus_file, corpus_means
from support import BUILD, column, table

TYPES = {"uint32": 0, "float16": 1, "float32": 2}
LOSSLESS = {"none": 0, "rle": 1, "zips": 2, "zip": 3, "piz": 4}
LOSSY = {"pxr24": 5, "b44": 6, "b44a": 7, "dwaa": 8, "dwab": 9}
ACES = [0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767]
# The middle row of the matrix from ACES 2065-1 to XYZ, as SMPTE ST 2065-1 prints it.
ACES_LUMINANCE = [0.3439664498, 0.7281660966, -0.0721325464]


def part(planes, *words, name="main", at=(0, 0)):
    height, width = next(iter(planes.values())).shape
    channels = [word for key, plane in planes.items()
                for word in ("channel", key, TYPES[plane.dtype.name])]
    return (["part", name, *at, width, height, *channels, *words],
            b"".join(plane.tobytes() for plane in planes.values()))


def layer(pixels, prefix="", names="RGBA"):
    return {prefix + name: pixels[..., i] for i, name in enumerate(names[:pixels.shape[2]])}


@pytest.fixture
def exr(tmp_path):

    def write(*parts):
        words = [str(word) for each, _ in parts for word in each]
        subprocess.run([BUILD / "tests/load/write-exr", tmp_path / "written", *words], check=True,
                       input=b"".join(samples for _, samples in parts))
        return (tmp_path / "written").read_bytes()

    return write


@pytest.mark.parametrize("compression", LOSSLESS.values(), ids=LOSSLESS)
def test_floats_are_kept_whole(reader, exr, compression):
    pixels = w.noise((37, 9, 4), "f4")
    pixels[3, 4, 0], pixels[5, 6, 1] = np.nan, np.inf
    info = reader.holds(exr(part(layer(pixels), "compression", compression)), pixels)
    assert (info["format"], info["sample"], info["bits"]) == ("exr", "f32", "32")


@pytest.mark.parametrize("compression", LOSSY.values(), ids=LOSSY)
def test_lossy_compressions(reader, exr, compression):
    y, x = np.mgrid[:40, :24]
    pixels = np.dstack([1 + x / 50, 2 + y / 50, 1 + (x + y) / 90]).astype("f2")
    reader.gives(exr(part(layer(pixels), "compression", compression)), pixels, within=0.01)


@pytest.mark.parametrize("words", [[], ["tile", 16, 24], ["upwards"]], ids=str)
def test_a_data_window_anywhere_and_in_many_bands(reader, exr, words):
    plane = w.noise((700, 500), "f2")
    info = reader.holds(exr(part({"Y": plane}, "compression", 1, *words, at=(-31, 45))), plane)
    assert "the data window starts at -31, 45" in info["notes"]


def test_integers_stay_exact(reader, exr):
    plane = w.noise((4, 6), "u4")
    assert reader.holds(exr(part({"id": plane})), plane)["sample"] == "f64"


def test_luma_follows_the_chromaticities_unless_weights_are_given(reader, exr):
    pixels = abs(w.noise((1, 8, 3), "f4")) + np.float32([0, 100, 0])
    data = exr(part(layer(pixels), "primaries", *ACES))
    assert "the file's primaries" in reader.info(data)["notes"]
    for device in "host", "cpu":
        rows = reader.table("profile", "--device", device)
        np.testing.assert_allclose(column(rows, "mean"), pixels[0] @ ACES_LUMINANCE, rtol=1e-6)
    for options in ["--weights", "709"], ["--as-stored"]:
        reader.measures(data, pixels[0] @ [0.2126, 0.7152, 0.0722], *options)
    reader.refuses(exr(part(layer(pixels), "primaries", *[0.3] * 8)), "chromaticities")


def test_luminance_chroma(reader, exr):
    y, x = np.mgrid[:40, :32]
    pixels = np.dstack([2 + x / 200, 1 + y / 200, 0.5 + 0 * x, 1 + 0 * x]).astype("f2")
    data = exr((["part", "main", 4, -6, 32, 40, "chroma"], pixels.tobytes()))
    assert "luminance-chroma" in reader.gives(data, pixels[..., :3], within=0.01)["notes"]
    reader.gives(data, pixels[..., :3] @ [0.2126, 0.7152, 0.0722], "--dataset", "Y", within=0.002)
    reader.refuses(data, "RY is subsampled", "--dataset", "RY")


def test_layers(reader, exr):
    main, left, right, normal = (w.noise((3, 5, 3), "f4", seed=seed) for seed in range(4))
    others = {**layer(left, "left."), **layer(normal, "normal.", "XYZ"), "Z": main[..., 0]}
    spelt = layer(right, "right.", ["red", "green", "blue"])
    data = exr(part({**others, **spelt, **layer(main)}))
    assert "3 of 13 channels" in reader.gives(data, main)["notes"]
    reader.gives(data, right, "--dataset", "right")
    reader.gives(data, normal[..., 1], "--dataset", "normal.Y")
    reader.refuses(data, "no layer or channel 'up'; it has left, right, B, ", "--dataset", "up")
    assert "dataset left" in reader.gives(exr(part(others)), left)["notes"]
    reader.refuses(exr(part({**others, **spelt})), "--dataset: left, right, Z, ")


def test_parts(reader, exr):
    depth, colour, grey = w.noise((2, 3), "f4"), w.noise((4, 5, 3), "f2"), w.noise((6, 7), "f4")
    data = exr(part({"Z": depth}, name="depth"), part(layer(colour), "tile", 2, 2, name="beauty"),
               part({"Y": grey}, name="grey"))
    reader.gives(data, colour)
    reader.gives(data, grey, "--dataset", "grey")
    reader.gives(data, depth, "--dataset", "depth/Z")


def test_the_header_lists_channels_and_attributes(reader, exr):
    reader.info(exr(part(layer(w.noise((2, 3, 3), "f2")), "primaries", *ACES, at=(5, 7))))
    rows = [(row["key"], row["value"]) for row in reader.table("info", "--header")]
    assert [value for key, value in rows if key == "channel"] == ["B", "G", "R"]
    assert dict(rows)["dataWindow"] == "5 7 7 8"
    assert [*map(float, dict(rows)["chromaticities"].split())] == pytest.approx(ACES, abs=1e-7)


def test_a_real_files_white_luminance():
    rows = table("info", "--header", corpus_file("exr/Tree_crop.exr"))
    assert {row["key"]: row["value"] for row in rows}["whiteLuminance"] == "621"


def test_an_attribute_that_claims_gigabytes_is_refused(reader):
    data = w.exr_by_hand(np.ones((2, 2)))
    reader.refuses(data[:8] + b"owner\0string\0\xff\xff\xff\x7f" + data[8:], "cut off")


@pytest.mark.parametrize("row", [0, 2, 5])
@pytest.mark.parametrize("shift", [26, 1 << 50], ids=["another row", "past the end"])
def test_a_wrong_offset_is_refused_wherever_the_bands_begin(reader, row, shift):
    data = bytearray(w.exr_by_hand(np.ones((6, 9))))
    offsets = np.frombuffer(data, "<i8", 6, len(data) - 6 * (8 + 26))
    offsets[row] += shift
    reader.refuses(bytes(data), "cut off" if (row, shift) == (0, 1 << 50) else "damaged")


def test_deep_data_is_refused(reader, exr):
    reader.refuses(exr(part(layer(w.noise((2, 2, 4), "f2")), "deep")), "deep data")


@pytest.mark.parametrize("words", [["compression", 4, "tile", 4, 4], ["compression", 8]], ids=str)
def test_cut_at_any_length(tmp_path, reader, exr, words):
    data = exr(part({"Y": np.ones((9, 8), "f2")}, *words))
    check_cuts(tmp_path, data)
    reader.refuses(data[:-1], "cut off")


@pytest.mark.parametrize("name, size, finite, answers, within", [
    ("Tree_crop", (128, 96), 12288, [2.019754, 0.712188, 2.270202], 2e-4),
    ("Rec709_crop", (128, 96), 12288, [0.523469, 0.506603, 0.554282], 2e-4),
    ("XYZ_crop", (128, 96), 12288, [0.523466, 0.506601, 0.554279], 2e-4),
    ("Garden", (874, 493), 430882, [0.33410876, 0.339836, 0.368772], 2e-4),
    ("BrightRingsNanInf", (800, 800), 639988, [27.58584, 24.75329, 17.97914], 2e-4),
    ("t08", (400, 300), 120000, [0.0615889, 0.0609896, 0.0615293], 2e-4),
    ("comp_dwaa_v2_crop", (587, 64), 37568, [12.11316, 8.06496, 4.27555], 1e-3),
])
def test_real_files(name, size, finite, answers, within):
    path = corpus_file(f"exr/{name}.exr")
    info = table("info", path)[0]
    assert (int(info["width"]), int(info["height"])) == size
    assert column(table("stats", path), "count") == [finite]
    assert corpus_means(path) == pytest.approx(answers, rel=within)
