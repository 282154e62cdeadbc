"""What is on the screen, read back from its pixels."""
from pathlib import Path

import numpy as np
import pytest

import pictures


def middle(mask):
    return np.flatnonzero(mask).mean() if mask.any() else np.nan


def misalignment(window):
    """How far, in screen pixels, a white feature lies from the tips of its two bumps."""
    white = (window.picture("Image") == 255).all(2)
    columns, rows = (window.picture(name) for name in ("Column profile", "Row profile"))
    tips = [curve[..., 2] - curve[..., 0] > 60 for curve in
            (columns[:len(columns) // 4], rows[:, -rows.shape[1] // 4:])]
    return np.abs([middle(white.any(0)) - middle(tips[0].any(0)),
                   middle(white.any(1)) - middle(tips[1].any(1))]).max()


@pytest.mark.parametrize("shape, size, scale", [((60, 90), 1, 1), ((1500, 2100), 9, 2)])
def test_a_feature_lies_in_line_with_its_bumps(launch, tmp_path, shape, size, scale):
    pixels = np.zeros(shape, np.uint8)
    x, y = shape[1] * 5 // 9, shape[0] * 4 // 9
    pixels[y:y + size, x:x + size] = 255
    pictures.save(tmp_path / "a.png", pixels)
    window = launch("a.png", "--device", "host", GDK_SCALE=str(scale))
    window.resize(800 * scale, 600 * scale)
    window.measured()

    def check():
        window.until(lambda: misalignment(window) <= 1.5 * scale, "the bumps to line up")

    def changed_by(action):
        before = window.picture("Image")
        action()
        window.rest()
        window.until(lambda: (window.picture("Image") != before).any(), "the image to move")
        check()

    check()
    at = window.locator(shape)(x, y)
    changed_by(lambda: window.desktop.xdotool("mousemove", *at, "click", "--repeat", 6, "--delay",
                                              1, 4))
    changed_by(lambda: window.drag(at, (at[0] - 37, at[1] + 23), button=2))


@pytest.mark.parametrize("renderer", ["cairo", "opengl"])
def test_a_held_drag_leaves_one_whole_outline_and_the_figures_follow(launch, tmp_path, renderer):
    pictures.save(tmp_path / "a.png", np.tile(np.arange(200, dtype=np.uint8) // 4, (100, 1)))
    window = launch("a.png", "--device", "host", GSK_RENDERER=renderer, GDK_DEBUG="")
    window.measured()
    # GTK would fall back to its software renderer without a word.
    mapped = Path(f"/proc/{window.process.pid}/maps").read_text()
    assert renderer == "cairo" or "swrast" in mapped or "libgallium" in mapped
    canvas, at = window.box("Image", "image"), window.locator((100, 200))
    window.drag(at(20, 10), at(180, 90), release=False)
    window.measured((20, 10, 161, 81))
    window.point(at(99, 59))
    window.measured((20, 10, 80, 50))
    assert window.figure("Count") == "4000"
    (left, top), (right, bottom) = np.subtract([at(19.5, 9.5), at(99.5, 59.5)], canvas[:2])

    def is_outlined():
        shown = window.picture("Image")
        yellow = (shown[..., 1] > 190) & (shown[..., 1] - shown[..., 2] > 140)
        rows, columns = np.flatnonzero(yellow.sum(1) > 100), np.flatnonzero(yellow.sum(0) > 100)
        return ([*rows, *columns] == pytest.approx([top, bottom, left, right], abs=2)
                and not yellow[bottom + 8:].any() and not yellow[:, right + 8:].any())

    window.until(is_outlined, "four sides, and nothing left of the larger rectangle")
    window.desktop.xdotool("mouseup", 1)


def test_contrast_comes_from_the_finite_pixels(launch, tmp_path):
    pixels = np.tile(np.linspace(100, 4095, 64, dtype="<f4"), (40, 1))
    pixels[3, 5], pixels[9, 9] = np.nan, np.inf
    pixels.tofile(tmp_path / "ramp.raw")
    window = launch("ramp.raw", "--raw", "64x40:f32le", "--device", "host")
    window.measured()
    canvas, at = window.box("Image", "image"), window.locator(pixels.shape)

    def greys():
        shown = window.picture("Image")
        return [shown[y - canvas.y, x - canvas.x, 1] for x, y in (at(i, 20) for i in (0, 21, 63))]

    window.until(lambda: greys() == [0, 85, 255], "a ramp from black to white")
    window.point(at(5, 3))
    window.find("x 5 +y 3 +value NaN")


def test_the_cursor_links_a_profile_to_the_image(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png")
    window = launch("a.png", "--device", "host")
    window.measured()
    x, _ = window.locator(pixels.shape)(17, 0)
    window.point((x, window.box("Column profile", "image").y + 20))
    window.find(f"x 17 +mean {pixels[:, 17].mean():.7g}")

    def line():
        shown = window.picture("Image")
        return middle((shown[..., 0] - shown[..., 2] > 100).all(0))

    left = window.box("Image", "image").x
    window.until(lambda: abs(left + line() - x) <= 1, "a line across the image")
    window.key("s")
    window.find(f"x 17 +sum {pixels[:, 17].sum():,}".replace(",", "\u202f"))


def test_the_shortcuts_window_lists_the_keys_and_none_has_two_meanings(launch):
    window = launch("--device", "host")
    window.key("ctrl+question")
    for title in "Next Device", "Select a Region", "Export Column Profile":
        window.find(title)
    # As it installs them, the window warns of any key but Esc that has two meanings.
    assert "which is taken" not in window.log.read_text()
    dialog = window.until(lambda: window.desktop.window("^Keyboard Shortcuts$"), "the shortcuts")
    window.desktop.xdotool("windowfocus", "--sync", dialog, "key", "Escape")
    window.gone("Next Device")
    window.desktop.xdotool("windowfocus", "--sync", window.id)
