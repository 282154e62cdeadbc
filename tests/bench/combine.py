#!/usr/bin/env python3
"""How the time and the memory of `combine` grow from 1,000 frames to 10,000, whole process.

Usage: combine.py [PATH/TO/transect-cli]

The frames are 256², 16-bit, in the page cache: a TIFF of 1,000, named once or ten times. The two
sizes take turns, times are medians of three runs, memory is the peak resident size, and the images
are checked. Processor time is given too, since other work on the machine does not count in it.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile

BUILD = Path(__file__).resolve().parents[2] / "build"
# A child of ours would start at our size, so a small process reports on the program instead.
METER = """import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)"""


def run_once(command):
    """Seconds, processor seconds and MiB."""
    report = subprocess.check_output([sys.executable, "-IS", "-c", METER, *command])
    return [float(word) for word in report.splitlines()[-1].split()]


def main(cli=BUILD / "transect-cli"):
    frames = np.random.default_rng(2).integers(0, 4000, (1000, 256, 256), np.uint16)
    print("by,seconds_1000,mib_1000,seconds_10000,mib_10000,time_ratio,cpu_ratio,memory_ratio")
    with tempfile.TemporaryDirectory() as folder:
        stack, out = Path(folder) / "stack.tif", Path(folder) / "out.npy"
        tifffile.imwrite(stack, frames)
        for by, oracle in ("mean", np.mean), ("max", np.max), ("median", np.median):
            expected, runs = oracle(frames, 0), []
            for copies in 3 * (1, 10):
                runs.append(run_once([cli, "combine", "--by", by, "-o", out, *[stack] * copies]))
                np.testing.assert_array_equal(np.load(out), expected)
            few, many = np.median(runs[::2], 0), np.median(runs[1::2], 0)
            print(by, *(f"{run[0]:.2f},{run[2]:.0f}" for run in (few, many)),
                  *(f"{ratio:.2f}" for ratio in many / few), sep=",", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
