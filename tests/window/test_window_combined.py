"""Parts of the window that must work together."""
import subprocess

import numpy as np
import pytest

from driver import HOST
from support import column, parse


def test_every_frame_is_exported_as_it_is_plotted(launch, tmp_path):
    images = np.random.default_rng(0).integers(9, 250, (3, 12, 20, 3), dtype=np.uint8)
    for number, pixels in enumerate(images):
        np.save(tmp_path / f"{number}.npy", pixels)
    window = launch("0.npy", "1.npy", "2.npy", *HOST)
    window.measured()
    window.key("shift+c")
    window.until(lambda: b"green" in window.copy(), "the three channels")
    window.key("p", "shift+v", "v")
    rows = parse(window.export("all.csv", "ctrl+alt+e"))
    green = images[..., 1].mean(axis=1)
    green /= green.max(axis=1, keepdims=True)
    assert column(rows, "green_normalised_minus_pin1") == pytest.approx((green - green[0]).ravel())

    window.key("ctrl+alt+c")
    window.until(lambda: b"--pin" in window.desktop.clipboard(), "the command")
    command = window.desktop.clipboard() + b" 1.npy 2.npy"
    printed = parse(subprocess.check_output(command, shell=True, cwd=tmp_path))
    assert [list(row.items())[1:] for row in rows] == [list(row.items())[1:] for row in printed]


def test_keys_work_after_a_choice_in_a_popover(launch, tmp_path):
    np.save(tmp_path / "a.npy", np.arange(600, dtype=np.uint16).reshape(20, 30))
    window = launch("a.npy", "--region", "1,2,3,4", *HOST)
    window.measured((1, 2, 3, 4))
    window.click("Contrast and Colour Map")
    window.find("Black at")
    window.key("Tab", "1", "2", "period", "5")
    window.click("Mean", "label")
    window.find(r"12\.5 to .*")

    window.click("Contrast and Colour Map")
    window.find("Black at")
    window.key("space")
    window.find("Cubehelix")
    window.key("Down", "Return")
    window.gone("Black at")
    window.rest()
    window.key("ctrl+a")
    window.measured()


def test_typing_the_scale_keeps_the_tool(launch, tmp_path):
    pixels = np.zeros((20, 30), np.uint8)
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", *HOST)
    window.measured()
    window.key("ctrl+u")
    window.find("One pixel")
    window.key(*"5mm", "Return")
    at = window.locator(pixels.shape)
    window.drag(at(4, 3), at(13, 9))
    window.measured((4, 3, 10, 7))
    assert list(column(parse(window.copy(), "\t"), "position_mm")) == list(range(20, 70, 5))


def test_no_export_replaces_what_a_pinned_curve_comes_from(launch, tmp_path):
    np.save(tmp_path / "pinned.npy", np.ones((20, 30), np.uint8))
    np.save(tmp_path / "stack.npy", np.ones((5, 20, 30), np.uint8))
    before = (tmp_path / "pinned.npy").read_bytes()
    np.save(tmp_path / "dark.npy", np.ones((20, 30), np.uint8))
    window = launch("pinned.npy", "--dark", "dark.npy", *HOST)
    window.measured()
    window.key("p")
    window.page("Image")
    window.click("Clear: Dark frame", "button")
    window.open(tmp_path / "stack.npy")
    window.find("Frame 0 of .*")
    for key, name in ("ctrl+p", "pinned.npy"), ("ctrl+alt+e", "dark.npy"):
        window.key(key)
        window.answer_dialog("^Export ", "ctrl+a", tmp_path / name, replace=True)
        window.find(f"Could not export {name}: a pinned curve comes from it")
        assert (tmp_path / name).read_bytes() == before


def test_neither_a_toast_nor_a_clicked_button_takes_a_key(launch, tmp_path):
    np.save(tmp_path / "stack.npy", np.ones((5, 20, 30), np.uint8))
    window = launch("stack.npy", *HOST)
    window.measured()
    at = window.locator((20, 30))
    window.drag(at(4, 3), at(13, 9))
    window.measured((4, 3, 10, 7))
    window.key("ctrl+alt+c", "Escape")
    window.measured()
    window.click("Sum", "button")
    window.key("space")
    window.find("Pause")
