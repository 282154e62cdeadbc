"""Pixels that hold no data are skipped and counted, and transparent ones draw a warning."""
import numpy as np
import pytest
import tifffile
from astropy.io import fits
from PIL import Image

from support import column, failure, parse, run, save, table

A = np.arange(600).reshape(20, 30)
both_devices = pytest.mark.parametrize("device", ["host", "cpu"])


def tiff(folder, pixels, tags, name="image.tif", **options):
    tifffile.imwrite(folder / name, pixels, metadata=None,
                     extratags=[(code, "s", 0, text) for code, text in tags.items()], **options)
    return folder / name


def stats(path, *options, device="host"):
    [row] = table("stats", "--device", device, *options, path)
    return float(row["mean"]), int(row["count"]), int(row["skipped"])


def holed(kind, value):
    pixels = A.astype(kind)
    pixels[:, :6] = value
    return pixels


@both_devices
@pytest.mark.parametrize("kind, value, text", [
    ("i2", -32768, "-32768"), ("u2", 65535, "65535"), ("u4", 2**32 - 1, "4294967295"),
    ("f4", -9999.9, "-9999.9"), ("f4", np.finfo("f4").min, "-3.40282e+38"), ("f8", np.nan, "nan")])
def test_gdals_no_data_is_skipped(tmp_path, device, kind, value, text):
    path = tiff(tmp_path, holed(kind, value), {42113: text})
    assert stats(path, device=device) == (302.5, 480, 120)
    rows = table("profile", "--axis", "rows", "--device", device, path)
    assert [row["sum"] for row in rows] == [str(total) for total in A[:, 6:].sum(1)]


def test_the_user_has_the_last_word(tmp_path):
    pixels = holed("i2", -32768)
    path = tiff(tmp_path, pixels, {42113: "-32768"})
    for options in (["--no-data", "none"], ["--as-stored"]):
        assert stats(path, *options) == (pytest.approx(pixels.mean()), 600, 0)
    assert stats(path, "--no-data", "7") == (pytest.approx(pixels[pixels != 7].mean()), 599, 1)
    assert stats(save(tmp_path, pixels), "--no-data=-32768") == (302.5, 480, 120)
    assert "a number, or 'none'" in failure("stats", "--no-data", "few", path, status=2)
    assert "-32768 skipped" in table("info", path)[0]["notes"]


@pytest.mark.parametrize("orientation, turn", [
    (2, np.fliplr), (3, lambda a: np.rot90(a, 2)), (4, np.flipud), (5, np.transpose),
    (6, lambda a: np.rot90(a, -1)), (7, lambda a: np.rot90(a, 2).T), (8, np.rot90)])
def test_the_holes_turn_with_the_image(tmp_path, orientation, turn):
    pixels = np.random.default_rng(1).integers(0, 4, (70, 131), np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", pixels, rowsperstrip=9,
                     extratags=[(42113, "s", 0, "3"), (274, "H", 1, orientation)])
    for axis, name in enumerate(["columns", "rows"]):
        rows = table("profile", "--device", "host", "--axis", name, tmp_path / "a.tif")
        assert column(rows, "sum") == turn(pixels * (pixels != 3)).sum(axis).tolist()


def test_each_colour_has_its_own_holes(tmp_path):
    path = tiff(tmp_path, np.array([[[0, 10, 10], [30, 30, 30]]], np.uint8), {42113: "0"},
                photometric="rgb")
    assert stats(path) == stats(path, "--channel", "red") == (30, 1, 1)
    assert stats(path, "--channel", "green") == (20, 2, 0)


@both_devices
def test_holes_in_a_dark_or_a_flat_are_skipped(tmp_path, device):
    image = save(tmp_path, A.astype("u2"))
    other = tiff(tmp_path, np.where(A % 30 < 6, 60000, 2).astype("u2"), {42113: "60000"})
    assert stats(image, "--dark", other, device=device) == (300.5, 480, 120)
    assert stats(image, "--flat", other, device=device) == (302.5, 480, 120)


def test_0_is_data_in_a_dark(tmp_path):
    dark = save(tmp_path, np.zeros_like(A, "u2"), "dark.npy")
    assert stats(save(tmp_path, holed("u2", 0)), "--no-data", "0",
                 "--dark", dark) == (302.5, 480, 120)


def test_holes_are_not_saturated(tmp_path):
    assert run("stats", tiff(tmp_path, holed("u2", 65535), {42113: "65535"})).stderr.count(
        b"saturated") == 0


