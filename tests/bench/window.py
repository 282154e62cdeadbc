#!/usr/bin/env python3
"""How soon the window shows things, watched from outside through the X server.

Usage: window.py DEVICE [PATH/TO/transect]        (on a bare Xvfb of at least 1280×900)

launch     from starting the process to a curve in the column plot: 12 megapixels, warm caches
first_run  from a pointer event to the status bar, while kernels are built into empty caches
drag       from a pointer event to new pixels in the row plot, while a region on a 16384² image
           grows sideways. The pointer stays level, so only a new result changes that plot. Each
           step starts from an idle window.
outline    the same, to the region's moved edge
sweep      from one new plot to the next, while the pointer moves without a pause
"""
import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

BUILT = Path(__file__).resolve().parents[2] / "build/transect"
COLUMN_PLOT, ROW_PLOT = (100, 640, 400, 120), (790, 150, 150, 64)
EDGE, STATUS = (370, 200, 240, 1), (20, 830, 80, 16)
X11, XTEST = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")


class XImage(ctypes.Structure):
    _fields_ = [("head", ctypes.c_int * 4), ("data", ctypes.c_void_p)]


class Screen:
    def __init__(self):
        X11.XOpenDisplay.restype = X11.XDefaultRootWindow.restype = ctypes.c_void_p
        X11.XGetImage.restype = ctypes.POINTER(XImage)
        self.display = ctypes.c_void_p(X11.XOpenDisplay(None))
        self.root = ctypes.c_void_p(X11.XDefaultRootWindow(self.display))

    def pixels(self, box):
        image = X11.XGetImage(self.display, self.root, *box, ctypes.c_long(-1), 2)
        data = ctypes.string_at(image.contents.data, 4 * box[2] * box[3])
        X11.XDestroyImage(image)
        return data

    def has_curve(self, box):
        blue, _, red, _ = np.frombuffer(self.pixels(box), np.uint8).reshape(-1, 4).T.astype(int)
        return (blue - red > 120).sum() > 50

    def move(self, x, y):
        XTEST.XTestFakeMotionEvent(self.display, 0, x, y, 0)
        X11.XFlush(self.display)

    def button(self, down):
        XTEST.XTestFakeButtonEvent(self.display, 1, down, 0)
        X11.XFlush(self.display)


def ms_until(condition, began):
    while not condition():
        assert time.perf_counter() - began < 30, "nothing happened"
        time.sleep(0.0003)
    return 1e3 * (time.perf_counter() - began)


def show(screen, command, then=lambda: None):
    """Run the window until it has a curve, and `then`. Gives the time to that curve."""
    screen.move(10, 845)
    began = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "GSETTINGS_BACKEND": "memory"}) as window:
        try:
            elapsed = ms_until(lambda: screen.has_curve(COLUMN_PLOT), began)
            then()
        finally:
            window.terminate()
    ms_until(lambda: not screen.has_curve(COLUMN_PLOT), time.perf_counter())
    return elapsed


def first_run(screen, command, folder, times):
    caches = {name: str(Path(folder, name)) for name in ("POCL_CACHE_DIR", "CUDA_CACHE_PATH")}
    screen.move(10, 845)
    empty, x = screen.pixels(STATUS), 200
    with subprocess.Popen(command, env={**os.environ, **caches,
                                        "GSETTINGS_BACKEND": "memory"}) as window:
        try:
            ms_until(lambda: screen.pixels(STATUS) != empty, time.perf_counter())
            time.sleep(0.3)  # until the image is there to be pointed at
            while not screen.has_curve(COLUMN_PLOT):
                before, began = screen.pixels(STATUS), time.perf_counter()
                screen.move(x := 200 + (x + 37) % 300, 300)
                times.append(ms_until(lambda: screen.pixels(STATUS) != before, began))
        finally:
            window.terminate()
    ms_until(lambda: not screen.has_curve(COLUMN_PLOT), time.perf_counter())


def drag(screen, times):
    time.sleep(5)  # until the sidebar's kernels are built too
    screen.move(130, 90)
    screen.button(True)
    for x in range(380, 600, 2):
        # Long enough for the last step to have been drawn, and out of step with the frame clock.
        time.sleep(0.06 + 0.017 * np.random.random())
        edge, plot, began = screen.pixels(EDGE), screen.pixels(ROW_PLOT), time.perf_counter()
        screen.move(x, 550)
        times["outline"].append(ms_until(lambda: screen.pixels(EDGE) != edge, began))
        times["drag"].append(ms_until(lambda: screen.pixels(ROW_PLOT) != plot, began))
    del times["outline"][:5], times["drag"][:5]
    sweep(screen, times["sweep"])
    screen.button(False)


def sweep(screen, gaps):
    """To and fro at 250 pixels a second."""
    began = time.perf_counter()
    shown, shown_at, x = screen.pixels(ROW_PLOT), began, None
    while (now := time.perf_counter()) - began < 3:
        if x != (x := 380 + abs(int(250 * (now - began)) % 440 - 220)):
            screen.move(x, 550)
        if shown != (shown := screen.pixels(ROW_PLOT)):
            gaps.append(1e3 * (now - shown_at))
            shown_at = now
        time.sleep(0.0003)


def main(device, program=BUILT):
    screen, random = Screen(), np.random.default_rng(1)
    print("measure,device,median_ms,p95_ms,count")
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        photo, huge = Path(folder, "12mp.png"), Path(folder, "huge.npy")
        ramp = np.linspace(0, 40000, 4000).astype("u2")
        Image.fromarray(ramp + random.integers(0, 64, (3000, 4000), np.uint16)).save(
            photo, compress_level=3)
        np.save(huge, random.integers(0, 65536, (16384, 16384), np.uint16))
        run = [program, "--device", device]
        times["launch"] = [show(screen, run + [photo]) for _ in range(6)][1:]
        first_run(screen, run + [photo], folder, times["first_run"])
        show(screen, run + [huge], lambda: drag(screen, times))
    for name, each in times.items():
        if each:
            print(name, device, *np.percentile(each, [50, 95]).round(1), len(each), sep=",")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
