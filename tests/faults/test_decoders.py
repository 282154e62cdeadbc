"""Where a decoding library would pass over something in silence."""
import zlib

import numpy as np
import pytest

import writers as w
from support import column, failure, parse, run, table


@pytest.fixture
def saved(tmp_path):

    def save(data):
        (tmp_path / "image").write_bytes(data)
        return ["--device", "host", tmp_path / "image"]

    return save


def test_a_tiff_predictor_that_libtiff_would_drop(tmp_path):
    path, differences = tmp_path / "image.tif", bytes([10, 1, 1])
    path.write_bytes(w.tiff_by_hand(3, 1, 8, b"\2" + differences, {259: [32773], 317: [2]}))
    assert "predictor with PackBits" in failure("stats", path)
    path.write_bytes(w.tiff_by_hand(3, 1, 8, differences, {317: [2]}))
    assert b"warning: predictor not applied" in run("stats", path).stderr


@pytest.mark.parametrize("level", [0, 9])
def test_a_deflate_strip_with_rows_to_spare(saved, level):
    packed = zlib.compress(bytes([7]) * 100 * 8, level)
    rows = table("profile", *saved(w.tiff_by_hand(100, 5, 8, packed, {259: [8], 278: 8})))
    assert column(rows, "sum") == [35] * 100


def test_no_flipped_bit_of_a_deflate_strip_changes_a_number(tmp_path):
    pixels = w.noise((20, 20), top=20)
    packed = zlib.compress(pixels)
    names = [str(at) for at in range(len(packed))]
    for at, name in enumerate(names):
        flipped = packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1:]
        (tmp_path / name).write_bytes(w.tiff_by_hand(20, 20, 8, flipped, {259: [8]}))
    (tmp_path / "whole").write_bytes(w.tiff_by_hand(20, 20, 8, packed, {259: [8]}))
    done = run("stats", "--device", "host", "whole", *names, cwd=tmp_path)
    assert set(column(parse(done.stdout), "sum")) == {pixels.sum()}


def test_a_packbits_run_that_overshoots(saved):
    data = w.tiff_by_hand(4, 1, 8, bytes([250, 9, 1, 2, 3]), {259: [32773]})
    assert "damaged" in failure("stats", *saved(data))


@pytest.mark.parametrize("tags, cause", [
    ({259: [8], 317: [2, 2]}, "Predictor tag is malformed"),
    ({262: [0, 0]}, "PhotometricInterpretation tag is malformed"),
    ({266: [2, 2]}, "FillOrder tag is malformed"),
    ({274: b"6"}, "Orientation tag is malformed"),
    ({262: [3], 320: [0] * 48}, "no usable palette"),
])
def test_a_tiff_tag_that_libtiff_would_drop(saved, tags, cause):
    assert cause in failure("stats", *saved(w.tiff_by_hand(1, 1, 8, zlib.compress(b"\1"), tags)))


def test_byte_counts_that_libtiff_would_replace(saved):
    done = run("stats", *saved(w.tiff_by_hand(2, 2, 8, bytes(4), {279: 2})))
    assert b"warning: the strips' byte counts do not fit" in done.stderr


@pytest.mark.parametrize("tile", [None, (1, 16, 16), (2, 16, 16)])
def test_a_tiff_volume_is_not_taken_for_its_first_slice(saved, tile):
    data = w.tiff(w.noise((2, 16, 16)), volumetric=True, photometric="minisblack", tile=tile)
    assert "with a depth" in failure("stats", *saved(data))


def test_a_fits_blank_with_a_decimal_point(tmp_path):
    path = tmp_path / "image.fits"
    path.write_bytes(w.fits_by_hand(16, (1, 2), np.array([-32768, 7], ">i2").tobytes(),
                                    BLANK="-32768.0"))
    row = table("stats", path)[0]
    assert (row["sum"], row["skipped"]) == ("7", "1")
