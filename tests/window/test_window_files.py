"""Opening files, and what happens when that or an export goes wrong."""
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import pictures
from driver import PROGRAM
from support import ROOT, run

ORIENTATION = 0x0112


def test_the_welcome_page_opens_the_samples(launch, tmp_path):
    window = launch("--device", "host")
    window.click("Sensor Frame", "button")
    window.find("640 × 480 · 16-bit")
    window.measured()
    assert window.copy() == run("profile", ROOT / "data/samples/sensor.png", "--delimiter",
                                "\t").stdout
    window.key("alt+1")
    window.find("beam.png")
    window.key("alt+3")
    window.find("Normal map")
    assert (tmp_path / "home/.cache/transect/samples/beam.png").exists()


def test_a_broken_file_or_export_loses_nothing(launch, tmp_path):
    good, broken = tmp_path / "good.png", tmp_path / "broken.png"
    pictures.noise(good)
    original = good.read_bytes()
    broken.write_bytes(original[:len(original) // 2])
    window = launch(good, "--device", "host", "--region", "70,40,20,20")
    window.find("good.png: the region was clipped to the image")
    window.measured((70, 40, 10, 8))
    before = window.copy()
    window.open(broken)
    window.find("Could not open broken.png: .+")
    window.find("good.png")
    assert window.copy() == before

    window.key("ctrl+e")
    window.answer_dialog("^Export ", "ctrl+a", good, replace=True)
    window.find(".*Could not export good.png: it is the open image")
    assert good.read_bytes() == original


def test_a_slow_load_shows_progress_and_can_be_cancelled(launch, tmp_path):
    pictures.noise(tmp_path / "a.png")
    os.mkfifo(tmp_path / "slow.png")
    window = launch("slow.png", "--device", "host")
    with open(tmp_path / "slow.png", "wb", buffering=0) as pipe:
        window.find("Opening slow.png")
        window.click("Cancel", "button")
        window.gone("Opening slow.png")
        window.key("alt+1")
        window.find("beam.png")
        try:
            pipe.write((tmp_path / "a.png").read_bytes())
        except BrokenPipeError:
            pass  # the load has noticed already
    window.measured()
    assert len(window.copy().splitlines()) == 1 + 800
    assert not window.lookup(".*slow.png.*")


def test_a_dropped_file_is_opened(launch, desktop, tmp_path):
    pictures.noise(tmp_path / "dropped é.png")
    window = launch("--device", "host")
    window.find("Laser Beam")
    source = subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"),
                               tmp_path / "dropped é.png"], env=desktop.env)
    try:
        handle = window.until(lambda: desktop.window("^Drag source$"), "the drag source")
        desktop.xdotool("windowmove", "--sync", handle, 1400, 100)
        wiggle = iter(range(10**6))

        def drag_over(x, y):
            window.point((x + next(wiggle) % 2 * 20, y))

        window.until(lambda: window.drag((1500, 200), (1450, 200), release=False)
                     or desktop.window("dragging$"), "the drag to start")
        window.until(lambda: drag_over(600, 150) or window.lookup("Drop to open"), "the target")
        desktop.xdotool("mouseup", 1)
        window.find("dropped é.png")
    finally:
        source.kill()
        source.wait()
    window.measured()


def test_what_was_done_to_a_file_on_the_way_in_is_shown(launch, tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    Image.new("L", (24, 16)).save(tmp_path / "turned.jpg", exif=exif)
    window = launch("turned.jpg", "--device", "host")
    window.find("16 × 24 · 8-bit")
    window.find("turned 90.*")


@pytest.mark.parametrize("arguments, status, text", [
    (["--help"], 0, "--region"), (["--version"], 0, "transect "), (["--nonsense"], 2, "--nonsense"),
    (["--region", "1,2"], 2, "--region"), (["--frame", "all"], 2, "one frame"),
    ([], 1, "cannot open a display"),
])
def test_without_a_display(arguments, status, text, tmp_path):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=60,
                          env={"XDG_RUNTIME_DIR": str(tmp_path)})
    assert done.returncode == status
    assert text in (done.stderr if status else done.stdout)
