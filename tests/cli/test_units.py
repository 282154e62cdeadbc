"""Factors, offsets, units, calibration, vignetting and second images, against NumPy."""
import json

import numpy as np
import pytest

from support import column, failure, parse, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])
Y, X = np.mgrid[:60, :90]
NOISE = np.random.default_rng(16).integers(0, 40, X.shape)
PIXELS = (1000 + NOISE + 9000 * np.exp(-((X - 40.3) ** 2 + (Y - 28.6) ** 2) / 50)
          + 7000 * (np.hypot(X - 80, Y - 8) < 2)).astype(np.uint16)
LEFT, RIGHT = np.s_[:, :10], np.s_[20:40, 30:50]
ROIS = ["--roi", "left=rect:0,0,10,60", "--roi", "right=rect:30,20,20,20"]


def scaling(factor, offset):
    return [f"--factor={factor!r}", f"--offset={offset!r}"]


def numbers(rows):
    def number(text):
        try:
            return float(text or "nan")
        except ValueError:
            return text
    return [number(cell) for row in rows for cell in row.values()]


def commands(level):
    """Each is given `level`, the value of some of the pixels, wherever it takes one."""
    return [["stats", *ROIS, "--percentiles", "5,50,95", "--background", "left", "--reference",
             "right"], ["stats", *ROIS, "--summary"], ["stats", f"--valid={level!r},1e9"],
            ["stats", f"--valid=-1e9,{level!r}"], ["any", f"--above={level!r}"],
            ["histogram", "--bins", 1, f"--range={level!r},1e9"], ["spots", f"--above={level!r}"],
            ["spot", *ROIS, "--background", "left"], ["profile", "--spread"],
            ["profile", "--line", "3.5,4,80,50.2", "--width", 3, "--spread"],
            ["profile", "--radial", "40,28", "--spread"], ["profile", "--axis", "frames"],
            ["measure"], ["peaks"], ["cursors", "--between", "10,50"], ["spectrum"],
            ["uniformity"], ["beam", "--region", "5,0,70,60"],
            ["beam", *ROIS, "--background", "left"],
            ["normal", "--as", "height", "--height-scale", 0.01, "--region", "30,20,9,7"]]


@pytest.mark.parametrize("factor, offset", [(0.1, -73.15), (-0.3, 5000.5)])
@pytest.mark.parametrize("index", range(len(commands(0))))
def test_a_scaled_image_gives_what_an_image_of_those_values_does(tmp_path, index, factor, offset):
    # With a negative factor the picture is inverted first, so that it still has a peak.
    stored = PIXELS if factor > 0 else 12000 - PIXELS
    values = factor * stored + offset
    command = commands(float(values[28, 47]))[index]
    found = table(*command, *scaling(factor, offset), save(tmp_path, stored))
    expected = table(*command, save(tmp_path, values, "values.npy"))
    assert len(expected) > 0
    assert numbers(found) == pytest.approx(numbers(expected), rel=1e-6, abs=1e-9, nan_ok=True)


@DEVICES
@pytest.mark.parametrize("factor, offset", [(0.1, -73.15), (-3, 7)])
def test_statistics_in_a_unit(tmp_path, device, factor, offset):
    values = factor * PIXELS.astype(float) + offset
    [row] = table("stats", *scaling(factor, offset), "--unit", "°C", "--percentiles", 10,
                  "--device", device, save(tmp_path, PIXELS))
    assert list(row)[-1] == "unit" and row["unit"] == "°C"
    assert [float(row[name]) for name in ("sum", "mean", "sd", "p10")] == pytest.approx(
        [values.sum(), values.mean(), values.std(ddof=1), np.percentile(values, 10)], rel=1e-12)
    assert (float(row["min"]), float(row["max"])) == (values.min(), values.max())
    assert (int(row["max_y"]), int(row["max_x"])) == divmod(values.argmax(), 90)


def test_whole_factors_keep_every_digit_of_a_sum(tmp_path):
    [row] = table("stats", *scaling(10 ** 11 + 1, -1), save(tmp_path, PIXELS))
    assert int(row["sum"]) == int(PIXELS.sum()) * (10 ** 11 + 1) - PIXELS.size > 2 ** 53


