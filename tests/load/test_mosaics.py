"""Colour mosaics and FITS colour cubes, against NumPy on the sites of each colour."""
import numpy as np
import pytest
import tifffile
from astropy.io import fits

from reading import displayed
from support import column, failure, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])
PATTERNS = ["RGGB", "GRBG", "GBRG", "BGGR"]
CHANNELS = ["red", "green", "green1", "green2", "blue"]
NOISE = np.random.default_rng(14).integers(100, 4000, (23, 71)).astype("u2")


def sites(pattern, channel, shape=NOISE.shape):
    y, x = np.indices(shape)
    colours = np.array(list(pattern)).reshape(2, 2)[y % 2, x % 2]
    in_red_row = (colours == "R").any(axis=1, keepdims=True)
    rows = {"green1": in_red_row, "green2": ~in_red_row}.get(channel, True)
    return (colours == channel[0].upper()) & rows


def write(folder, pixels, name="mosaic.fits", **cards):
    fits.writeto(folder / name, pixels, fits.Header(cards), overwrite=True)
    return folder / name


def mean(*arguments):
    return float(table("stats", *arguments)[0]["mean"])


def painted(pattern, shape):
    levels = {"red": 1000, "green1": 400, "green2": 300, "blue": 100}
    return sum(level * sites(pattern, name, shape) for name, level in levels.items()).astype("u2")


def assert_painted(*arguments):
    assert [mean("--channel", name, *arguments) for name in ("red", "green1", "blue")] == [
        1000, 400, 100]


@DEVICES
def test_a_colour_cube(tmp_path, device):
    plane = np.arange(600, dtype="i2").reshape(20, 30)
    path = write(tmp_path, np.stack([plane, 2 * plane, 3 * plane]), BAYERPAT="RGGB")
    for channel, expected in (("red", 299.5), ("green", 599), ("blue", 898.5)):
        assert mean("--device", device, "--channel", channel, path) == expected
    assert column(table("stats", "--frame", "all", path), "mean") == [299.5, 599, 898.5]


@DEVICES
def test_the_sites_of_each_colour(tmp_path, device):
    path = write(tmp_path, np.tile(np.array([[1000, 400], [400, 100]], "u2"), (4, 5)),
                 BAYERPAT="RGGB")
    assert mean("--device", device, "--channel", "red", path) == 1000
    assert mean("--device", device, path) == 475
    assert mean("--device", device, "--as-stored", "--channel", "red", path) == 475
    assert "colour mosaic" in table("info", path)[0]["notes"]


@pytest.mark.parametrize("height", [6, 7])
@pytest.mark.parametrize("cards", [{}, {"XBAYROFF": 1}, {"YBAYROFF": 1}, {"ROWORDER": "TOP-DOWN"},
                                   {"ROWORDER": "BOTTOM-UP"},
                                   {"ROWORDER": "BOTTOM-UP", "XBAYROFF": 3, "YBAYROFF": 1}])
def test_fits_offsets_and_row_order(tmp_path, cards, height):
    x, y = cards.get("XBAYROFF", 0), cards.get("YBAYROFF", 0)
    pixels = painted("GRBG", (height + y, 8 + x))[y:, x:]
    stored = pixels[::-1] if cards.get("ROWORDER") == "BOTTOM-UP" else pixels
    assert_painted(write(tmp_path, stored, BAYERPAT="GRBG", **cards))


def write_cfa(path, pixels, filters, size=2, orientation=1):
    tifffile.imwrite(path, pixels, photometric="cfa", extratags=[
        (274, "H", 1, orientation), (33421, "H", 2, (size, size)), (33422, "B", size**2, filters)])
    return path


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_mosaic_turns_with_its_image(tmp_path, orientation):
    pixels = painted("GBRG", (6, 9))
    path = write_cfa(tmp_path / "cfa.tif", pixels, bytes([1, 2, 0, 1]), orientation=orientation)
    [row] = table("stats", "--channel", "red", path)
    first = np.argwhere(displayed(pixels, orientation) == 1000)[0]
    assert [row[key] for key in ("mean", "max_y", "max_x")] == ["1000", *map(str, first)]
    assert mean("--channel", "blue", path) == 100


def test_what_is_no_bayer_mosaic(tmp_path):
    others = [write(tmp_path, NOISE, BAYERPAT="CYGM"),
              write_cfa(tmp_path / "x.tif", NOISE, bytes([0, 1, 2] * 12), size=6)]
    for path in others:
        assert "not Bayer's" in failure("stats", "--channel", "red", path)
        assert mean(path) == pytest.approx(NOISE.mean())
    assert "no colour mosaic" in failure("stats", "--channel", "green1", save(tmp_path, NOISE))
    assert "--bayer" in failure("stats", "--bayer", "RGGB", save(tmp_path, np.zeros((5, 5, 3))))


def test_the_option_comes_before_the_file(tmp_path):
    path = write(tmp_path, painted("BGGR", (6, 8)), BAYERPAT="RGGB", ROWORDER="TOP-DOWN")
    assert_painted("--bayer", "BGGR", path)


