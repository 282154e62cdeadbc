"""Each shape, from the pointer and the keys to a table that NumPy and SciPy agree with."""
import numpy as np
from scipy.ndimage import map_coordinates

import pictures
from fields import CROSSHAIR, LINE, RECTANGLE, RINGS, enter, shown
from support import column, german_locale, parse


def start(launch, tmp_path, *arguments, **env):
    pixels = pictures.noise(tmp_path / "a.png").astype(float)
    window = launch("a.png", "--device", "host", *arguments, **env)
    window.find("Measured on .*")
    return window, pixels, window.locator(pixels.shape)


def assert_line(rows, pixels, x0, y0, x1, y1, width):
    length = np.hypot(x1 - x0, y1 - y0)
    steps = round(length) + 1
    x, y = np.linspace(x0, x1, steps), np.linspace(y0, y1, steps)
    lines = [map_coordinates(pixels, [y + d * (x1 - x0) / length, x - d * (y1 - y0) / length],
                             order=1) for d in np.arange(width) - (width - 1) / 2]
    np.testing.assert_allclose(column(rows, "distance"), np.linspace(0, length, steps))
    np.testing.assert_allclose(column(rows, "mean"), np.mean(lines, 0), rtol=1e-6)


def assert_rings(rows, pixels, x, y):
    down, across = np.indices(pixels.shape)
    rings = np.floor(np.hypot(across - x, down - y) + 0.5).astype(int).ravel()
    assert column(rows, "sum") == list(np.bincount(rings, pixels.ravel()))
    assert column(rows, "count") == list(np.bincount(rings))


def test_a_line_is_drawn_snapped_moved_widened_and_undone(launch, tmp_path):
    window, pixels, at = start(launch, tmp_path, "--region", "1,1,9,9")
    window.click("Measure Along a Line")
    window.drag(at(10, 10), at(60, 33))
    shown(window, LINE, (10, 10, 60, 33, 1))
    assert_line(parse(window.copy(), "\t"), pixels, 10, 10, 60, 33, 1)
    window.desktop.xdotool("keydown", "shift")
    window.drag(at(60, 33), at(32, 28))
    window.drag(at(30, 30), at(50, 13))
    window.desktop.xdotool("keyup", "shift")
    shown(window, LINE, (10, 10, 50, 10, 1))
    window.drag(at(20, 10), at(25, 20))
    shown(window, LINE, (15, 20, 55, 20, 1))
    handle = [(x, y + 14) for x, y in (at(35, 20.5), at(35, 22.5))]
    window.drag(*handle)
    window.drag(at(15, 20), at(12, 35))
    window.key("Right", "Right", "shift+Up", "ctrl+Down")
    shown(window, LINE, (14, 25, 57, 11, 5))
    window.key("ctrl+z")
    shown(window, LINE, (12, 35, 55, 20, 5))
    window.key(*["ctrl+z"] * 4)
    shown(window, LINE, (10, 10, 30, 30, 1))
    window.key("ctrl+z", "ctrl+z")
    shown(window, RECTANGLE, (1, 1, 9, 9))
    window.key(*["ctrl+shift+z"] * 7)
    shown(window, LINE, (14, 25, 57, 11, 5))
    assert_line(parse(window.export("line.csv")), pixels, 14, 25, 57, 11, 5)


def test_rings_are_placed_dragged_and_typed_on_a_hidpi_screen(launch, tmp_path):
    window, pixels, _ = start(launch, tmp_path, GDK_SCALE="2")
    window.resize(1680, 1240)
    at = window.locator(pixels.shape)
    window.key("g")
    window.drag(at(30, 20), at(30, 20))
    shown(window, RINGS, (30, 20))
    window.drag(at(30, 20), at(70, 5))
    window.key("Left")
    shown(window, RINGS, (69, 5))
    assert_rings(parse(window.copy(), "\t"), pixels, 69, 5)
    window.key("ctrl+g")
    enter(window, 12.25, -3.125)
    shown(window, RINGS, (12.25, -3.125))
    assert_rings(parse(window.copy(), "\t"), pixels, 12.25, -3.125)


