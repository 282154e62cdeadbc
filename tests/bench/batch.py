#!/usr/bin/env python3
"""Many frames to one CSV in one call, whole process, beside only decoding them on all cores.

Usage: batch.py [PATH/TO/transect-cli PATH/TO/decode]

The frames are 2048², 16-bit, in the page cache: 100 files, named once or ten times. The programs
take turns, times are medians of three runs, memory is the peak resident size, and the sums are
checked. A run that throws its CSV away shows what the file system costs.
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

BUILD = Path(__file__).resolve().parents[2] / "build"
KINDS = {"plain.tif": {}, "deflate.tif": {"compression": "tiff_adobe_deflate"},
         "16-bit.png": {"compress_level": 3}}
# A child of ours would start at our size, so a small process reports on the program instead.
METER = """import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss / 1024)
sys.exit(status != 0)"""


def run_once(command):
    """Seconds and MiB."""
    report = subprocess.check_output([sys.executable, "-IS", "-c", METER, *command])
    return [float(word) for word in report.split()]


def compare(cli, decode, folder, kind, frame):
    files = [folder / f"{index}-{kind}" for index in range(100)]
    Image.fromarray(frame).save(files[0], **KINDS[kind])
    for file in files[1:]:
        shutil.copyfile(files[0], file)
    out = folder / "out.csv"
    for count in (100, 1000):
        named = files * (count // 100)
        commands = ([cli, "profile", "-o", out], [cli, "profile", "-o", os.devnull], [decode])
        runs = [[run_once(command + named) for command in commands] for _ in range(3)]
        (seconds, memory), (discarding, _), (floor, _) = np.median(runs, 0)
        sums = np.loadtxt(out, delimiter=",", skiprows=1, usecols=2)
        np.testing.assert_array_equal(sums, np.tile(frame.sum(0), count))
        print(kind, count, f"{seconds:.3f},{memory:.0f},{floor:.3f},{floor / seconds:.2f}",
              f"{floor / discarding:.2f}", sep=",", flush=True)
    for file in files:
        file.unlink()


def main(cli=BUILD / "transect-cli", decode=BUILD / "tests/bench/decode"):
    frame = np.random.default_rng(2).integers(0, 4096, (2048, 2048), np.uint16)
    print("file,frames,seconds,mib,decode_seconds,decode_share,share_if_csv_discarded")
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            compare(cli, decode, Path(folder), kind, frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
