#!/usr/bin/env python3
"""How soon the window shows things, watched from outside through the X server.

Usage: window.py DEVICE [PATH/TO/transect]        (on a bare Xvfb of at least 1280×900)

launch     from starting the process to a curve in the row plot: 12 megapixels, warm caches
cold       the same, with empty kernel caches
first_run  from a pointer event to the status bar, while kernels are built into empty caches
drag       from a pointer event to new pixels in the row plot, while a region on a 16384² image
           grows sideways. The pointer stays level, so only a new result changes that plot. Steps
           are 60 to 77 ms apart.
outline    the same, to the region's moved edge
resumed    as drag, after a pause of 120 to 137 ms, in which the sidebar's measurements have begun
sweep      from one new plot to the next, while the pointer moves without a pause

The last four are run again as NAME_among_50, with 49 circles on the image and the Regions table
open, and as NAME_small, on a 1024² image. The last column is then the ratio of their median to
that of the lone region on the large image.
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
CANVAS, ROW_PLOT, STATUS = (24, 68, 676, 560), (790, 150, 150, 64), (20, 770, 80, 16)
AT_REST = 10, 785
SIDE, SMALL_SIDE = 16384, 1024
STEP_PAUSE, LONG_PAUSE = 0.06, 0.12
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

    def channels(self, box):
        return np.frombuffer(self.pixels(box), np.uint8).reshape(box[3], box[2], 4).astype(int)

    def has_curve(self):
        pixels = self.channels(ROW_PLOT)
        return (pixels[..., 0] - pixels[..., 2] > 120).sum() > 50

    def find_image(self):
        """The left, top and side of a square of noise, which is darker than all around it."""
        dark = self.channels(CANVAS)[..., 1] < 200
        columns = np.flatnonzero(dark[20:200].mean(0) > 0.5)
        return CANVAS[0] + int(columns[0]), CANVAS[1], len(columns)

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


def empty_caches(folder):
    return {name: tempfile.mkdtemp(dir=folder) for name in ("POCL_CACHE_DIR", "CUDA_CACHE_PATH")}


def show(screen, command, then=lambda: None, **env):
    """Run the window until it has a curve, and `then`. Gives the time to that curve."""
    screen.move(*AT_REST)
    began = time.perf_counter()
    # A folder of its own keeps one run from offering to bring back the regions of another.
    with tempfile.TemporaryDirectory() as state, subprocess.Popen(command, env={
            **os.environ, **env, "GSETTINGS_BACKEND": "memory", "XDG_STATE_HOME": state}) as window:
        try:
            elapsed = ms_until(lambda: screen.has_curve(), began)
            then()
        finally:
            window.terminate()
    ms_until(lambda: not screen.has_curve(), time.perf_counter())
    return elapsed


def first_run(screen, command, folder, times):
    screen.move(*AT_REST)
    empty, x = screen.pixels(STATUS), 200
    with subprocess.Popen(command, env={**os.environ, **empty_caches(folder),
                                        "GSETTINGS_BACKEND": "memory"}) as window:
        try:
            ms_until(lambda: screen.pixels(STATUS) != empty, time.perf_counter())
            time.sleep(0.3)  # until the image is there to be pointed at
            end = time.perf_counter() + 2  # the builds take longer
            while time.perf_counter() < end:
                before, began = screen.pixels(STATUS), time.perf_counter()
                screen.move(x := 200 + (x + 37) % 300, 300)
                times.append(ms_until(lambda: screen.pixels(STATUS) != before, began))
        finally:
            window.terminate()
    ms_until(lambda: not screen.has_curve(), time.perf_counter())


def step(screen, x, y, edges, pause):
    """The times to the moved edge and to the new plot."""
    time.sleep(pause + 0.017 * np.random.random())  # out of step with the frame clock
    edge, plot, began = screen.pixels(edges), screen.pixels(ROW_PLOT), time.perf_counter()
    screen.move(x, y)
    return (ms_until(lambda: screen.pixels(edges) != edge, began),
            ms_until(lambda: screen.pixels(ROW_PLOT) != plot, began))


def drag(screen, times, suffix="", steps=110, settling_s=5):
    """The same part of the image is dragged over, however large the window shows it."""
    time.sleep(settling_s)  # until the sidebar's kernels are built too
    left, top, size = screen.find_image()
    near, far, level = left + size * 55 // 100, left + size * 98 // 100, top + size * 98 // 100
    edges = (near - 10, top + size // 5, far - near + 20, 1)
    screen.move(left + size * 3 // 100, top + size * 3 // 100)
    screen.button(True)
    places = np.linspace(near, far, steps).astype(int).tolist()
    for outline, plotted in [step(screen, x, level, edges, STEP_PAUSE) for x in places][5:]:
        times["outline" + suffix].append(outline)
        times["drag" + suffix].append(plotted)
    times["resumed" + suffix] += [step(screen, x, level, edges, LONG_PAUSE)[1]
                                  for x in places[-4::-3]]
    sweep(screen, near, far, level, times["sweep" + suffix])
    screen.button(False)


def sweep(screen, near, far, level, gaps):
    """To and fro, once each way in two seconds."""
    began = time.perf_counter()
    shown, shown_at, x = screen.pixels(ROW_PLOT), began, None
    while (now := time.perf_counter()) - began < 3:
        if x != (x := near + int((far - near) * abs((now - began) % 2 - 1))):
            screen.move(x, level)
        if shown != (shown := screen.pixels(ROW_PLOT)):
            gaps.append(1e3 * (now - shown_at))
            shown_at = now
        time.sleep(0.0003)


def other_regions():
    """Seven rows of seven circles. The first is selected, so it lies beside the watched plot."""
    places = [SIDE * i // 8 for i in (3, 1, 2, 4, 5, 6, 7)]
    return [f"--roi=circle:{x},{y},400" for y in places for x in places]


def main(device, program=BUILT):
    screen, random = Screen(), np.random.default_rng(1)
    print("measure,device,median_ms,p95_ms,count,ratio")
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        photo, huge, small = (Path(folder, name) for name in ("12mp.png", "huge.npy", "small.npy"))
        ramp = np.linspace(0, 40000, 4000).astype("u2")
        Image.fromarray(ramp + random.integers(0, 64, (3000, 4000), np.uint16)).save(
            photo, compress_level=3)
        for path, side in (huge, SIDE), (small, SMALL_SIDE):
            np.save(path, random.integers(0, 65536, (side, side), np.uint16))
        run = [program, "--device", device]
        times["launch"] = [show(screen, run + [photo]) for _ in range(6)][1:]
        times["cold"] = [show(screen, run + [photo], **empty_caches(folder)) for _ in range(5)]
        first_run(screen, run + [photo], folder, times["first_run"])
        show(screen, run + [huge], lambda: drag(screen, times))
        show(screen, run + other_regions() + [huge], lambda: drag(screen, times, "_among_50"))
        show(screen, run + [small], lambda: drag(screen, times, "_small"))
    for name, each in times.items():
        if each:
            lone = name.removesuffix("_among_50").removesuffix("_small")
            ratio = "" if lone == name else f"{np.median(each) / np.median(times[lone]):.2f}"
            print(name, device, *np.percentile(each, [50, 95]).round(1), len(each), ratio, sep=",")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