@DEVICES
@pytest.mark.parametrize("pattern, channel", zip(PATTERNS + PATTERNS[1:], CHANNELS))
def test_reductions_see_only_the_sites(tmp_path, device, pattern, channel):
    options = ["--device", device, "--bayer", pattern, "--channel", channel, "--region",
               "3,1,66,20", "--exclude", "rect:10,4,5,5", save(tmp_path, NOISE)]
    y, x = np.indices(NOISE.shape)
    own = sites(pattern, channel) & (x >= 3) & (x < 69) & (y >= 1) & (y < 21)
    used = own & ~((x >= 10) & (x < 15) & (y >= 4) & (y < 9))
    values = NOISE[used]

    [row] = table("stats", "--percentiles", "50", *options)
    assert column([row], "count") + column([row], "skipped") == [used.sum(), (own & ~used).sum()]
    assert int(row["sum"]) == values.sum() and float(row["p50"]) == np.median(values)
    assert float(row["sd"]) == pytest.approx(values.std(ddof=1))
    at = int(row["max_y"]), int(row["max_x"])
    assert used[at] and NOISE[at] == values.max()

    for axis, name, place in ((0, "columns", "x"), (1, "rows", "y")):
        rows = table("profile", "--axis", name, *options)
        lines = np.flatnonzero(own.any(axis))
        assert column(rows, place) == lines.tolist()
        assert column(rows, "sum") == (NOISE * used).sum(axis)[lines].tolist()
        assert column(rows, "count") == used.sum(axis)[lines].tolist()
    rings = np.hypot(x - 30, y - 10).round().astype(int)
    sums = column(table("profile", "--radial", "30,10", *options), "sum")
    assert sums == np.bincount(rings[used], values, len(sums)).tolist()

    rows = table("histogram", *options)
    assert sum(column(rows, "count")) == used.sum()
    assert table("any", "--above", values.max(), *options) == [{"any": "false"}]


def test_frames_large_enough_to_be_summed_in_bands(tmp_path):
    pixels = np.tile(painted("RGGB", (2, 2)), (150, 2048))
    for options in (["--bayer", "RGGB", save(tmp_path, pixels)],
                    [write(tmp_path, pixels, BAYERPAT="RGGB", ROWORDER="TOP-DOWN")]):
        rows = table("profile", "--device", "host", "--channel", "blue", *options)
        assert column(rows, "mean") == [100] * 2048
    cube = write(tmp_path, np.stack([pixels, 2 * pixels, 3 * pixels]))
    rows = table("profile", "--device", "host", "--channel", "blue", cube)
    assert column(rows, "mean") == [1950, 750] * 2048


def test_each_colour_in_one_profile(tmp_path):
    path = save(tmp_path, painted("GRBG", (4, 4)))
    rows = table("profile", "--bayer", "GRBG", "--plot", "rgb", path)
    assert [(row["red"], row["green"], row["blue"]) for row in rows] == [("", "400", "100"),
                                                                         ("1000", "300", "")] * 2


def test_only_the_colour_that_clips_is_warned_of(tmp_path):
    path = save(tmp_path, np.where(sites("RGGB", "red"), 255, 9).astype("u1"))
    red, blue = (run("stats", "--bayer", "RGGB", "--channel", name, path)
                 for name in ("red", "blue"))
    assert b"432 pixels are saturated" in red.stderr and b"saturated" not in blue.stderr


@DEVICES
@pytest.mark.parametrize("channel", ["red", "green"])
def test_a_flat_is_normalised_over_the_same_sites(tmp_path, device, channel):
    dark, flat = NOISE[::-1] // 50, NOISE[:, ::-1] + painted("RGGB", NOISE.shape) * 9
    cards = {"ROWORDER": "TOP-DOWN"}
    options = ["--device", device, "--channel", channel,
               "--dark", write(tmp_path, dark, "dark.fits", **cards),
               "--flat", write(tmp_path, flat, "flat.fits", BAYERPAT="RGGB", **cards)]
    own = sites("RGGB", channel)
    gain = (flat - dark)[own]
    expected = ((NOISE.astype(float) - dark)[own] * gain.mean() / gain).mean()
    assert mean(*options, write(tmp_path, NOISE, BAYERPAT="RGGB", **cards)) == pytest.approx(
        expected, rel=1e-6)
    assert "mosaic is BGGR" in failure("stats", *options,
                                       write(tmp_path, NOISE, BAYERPAT="BGGR", **cards))


def in_one_colour(folder, pixels, channel):
    """The options that measure `pixels` at one colour's sites, among bright noise at the others."""
    others = np.random.default_rng(1).uniform(0, 5000, pixels.shape)
    mosaic = np.where(sites("GRBG", channel, pixels.shape), pixels, others)
    return ["--bayer", "GRBG", "--channel", channel, save(folder, mosaic.astype("f4"))]


