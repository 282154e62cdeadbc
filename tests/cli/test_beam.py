"""`beam` against closed forms, and `uniformity` against frames made of known parts."""
import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import optimize, special

from support import ROOT, parse, run, save, table


def gaussian(major, minor, angle=0.0, x=255.5, y=255.5, shape=(512, 512)):
    """A beam of these D4σ widths and height 1, turned anticlockwise as displayed."""
    rows, columns = np.indices(shape)
    right, up, turn = columns - x, y - rows, np.radians(angle)
    along = right * np.cos(turn) + up * np.sin(turn)
    across = up * np.cos(turn) - right * np.sin(turn)
    return np.exp(-8 * ((along / major)**2 + (across / minor)**2))


def measured(command, path, *options):
    done = run(command, *options, path)
    assert done.returncode == 0
    return parse(done.stdout)[0], done.stderr.decode()


def numbers(row, *names):
    return [float(row[name]) for name in names]


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_axes_are_not_mistaken_for_x_and_y(tmp_path, device):
    row, warnings = measured("beam", save(tmp_path, gaussian(150, 100, 45)), "--device", device)
    assert numbers(row, "d_major", "d_minor", "d_x", "d_y", "angle_deg") == pytest.approx(
        [150, 100, 127.475, 127.475, 45], rel=1e-4)
    assert warnings == ""


def test_widths_by_power_tell_a_flat_top_from_a_gaussian(tmp_path):
    light = 500 + 20000 * gaussian(60, 60, x=250.3)
    light += np.random.default_rng(1).normal(0, 10, (512, 512))
    light[:, 270] += 3000
    light[230, 200] += 30000
    row, _ = measured("beam", save(tmp_path, light), "--widths", "--scale", "2um")
    assert numbers(row, "d_86", "knife_x", "knife_y", "d_86_um") == pytest.approx(
        [60, 60, 60, 120], rel=0.005)

    disc = np.hypot(*(np.indices((512, 512)) - 255.3)) < 50
    # The share of a unit disc beyond a chord at u is (acos u - u √(1 - u²)) / π.
    tenth = optimize.brentq(lambda u: np.arccos(u) - u * np.sqrt(1 - u * u) - np.pi / 10, 0, 1)
    row, _ = measured("beam", save(tmp_path, 100.0 * disc), "--widths")
    assert numbers(row, "d_86", "knife_x") == pytest.approx(
        [100 * np.sqrt(0.865), 1.561 * 100 * tenth], rel=0.005)


@pytest.mark.parametrize("major, minor, angle, x, y", [
    (100, 60, 0, 255.5, 255.5), (100, 60, -30, 170.3, 300.8), (40, 8, 80, 60, 440),
    (6, 4, 20, 400.4, 100.1)])
@pytest.mark.parametrize("noise, tolerance", [(0, 0.005), (20, 0.02)])
def test_gaussians(tmp_path, major, minor, angle, x, y, noise, tolerance):
    light = 500 + 20000 * gaussian(major, minor, angle, x, y)
    light += np.random.default_rng(1).normal(0, noise, light.shape)
    row, warnings = measured("beam", save(tmp_path, light.round().astype(np.uint16)))
    assert numbers(row, "d_major", "d_minor") == pytest.approx([major, minor], rel=tolerance)
    assert numbers(row, "x", "y", "background") == pytest.approx([x, y, 500], abs=0.5)
    assert float(row["angle_deg"]) == pytest.approx(angle, abs=1)
    assert warnings == ""


def test_wings_in_the_noise_are_not_background_and_hot_pixels_are_not_beam(tmp_path):
    light = 500 + 3000 * gaussian(100, 100) + np.random.default_rng(2).normal(0, 20, (512, 512))
    light[0, :4] = light[500, 30] = 60000
    row, _ = measured("beam", save(tmp_path, light))
    assert numbers(row, "d_x", "d_y") == pytest.approx([100, 100], rel=0.02)


