"""Every measurement of saturated pixels says how many it has read."""
import re

import numpy as np
import pytest

from support import run, save, table

Y, X = np.mgrid[:60, :80]
STAR = np.exp(-((X - 40) ** 2 + (Y - 30) ** 2) / 32)


def clipped(level, dtype):
    return np.minimum(np.round(1.3 * level * STAR + 20), level).astype(dtype)


def counts(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return [int(n) for n in re.findall(r"(\d+) pixels? (?:is|are) saturated", done.stderr.decode())]


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("command", [
    "stats", "spot", "spots", "profile", "profile --axis rows", "profile --axis frames",
    "profile --radial 40,30", "histogram", "any", "normal", "peaks", "measure", "cursors",
    "spectrum", "beam", "uniformity"])
def test_every_command_warns_of_twelve_bits_in_sixteen(tmp_path, device, command):
    pixels = clipped(4095, np.uint16)
    assert counts(*command.split(), "--device", device, save(tmp_path, pixels)) == [
        (pixels == 4095).sum()]


@pytest.mark.parametrize("level, dtype", [
    (255, "u1"), (65535, "u2"), (1023, "u2"), (16383, "u2"), (65520, "u2"), (32767, "i2"),
    (4095, "i2"), (65535, "i4"), (4095, "f4"), (65535, "f8")])
def test_the_limits_of_files_and_of_sensors(tmp_path, level, dtype):
    pixels = clipped(level, dtype)
    assert counts("stats", save(tmp_path, pixels)) == [(pixels == level).sum()]
    assert counts("stats", save(tmp_path, np.minimum(pixels, level - 2))) == []


def test_a_level_that_light_passes_through_is_no_limit(tmp_path):
    pixels = clipped(4095, np.uint16)
    pixels[5:9, 5] = 9000
    assert counts("stats", "--region", "30,20,20,20", save(tmp_path, pixels)) == []
    assert counts("stats", save(tmp_path, STAR > 0.5)) == []


def test_a_camera_s_own_first_pixels_do_not_hide_its_limit(tmp_path):
    pixels = np.tile(clipped(4095, np.uint16), (2, 1))
    pixels[0, :3] = 40000
    assert counts("stats", save(tmp_path, pixels)) == [(pixels == 4095).sum()]


def test_only_the_pixels_that_are_read_count(tmp_path):
    pixels = clipped(255, np.uint8)
    pixels[5, 5] = 90
    path, top = save(tmp_path, pixels), pixels == 255
    assert counts("stats", "--region", "0,0,41,60", path) == [top[:, :41].sum()]
    assert counts("stats", "--roi", "circle:40,30,1", "--roi", "circle:9,9,3", path) == [5]
    assert counts("stats", "--exclude", "circle:40,30,1", path) == [top.sum() - 5]
    assert counts("stats", "--valid", "0,254", path) == []
    assert counts("spot", "--at", "5,5", "--above", 50, path) == []
    assert counts("profile", "--line", "0,30,79,30,0,30", path) == [top[30].sum()]
    assert counts("profile", "--line", "0,29.5,79,29.5", path) == [top[29:31].sum()]
    assert counts("profile", "--line", "0,9,79,9", "--width", 9, path) == []


def test_it_is_sought_in_the_measured_channels_before_any_correction(tmp_path):
    pixels = np.full((4, 4, 4), 100, np.uint8)
    pixels[0, :2, 0] = pixels[0, 1:, 2] = pixels[..., 3] = 255
    path, dark = save(tmp_path, pixels), save(tmp_path, np.full((4, 4), 9, np.uint8), "dark.npy")
    assert counts("stats", "--linear", "--dark", dark, path) == [4]
    assert counts("stats", "--channel", "red", path) == [2]
    assert counts("stats", "--channel", "green", "--colour", path) == [4]
    assert counts("profile", "--channel", "green", "--plot", "rgb", path) == [4]
    for options in "stats --channel green", "stats --channel alpha", "normal":
        assert counts(*options.split(), path) == []


@pytest.mark.parametrize("level", [4095, 65535])
@pytest.mark.parametrize("region", [[], ["--region", "0,0,42,900"]])
def test_a_file_that_is_summed_as_it_is_read_warns_alike(tmp_path, level, region):
    pixels = np.tile(clipped(level, np.uint16), (15, 16))
    wanted = [(pixels[:, :42 if region else None] == level).sum()]
    assert counts("profile", *region, save(tmp_path, pixels)) == wanted
    pixels[:, -1] = 5000
    assert counts("profile", *region, save(tmp_path, pixels)) == wanted * (level == 65535)


@pytest.mark.parametrize("command, role", [("stats", "background"), ("stats", "reference"),
                                           ("spot", "background")])
def test_a_row_that_rests_on_a_saturated_region_says_so(tmp_path, command, role):
    pixels = np.full((4, 8), 100, np.uint8)
    pixels[1, 1], pixels[0, 5:] = 200, 255
    (row,) = table(command, "--roi", "a=rect:0,0,4,4", "--roi", "b=rect:4,0,4,4", f"--{role}", "b",
                   "--only-roi", "a", "--warnings", save(tmp_path, pixels))
    assert f"the {role} has 3 saturated pixels" in row["warnings"]