@pytest.mark.parametrize("factor", [0.1, -0.7])
def test_bins_follow_the_levels_of_integers(tmp_path, factor):
    rows = table("histogram", *scaling(factor, 3), save(tmp_path, NOISE.astype(np.uint8)))
    levels, counts = np.unique(factor * NOISE + 3, return_counts=True)
    assert (column(rows, "from"), column(rows, "count")) == (list(levels), list(counts))


def test_a_streamed_profile_is_scaled(tmp_path):
    pixels = np.tile(PIXELS, (20, 12))
    rows = table("profile", *scaling(0.5, -2), "--unit", "W", save(tmp_path, pixels))
    assert column(rows, "sum") == list((0.5 * pixels - 2).sum(0))


def test_limits_are_in_the_unit_and_json_keeps_the_two_units_apart(tmp_path):
    image = save(tmp_path, np.full((2, 2), 10, np.uint8))
    done = run("stats", "--factor", 3, "--unit", "lx", "--scale", "2um", "--limit", "mean=29..31",
               "--format", "json", image)
    document = json.loads(done.stdout)
    assert (done.returncode, document["columns"][-2:]) == (0, ["unit", "pass"])
    assert [document["request"][key] for key in ("factor", "unit", "value_unit")] == [3, "um", "lx"]
    assert run("stats", "--limit", "mean=29..31", image).returncode == 3
    assert "other than 0" in failure("stats", "--factor", 0, image, status=2)


