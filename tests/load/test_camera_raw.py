"""Cameras' raw photos: the sensor's samples, and never the thumbnail."""
import io

import numpy as np
import pytest
import tifffile

import raw_photos as r
import writers as w
from reading import check_cuts, corpus_file, displayed
from support import column, table

PLANE = w.noise((32, 48), "u2", top=4095)
COLOURS = ["red", "green1", "green2", "blue"]


def header(reader):
    return {row["key"]: row["value"] for row in reader.table("info", "--header")}


def numbers(text):
    return [float(word) for word in text.split()]


def sums(reader, *options):
    return [column(reader.table("stats", "--channel", colour, *options), "sum")[0]
            for colour in COLOURS]


def sites(plane, red_x, red_y):
    return [plane[red_y ^ dy::2, red_x ^ dx::2] for dy in (0, 1) for dx in (0, 1)]


@pytest.mark.parametrize("data", [
    r.dng(PLANE), r.dng(PLANE, byteorder=">", rowsperstrip=1), r.compressed_dng(PLANE),
    r.native(PLANE, "NIKON CORPORATION", "NIKON D750"), r.native(PLANE, "SONY", "ILCE-7M3"),
    r.cr2(PLANE)], ids=["dng", "strips", "tiles", "nef", "arw", "cr2"])
class TestEachLayout:

    def test_every_sample_is_the_sensors(self, reader, data):
        info = reader.holds(data, PLANE)
        assert info["format"] == "camera-raw" and "colour mosaic RGGB" in info["notes"]

    def test_a_cut_is_named(self, reader, data):
        for length in len(data) - 3, len(data) - 100, len(data) // 2:
            reader.refuses(data[:length], "cut off")


