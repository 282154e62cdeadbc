"""Logarithmic display, contours, the file's header, and the window on Wayland."""
import re
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

import pictures
from desktop import PATIENCE, wait_for
from driver import HOST, PROGRAM


def test_a_logarithmic_ramp_its_contours_and_the_header(launch, tmp_path):
    shape = (40, 101)
    decades = np.tile(np.logspace(0, 4, shape[1], dtype=np.float32), (shape[0], 1))
    tifffile.imwrite(tmp_path / "ramp.tif", decades, software="Lamp <b>& meter", metadata=None)
    window = launch("ramp.tif", *HOST)
    window.measured()
    at, canvas = window.locator(shape), window.box("Image", "image")

    def row():
        return window.picture("Image")[at(0, 8)[1] - canvas.y]

    def greys():
        return row()[[at(x, 0)[0] - canvas.x for x in (25, 50, 75)], 0]
    assert np.abs(greys() - [0, 2.5, 25.5]).max() <= 1
    window.key("shift+i")
    window.until(lambda: np.abs(greys() - [63.75, 127.5, 191.25]).max() <= 1, "equal decades")

    def lines():
        red, green, _ = row().T
        return np.flatnonzero(np.diff((green > red + 30).astype(int)) == 1) + 1 + canvas.x
    assert len(lines()) == 0
    window.key("alt+i")
    window.until(lambda: len(lines()), "contours")
    assert np.abs(lines() - [at(x, 0)[0] for x in (25, 50, 75)]).max() <= 2

    window.key("alt+h")
    dialog = window.until(lambda: window.desktop.window("^Header of ramp.tif$"), "the header")
    window.find("ImageWidth +101")
    frame = window.desktop.geometry(dialog)
    window.point((frame.x + frame.width // 2, frame.y + frame.height - 30))
    window.desktop.xdotool("windowfocus", "--sync", dialog, "type", "LAMP")
    window.gone("ImageWidth +101")
    window.find("Software +Lamp <b>& meter")
    window.desktop.xdotool("type", "s")
    window.find("No line matches")
    window.key("Escape")
    window.until(lambda: not window.desktop.window("^Header of"), "the header to close")
    window.desktop.xdotool("windowfocus", "--sync", window.id)


def test_another_colour_map_keeps_black_and_white(launch, tmp_path):
    pictures.save(tmp_path / "dim.png", np.indices((30, 40, 3)).sum(axis=0).astype(np.uint8))
    window = launch("dim.png", *HOST)
    window.measured()
    window.find("0 to 255")
    before = window.picture("Image")
    window.key("i")
    window.until(lambda: (window.picture("Image") != before).mean() > 0.3, "another map")
    window.measured()
    assert window.lookup("0 to 255")


def test_it_draws_on_wayland_under_the_id_of_its_desktop_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("w")
    colour = (200, 30, 120)
    pictures.save(folder / "a.png", np.full((30, 40, 3), colour, np.uint8))
    env = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder),
           "WAYLAND_DISPLAY": "private", "GDK_BACKEND": "wayland", "GSK_RENDERER": "cairo",
           "GSETTINGS_BACKEND": "memory", "GTK_A11Y": "none", "GIO_USE_VFS": "local",
           "DBUS_SESSION_BUS_ADDRESS": "disabled:", "LANG": "C.UTF-8"}

    def shows_the_image():
        subprocess.run(["weston-screenshooter"], env=env, cwd=folder, check=True, timeout=PATIENCE)
        shot, = folder.glob("wayland-screenshot*.png")
        pixels = np.asarray(Image.open(shot).convert("RGB"))
        shot.unlink()
        return (pixels == colour).all(axis=2).sum() > 10000

    started = [subprocess.Popen(
        ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config", "--debug",
         "--socket=private", "--idle-time=0", "--width=1400", "--height=900", "--log=/dev/null"],
        env=env)]
    try:
        wait_for((folder / "private").exists, lambda: "weston")
        with open(folder / "protocol", "wb") as log:
            started.append(subprocess.Popen([PROGRAM, "a.png", *HOST], cwd=folder, stderr=log,
                                            env={**env, "WAYLAND_DEBUG": "client"}))
        wait_for(shows_the_image, lambda: "the image on Wayland")
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()
    desktop_file, = (Path(__file__).parents[2] / "data").glob("*.desktop.in")
    said = re.findall(r'set_app_id\("(.*)"\)', (folder / "protocol").read_text())
    assert set(said) == {desktop_file.name.removesuffix(".desktop.in")}