def test_the_crosshair_follows_the_pointer_until_it_is_frozen(launch, tmp_path):
    window, pixels, at = start(launch, tmp_path, "--region", "1,1,9,9")
    window.key("x")
    window.point(at(7, 40))
    shown(window, CROSSHAIR, (7, 40))
    assert column(parse(window.copy(), "\t"), "mean") == list(pixels[40])
    window.key("r")
    shown(window, RECTANGLE, (1, 1, 9, 9))
    window.key("x")
    window.drag(at(33, 21), at(33, 21))
    window.point(at(60, 5))
    window.key("Down")
    shown(window, CROSSHAIR, (33, 22))
    assert column(parse(window.export("row.csv")), "mean") == list(pixels[22])
    rows = parse(window.export("column.csv", "ctrl+shift+e"))
    assert (column(rows, "y"), column(rows, "mean")) == (list(range(48)), list(pixels[:, 33]))
    window.drag(at(33, 22), at(33, 22))
    window.point(at(2, 3))
    shown(window, CROSSHAIR, (2, 3))
    window.key("ctrl+z")
    shown(window, CROSSHAIR, (33, 22))


def test_a_rectangle_needs_no_pointer_and_bad_numbers_are_refused(launch, tmp_path):
    window, pixels, _ = start(launch, tmp_path)
    window.key("ctrl+g")
    enter(window, 60, 5, 12, 7)
    window.key("Left", "shift+Down", "ctrl+Right")
    shown(window, RECTANGLE, (59, 15, 13, 7))
    for wrong in "80", "1.5", "l":
        window.key("ctrl+g")
        enter(window, wrong)
        window.find("Type a whole number from 0 to 79.")
        window.key("Escape")
        shown(window, RECTANGLE, (59, 15, 13, 7))
    assert column(parse(window.export("a.csv")), "sum") == list(pixels[15:22, 59:72].sum(0))


def test_the_scale_comes_from_a_known_length_or_a_pixel_size(launch, tmp_path):
    window, _, at = start(launch, tmp_path)
    window.key("u")
    window.drag(at(10, 5), at(50, 35))
    shown(window, LINE, (10, 5, 50, 35, 1))
    enter(window, "10")
    window.find("Type a size above 0 and its unit.*")
    enter(window, " mm")
    shown(window, ["One pixel", "The line"], ["0.2 mm", "10 mm"])
    window.find("10 mm at -36.9°")
    rows = parse(window.export("line.csv"))
    np.testing.assert_allclose(column(rows, "position_mm"), np.linspace(0, 10, 51))
    window.key("ctrl+u")
    enter(window, "3.45um")
    shown(window, ["One pixel", "The line"], ["3.45 µm", "172.5 µm"])
    window.key("Escape")
    window.measured()
    np.testing.assert_allclose(column(parse(window.copy(), "\t"), "position_um"),
                               3.45 * np.arange(80))
    window.click("Remove", "button")
    shown(window, ["One pixel"], [""])
    assert b"position" not in window.copy()


def test_numbers_are_typed_with_a_decimal_comma_and_exported_with_a_point(launch, tmp_path):
    window, pixels, _ = start(launch, tmp_path, "--line", "5.5,6,40,30", "--width", "3",
                              "--spread", **german_locale(tmp_path))
    shown(window, LINE, ("5,5", 6, 40, 30, 3))
    window.key("ctrl+g")
    enter(window, "7,25", "8.5")
    shown(window, LINE, ("7,25", "8,5", 40, 30, 3))
    window.key("ctrl+u")
    enter(window, "1,5 mm")
    shown(window, ["One pixel"], ["1,5 mm"])
    rows = parse(window.export("line.csv"))
    assert_line(rows, pixels, 7.25, 8.5, 40, 30, 3)
    np.testing.assert_allclose(column(rows, "position_mm"),
                               1.5 * np.array(column(rows, "distance")))
    assert "sd" in rows[0]


def test_a_line_may_be_given_before_there_is_an_image(launch, tmp_path):
    np.save(tmp_path / "late.npy", np.ones((48, 80), np.uint8))
    window = launch("--device", "host", "--line", "3,4,33,44")
    window.open(tmp_path / "late.npy")
    window.find("Measured on .*")
    window.find("50.0 px at .*")