@pytest.mark.parametrize("data", [r.compressed_dng(PLANE[:, :32] // 2048), r.cr2(PLANE // 2048)],
                         ids=["dng", "cr2"])
def test_cut_at_any_length(tmp_path, data):
    check_cuts(tmp_path, data)


@pytest.mark.parametrize("pattern", ["RGGB", "GRBG", "GBRG", "BGGR"])
def test_colours_are_measured_apart(reader, pattern):
    reader.info(r.dng(PLANE, pattern=pattern))
    red_y, red_x = divmod(pattern.index("R"), 2)
    for device in "host", "cpu":
        assert sums(reader, "--device", device) == [s.sum() for s in sites(PLANE, red_x, red_y)]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_turns_the_mosaic_and_its_black_levels(reader, orientation):
    levels = [100, 200, 300, 400]
    tags = [(50713, "H", 2, (2, 2)), (50714, "H", 4, levels)]
    dark = np.tile(np.uint16(levels).reshape(2, 2), (16, 24))
    turn = [(274, "H", 1, orientation)]
    reader.holds(r.dng(PLANE, first_tags=turn), displayed(PLANE, orientation))
    reader.holds(r.dng(PLANE, first_tags=turn), PLANE, "--as-stored")
    notes = reader.info(r.dng(dark, tags=tags, first_tags=turn))["notes"]
    means = [round(total * 4 / dark.size) for total in sums(reader)]
    assert means == ([100, 200, 300, 400] if orientation < 5 else [100, 300, 200, 400])
    assert "{} (red), {} and {} (green), {} (blue) not taken off".format(*means) in notes


@pytest.mark.parametrize("top, left", [(2, 4), (3, 4), (1, 5)])
def test_margins_are_left_out_and_the_patterns_start_after_them(reader, top, left):
    levels = [10.5, 20.25, 30, 40]
    data = r.dng(PLANE, tags=[(50713, "H", 2, (2, 2)), r.rationals(50714, levels),
                              (50829, "H", 4, (top, left, 30, 44))])
    seen = PLANE[top + top % 2:30, left + left % 2:44]
    assert "margins of the 48×32 sensor" in reader.holds(data, seen)["notes"]
    assert sums(reader) == [each.sum() for each in sites(seen, left % 2, top % 2)]
    assert numbers(header(reader)["BlackLevel"]) == levels
    assert reader.holds(data, PLANE, "--as-stored")["notes"] == ""


def test_pixels_clip_at_the_white_level(reader):
    data = r.dng(PLANE, tags=[(50714, "H", 1, 64), (50717, "H", 1, 4000)])
    assert "black level 64 not taken off" in reader.holds(data, PLANE, "--linear")["notes"]
    reader.table("stats")
    assert f" {(PLANE >= 4000).sum()} pixels are saturated" in reader.warnings


def test_a_linearization_table_is_applied(reader):
    stored, curve = w.noise((24, 24)), np.arange(256)**2
    data = r.dng(stored, tags=[(50712, "H", 256, curve.tolist()), (50717, "H", 1, 65025)])
    assert reader.holds(data, curve[stored])["bits"] == "16"


def test_linear_and_monochrome_photos_have_no_mosaic(reader):
    colour = w.noise((24, 26, 3), "u2")
    data = r.dng(colour, pattern=None, tags=[(50714, "H", 3, (1, 2, 3))])
    assert "mosaic" not in reader.holds(data, colour)["notes"]
    assert numbers(header(reader)["BlackLevel"]) == [1, 2, 2, 3]
    assert "mosaic" not in reader.holds(r.dng(PLANE, pattern=None), PLANE)["notes"]


def test_x_trans_is_measured_only_whole(reader):
    data = r.dng(PLANE, pattern="GGRGGBGGBGGRBRGRBGGGBGGRGGRGGBRBGBRG")
    assert "not Bayer's" in reader.holds(data, PLANE)["notes"]
    reader.refuses(data, "Bayer", "--channel", "red")


def test_several_shots_are_frames(reader):
    reader.gives_frames(r.dng(PLANE, PLANE[::-1]), [PLANE, PLANE[::-1]], "--as-stored")


@pytest.mark.parametrize("ratios, expected", [
    (dict(time=(1, 250), f_number=(56, 10), aperture_value=(5, 1)), ["0.004", "5.6"]),
    (dict(time=(1, 1), f_number=(1, 1)), ["1", "1"]),
    (dict(shutter_value=(3, 1), aperture_value=(4, 1)), ["0.125", "4"]),
    (dict(time=(0, 1), f_number=(0, 1), shutter_value=(0, 1), aperture_value=(0, 1)), [None] * 2)])
def test_exposure_is_what_the_file_records(reader, ratios, expected):
    reader.info(r.with_exif(r.dng(PLANE, first_tags=[r.EXIF_PLACEHOLDER]), **ratios))
    assert [*map(header(reader).get, ["ExposureTime", "FNumber"])] == expected


def test_the_colour_matrix_leads_back_to_srgb(reader):
    from_xyz = np.array([[0.65, -0.12, -0.09], [-0.38, 1.16, 0.25], [-0.04, 0.15, 0.6]])
    srgb_to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    reader.info(r.dng(PLANE, first_tags=[r.rationals(50721, from_xyz.ravel(), "i"),
                                         r.rationals(50728, [0.5, 1, 0.8])]))
    found = {key: numbers(value) for key, value in header(reader).items() if value[0].isdigit()}
    assert found["AsShotGains"] == pytest.approx([2, 1, 1.25])
    whole = (np.reshape(found["CameraToSRGB"], (3, 3)) * found["DaylightGains"] @ from_xyz
             @ srgb_to_xyz)
    np.testing.assert_allclose(whole / whole[1, 1], np.eye(3), atol=1e-3)


def test_an_unknown_camera_draws_a_warning(reader):
    reader.holds(r.native(PLANE, "NIKON CORPORATION", "NIKON Q99"), PLANE)
    assert "does not know this camera" in reader.warnings


@pytest.mark.parametrize("data, cause", [
    (r.dng(PLANE, tile=(16, 16)), "uncompressed pieces"),
    (r.dng(PLANE, overwrite={"Compression": 34892}), "lossy DNG"),
    (r.dng(PLANE.astype("f4"), compression="zlib"), "floating-point"),
    (r.dng(PLANE, overwrite={"Compression": 7}), "damaged"),
    (b"\0\0\0\x18ftypcrx " + bytes(99), "raw photo"),
    (b"II*\0\0\0\0\0IIIICwaR\x0c\0\0\0" + b"\xff" * 99, "cut off"),
    (b"FUJIFILMCCD-RAW " + bytes(200), "raw photo")], ids=range(7))
def test_what_libraw_would_misread_is_refused(reader, data, cause):
    reader.refuses(data, cause)


@pytest.mark.parametrize("tile", [0, 3, 5])
def test_a_tile_that_is_no_jpeg_is_damage(reader, tile):
    data = bytearray(r.compressed_dng(PLANE))
    data[tifffile.TiffFile(io.BytesIO(data)).pages[0].pages[0].dataoffsets[tile] + 1] = 0
    reader.refuses(data, "damaged")


def test_a_cameras_own_tiff_stays_a_tiff(reader):
    tags = [(271, "s", 0, "Lab"), *r.mosaic_tags("RGGB")]
    assert reader.info(w.tiff(PLANE, photometric="cfa", extratags=tags))["format"] == "tiff"


def test_a_real_file(reader):
    path = corpus_file("raw/colorchart_crop.dng")
    info = reader.info(path.read_bytes())
    assert (info["width"], info["height"]) == ("320", "240") and "RGGB" in info["notes"]
    assert [total / 19200 for total in sums(reader)] == pytest.approx(
        [2286.7582, 2381.9538, 2384.9281, 2198.9635], abs=0.001)
    whole = table("stats", path)
    assert [column(whole, key)[0] for key in ("mean", "min", "max")] == pytest.approx(
        [2313.1509, 1958, 3512], abs=0.001)
    found = header(reader)
    assert (found["BlackLevel"], found["WhiteLevel"]) == ("2056 2056 2056 2056", "15000")
    assert not {"ExposureTime", "FNumber", "ISO"} & set(found)
