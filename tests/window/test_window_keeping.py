"""Saving and opening analyses, asking before work is lost, and bringing it back after a crash."""
import json
import stat

import numpy as np
import tifffile

from driver import HOST, printed
from support import column, parse

SHAPE = (24, 40)
ANALYSIS = {
    "version": 1,
    "regions": [{"name": "sky", "roi": "rect:0,0,6,6"}, {"name": "<b>é", "roi": "circle:20,12,5"}],
    "exclude": ["rect:19,11,2,2"],
    "dark": "darks/dark.npy",
    "factor": 0.1,
    "unit": "lx",
    "frame": 2,
    "plane": "c=1",
    "no_data": 7,
    "decimal_comma": True,
    "measurements": [
        {"name": "flux", "command": "stats", "background": "sky", "limit": ["sky:mean=5.."]},
        {"name": "across", "command": "profile", "regions": [{"region": [1, 2, 30, 4]}],
         "flat": "darks/flat.npy"}],
}


def noise(*shape):
    return np.random.default_rng(0).integers(1000, 40000, (*shape, *SHAPE), dtype=np.uint16)


def titled(window, title):
    window.until(lambda: window.desktop.xdotool("getwindowname", window.id)
                 == f"{title} – Transect\n", f"the title {title!r}")


def save_as(window, path, replace=False):
    window.key("ctrl+alt+s")
    window.answer_dialog("^Save Analysis$", "ctrl+a", path.name, replace)


def answer(window, button):
    window.answer(button)
    window.until(lambda: len(window.root.children) == 1, "the question to go")
    window.desktop.xdotool("windowfocus", "--sync", window.id)
    window.rest()


def test_a_saved_analysis_gives_the_bytes_that_the_window_exports(launch, tmp_path):
    stack, saved = noise(3), tmp_path / "mine.transect"
    np.save(tmp_path / "stack.npy", stack)
    np.save(tmp_path / "dark.npy", stack[0] // 50)
    (tmp_path / "notes.txt").write_text("precious")
    window = launch("stack.npy", "--dark", "dark.npy", "--line", "2,5,30,5", *HOST)
    window.key("period")
    window.find("Frame 1 of 0–2")
    titled(window, "stack.npy")
    for name, why in ("dark.npy", "it is the dark frame"), ("notes.txt", "it is not a saved .*"):
        before = (tmp_path / name).read_bytes()
        save_as(window, tmp_path / name, replace=True)
        window.find(f"Could not save {name}: {why}")
        assert (tmp_path / name).read_bytes() == before

    save_as(window, saved)
    titled(window, "mine.transect · stack.npy")
    exported = window.export("line.csv")
    assert column(parse(exported), "mean") == list((stack[1] - stack[0] // 50)[5, 2:31])
    assert exported == printed("run", saved, tmp_path / "stack.npy")

    window.key("ctrl+n")
    titled(window, "stack.npy")
    window.key("Home")
    window.find("Frame 0 of 0–2")
    window.open(saved)
    window.find("Frame 1 of 0–2")
    titled(window, "mine.transect · stack.npy")
    assert window.export("again.csv") == exported

    window.key("ctrl+a")
    titled(window, "• mine.transect · stack.npy")
    window.key("ctrl+q")
    answer(window, "Cancel")
    window.key("ctrl+z")
    titled(window, "mine.transect · stack.npy")
    window.key("ctrl+a", "ctrl+q")
    window.answer("Save")
    assert window.process.wait(60) == 0
    window.has_quit = True
    assert "line" not in json.loads(saved.read_text())["measurements"][0]


def test_an_analysis_from_elsewhere_opens_whole_and_is_saved_whole(launch, tmp_path):
    stack, image = noise(4, 2), tmp_path / "cells.tif"
    tifffile.imwrite(image, stack, imagej=True, metadata={"axes": "TCYX"})
    (tmp_path / "darks").mkdir()
    np.save(tmp_path / "darks/dark.npy", stack[0, 0] // 50)
    np.save(tmp_path / "darks/flat.npy", stack[1, 0])
    (tmp_path / "typed.transect").write_text(json.dumps(ANALYSIS))
    (tmp_path / "wrong.transect").write_text(json.dumps({**ANALYSIS, "dark": "gone.npy"}))
    window = launch("typed.transect", image, *HOST)
    titled(window, "typed.transect · cells.tif")
    window.open(tmp_path / "wrong.transect")
    window.find("Could not open wrong.transect: .*gone.npy.*")
    save_as(window, tmp_path / "again.transect")
    titled(window, "again.transect · cells.tif")
    again = json.loads((tmp_path / "again.transect").read_text())
    assert {**again, "frame": int(again["frame"])} == ANALYSIS

    made = tmp_path / "made.transect"
    table = printed("profile", "--plane", "c=0", "--frame", 3, "--region", "3,4,20,9",
                    "--save-analysis", made, image)
    text = made.read_bytes()
    window.open(made)
    titled(window, "made.transect · cells.tif")
    window.measured((3, 4, 20, 9))
    assert window.export("made.csv") == table
    np.testing.assert_allclose(column(parse(table), "mean"), stack[3, 0, 4:13, 3:23].mean(axis=0))
    window.key("ctrl+s")
    window.toast("Saved made.transect")
    assert made.read_bytes() == text


def test_unsaved_work_survives_a_crash_and_a_glance_is_not_kept(launch, tmp_path):
    pixels, state = noise(), tmp_path / "home/.local/state/transect/unsaved"
    np.save(tmp_path / "image.npy", pixels)
    np.save(tmp_path / "dark.npy", pixels // 50)
    first = launch("image.npy", *HOST)
    first.measured()
    at = first.locator(SHAPE)
    first.drag(at(8, 4), at(27, 15))
    first.measured((8, 4, 20, 12))
    titled(first, "image.npy")
    first.key("ctrl+shift+d")
    first.answer_dialog("^Open: Dark frame$", "ctrl+l", tmp_path / "dark.npy")
    titled(first, "• image.npy")
    copy, = first.until(lambda: list(state.glob("*/analysis.transect")), "a copy")
    assert stat.S_IMODE(copy.parent.stat().st_mode) == 0o700

    first.desktop.xdotool("windowunmap", "--sync", first.id)
    second = launch(*HOST)
    second.find("Sensor Frame", "button")
    assert len(second.root.children) == 1, "the work of a window that is open is not offered"
    second.quit()
    first.process.kill()
    first.process.wait()
    first.has_quit = True

    third = launch(*HOST)
    third.find("Transect ended before your work was saved: image.npy, .*")
    answer(third, "Restore")
    titled(third, "• image.npy")
    third.measured((8, 4, 20, 12))
    np.testing.assert_allclose(column(parse(third.export("back.csv")), "mean"),
                               (pixels - pixels // 50)[4:16, 8:28].mean(axis=0))
    third.quit()
    assert not list(state.iterdir())
