"""Where a decoding library would pass over something in silence."""
import numpy as np

import writers as w
from support import failure, run, table


def test_a_tiff_predictor_that_libtiff_would_drop(tmp_path):
    path, differences = tmp_path / "image.tif", bytes([10, 1, 1])
    path.write_bytes(w.tiff_by_hand(3, 1, 8, b"\2" + differences, {259: [32773], 317: [2]}))
    assert "predictor with PackBits" in failure("stats", path)
    path.write_bytes(w.tiff_by_hand(3, 1, 8, differences, {317: [2]}))
    assert b"warning: predictor not applied" in run("stats", path).stderr


def test_a_fits_blank_with_a_decimal_point(tmp_path):
    path = tmp_path / "image.fits"
    path.write_bytes(w.fits_by_hand(16, (1, 2), np.array([-32768, 7], ">i2").tobytes(),
                                    BLANK="-32768.0"))
    row = table("stats", path)[0]
    assert (row["sum"], row["skipped"]) == ("7", "1")