@both_devices
@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("tags, expected", [({}, (25, 1024, 0)), ({42113: "9"}, (100, 256, 768))])
def test_unwritten_tiles(tmp_path, device, compression, tags, expected):
    path = tiff(tmp_path, iter([np.full((16, 16), 100, "u2"), None, None, None]), tags,
                shape=(32, 32), dtype="u2", tile=(16, 16), compression=compression)
    assert stats(path, device=device) == expected
    assert (b"3 tiles were never written" in run("stats", path).stderr) == (not tags)


def scaled(scale, offset="-2"):
    return (f'<GDALMetadata><Item name="OFFSET" sample="0" role="offset">{offset}</Item>'
            f'<Item name="SCALE" sample="0" role="scale">{scale}</Item>'
            '<Item name="UNITTYPE" sample="0" role="unittype">m</Item></GDALMetadata>')


@both_devices
def test_gdals_scale_and_offset(tmp_path, device):
    path = tiff(tmp_path, A.astype("i2"), {42112: scaled(0.01)})
    assert stats(path, device=device)[0] == pytest.approx(0.995)
    assert stats(path, "--as-stored", device=device)[0] == 299.5
    assert "values in m" in table("info", path)[0]["notes"]
    path = tiff(tmp_path, holed("i2", -32768), {42112: scaled(0.01), 42113: "-32768"})
    assert stats(path, device=device) == (pytest.approx(1.025), 480, 120)


@pytest.mark.parametrize("tags, cause", [
    ({42113: "none"}, "GDAL_NODATA is not a number"), ({42112: scaled(0)}, "not a usable number"),
    ({42112: scaled(2)[:-9]}, "malformed XML"),
    ({34682: "[PrivateFei]\r\nDatabarHeight=20\r\n"}, "data bar does not fit")])
def test_a_broken_declaration_is_an_error(tmp_path, tags, cause):
    path = tiff(tmp_path, A.astype("i2"), tags)
    assert cause in failure("stats", path)
    assert stats(path, "--as-stored") == (299.5, 600, 0)


def test_a_declaration_that_is_cut_off_is_an_error(tmp_path):
    path = tiff(tmp_path, A.astype("i2"), {42113: "1"})
    with tifffile.TiffFile(path, mode="r+b") as file:
        file.pages[0].tags[42113].overwrite("-32768.000000")
    path.write_bytes(path.read_bytes()[:-8])
    assert "cut off" in failure("stats", path)


@both_devices
def test_an_esri_grid(tmp_path, device):
    path = tmp_path / "grid.asc"
    path.write_text("ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n"
                    "10 -9999 20\n20 30 -9999\n")
    assert stats(path, device=device) == (20, 4, 2)
    assert stats(path, "--no-data", "none", device=device)[1:] == (6, 0)


def test_a_fits_blank(tmp_path):
    fits.writeto(tmp_path / "a.fits", holed("i2", -5), fits.Header({"BLANK": -5}))
    assert stats(tmp_path / "a.fits") == (302.5, 480, 120)
    assert stats(tmp_path / "a.fits", "--as-stored")[1:] == (600, 0)


@both_devices
def test_a_pilatus(tmp_path, device):
    pixels = holed("i4", -1)
    pixels[:, 5] = -2
    path = tiff(tmp_path, pixels, {}, description=(
        "# Detector: PILATUS 100K, S/N 1-0001\r\n# Pixel_size 172e-6 m x 172e-6 m\r\n"
        "# Count_cutoff 590 counts\r\n"))
    assert stats(path, device=device) == (302.5, 480, 120)
    assert b"10 pixels are saturated" in run("stats", "--device", device, path).stderr
    assert table("info", path)[0]["pixel_width"] == "172"


@both_devices
def test_feis_data_bar_and_pixel_size(tmp_path, device):
    path = tiff(tmp_path, A.astype("u2"), {34682: (
        "[Scan]\r\nPixelWidth=2.5e-009\r\nPixelHeight=3e-009\r\n[Image]\r\nResolutionX=30\r\n"
        "ResolutionY=16\r\n[PrivateFei]\r\nDatabarHeight=4\r\n")})
    assert stats(path, device=device) == (A[:16].mean(), 480, 120)
    assert stats(path, "--as-stored", device=device) == (299.5, 600, 0)
    [info] = table("info", path)
    assert [info[key] for key in ("height", "pixel_width", "pixel_height", "unit")] == [
        "20", "2.5", "3", "nm"]