def test_pixels_that_are_not_square(tmp_path):
    path = tmp_path / "round.tif"
    tifffile.imwrite(path, gaussian(120, 60).astype("f4"), resolution=(5000, 2500),
                     resolutionunit="CENTIMETER")
    row, warnings = measured("beam", path)
    assert numbers(row, "d_major_um", "d_minor_um", "ellipticity") == pytest.approx(
        [240, 240, 0.5], rel=1e-4)
    assert "the pixels are not square" in warnings


def test_a_region_and_a_scale(tmp_path):
    path = save(tmp_path, gaussian(40, 40, 0, 100, 120) + gaussian(60, 30, 0, 380, 300))
    row, _ = measured("beam", path, "--region", "0,20,200,200", "--scale", "2.5um")
    assert numbers(row, "x", "y", "x_um", "d_major_um") == pytest.approx([100, 120, 250, 100], 1e-5)
    assert (row["angle_deg"], row["notes"]) == ("", "angle_deg: the beam is round")


@pytest.mark.parametrize("pixels, warning", [
    (np.minimum(400 * gaussian(90, 90), 255).astype(np.uint8), "saturated"),
    (np.minimum(4200 * gaussian(90, 90), 4095).astype(np.uint16), "saturated"),
    (np.minimum(gaussian(90, 90), 0.7), "saturated"),
    (np.minimum(gaussian(90, 90)[..., None] * [400, 90, 20], 255).astype(np.uint8), "saturated"),
    (gaussian(90, 90, x=30), "cut by the edge"),
    (gaussian(20, 20) + 0.01 * gaussian(120, 120), "faint light"),
    (gaussian(90, 90, x=500, y=500), "cut by the edge"),
    (np.where(np.eye(512), np.nan, gaussian(90, 90)), "have no value"),
])
def test_a_doubtful_beam_has_a_warning(tmp_path, pixels, warning):
    assert warning in measured("beam", save(tmp_path, pixels))[1]


@pytest.mark.parametrize("options, warns", [
    ("--valid 0,900", True), ("--no-data 7", True), ("--exclude circle:80,70,2.1", True),
    ("--exclude circle:80,70,1.1", False), ("--exclude circle:100,90,4", False),
    ("--roi circle:80,70,68", False)])
def test_a_beam_that_loses_a_hundredth_of_its_light_to_a_mask_has_a_warning(tmp_path, options,
                                                                            warns):
    """The beam fills π 60 × 30 / 8 = 707 pixels, and the circles at its top have 13 and 5."""
    pixels = np.round(1000 * gaussian(60, 30, 30, 80, 70, (140, 160)) + 10).astype(np.uint16)
    if "no-data" in options:
        pixels[66:75, 76:85] = 7
    warnings = measured("beam", save(tmp_path, pixels), *options.split())[1]
    assert ("masked or hold no data" in warnings) == warns


@pytest.mark.parametrize("pixels", [
    np.zeros((40, 40)), np.full((40, 40), 0.1), np.full((40, 40), 255, np.uint8),
    np.full((40, 40), np.nan), np.ones((1, 1)), np.random.default_rng(3).normal(size=(300, 300)),
    np.pad([[9.0]], 20), 1 - gaussian(90, 90),
    np.asarray(Image.open(ROOT / "data/samples/sensor.png"), float)])
def test_no_beam_is_invented(tmp_path, pixels):
    row, warnings = measured("beam", save(tmp_path, pixels))
    assert [row[name] for name in ("x", "y", "d_x", "d_major", "angle_deg")] == [""] * 5
    assert row["notes"].removeprefix("x: ") in warnings


FIT = ["fit_x", "fit_y", "fit_d_major", "fit_d_minor", "fit_angle_deg"]
ROWS, COLUMNS = np.indices((512, 512))


def camera(light, seed=5, noise=10):
    grain = np.random.default_rng(seed).normal(0, noise, light.shape)
    return (500 + light + grain).round().astype(np.uint16)


