"""Aravis's simulated camera in the window, and the log of a watch."""
import fcntl
import io
import os
import zipfile

import numpy as np
import tifffile

from actions import Actions
from driver import HOST, printed
from running import rows_in
from support import column, parse, save
from webcam import plug_in

CAMERA = ("--camera-size", "24x16", "--camera-rate", 10)


def ramp(frame):
    """The simulated camera's frame, at 10 ms and no gain."""
    return (np.add.outer(np.arange(16), np.arange(24)) + (65400 + frame) % 65535 + 1) % 255


def type_into(window, field, text):
    window.click(field, "text box")
    window.key("ctrl+a")
    window.desktop.xdotool("type", text + "\n")
    window.click("Image", "image")


def test_a_camera_is_picked_logged_frozen_and_saved(launch, tmp_path):
    window = launch(*CAMERA, *HOST)
    window.key("ctrl+alt+k")
    window.find("0 cameras were found.")
    window.answer("Open")
    window.find(r"\d+ measured, \d+ dropped · .*")
    window.key("alt+l")
    window.answer_dialog("^Log to a File$", "ctrl+a", log := tmp_path / "log.csv")
    window.until(lambda: len(rows_in(log)) > 5, "rows in the log")
    window.find("Strip chart")
    window.click("Freeze", "button")
    window.find(r"24 × 16 · 8-bit · \d+ frames")
    window.click("Logging to log.csv")
    window.find("Log…")
    # The log is closed off the GTK thread, and keeps its lock until then.
    with open(log) as closed:
        fcntl.flock(closed, fcntl.LOCK_EX)
    rows = parse(log.read_bytes())
    frames = [int(row["frame"]) for row in rows]
    assert column(rows, "sum") == [ramp(frame).sum() for frame in frames]
    assert column(rows, "dropped") == [0, *(np.diff(frames) - 1)]
    printed("stats", "camera:Fake_1", "--count", 1, "--log", log)
    assert len(rows_in(log)) == len(rows) + 1

    window.click("Save Frames…", "button")
    window.answer_dialog("^Record Frames$", "ctrl+a", stack := tmp_path / "kept.ome.tif")
    window.until(lambda: stack.exists() and stack.read_bytes().endswith(b"</OME>\0"), "the stack")
    kept = tifffile.imread(stack)
    assert len(kept) > frames[-1] and (kept == [ramp(frame) for frame in range(len(kept))]).all()
    window.key("comma")
    window.until(lambda: column(parse(window.copy(), "\t"), "sum") == list(kept[-2].sum(0)),
                 "the frame before")
    window.key("shift+space")
    window.find("24 × 16 · 8-bit")


def test_a_dark_is_taken_and_dropped_with_the_exposure(launch, tmp_path):
    window = launch("camera:Fake_1", *CAMERA, *HOST)
    window.click("Take Dark", "button")
    window.find("24 × 16 · 8-bit · corrected")
    dark, = (tmp_path / "home/.local/share/transect/darks").iterdir()
    window.key("alt+l")
    window.answer_dialog("^Log to a File$", "ctrl+a", log := tmp_path / "log.csv")
    row = window.until(lambda: rows_in(log), "a row")[0]
    assert len(darks := tifffile.imread(dark)) == 16
    assert float(row["sum"]) == (ramp(int(row["frame"])) - darks.mean(0)).sum()

    type_into(window, "Exposure", "20 s")
    window.find("Its exposure goes from .*")
    type_into(window, "Exposure", "1ms")
    window.find("The dark frame was for another exposure.*")
    # The simulated camera is black at 1 ms.
    window.until(lambda: [rows_in(log)[-1][name] for name in ("min", "max")] == ["0", "0"], "black")

    # A pipe in the log's place holds up its rows, as a slow disk would, until it is read.
    os.link(log, start := tmp_path / "start.csv")
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "pipe").rename(log)
    # A drag outlasts the frames that come meanwhile.
    at = window.locator((16, 24))
    window.drag(at(2, 2), at(5, 5), release=False)
    window.find("4 × 4 at 2, 2")
    window.gone(window.find(r"\d+ measured, .*").name)
    window.desktop.xdotool("mousemove", *at(11, 9), "mouseup", 1)
    window.measured((2, 2, 10, 8))
    late = window.quit(meanwhile=log.read_bytes)
    rows = parse(start.read_bytes() + late)
    assert late and column(rows, "dropped")[1:] == list(np.diff(column(rows, "frame")) - 1)
    assert column(rows, "count")[-1] in (16, 80)


def test_a_webcam_that_is_unplugged_is_waited_for(launch, tmp_path):
    window = launch("camera:video0", *HOST, **plug_in(tmp_path, "GREY", [[10] * 4], 4))
    window.find("The camera.s automatic exposure is on.*")
    type_into(window, "Exposure", "5ms")
    window.gone("The camera.s automatic exposure is on.*")
    (tmp_path / "frame").unlink()
    window.find("It has been unplugged.*")
    plug_in(tmp_path, "GREY", [[20] * 4], 4)
    window.gone("It has been unplugged.*")
    window.until(lambda: column(parse(window.copy(), "\t"), "sum") == [20] * 4, "its new frames")


def test_a_watched_folder_is_logged_as_the_command_line_does(launch, tmp_path):
    (folder := tmp_path / "run").mkdir()
    save(folder, np.full((3, 4), 1, np.uint8), "1.npy")
    window = launch("--watch", folder, *HOST)
    window.measured()
    window.key("alt+l")
    window.answer_dialog("^Log to a File$", "ctrl+a", log := tmp_path / "log.csv")
    window.until(lambda: rows_in(log), "the first row")
    save(folder, np.full((3, 4), 2, np.uint8), "2.npy")
    window.until(lambda: len(rows_in(log)) == 2, "the second row")
    assert log.read_bytes() == printed("stats", "--watch", folder, "--count", 2)
    before = log.read_bytes()
    window.key("ctrl+e")
    window.answer_dialog("^Export ", "ctrl+a", log, replace=True)
    window.find(".*it is a log of live frames.*")
    assert log.read_bytes() == before

    # The log's next row meets a full disk, and the regions a pipe that is not yet being read.
    log.unlink()
    log.symlink_to("/dev/full")
    save(folder, np.full((3, 4), 3, np.uint8), "3.npy")
    window.find("3.npy")
    window.measured()
    os.mkfifo(pipe := tmp_path / "regions.zip")
    actions = Actions(window)
    actions.activate("add-region")
    actions.activate("export-regions")
    window.answer_dialog("^Export ", "ctrl+a", pipe, replace=True)

    def read_both():
        window.dismiss("Logging to log.csv has stopped: .*[Nn]o space left.*")
        return zipfile.ZipFile(io.BytesIO(pipe.read_bytes()))
    assert len(window.quit(meanwhile=read_both).namelist()) == 1