@pytest.mark.parametrize("size", [b"5.0 nm", b"5000 pm", b"0.005 \xb5m"])
def test_zeiss_gives_the_images_pixel_size(tmp_path, size):
    path = tiff(tmp_path, A.astype("u2"), {34118: (
        b"0\r\n0\r\n0\r\n1e-008\r\nAP_PIXEL_SIZE\r\nPixel Size = 10.0 nm\r\n"
        b"AP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = " + size + b"\r\n")})
    [info] = table("info", path)
    assert (info["pixel_width"], info["unit"]) == ("5", "nm")


@pytest.mark.parametrize("model, projection, expected", [
    (1, 32633, "30"), (2, 0, "degrees"), (1, 3857, "Mercator")])
def test_a_geotiffs_pixel_size(tmp_path, model, projection, expected):
    keys = (1, 1, 0, 2, 1024, 0, 1, model, 3072, 0, 1, projection)
    tifffile.imwrite(tmp_path / "a.tif", A.astype("u2"),
                     extratags=[(33550, "d", 3, (30, 30, 0)), (34735, "H", len(keys), keys)])
    [info] = table("info", tmp_path / "a.tif")
    assert expected in (info["pixel_width"] or info["notes"])


@both_devices
@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("command", ["stats", "profile"])
def test_transparent_pixels_draw_a_warning(tmp_path, device, name, command):
    pixels = np.zeros((10, 10, 4), np.uint8)
    pixels[6:] = 200, 200, 200, 255
    Image.fromarray(pixels).save(tmp_path / name)
    for options, mean in ([], 80), (["--mask", "alpha"], 200), (["--region", "0,6,10,4"], 200):
        done = run(command, *options, "--device", device, tmp_path / name)
        assert set(column(parse(done.stdout), "mean")) == {mean}
        assert (b"60 fully transparent pixels are counted; --mask alpha" in done.stderr) == (
            not options)


@both_devices
@pytest.mark.parametrize("options, count", [("--bits 9", 89), ("--saturation 590", 10),
                                            ("--bits 12", 0)])
def test_the_saturation_level_is_the_users(tmp_path, device, options, count):
    path = save(tmp_path, A.astype("u2"))
    assert table("stats", *options.split(), "--device", device, path)[0]["saturated"] == str(count)
    warnings = run("profile", *options.split(), "--device", device, path).stderr.decode()
    assert (f"{count} pixels are saturated" in warnings) == (count > 0)
    assert "not both" in failure("stats", "--bits=8", "--saturation=1", path, status=2)


@both_devices
def test_a_star_whose_top_is_missing_draws_a_warning(tmp_path, device):
    y, x = np.mgrid[-20:21, -20:21]
    star = np.exp(-(x * x + y * y) / 18)
    star[20, 20] = np.nan
    done = run("measure", "--device", device, save(tmp_path, star))
    assert b"pixels under the peak have no value" in done.stderr


def test_the_options_survive_a_saved_analysis(tmp_path):
    path, saved = save(tmp_path, holed("u2", 9999)), tmp_path / "saved.json"
    table("stats", "--no-data", "9999", "--bits", "9", "--save-analysis", saved, path)
    [row] = table("run", saved, path)
    assert (row["mean"], row["saturated"]) == ("302.5", str((A[:, 6:] >= 511).sum()))


def test_imagejs_degrees(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", A.astype("u2"), imagej=True, resolution=(4, 4),
                     metadata={"unit": r"\u00B0"})
    assert table("profile", tmp_path / "a.tif")[2]["position_deg"] == "0.5"


@both_devices
def test_the_other_colours_skip_their_own_holes_when_one_channel_is_chosen(tmp_path, device):
    pixels = np.full((4, 2, 3), 100, np.uint8)
    pixels[0, 0, 1] = 0
    options = ["--channel", "red", "--no-data", 0, "--device", device, save(tmp_path, pixels)]
    rows = table("profile", "--plot", "rgb", *options)
    assert (column(rows, "green"), column(rows, "count")) == ([100, 100], [4, 4])
    (row,) = table("stats", "--colour", *options)
    assert row["count"] == "8"
    assert (float(row["cie_x"]), float(row["cie_y"])) == pytest.approx((0.3127, 0.3290), abs=1e-4)
