"""A log of each released version, which later ones must go on with. These files never change."""
import os
from pathlib import Path

import numpy as np

from support import run, save

STORED = Path(__file__).with_name("logs")


def test_version_1(tmp_path):
    old = (STORED / "version-1.csv").read_bytes()
    (tmp_path / "log.csv").write_bytes(old)
    os.utime(save(tmp_path, np.full((3, 3), 7, np.uint8), "lamp.npy"), (0, 1772366400.25))
    done = run("stats", "--watch", "lamp.npy", "--count", 1, "--roi", "a=rect:0,0,2,2", "--limit",
               "mean=5..9", "--warnings", "--log", "log.csv", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "log.csv").read_bytes() == old + old.splitlines(keepends=True)[1]