def test_calibration_is_reported_and_saved_as_its_factor(tmp_path):
    first, second = save(tmp_path, PIXELS), save(tmp_path, PIXELS // 2, "second.npy")
    saved = tmp_path / "panel.transect"
    done = run("stats", *ROIS, "--calibrate", "right=250", "--offset", 10, "--format", "json",
               "--save-analysis", saved, first, second)
    document, factor = json.loads(done.stdout), 240 / PIXELS[RIGHT].mean()
    assert document["rows"][1]["mean"] == pytest.approx(250, rel=1e-14)
    assert [each["request"]["factor"] for each in document["runs"]] == pytest.approx([factor] * 2)
    assert "calibrate" not in saved.read_text()
    assert column(table("run", saved, "--format", "csv", second), "mean")[0] == pytest.approx(
        factor * (PIXELS // 2)[LEFT].mean() + 10)
    again = table("run", saved, "--format", "csv", "--calibrate", "left=99", second)
    assert float(again[0]["mean"]) == pytest.approx(99)


@pytest.mark.parametrize("patch, words", [
    (np.where(X == 3, 255, 100).astype(np.uint8), "clipped, with 60 of its 600 pixels"),
    (np.zeros(X.shape, np.uint8), "is black; supply a longer exposure"),
    (np.where(X % 2, 1.01, -1), "is black"),
    (np.full(X.shape, np.nan), "holds no pixel with a value"),
])
def test_a_patch_that_cannot_calibrate_says_what_to_supply(tmp_path, patch, words):
    assert words in failure("stats", *ROIS, "--calibrate", "left=100", save(tmp_path, patch))


@pytest.mark.parametrize("options, words", [
    (["--calibrate", "middle=1"], "no region 'middle'"),
    (["--calibrate", "100"], "such as white=250"),
    (["--calibrate", "left=0"], "no factor gives that reading"),
    (["--calibrate", "left=1", "--factor", 2], "leave out --factor"),
    (["--roi", "p=points:5,2", "--calibrate", "p=1"], "such as 'p_1'"),
    (["--minus", "a", "--over", "b"], "do not go together"),
    (["--corners", "0,0,0,9,9,9,9,0"], "clockwise"),
])
def test_wrong_usage(tmp_path, options, words):
    assert words in failure("stats", *ROIS, *options, save(tmp_path, PIXELS), status=2)


@DEVICES
@pytest.mark.parametrize("circle", [None, (30, 20.5, 70)])
def test_vignetting_is_divided_out_after_the_dark(tmp_path, device, circle):
    x, y, radius = circle or (44.5, 29.5, np.hypot(45, 30))
    r = np.hypot(X - x, Y - y) / radius
    image = save(tmp_path, 7 + 100 * (1 - 0.4 * r ** 2 + 0.1 * r ** 4))
    [row] = table("stats", "--vignetting=-0.4,0.1", *(["--circle", "30,20.5,70"] if circle else []),
                  "--dark", save(tmp_path, np.full(X.shape, 7.0), "dark.npy"), *scaling(2, 1),
                  "--device", device, image)
    assert [float(row["min"]), float(row["max"])] == pytest.approx([201, 201], rel=1e-13)


@DEVICES
@pytest.mark.parametrize("factor, offset", [(1, 0), (-0.5, 4)])
def test_difference_and_ratio(tmp_path, device, factor, offset):
    image, other = save(tmp_path, PIXELS), save(tmp_path, NOISE.astype(np.uint16), "other.npy")
    first, second = factor * PIXELS.astype(float) + offset, factor * NOISE + offset
    options = [*scaling(factor, offset), "--unit", "K", "--device", device, image]
    [row] = table("stats", "--minus", other, *options)
    assert (float(row["sum"]), float(row["min"]), row["unit"]) == (
        (first - second).sum(), (first - second).min(), "K")
    [row] = table("stats", "--over", other, *options)
    ratios = first[second != 0] / second[second != 0]
    assert "unit" not in row and int(row["skipped"]) == (second == 0).sum() > 0
    assert [float(row[name]) for name in ("mean", "min", "max")] == pytest.approx(
        [ratios.mean(), ratios.min(), ratios.max()], rel=1e-12)


@pytest.mark.parametrize("option", ["--minus", "--over"])
def test_a_second_image_is_an_input(tmp_path, option):
    image, other = save(tmp_path, PIXELS), save(tmp_path, PIXELS // 2, "other.npy")
    assert "this is an input" in failure("stats", option, other, "-o", other, "--force", image)
    assert "is 2×1" in failure("stats", option, save(tmp_path, np.ones((1, 2)), "small.npy"), image)
    rows = table("stats", option, other, "--save-analysis", tmp_path / "a.transect", image)
    assert '"other.npy"' in (tmp_path / "a.transect").read_text()
    assert table("run", tmp_path / "a.transect", image) == rows
    clipped = save(tmp_path, np.where(X < 2, 65535, 1).astype(np.uint16), "clipped.npy")
    assert b"120 pixels are saturated" in run("stats", option, clipped, image).stderr


def test_points_follow_the_perspective_of_a_panel(tmp_path):
    def seen(across, down):
        x, y, depth = np.array([[95, 6, 5], [8, 70, 4], [0.3, 0.3, 1]]) @ [across, down, 1]
        return [x / depth, y / depth]

    corners = ",".join(repr(float(n)) for at in [(0, 0), (1, 0), (1, 1), (0, 1)] for n in seen(*at))
    options = ["--roi", "p=points:9,3.3", "--corners", corners]
    image = save(tmp_path, PIXELS)
    done = run("stats", *options, "--save-analysis", tmp_path / "a.transect", image)
    centres = [seen(across, down) for down in (0.1, 0.5, 0.9) for across in (0.1, 0.5, 0.9)]
    assert column(parse(done.stdout), "sum") == [
        PIXELS[np.hypot(X - x, Y - y) <= 3.3].sum() for x, y in centres]
    assert run("stats", "--rois", tmp_path / "a.transect", image).stdout == done.stdout


def test_a_profile_in_a_unit_can_be_pinned(tmp_path):
    image, pin = save(tmp_path, PIXELS), tmp_path / "pin.csv"
    assert run("profile", "--factor", 2, "--unit", "lx", "-o", pin, image).returncode == 0
    done = run("profile", "--unit", "lx", "--pin", pin, "--compare", "ratio", image)
    assert (column(parse(done.stdout), "mean_over_pin1"), done.stderr) == ([0.5] * 90, b"")
    assert b"pin 1 is in lx, and the profile is not" in run("profile", "--pin", pin, image).stderr


@pytest.mark.parametrize("option, same", [("--minus", 0), ("--over", 1)])
def test_a_decoded_picture_is_compared_with_light_and_not_with_counts(tmp_path, option, same):
    picture = save(tmp_path, np.full((4, 4), 100, np.uint8))
    counts = save(tmp_path, np.full((4, 4), 100.0), "counts.npy")
    light = save(tmp_path, np.full((4, 4), ((100 / 255 + 0.055) / 1.055) ** 2.4), "light.npy")
    for order in 1, -1:
        assert "decoded to 0…1" in failure("stats", "--linear", option, *[picture, counts][::order])
        rows = table("stats", "--linear", option, *[picture, light][::order])
        assert column(rows, "mean") == pytest.approx([same], abs=1e-12)
