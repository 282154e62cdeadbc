"""--linear undoes the curve that a file declares, and leaves linear values as they are."""
import struct

import numpy as np
import pytest

import writers as w
from support import column, save, table

LEVELS = np.array([0, 10, 128, 200, 255])
ENCODED = LEVELS / 255
SRGB = np.where(ENCODED <= 0.04045, ENCODED / 12.92, ((ENCODED + 0.055) / 1.055)**2.4)
SRGB_CHUNK = w.png_chunk(b"sRGB", b"\0")


def gama(value):
    return w.png_chunk(b"gAMA", struct.pack(">I", value))


def cicp(transfer, full_range=1):
    return w.png_chunk(b"cICP", bytes([1, transfer, 0, full_range]))


def png(chunks):
    return w.png_by_hand(len(LEVELS), 1, bytes([0, *LEVELS]), chunks=chunks)


@pytest.mark.parametrize("chunks, expected, note", [
    (b"", SRGB, "sRGB decoded"),
    (gama(100000), ENCODED, "gamma 1 decoded"),
    (gama(45455), ENCODED**(1 / 0.45455), "gamma 2.2 decoded"),
    (SRGB_CHUNK + gama(45455), SRGB, "sRGB decoded"),
    (cicp(5) + SRGB_CHUNK + gama(45455), ENCODED**2.8, "gamma 2.8 decoded"),
    (gama(50000) + cicp(2), ENCODED**2, "gamma 2 decoded"),
    (cicp(8, full_range=0), (LEVELS - 16) / 219, "narrow range stretched; gamma 1 decoded"),
], ids=range(7))
def test_the_declared_curve_is_undone(reader, chunks, expected, note):
    assert reader.measures(png(chunks), expected, "--linear")["notes"] == note
    reader.gives(png(chunks), [LEVELS])


@pytest.mark.parametrize("transfer, signal, light", [
    (1, [0.045, 0.409, 0.7055, 1], [0.01, 0.18, 0.5, 1]),  # BT.709
    (16, [0.14995, 0.50808, 0.75183, 1], [0.0001, 0.01, 0.1, 1]),  # 1 to 10,000 cd/m²
    (18, [0.25, 0.5, 0.75, 1], [1 / 48, 1 / 12, 0.26496, 1]),  # HLG
])
def test_video_curves_at_their_well_known_points(reader, transfer, signal, light):
    row = np.round(np.array(signal) * 65535).astype(">u2").tobytes()
    reader.path.write_bytes(w.png_by_hand(4, 1, b"\0" + row, 16, chunks=cicp(transfer)))
    for device in ("host", "cpu"):
        rows = reader.table("profile", "--linear", "--device", device)
        assert column(rows, "mean") == pytest.approx(light, rel=1e-3)


@pytest.mark.parametrize("chunks", [cicp(9), gama(0), gama(45455)[:-1] + b"?"], ids=range(3))
def test_a_curve_that_cannot_be_undone_stops_only_linear(reader, chunks):
    reader.refuses(png(chunks), "transfer curve", "--linear")
    reader.gives(png(chunks), [LEVELS])


@pytest.mark.parametrize("data, expected", [
    (w.npy(np.float32([[4, -1, 0.5]])), [4, -1, 0.5]),
    (w.tiff(np.int16([[-300, 4]])), [-300, 4]),
    (w.hdr("-Y 1 +X 1", [128, 128, 128, 131]), [4.015625]),
    (w.fits_by_hand(8, (1, 2), bytes([4, 200])), [4, 200]),
], ids=["floats", "signed", "radiance", "fits"])
def test_linear_values_stay_as_they_are(reader, data, expected):
    assert "already linear" in reader.measures(data, expected, "--linear")["notes"]


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_each_file_of_a_batch_has_its_own_curve(tmp_path, device):
    paths = [tmp_path / f"{index}.png" for index in range(40)]
    for index, path in enumerate(paths):
        path.write_bytes(png(gama(100000) if index % 3 else b""))
    rows = table("profile", "--linear", "--device", device, *paths)
    expected = np.concatenate([ENCODED if index % 3 else SRGB for index in range(40)])
    assert column(rows, "mean") == pytest.approx(expected, rel=1e-12)


def test_a_dark_frame_is_made_linear_by_its_own_curve(reader, tmp_path):
    dark = tmp_path / "dark.png"
    dark.write_bytes(png(gama(50000)))
    reader.path.write_bytes(png(gama(100000)))
    for device in ("host", "cpu"):
        rows = reader.table("profile", "--linear", "--dark", dark, "--device", device)
        assert column(rows, "mean") == pytest.approx(ENCODED - ENCODED**2, rel=1e-12)


def test_frames_for_a_linear_image_are_not_taken_for_srgb(reader, tmp_path):
    dark = save(tmp_path, np.uint16([[100, 100]]), "dark.npy")
    flat = save(tmp_path, np.uint16([[1100, 3100]]), "flat.npy")
    reader.path.write_bytes(w.npy(np.float32([[150, 400]])))
    rows = reader.table("profile", "--linear", "--dark", dark, "--flat", flat)
    assert column(rows, "mean") == pytest.approx([100, 200], rel=1e-12)


def test_a_dark_frame_of_floats_must_be_light_if_the_image_is_decoded(reader, tmp_path):
    dark = save(tmp_path, np.full((1, 5), 9.5))
    reader.refuses(png(b""), "holds linear values above 1", "--linear", "--dark", dark)
    rows = reader.table("profile", "--linear", "--dark", save(tmp_path, np.full((1, 5), 0.25)))
    assert column(rows, "mean") == pytest.approx(SRGB - 0.25, rel=1e-12)
