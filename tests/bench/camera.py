#!/usr/bin/env python3
"""Aravis's simulated camera in the window, with Statistics charted and logged, and then in
transect-cli. It starts an X server of its own, and needs what the window's tests need.

Usage: camera.py SIDE RATE SECONDS [DEVICE]

sent         the frames that the camera sent between the first row of the log and the last. It makes
             each on the same cores, and skips some unnumbered when it falls behind.
unaccounted  those that have no row and are not in `dropped`
wrong        the rows whose sum is not that of the camera's ramp for their frame number
memory       resident, as the run goes on
answer       from a question that the GTK thread must answer, to its answer
"""
import os
import re
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "window")]
os.environ["TRANSECT_CAMERAS"] = "fake"

from desktop import Desktop  # noqa: E402
from driver import Window  # noqa: E402
from support import parse, run  # noqa: E402


def resident_mb(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def account(name, log, side):
    rows = parse(log.read_bytes())
    frames = np.array([int(row["frame"]) for row in rows])
    dropped = sum(int(row["dropped"]) for row in rows[1:])
    sent = frames[-1] - frames[0] + 1
    span = (datetime.fromisoformat(rows[-1]["time"])
            - datetime.fromisoformat(rows[0]["time"])).total_seconds()
    diagonals = np.convolve(np.ones(side, int), np.ones(side, int))
    sums = [diagonals @ ((np.arange(len(diagonals)) + shift) % 255) for shift in range(255)]
    wrong = sum(int(row["sum"]) != sums[((65400 + frame) % 65535 + 1) % 255]
                for row, frame in zip(rows, frames))
    print(f"{name}: {span:.0f} s; sent {sent} ({sent / span:.1f}/s), measured {len(rows)} "
          f"({len(rows) / span:.1f}/s), dropped {dropped}, "
          f"unaccounted {sent - len(rows) - dropped}, wrong {wrong}")
    return len(rows) / span


def watch(window, seconds):
    window.attach()
    window.find(r".* measured, .* dropped.*")
    window.key("alt+l")
    window.answer_dialog("^Log to a File$", "ctrl+a", window.folder / "window.csv")
    button, memory, answers = window.find("Freeze", "button"), [], []
    end = time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        assert button.name == "Freeze"
        answers.append(1e3 * (time.monotonic() - began))
        memory.append(resident_mb(window.process.pid))
        time.sleep(0.25)
    window.quit()
    print("memory: MB in each tenth of the run:",
          *(f"{np.median(part):.1f}" for part in np.array_split(memory, 10)))
    print("answer: median {:.0f} ms, p99 {:.0f} ms, longest {:.0f} ms".format(
        *np.percentile(answers, [50, 99, 100])))


def main(side, rate, seconds, device="host"):
    camera = ["camera:Fake_1", "--camera-size", f"{side}x{side}", "--camera-rate", rate,
              "--device", device]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        desktop = Desktop(folder)
        window = Window(desktop, folder, camera, {})
        try:
            watch(window, float(seconds))
        finally:
            window.process.kill()
            desktop.close()
        held = account("window", folder / "window.csv", int(side))
        run("stats", *camera, "--count", int(10 * held) + 2, "--log", folder / "cli.csv")
        account("transect-cli", folder / "cli.csv", int(side))
    print("load: {:.1f}, {:.1f}, {:.1f} on {} cores".format(*os.getloadavg(), os.cpu_count()))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
