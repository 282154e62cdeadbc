"""Stacks, folders, corrections, and measuring every frame."""
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from driver import HOST
from support import column, parse, run

SHAPE = (24, 40)
REGION = (8, 4, 20, 12)
INSIDE = np.s_[..., 4:16, 8:28]
EXPORT_MEANS = "Export the Curves over Time"


def frames(count, seed=0):
    return np.random.default_rng(seed).integers(1000, 40000, (count, *SHAPE), dtype=np.uint16)


def assert_columns(table, pixels, delimiter="\t"):
    np.testing.assert_allclose(column(parse(table, delimiter), "mean"),
                               pixels.mean(axis=-2).ravel(), rtol=1e-6)


def drag_region(window):
    at = window.locator(SHAPE)
    window.drag(at(8, 4), at(27, 15))
    window.measured(REGION)


def reopen(window, launch, *arguments, **env):
    window.quit()
    return launch(*arguments, *HOST, **env)


def test_a_stack_is_stepped_plotted_and_exported(launch, tmp_path):
    stack = frames(7)
    tifffile.imwrite(tmp_path / "stack.tif", stack)
    window = launch("stack.tif", *HOST)
    window.measured()
    drag_region(window)
    window.click("Next Frame", "button")
    window.find("Frame 1 of 0–6")
    slider = window.box("Choose a Frame")
    middle = slider.y + slider.height // 2
    window.drag((slider.x + slider.width // 3, middle), (slider.x + slider.width + 30, middle))
    window.find("Frame 6 of 0–6")
    window.key("comma", "Prior")
    window.find("Frame 4 of 0–6")
    window.measured(REGION)
    assert_columns(window.export("4.csv"), stack[4][INSIDE], ",")

    window.click("Plot", "button")
    window.find(".* in this frame · 7 frames")
    plot = window.box("Plot over frames", "image")
    window.desktop.xdotool("mousemove", plot.x + 16 + (plot.width - 80) * 5 // 14, plot.y + 30,
                           "click", 1)
    window.find("Frame 2 of 0–6")
    region = ("--region", "8,4,20,12")
    means = window.export("means.csv", button=EXPORT_MEANS)
    assert column(parse(means), "mean") == list(stack[INSIDE].mean(axis=(1, 2)))
    assert means == run("profile", "--axis", "frames", *region, tmp_path / "stack.tif").stdout

    every = window.export("all.csv", "ctrl+alt+e")
    assert_columns(every, stack[INSIDE], ",")
    assert every == run("profile", "--frame", "all", *region, tmp_path / "stack.tif").stdout

    window.key("ctrl+a")
    window.find(f"{stack[2].mean():.7g} in this frame · 7 frames")
    record = json.loads(window.export("means.json", button=EXPORT_MEANS))
    assert [row["sum"] for row in record["rows"]] == list(stack.sum(axis=(1, 2)))

    tifffile.imwrite(tmp_path / "stack.tif", stack // 2)
    window.key("period")
    window.find(f"{(stack[3] // 2).mean():.7g} in this frame · 7 frames")


def test_a_cell_is_followed_over_time_in_one_channel_less_its_background(launch, tmp_path):
    shape, path = (60, 100), tmp_path / "cell.tif"
    y, x = np.indices(shape)
    cell, beside = (x - 30) ** 2 + (y - 30) ** 2 <= 100, np.s_[..., 10:30, 60:90]
    stack = np.random.default_rng(2).integers(100, 200, (8, 3, 2, *shape), dtype=np.uint16)
    stack += np.arange(8, dtype=np.uint16).reshape(8, 1, 1, 1, 1) * 40
    stack[:, 2, 1, cell] += np.array([0, 100, 900, 700, 500, 300, 200, 100], np.uint16)[:, None]
    tifffile.imwrite(path, stack, imagej=True, metadata={"axes": "TZCYX", "finterval": 2.5})

    def net(z, c):
        return stack[:, z, c, cell].mean(axis=1) - stack[:, z, c][beside].mean(axis=(1, 2))

    def slide(name, to_end):
        box = window.box(name)
        ends = [(box.x + along, box.y + box.height // 2) for along in (8, box.width - 8)]
        window.drag(*(ends if to_end else ends[::-1]))

    window = launch("cell.tif", *HOST)
    window.measured()
    slide("Choose a Channel", True)
    window.find("Channel 1 of 0–1")
    slide("Choose a Slice", True)
    window.find("Slice 2 of 0–2")
    at = window.locator(shape)
    window.drag(at(60, 10), at(89, 29))
    window.key("d")
    window.drag(at(30, 30), at(40, 30))
    window.box("Regions table")
    window.context_menu(window.locator(shape)(75, 20), "Use as Background")
    window.click("Plot", "button")
    window.find("Mean less background, by time in seconds")
    window.find(f"2: {net(2, 1)[0]:.7g} in this frame · 8 frames")
    plot = window.box("Plot over frames", "image")
    window.desktop.xdotool("mousemove", plot.x + 16 + (plot.width - 80) * 5 // 16, plot.y + 40,
                           "click", 1)
    window.find("Time 2 of 0–7 · 5 s")
    window.find(f"2: {net(2, 1)[2]:.7g} in this frame · 8 frames")
    table = window.export("cell.csv", button=EXPORT_MEANS)
    rows = [row for row in parse(table) if row["roi"] == "2"]
    assert column(rows, "net_mean") == pytest.approx(net(2, 1), rel=1e-12)
    assert column(rows, "time_s") == [2.5 * t for t in range(8)]
    assert {(row["c"], row["z"]) for row in rows} == {("1", "2")}

    def has_red():
        red, green, blue = np.moveaxis(window.picture("Plot over frames"), 2, 0)
        return np.count_nonzero((red > green + 80) & (red > blue + 80)) > 100
    assert not has_red()
    window.click("Pin the Curves over Time", "button")
    slide("Choose a Channel", False)
    window.find(f"2: {net(2, 0)[2]:.7g} in this frame · 8 frames")
    window.until(has_red, "the pinned curve")
    window.key("ctrl+s")
    window.answer_dialog("^Save Analysis$", "ctrl+a", "cell.transect")
    window.until((tmp_path / "cell.transect").exists, "the saved analysis")
    assert table == run("run", tmp_path / "cell.transect", "--plane", "c=1,z=2", "--frame", "all",
                        path, *HOST).stdout


def test_the_contrast_stays_and_playing_goes_round(launch, tmp_path):
    ramp = np.indices(SHAPE)[1] * 100
    np.save(tmp_path / "fade.npy", np.array([ramp] * 39 + [ramp // 4], np.uint16))
    window = launch("fade.npy", *HOST)
    window.measured()
    window.key("plus")
    bright = window.picture("Image")
    window.key("End")
    window.find("Frame 39 of 0–39")
    window.until(lambda: window.picture("Image").mean() < 0.8 * bright.mean(), "a darker picture")
    assert_columns(window.copy(), ramp // 4)
    window.click("Play")
    window.find(r"Frame [12]?\d of 0–39")
    window.key("space")
    window.find("Play")
    for control in "Host", "Average Normal", "Plot Options":
        window.click(control)
        if control == "Plot Options":
            window.find(".*", "menu item")
            window.click(control)
            window.until(lambda: not window.lookup(".*", "menu item"), "the menu to close")
        for button in "Pause", "Play":
            window.key("space")
            window.find(button)


def test_a_folder_goes_in_natural_order_past_a_broken_file(launch, tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    names = ["f1.png", "F2.png", "f10.png", "f11.png"]
    stack = frames(4)
    for name, pixels in zip(names, stack):
        Image.fromarray(pixels).save(folder / name)
    (folder / "f3.png").write_bytes((folder / "f1.png").read_bytes()[:200])
    (folder / "earlier.csv").write_text("1,2\n3,4\n")
    window = launch(*HOST, "--decimal-comma")
    window.key("ctrl+shift+o")
    window.answer_dialog("^Open Folder$", "ctrl+l", folder)
    window.find("File 0 of 0–4")
    window.measured()
    drag_region(window)
    window.key("period", "period")
    window.find("Could not open f3.png: .+")
    window.click("Next Frame", "button")
    window.find("f10.png")
    window.measured(REGION)

    window.key("f")
    window.find("1 frame is left out. f3.png: .+")
    options = ("--region", "8,4,20,12", "--decimal-comma", *(folder / name for name in names))
    assert (window.export("means.csv", button=EXPORT_MEANS)
            == run("profile", "--axis", "frames", *options).stdout)
    window.key("ctrl+alt+e")
    window.answer_dialog("^Export ", "ctrl+a", tmp_path / "all.csv")
    window.find(".*Could not export all.csv: f3.png: .+")
    assert not list(tmp_path.glob("*all.csv*"))

    (folder / "f3.png").unlink()
    window = reopen(window, launch, *(folder / name for name in reversed(names)), *options[:3])
    window.measured(REGION)
    every = window.export("all.csv", "ctrl+alt+e")
    assert every == run("profile", *options).stdout
    assert_columns(every.replace(b",", b"."), stack[INSIDE], ";")


def test_a_huge_stack_takes_little_memory_and_its_export_can_be_cancelled(launch, tmp_path):
    side, count = 2048, 24000
    with open(tmp_path / "huge.raw", "wb") as file:
        file.seek((count - 1) * side * side)
        file.write(bytes([7]) * side * side)
    window = launch("huge.raw", "--raw", f"{side}x{side}:u8", "--region", "0,0,4,4", *HOST)
    window.measured((0, 0, 4, 4))
    window.key("End")
    window.find(f"Frame {count - 1} of .*")
    assert_columns(window.copy(), np.full((4, 4), 7))
    window.key("f")
    window.find(r"\d{3,} measured on Host so far")
    window.click("Cancel Measuring the Frames", "button")
    window.gone("Plot over frames")
    window.key("ctrl+alt+e")
    window.answer_dialog("^Export ", "ctrl+a", tmp_path / "all.csv")
    window.find("Exporting all.csv")
    window.click("Cancel", "button")
    window.gone("Exporting all.csv")
    assert not list(tmp_path.glob("*all.csv*"))
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{window.process.pid}/status").read_text())
    # A sanitizer holds on to what has been freed.
    assert int(peak[1]) < 400 * 1024 or "libasan" in Path(
        f"/proc/{window.process.pid}/maps").read_text()


def test_dark_and_flat_are_chosen_seen_and_cleared(launch, tmp_path):
    image, flat = frames(2).astype(float)
    dark = frames(1, seed=1)[0] // 50
    for name, pixels in [("image", image), ("dark", dark), ("flat", flat), ("small", dark[:5])]:
        np.save(tmp_path / f"{name}.npy", pixels.astype(np.uint16))
    window = launch("image.npy", "--dark", "dark.npy", *HOST)
    window.measured()
    window.find("dark.npy")
    assert_columns(window.copy(), image - dark)

    window.page("Image")
    window.click("Choose: Flat field", "button")
    window.answer_dialog("^Open: Flat field$", "ctrl+l", tmp_path / "flat.npy")
    window.find("flat.npy")
    window.key("ctrl+shift+d")
    window.answer_dialog("^Open: Dark frame$", "ctrl+l", tmp_path / "small.npy")
    window.find("The correction was not applied: small.npy is 40 × 5, but image.npy is 40 × 24")
    assert_columns(window.copy(), (image - dark) * (flat - dark).mean() / (flat - dark))

    window.click("Clear: Dark frame", "button")
    window.gone("dark.npy")
    window.measured()
    assert_columns(window.copy(), image * flat.mean() / flat)
    window.open(tmp_path / "small.npy")
    window.find("Could not measure: the image is 40×5, but the flat field .*flat.npy is 40×24")
    window.find("Not measured")
    assert not window.lookup(".* · corrected")
    window.click("Clear: Flat field", "button")
    window.measured()
    assert_columns(window.copy(), dark[:5])
    assert not window.lookup("Could not measure.*")


def test_a_watched_folder_shows_each_image_once_it_is_whole(launch, tmp_path):
    folder = tmp_path / "camera"
    folder.mkdir()
    stack = frames(30)
    window = launch("--watch", folder, *HOST)
    window.find("Waiting for an image.")
    Image.fromarray(stack[0]).save(folder / "0.png")
    window.find("0.png")
    window.measured()
    drag_region(window)
    window.key("f")

    Image.fromarray(stack[1]).save(tmp_path / "whole.png")
    whole = (tmp_path / "whole.png").read_bytes()
    (folder / "1.png").write_bytes(whole[:900])
    window.find("Waiting for 1.png to be finished.*")
    assert_columns(window.copy(), stack[0][INSIDE])
    with open(folder / "1.png", "ab") as file:
        file.write(whole[900:])
    window.find("1.png")
    window.gone("Waiting for .*")

    for index in range(2, 30):
        Image.fromarray(stack[index]).save(folder / "next.part", "png")
        os.rename(folder / "next.part", folder / f"{index}.png")
    window.find("29.png")
    window.find(".* in this frame · 30 frames")
    window.measured(REGION)
    assert_columns(window.copy(), stack[29][INSIDE])
    means = window.export("means.csv", button=EXPORT_MEANS)
    assert column(parse(means), "mean") == list(stack[INSIDE].mean(axis=(1, 2)))
    assert not window.lookup("Could not .*")


def test_a_watched_folder_may_come_late_lose_files_and_be_replaced(launch, tmp_path):
    stack, folder, other = frames(4), tmp_path / "camera", tmp_path / "other"
    other.mkdir()
    np.save(other / "older.npy", stack[3])
    window = launch("--watch", folder, *HOST)
    window.find("Waiting for camera to appear.")
    folder.mkdir()
    for index in range(3):
        np.save(folder / f"{index}.npy", stack[index])
    window.find("2.npy")
    window.measured()
    assert_columns(window.copy(), stack[2])

    os.truncate(folder / "2.npy", 300)
    window.find("Waiting for 2.npy to be finished.*")
    (folder / "2.npy").unlink()
    window.find("2.npy is gone.*")
    folder.rename(tmp_path / "done")
    window.find("camera is gone.*")
    assert_columns(window.copy(), stack[2])
    other.rename(folder)
    window.find("older.npy")
    window.gone(".* is gone.*")
    window.measured()
    assert_columns(window.copy(), stack[3])


def test_a_watched_file_may_be_rewritten_shrink_and_vanish(launch, tmp_path):
    stack, path = frames(3), tmp_path / "live.npy"
    np.save(path, stack[0])
    window = launch(path, *HOST)
    window.measured()
    window.key("w")
    window.find("Watching live.npy")
    window.point(window.locator(SHAPE)(3, 2))
    np.save(path, stack[1])
    window.find(f"x 3 +y 2 +value {stack[1, 2, 3]}")
    os.truncate(path, 300)
    window.find("live.npy has shrunk .*")
    path.unlink()
    window.find("live.npy is gone.*")
    assert_columns(window.copy(), stack[1])
    np.save(path, stack)
    window.find("Frame 2 of 0–2")
    window.click("Stop Watching", "button")
    window.gone("Watching live.npy")
    assert_columns(window.export("last.csv"), stack[2], ",")
    assert not window.lookup("Could not .*")


@pytest.mark.parametrize("kind", ["image/png", "text/uri-list"])
def test_a_pasted_image_keeps_its_16_bits(launch, desktop, tmp_path, kind):
    pixels, path = frames(1)[0], tmp_path / "copied é.png"
    Image.fromarray(pixels).save(path)
    content = path.read_bytes() if kind == "image/png" else f"{path.as_uri()}\r\n".encode()
    subprocess.run(["xclip", "-selection", "clipboard", "-t", kind], input=content, check=True,
                   env=desktop.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    window = launch(*HOST)
    window.key("ctrl+v")
    window.find("pasted-1.png" if kind == "image/png" else path.name)
    window.measured()
    assert_columns(window.copy(), pixels)
    window.key("ctrl+v")
    window.toast("The clipboard holds no image")


def test_a_recent_file_is_on_the_welcome_page(launch, tmp_path):
    pixels = frames(1)[0]
    np.save(tmp_path / "seen_before.npy", pixels)
    remembering = {"XDG_CONFIG_HOME": str(tmp_path / "plain")}
    (tmp_path / "home/.local/share").mkdir(parents=True)
    window = launch("seen_before.npy", *HOST, **remembering)
    window.until((tmp_path / "home/.local/share/recently-used.xbel").exists, "the list")
    window = reopen(window, launch, **remembering)
    window.click(".*/seen_before.npy", "button")
    window.measured()
    assert_columns(window.copy(), pixels)


def test_a_file_of_no_known_format_is_offered_as_a_dump(launch, desktop, tmp_path):
    stack = frames(2)
    stack.astype("<u2").tofile(tmp_path / "dump.bin")
    window = launch("dump.bin", *HOST)
    window.find("That leaves .* bytes over")
    dialog = window.until(lambda: desktop.run("xdotool", "search", "--onlyvisible", "--pid",
                                              window.process.pid).split()[1:], "the dialog")
    desktop.xdotool("windowfocus", "--sync", int(dialog[-1]), "key", "ctrl+a", "4", "0", "Tab",
                    "ctrl+a", "2", "4", "Tab")
    window.find("Exactly 2 frames")
    window.find("Open Dump.*", "button").call("org.a11y.atspi.Action", "DoAction", "(i)", 0)
    window.find("Frame 0 of 0–1")
    desktop.xdotool("windowfocus", "--sync", window.id)
    window.measured()
    assert_columns(window.copy(), stack[0])
