"""`beam` against closed forms, and `uniformity` against frames made of known parts."""
import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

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


@pytest.mark.parametrize("pixels", [
    np.zeros((40, 40)), np.full((40, 40), 0.1), np.full((40, 40), 255, np.uint8),
    np.full((40, 40), np.nan), np.ones((1, 1)), np.random.default_rng(3).normal(size=(300, 300)),
    np.pad([[9.0]], 20), 1 - gaussian(90, 90),
    np.asarray(Image.open(ROOT / "data/samples/sensor.png"), float)])
def test_no_beam_is_invented(tmp_path, pixels):
    row, warnings = measured("beam", save(tmp_path, pixels))
    assert [row[name] for name in ("x", "y", "d_x", "d_major", "angle_deg")] == [""] * 5
    assert row["notes"].removeprefix("x: ") in warnings


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs laserbeamsize's images")
@pytest.mark.parametrize("name, centre, widths, tolerance", [
    ("beam/astigmatic_beam.tif", [745.5, 488.6], [116.2, 111.2], 0.03),
    ("beam/t-hene.pgm", [651.2, 491.6], [369.7, 354.1], 0.12)])
def test_real_beams_agree_with_laserbeamsize(name, centre, widths, tolerance):
    row, _ = measured("beam", Path(os.environ["TRANSECT_CORPUS"]) / name)
    assert numbers(row, "x", "y") == pytest.approx(centre, abs=2)
    assert numbers(row, "d_major", "d_minor") == pytest.approx(widths, rel=tolerance)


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
