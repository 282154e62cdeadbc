import numpy as np
import pytest

import writers as w
from support import column, failure, table


def test_16_bit_pgm_is_big_endian(reader):
    reader.gives(b"P5 1 1 65535\n\x01\x02", [[258]])


def test_pgm_with_maxval_4095_is_not_rescaled(reader):
    info = reader.gives(b"P5 1 1 4095\n\x0f\xff", [[4095]])
    assert (info["bits"], info["full_scale"]) == ("12", "4095")


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("shape, maxval", [
    ((5, 7), 1), ((5, 7), 256), ((5, 7, 3), 100), ((1, 9, 3), 65535),
])
def test_pgm_and_ppm(reader, shape, maxval, text):
    array = w.noise(shape, "u2", top=maxval)
    assert reader.gives(w.pnm(array, maxval, text), array)["full_scale"] == str(maxval)


@pytest.mark.parametrize("header", [
    b"P5#a\n2#b\n#c\n1\t255#d\n",
    b"P5\r\n2 1\r\n255\r\n",
    b"P5\r2 1\r255\r",
])
def test_pnm_header_may_have_comments_and_any_line_break(reader, header):
    reader.gives(header + b"\n#", [[10, 35]])


def test_pbm_is_inverted(reader):
    ink = w.noise((3, 11), top=1)
    digits = "".join(map(str, ink.ravel())).encode()
    for data in (b"P4 11 3\n" + w.packed(ink, 1), b"P1 11 3\n" + digits):
        assert reader.gives(data, 1 - ink)["notes"] == "inverted"
        reader.gives(data, ink, "--as-stored")


def test_pnm_images_in_a_row_are_frames(reader):
    frames = [w.noise((2, 3)), w.noise((4, 2, 3), "u2")]
    reader.gives_frames(w.pnm(frames[0], 255) + w.pnm(frames[1], 65535), frames)


def test_damaged_pnm_is_refused(reader):
    reader.refuses(b"P5 1 1 4095\n\xff\x0f", "65295, above the maxval of 4095")
    reader.refuses(b"P2 1 1 9 10\n", "'10'")
    reader.refuses(b"P5 1 1 0\n\0", "maxval")
    reader.refuses(b"P2 1 1 255 12", "end it with a line break")


@pytest.mark.parametrize("shape, order", [((5, 7), "<"), ((5, 7, 3), ">")])
def test_pfm_scale_gives_only_the_byte_order(reader, shape, order):
    reader.gives(w.pfm(w.noise(shape, "f4"), order, scale=2.5), w.noise(shape, "f4"))


@pytest.mark.parametrize("dtype, sample", [
    ("u1", "u8"), ("i1", "f32"), ("<u2", "u16"), (">u2", "u16"), ("<i2", "f32"), (">i2", "f32"),
    (">u4", "f64"), ("<i4", "f64"), ("<u8", "f64"), (">i8", "f64"), ("<f2", "f32"), (">f4", "f32"),
    ("<f8", "f64"), (">f8", "f64"),
])
def test_each_type_as_npy_and_raw(reader, dtype, sample):
    array = w.noise((5, 7), dtype)
    info = reader.gives(w.npy(array), array)
    assert (info["sample"], info["notes"]) == (sample, "")
    name = f"{array.dtype.kind}{8 * array.itemsize}" + {"<": "le", ">": "be"}.get(dtype[0], "")
    reader.gives(b"abc" + array.tobytes(), array, "--raw", f"7x5:{name}:3")


def test_every_half_precision_number(reader):
    array = np.arange(65536, dtype="u2").view("f2").reshape(256, 256)
    reader.gives(w.npy(array, version=(2, 0)), array)


def test_boolean_npy(reader):
    array = w.noise((5, 7)) > 99
    assert reader.gives(w.npy(array), array)["full_scale"] == "1"


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape, frames", [
    ((5, 7), 1), ((5, 7, 1), 1), ((5, 7, 4), 1), ((3, 5, 7), 3), ((2, 5, 7, 3), 2),
])
def test_npy_axes(reader, shape, frames, order):
    array = np.array(w.noise(shape, ">i2"), order=order)
    reader.gives_frames(w.npy(array), array if frames > 1 else [array])


@pytest.mark.parametrize("shape", [(7, 5, 6), (1500, 2, 5), (70, 250, 256)])
def test_every_frame_of_a_fortran_order_stack(reader, shape):
    """The frames are read in groups, and the largest stack needs two."""
    array = np.asfortranarray(w.noise(shape).astype("f8"))
    reader.path.write_bytes(w.npy(array))
    rows = reader.table("profile", "--device", "host", "--frame", "all")
    assert [float(row["sum"]) for row in rows] == array.sum(1).ravel().tolist()


@pytest.mark.parametrize("array, cause", [
    (np.zeros(5), "1-dimensional"),
    (np.zeros((2,) * 6), "6-dimensional"),
    (np.zeros((0, 5)), "no pixels"),
    (np.zeros((2, 2), complex), "complex"),
    (np.zeros((2, 2), object), "astype"),
    (np.zeros((2, 2), "u1,f4"), "records"),
])
def test_other_arrays_are_named(reader, array, cause):
    reader.refuses(w.npy(array), cause)


def test_integers_that_a_double_cannot_hold_draw_a_warning(reader):
    reader.gives(w.npy(np.int64([[2**53 - 1]])), [[2**53 - 1]])
    assert reader.warnings == ""
    assert "rounded" in reader.gives(w.npy(np.int64([[2**53 + 1]])), [[2**53]])["notes"]
    assert "rounded" in reader.warnings


def test_raw_frames_and_leftover_bytes(reader):
    frames = w.noise((2, 3, 4))
    reader.gives_frames(frames.tobytes() + b"12345", frames, "--raw", "4x3:u8")
    assert "5 bytes after the last whole frame" in reader.warnings
    reader.refuses(bytes(11), "has 11 bytes and needs at least 12", "--raw", "4x3:u8")


@pytest.mark.parametrize("layout", [
    "", "4x3", "4:u8", "0x3:u8", "4x3:u16", "4x3:f8", "4x3:u12le", "4x3:u8:-1", "2000000x1:u8",
])
def test_wrong_raw_layout_is_a_usage_error(layout):
    assert "--raw" in failure("info", "--raw", layout, "-", status=2, input=bytes(99))


def test_raw_file_of_more_than_2_to_the_31_bytes_keeps_its_last_row(tmp_path):
    width, height = 32768, 32769
    last_row = w.noise(width, "<u2")
    with open(tmp_path / "sparse", "wb") as file:
        file.seek(2 * width * (height - 1))
        file.write(last_row.tobytes())
    rows = table("profile", "--device", "host", "--raw", f"{width}x{height}:u16le", "--region",
                 f"0,{height - 2},{width},2", tmp_path / "sparse")
    assert column(rows, "sum") == last_row.tolist()
