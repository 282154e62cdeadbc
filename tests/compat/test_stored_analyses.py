"""A file of each released version of the saved analysis. These files never change."""
from pathlib import Path

import numpy as np
import pytest

from support import parse, run, save

STORED = Path(__file__).with_name("analyses")


def test_version_1(tmp_path):
    stack = np.zeros((2, 2, 4, 3), np.uint8)
    stack[1, ..., 1] = [11, 21, 31, 41]
    done = run("run", STORED / "version-1.transect", save(tmp_path, stack), "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    levels, across, tilt = (parse((tmp_path / f"out/{name}.csv").read_bytes(), "\t")
                            for name in ("levels", "across", "tilt"))
    assert [[row[name] for name in ("frame", "roi", "count", "skipped", "p50", "pass")]
            for row in levels] == [["1", "sky", "2", "0", "10", "true"],
                                   ["1", "1", "1", "1", "20", "true"],
                                   ["1", "7", "3", "1", "30", "true"]]
    assert float(levels[2]["ratio"].replace(",", ".")) == pytest.approx((100 / 3 - 10) / 10)
    assert [(row["mean_minus_pin1"], row["pin1_mean before"], row["position_um"])
            for row in across] == [("9", "1", "0"), ("18", "2", "2"), ("27", "3", "4"),
                                   ("36", "4", "6")]
    # Each pixel of the label is skipped itself, or has a neighbour that is.
    assert [(row["roi"], row["count"]) for row in tilt] == [("7", "0")]