def with_hot_pixels(pixels, count=30, first=0, end=512, seed=6):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(first, end, (2, count))
    pixels[rows, columns] += random.integers(100, 50000, count).astype(pixels.dtype)
    return pixels


def with_line(pixels, where, value):
    pixels[where] = value
    return pixels


SMALL, LARGE = 4000 * gaussian(24, 24, 0, 250.3, 260.6), 4000 * gaussian(100, 100, 0, 250.3, 260.6)
DOME = ((ROWS - 200)**2 + (COLUMNS - 300)**2) / 400**2
FAULTS = {
    "hot pixels": (24, with_hot_pixels(camera(SMALL))),
    "hot pixels on the beam": (24, with_hot_pixels(camera(SMALL), 30, 220, 290)),
    "hot pixels and no noise": (24, with_hot_pixels(camera(SMALL, noise=0))),
    "two side by side": (24, with_line(camera(SMALL), np.s_[240, 270:272], 60000)),
    "stuck column": (24, with_line(camera(SMALL), np.s_[:, 252], 60000)),
    "stuck rows": (24, with_line(camera(SMALL), np.s_[270:272], 60000)),
    "stuck first row": (24, with_line(camera(SMALL), np.s_[0], 60000)),
    "dead column": (24, with_line(camera(SMALL), np.s_[:, 275], 0)),
    "part of a column": (24, with_line(camera(SMALL), np.s_[240:300, 275], 9000)),
    "faint lines": (24, camera(SMALL + 40 * (COLUMNS == 280) + 40 * (ROWS == 235))),
    "slope": (100, camera(LARGE + 0.1 * COLUMNS)),
    "slope and no noise": (100, LARGE / 20 + 0.1 * COLUMNS),
    "curved": (100, camera(LARGE + 0.1 * ROWS - 150 * DOME)),
    "vignetted": (24, camera(SMALL + 600 / (1 + DOME / 2)**2)),
    "all at once": (100, with_hot_pixels(camera(
        LARGE + 0.3 * ROWS - 90 * DOME + 3000 * (COLUMNS == 200) + 900 * (ROWS == 300)), 300)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_sensor_does_not_move_the_beam(tmp_path, fault):
    width, pixels = FAULTS[fault]
    path = save(tmp_path, pixels)
    row, warnings = measured("beam", path, "--device", "host")
    widths = ["d_major", "d_minor", "fit_d_major", "fit_d_minor"]
    assert numbers(row, *widths) == pytest.approx([width] * 4, rel=0.03)
    assert numbers(row, "x", "y", "fit_x", "fit_y") == pytest.approx([250.3, 260.6] * 2, abs=0.3)
    assert [line for line in warnings.splitlines() if "stuck" not in fault or
            "saturated" not in line] == []
    names = widths + ["x", "y", "fit_x", "fit_y", "power"]
    other, _ = measured("beam", path, "--device", "cpu")
    assert numbers(other, *names) == pytest.approx(numbers(row, *names), rel=1e-7)


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_the_background_is_found_in_a_circle(tmp_path, device):
    light = camera(LARGE + 0.1 * COLUMNS - 100 * DOME) + 800.0 * (COLUMNS == 300)
    light[np.hypot(ROWS - 256, COLUMNS - 256) > 230] = np.nan
    row, _ = measured("beam", save(tmp_path, with_hot_pixels(light)), "--device", device)
    assert numbers(row, "d_major", "d_minor") == pytest.approx([100, 100], rel=0.03)
    assert float(row["background"]) == pytest.approx(525 - 100 * DOME[261, 250], abs=0.5)


@pytest.mark.parametrize("major, minor, angle, x", [
    (2.5, 2.5, 0, 255), (3, 3, 0, 255.5), (300, 3, 90, 255), (300, 3, 90, 255.5), (300, 3, 0, 255)])
def test_a_narrow_beam_is_no_hot_pixel_or_line(tmp_path, major, minor, angle, x):
    pixels = with_hot_pixels(camera(10000 * gaussian(major, minor, angle, x, 255), noise=2))
    row, _ = measured("beam", save(tmp_path, pixels))
    assert numbers(row, "d_major", "d_minor", "fit_d_major", "fit_d_minor") == pytest.approx(
        [major, minor] * 2, rel=0.03)


@pytest.mark.parametrize("major, minor, angle, x", [
    (1.9, 1.9, 0, 50), (2.5, 2.5, 0, 50.5), (30, 2.6, 90, 50.5), (30, 2.3, 60, 50)])
def test_a_beam_whose_top_passes_for_hot_pixels_gets_no_numbers(tmp_path, major, minor, angle, x):
    light = 100 + 30000 * gaussian(major, minor, angle, x, 50, shape=(100, 100))
    light += np.random.default_rng(0).normal(0, 1, light.shape)
    row, warnings = measured("beam", save(tmp_path, light))
    assert row["d_x"] == row["power"] == ""
    assert "too narrow to tell from hot pixels" in warnings


@pytest.mark.parametrize("m, n, waist", [(1, 0, 30), (3, 2, 20), (6, 0, 5)])
def test_a_higher_order_mode_keeps_its_moments_and_has_a_warning(tmp_path, m, n, waist):
    u, v = (COLUMNS - 255.2) * 2**0.5 / waist, (ROWS - 255.2) * 2**0.5 / waist
    light = (special.eval_hermite(m, u) * special.eval_hermite(n, v))**2 * np.exp(-u**2 - v**2)
    pixels = with_hot_pixels(camera(10000 * light / light.max()))
    row, warnings = measured("beam", save(tmp_path, pixels))
    assert numbers(row, "d_x", "d_y") == pytest.approx(
        2 * waist * np.sqrt([2 * m + 1, 2 * n + 1]), rel=0.02)
    assert "higher-order mode" in warnings or "no Gaussian fits" in warnings


def test_the_lit_pixels_of_a_mosaic_are_not_hot(tmp_path):
    pixels = camera(LARGE * (ROWS % 2) * (COLUMNS % 2), noise=2)
    row, _ = measured("beam", save(tmp_path, pixels))
    assert numbers(row, "d_x", "d_y", "power") == pytest.approx([100, 100, LARGE.sum() / 4], 0.02)


@pytest.mark.parametrize("width", [240, 300, 330])
def test_a_beam_with_little_room(tmp_path, width):
    row, _ = measured("beam", save(tmp_path, camera(3000 * gaussian(width, width) + 0.1 * ROWS)))
    assert numbers(row, "d_x", "d_y") == pytest.approx([width, width], rel=0.02)


@pytest.mark.parametrize("width", [400, 460, 600])
def test_a_beam_that_fills_the_image_is_no_shading(tmp_path, width):
    row, warnings = measured("beam", save(tmp_path, camera(3000 * gaussian(width, width))))
    assert float(row["fit_d_major"]) == pytest.approx(width, rel=0.01)
    assert "cut by the edge" in warnings


def test_single_photons_in_the_wings_are_not_hot(tmp_path):
    counts = 16 * np.random.default_rng(7).poisson(50 * gaussian(100, 100)).astype(np.uint16)
    row, _ = measured("beam", save(tmp_path, counts))
    assert numbers(row, "d_x", "d_y", "power") == pytest.approx([100, 100, counts.sum()], 0.01)


@pytest.mark.parametrize("seed", range(3))
def test_a_faulty_sensor_alone_has_no_beam(tmp_path, seed):
    shaded = camera(0.1 * COLUMNS - 100 * DOME + 500 * (ROWS == 77) + 500 * (COLUMNS == 9), seed)
    coarse = camera(0 * ROWS, seed, 0.35) * 16
    for pixels in camera(0 * ROWS, seed), shaded, coarse:
        row, warnings = measured("beam", save(tmp_path, with_hot_pixels(pixels, 200, seed=seed)))
        assert row["d_major"] == row["fit_d_major"] == "" and "no beam" in warnings


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_the_fit_is_scipys_and_its_columns_come_last(tmp_path, device):
    def model(_, x, y, major, minor, angle, height, offset):
        return offset + height * gaussian(major, minor, angle, x, y, (64, 64)).ravel()
    truth = [30.2, 33.7, 20, 12, 35, 3000, 0]
    pixels = camera(model(None, *truth).reshape(64, 64))
    best, _ = optimize.curve_fit(model, None, pixels.ravel(), truth)
    row, _ = measured("beam", save(tmp_path, pixels), "--scale", "2um", "--device", device)
    assert numbers(row, *FIT) == pytest.approx(best[:5], rel=1e-3)
    in_unit = [name + "_um" for name in FIT[:4]]
    assert list(row)[-10:] == ["d_minor_um", *FIT, *in_unit]
    assert numbers(row, *in_unit) == pytest.approx(2 * best[:4], rel=1e-3)


@pytest.mark.parametrize("light, cause", [
    (gaussian(40, 40) + 0.1 * gaussian(20, 20, x=320), "a second spot"),
    (gaussian(40, 40) + 0.02 * gaussian(140, 140), "a halo"),
    (gaussian(90, 90, x=15), "the edge cuts"),
    (gaussian(60, 60) * ((ROWS - 255.5)**2 + (COLUMNS - 255.5)**2), "not Gaussian")])
def test_a_fit_that_disagrees_has_a_likely_cause(tmp_path, light, cause):
    assert cause in measured("beam", save(tmp_path, camera(20000 * light / light.max())))[1]


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs laserbeamsize's images")
@pytest.mark.parametrize("name, centre, widths, tolerance", [
    ("beam/astigmatic_beam.tif", [745.5, 488.6], [116.2, 111.2], 0.03),
    ("beam/t-hene.pgm", [651.2, 491.6], [369.7, 354.1], 0.12)])
def test_real_beams_agree_with_laserbeamsize(name, centre, widths, tolerance):
    row, _ = measured("beam", Path(os.environ["TRANSECT_CORPUS"]) / name)
    assert numbers(row, "x", "y") == pytest.approx(centre, abs=2)
    assert numbers(row, "d_major", "d_minor") == pytest.approx(widths, rel=tolerance)


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs laserbeamsize's images")
def test_a_real_higher_order_mode_agrees_with_laserbeamsize():
    path = Path(os.environ["TRANSECT_CORPUS"], "derived/tem02_crop16.pgm")
    row, warnings = measured("beam", path)
    assert numbers(row, "x", "y") == pytest.approx([202.7, 201.8], abs=2)
    assert float(row["d_major"]) == pytest.approx(194, rel=0.05) and "not Gaussian" in warnings


def test_uniformity_separates_columns_and_rows_from_pixel_noise(tmp_path):
    random = np.random.default_rng(4)
    columns, rows = random.normal(0, 2, (1, 600)), random.normal(0, 1, (400, 1))
    frame = 1000 + columns + rows + random.normal(0, 20, (400, 600))
    row, = table("uniformity", save(tmp_path, frame))
    assert numbers(row, "column_sd", "row_sd") == pytest.approx([columns.std(), rows.std()], 0.1)
    assert numbers(row, "pixel_sd", "pixel_percent") == pytest.approx([20, 2], rel=0.005)
    row, = table("uniformity", save(tmp_path, 1000 + columns + 0 * rows))
    assert numbers(row, "column_sd", "row_sd", "pixel_sd") == pytest.approx([columns.std(), 0, 0])


@pytest.mark.parametrize("pixels, warning", [
    (np.ones((1, 1)), "too few"), (np.ones((1, 50)), "too few"),
    (np.full((9, 9), np.nan), "no values"), (np.where(np.eye(9), np.nan, 1), "too many")])
def test_uniformity_needs_a_full_grid(tmp_path, pixels, warning):
    row, warnings = measured("uniformity", save(tmp_path, pixels))
    assert row["column_sd"] == row["pixel_sd"] == "" and warning in warnings