@pytest.mark.parametrize("channel", ["red", "green", "blue"])
def test_curves_are_in_the_mosaics_pixels(tmp_path, channel):
    y, x = np.indices((40, 256))
    options = in_one_colour(tmp_path, 1000 * np.exp(-(x - 120.3)**2 / (2 * 9**2)), channel)
    [peak] = table("peaks", *options)
    assert float(peak["position"]) == pytest.approx(120.3, abs=0.01)
    assert float(peak["fwhm"]) == pytest.approx(2.3548 * 9, rel=0.005)
    assert float(table("measure", *options)[0]["fwhm"]) == pytest.approx(2.3548 * 9, rel=0.005)
    [cursors] = table("cursors", *options)
    assert float(cursors["area"]) == pytest.approx(9000 * np.sqrt(2 * np.pi), rel=1e-4)
    assert b"warning" not in run("measure", *options).stderr

    options = in_one_colour(tmp_path, 500 + 80 * np.sin(2 * np.pi * x / 16), channel)
    strongest = table("spectrum", "--periods", *options)[0]
    assert column([strongest], "period") + column([strongest], "amplitude") == pytest.approx(
        [16, 80], rel=0.01)


def test_rings_that_pass_between_the_sites_are_no_gaps(tmp_path):
    y, x = np.indices((101, 101))
    options = in_one_colour(tmp_path, 1000 * np.exp(-((x - 51)**2 + (y - 50)**2) / 200), "red")
    [row] = table("measure", "--radial", "51,50", *options)
    assert float(row["fwhm"]) == pytest.approx(23.548, rel=0.02)
    assert b"no value" not in run("measure", "--radial", "51,50", *options).stderr


@DEVICES
def test_uniformity_is_that_of_the_sites_own_rectangle(tmp_path, device):
    y, x = np.indices(NOISE.shape)
    pixels = NOISE // 40 + NOISE[0][x] // 20 + NOISE[:, 0][y] // 20
    own = pixels[1::2, ::2].astype(float)
    m, n = own.shape
    s, c, r = own.var(), own.mean(0).var(), own.mean(1).var()
    [row] = table("uniformity", "--device", device, *in_one_colour(tmp_path, pixels, "blue"))
    assert float(row["pixel_sd"]) == pytest.approx(np.sqrt(m * n * (s - c - r) / (m * n - m - n)))


@DEVICES
@pytest.mark.parametrize("channel", ["red", "green1", "green2", "blue"])
def test_a_beam_in_one_colour(tmp_path, device, channel):
    y, x = np.indices((200, 240))
    light = 3000 * np.exp(-(x - 120.3)**2 / (2 * 12**2) - (y - 98.6)**2 / (2 * 7**2))
    options = in_one_colour(tmp_path, light + 30, channel)
    dark = save(tmp_path, np.full(light.shape, 10.0), "dark.npy")
    [row] = table("beam", "--device", device, "--region", "5,7,230,190", "--dark", dark, *options)
    expected = {"x": 120.3, "y": 98.6, "d_x": 48, "d_y": 28, "fit_x": 120.3, "fit_y": 98.6,
                "fit_d_major": 48, "background": 20}
    assert {key: float(row[key]) for key in expected} == pytest.approx(expected, abs=0.05)
    assert float(row["power"]) == pytest.approx(light.sum() / 4, rel=1e-3)


@DEVICES
@pytest.mark.parametrize("channel", CHANNELS)
def test_spots_in_one_colour(tmp_path, device, channel):
    y, x = np.indices((60, 200))
    discs = [np.hypot(x - 150, y - 31) < 11, np.hypot(x - 20, y - 12) < 6]
    pixels = sum(discs) * (500 + x + y)
    options = ["--device", device, "--above", 100, "--region", "3,1,190,58", "--scale", "0.5mm",
               *in_one_colour(tmp_path, pixels, channel)]
    rows = table("spots", *options) + table("spot", "--at", "150,31", *options)
    assert len(rows) == 3
    for row, disc in zip(rows, discs + discs[:1]):
        own = disc & sites("GRBG", channel, disc.shape)
        expected = {"count": own.sum(), "sum": pixels[own].sum(), "left": x[own].min(),
                    "top": y[own].min(), "width": np.ptp(x[own]) + 1, "height": np.ptp(y[own]) + 1,
                    "centroid_x": np.average(x[own], weights=pixels[own]),
                    "centroid_y": np.average(y[own], weights=pixels[own]),
                    "area_mm2": own.sum() / (2 if channel == "green" else 1)}
        assert {key: float(row[key]) for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("command, channel, cause", [
    (["profile", "--line", "0,0,9,9"], "red", "between the pixels"),
    (["profile", "--plot", "rgb"], "red", "leave out --channel"),
    (["normal"], "red", "neighbours"),
    (["uniformity"], "green", "green1 or green2"),
    (["beam"], "green", "green1 or green2"),
])
def test_what_has_no_meaning_is_refused(tmp_path, command, channel, cause):
    assert cause in failure(*command, *in_one_colour(tmp_path, NOISE, channel))
