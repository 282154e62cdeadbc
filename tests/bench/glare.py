#!/usr/bin/env python3
"""`glare` on a fisheye picture, beside `stats` on the same file and device.

Usage: glare.py [PATH/TO/transect-cli [DEVICE [SIDE]]]

The pictures are Radiance files, 4000² unless SIDE is given, in the page cache. The two commands
take turns, and each time is the least of five runs: of the whole process by the clock and in CPU
time, and of the measurement alone, with the image already on the device. Each scene runs at half
the side too, so `growth` is 4 where the measurement's time is linear in the pixels. The illuminance
and the count of sources are checked.
"""
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

BUILD = Path(__file__).resolve().parents[2] / "build"
RUNS = 5
# How many sources each has. In the last, the sky's noise straddles the threshold.
SCENES = {"window": 1, "window and sun": 2, "half the sky": 1, "half the sky and sun": 2,
          "speckled sky": 1}


def draw(scene, side):
    """The luminances of a 180° equidistant view, and the illuminance that they give."""
    x = ((np.arange(side, dtype=np.float32) + 0.5) / side - 0.5)[None, :] * np.float32(np.pi)
    y = -x.T
    noise = np.random.default_rng(1).random((side, side), np.float32) * 0.2 + 0.9
    bright = (abs(x + 0.5) < 0.3) & (abs(y - 0.4) < 0.25) if "window" in scene else y + 0 * x > 0
    light = np.where(bright, 2000 if "speckled" in scene else 6000, 150) * noise
    if "sun" in scene:
        light[np.hypot(x + 0.5, y - 0.5) < 0.0047] = 1e8
    angle = np.hypot(x, y)
    weights = np.where(angle <= np.pi / 2, np.sinc(2 * angle / np.pi), 0) * (np.pi / side) ** 2
    return light, float((light * weights).sum())


def write(path, light):
    """A picture whose rows are literal stretches of 128 bytes or fewer, as noise makes them."""
    side = len(light)
    mantissa, exponent = np.frexp(light / 179)
    grey = (mantissa * 256).astype(np.uint8)
    planes = np.stack([grey, grey, grey, (exponent + 128).astype(np.uint8)], 1)
    starts = np.arange(0, side, 128)
    rows = np.insert(planes, starts, np.minimum(side - starts, 128), 2).reshape(side, -1)
    rows = np.insert(rows, [0] * 4, [2, 2, side >> 8, side & 255], 1)
    path.write_bytes(b"#?RADIANCE\nVIEW= -vta -vh 180 -vv 180\nFORMAT=32-bit_rle_rgbe\n\n"
                     + f"-Y {side} +X {side}\n".encode() + rows.tobytes())


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_once(cli, command, path, device):
    """The three times in milliseconds, and the JSON."""
    began, used = time.perf_counter(), cpu_seconds()
    done = subprocess.run([cli, command, path, "--luminance", "--device", device,
                           "--format", "json"], capture_output=True, check=True)
    times = [1e3 * (time.perf_counter() - began), 1e3 * (cpu_seconds() - used)]
    report = json.loads(done.stdout)
    return times + [report["timing"]["wall_ms"]], report


def compare(cli, device, path, scene, side):
    light, illuminance = draw(scene, side)
    write(path, light)
    runs = [[run_once(cli, command, path, device) for command in ("stats", "glare")]
            for _ in range(RUNS)]
    report = runs[0][1][1]
    row = report["rows"][0]
    assert abs(row["illuminance"] / illuminance - 1) < 0.005, (row, illuminance)
    assert row["sources"] == SCENES[scene], row
    return np.min([[times for times, _ in pair] for pair in runs], 0), report["device"]


def main(cli=BUILD / "transect-cli", device="host", side="4000"):
    print("scene,stats_ms,glare_ms,ratio,cpu_ratio,"
          "stats_alone_ms,glare_alone_ms,alone_ratio,growth")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "view.hdr"
        for scene in SCENES:
            (_, small), _ = compare(cli, device, path, scene, int(side) // 2)
            (stats, glare), used = compare(cli, device, path, scene, int(side))
            ratios = glare / stats
            print(scene, f"{stats[0]:.0f},{glare[0]:.0f},{ratios[0]:.2f},{ratios[1]:.2f}",
                  f"{stats[2]:.2f},{glare[2]:.2f},{ratios[2]:.2f},{glare[2] / small[2]:.1f}",
                  sep=",", flush=True)
    print(f"On {used['name']} ({used['id']}).", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
