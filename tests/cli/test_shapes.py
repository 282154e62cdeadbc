"""Lines, rings, frames and corrections from files, against ImageJ, SciPy and closed forms."""
import os
import pty
import subprocess
import time

import numpy as np
import pytest
from scipy import ndimage

from support import CLI, IMAGEJ_EXAMPLE, column, failure, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])


@DEVICES
def test_a_line_agrees_with_imagej(tmp_path, device):
    rows = table("profile", "--line", "0,0,4,3", "--device", device, save(tmp_path, IMAGEJ_EXAMPLE))
    assert list(rows[0]) == ["distance", "x", "y", "mean", "count"]
    assert column(rows, "mean") == pytest.approx([10, 20.52, 76.96, 125.12, 65.88, 59])
    assert column(rows, "distance") == [0, 1, 2, 3, 4, 5]


def test_a_wide_line_agrees_with_scipy_and_skips_what_is_outside(tmp_path):
    pixels = np.random.default_rng(7).random((40, 50))
    rows = table("profile", "--line", "-3,2.5,45,38.5", "--width", 4, "--spread", "--scale", "2um",
                 save(tmp_path, pixels))
    along, side = np.linspace(0, 60, 61)[:, None], np.arange(4) - 1.5
    points = np.ma.masked_invalid(ndimage.map_coordinates(
        pixels, [2.5 + 0.6 * along + 0.8 * side, -3 + 0.8 * along - 0.6 * side], order=1,
        cval=np.nan))
    assert column(rows, "count") == list(points.count(1))
    for name, wanted in (("mean", points.mean(1)), ("max", points.max(1))):
        assert column(rows, name) == pytest.approx(wanted.filled(np.nan), nan_ok=True)
    assert column(rows, "position_um") == pytest.approx(2 * along[:, 0])


def test_a_line_along_a_row_ignores_nan_in_the_next(tmp_path):
    path = save(tmp_path, np.array([[1, 2, 3], [np.nan] * 3]))
    assert column(table("profile", "--line", "0,0,2,0", path), "mean") == [1, 2, 3]
    assert b"outside the image" in run("profile", "--line", "9,9,9,12", path).stderr


@DEVICES
def test_rings_agree_with_numpy(tmp_path, device):
    pixels = np.random.default_rng(8).integers(0, 65536, (60, 45), dtype=np.uint16)
    y, x = np.indices(pixels.shape)
    rings = np.floor(np.hypot(x - 10.5, y - 20) + 0.5).astype(int).ravel()
    rows = table("profile", "--radial", "10.5,20", "--device", device, save(tmp_path, pixels))
    assert column(rows, "sum") == list(np.bincount(rings, pixels.ravel()))
    assert column(rows, "count") == list(np.bincount(rings))


def test_a_region_over_frames(tmp_path):
    stack = np.random.default_rng(9).integers(0, 256, (5, 8, 9), dtype=np.uint8)
    rows = table("profile", "--axis", "frames", "--region", "1,2,3,4", save(tmp_path, stack))
    assert list(rows[0]) == ["frame", "sum", "mean", "count"]
    assert column(rows, "mean") == list(stack[:, 2:6, 1:4].mean((1, 2)))


@DEVICES
def test_dark_and_flat(tmp_path, device):
    dark = np.array([[10, 10, 20, 30]], np.uint16)
    flat = np.array([[110, 210, 20, 10]], np.uint16)
    image = save(tmp_path, np.array([[60, 0, 50, 50]], np.uint16))
    options = ["--dark", save(tmp_path, dark, "d.npy"), "--device", device]
    assert column(table("profile", *options, image), "sum") == [50, -10, 30, 20]
    rows = table("profile", *options, "--flat", save(tmp_path, flat, "f.npy"), image)
    # flat − dark is 100, 200, 0 and −20, and its mean 70.
    assert column(rows, "sum") == pytest.approx([35, -3.5, 0, 0])
    assert column(rows, "count") == [1, 1, 0, 0]


def test_a_correction_that_does_not_fit_is_named(tmp_path):
    image, small = save(tmp_path, IMAGEJ_EXAMPLE), save(tmp_path, np.ones((2, 2)), "small.npy")
    assert f"the dark frame {small} is 2×2" in failure("stats", "--dark", small, image)
    assert "gone: as the flat field" in failure("stats", "--flat", "gone", image)
    assert "no brighter" in failure("stats", "--flat", image, "--dark", image, image)
    assert "is an input" in failure("stats", "--dark", small, "-o", small, image)


@pytest.mark.parametrize("arguments", [
    ["profile", "--width", "3"],
    ["profile", "--line", "0,0,1,1", "--radial", "0,0"],
    ["profile", "--line", "0,0,1,1", "--axis", "rows"],
    ["profile", "--line", "0,0,1e9,1"],
    ["profile", "--axis", "frames", "--frame", "2"],
    ["normal", "--axis", "frames"],
])
def test_options_that_contradict(arguments):
    assert "--help" in failure(*arguments, "a.png", status=2)


def test_a_slow_batch_shows_progress_on_a_terminal(tmp_path):
    image, slow = save(tmp_path, IMAGEJ_EXAMPLE), tmp_path / "slow"
    os.mkfifo(slow)
    ours, theirs = pty.openpty()
    command = [CLI, "stats", image, slow]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as job:
        job.stdout.readline()
        with slow.open("wb") as pipe:
            time.sleep(0.6)  # at least this long, which is what makes a batch slow
            pipe.write(image.read_bytes())
        job.communicate()
    assert b"file 2 of 2" in os.read(ours, 4096)


def test_an_image_less_itself_is_nothing_also_without_fp64(tmp_path):
    path = save(tmp_path, np.random.default_rng(10).integers(0, 256, (9, 11, 3), np.uint8))
    rows = table("profile", "--dark", path, "--device", "cpu", path,
                 env={"TRANSECT_OPENCL": "no-fp64,max-group=1"})
    assert column(rows, "mean") == pytest.approx([0] * 11, abs=1e-12)


@pytest.mark.parametrize("centre, warned", [("-3,2", True), ("2,3.6", True), ("4.5,-0.5", False)])
def test_rings_about_a_centre_outside_the_image_draw_a_warning(tmp_path, centre, warned):
    done = run("profile", "--radial", centre, save(tmp_path, np.ones((4, 5), np.uint8)))
    assert (done.returncode, b"centre is outside" in done.stderr) == (0, warned)
