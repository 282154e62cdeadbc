import gzip

import numpy as np
import pytest
from astropy.io import fits

import writers as w
from support import table

IMAGE = w.noise((21, 30), "i2")


def test_bitpix_16_is_big_endian(reader):
    reader.gives(w.fits_by_hand(16, (1, 1), b"\x00\x01"), [[1]])


def test_first_stored_row_is_at_the_bottom(reader):
    data = w.fits_by_hand(8, (2, 2), bytes([1, 1, 2, 2]))
    assert reader.gives(data, [[2, 2], [1, 1]])["notes"] == "flipped top to bottom"
    reader.gives(data, [[1, 1], [2, 2]], "--as-stored")
    reader.gives(w.fits_by_hand(8, (2, 2), bytes([1, 1, 2, 2]), ROWORDER="'TOP-DOWN'"),
                 [[1, 1], [2, 2]])


def test_image_in_an_extension(reader):
    catalogue = fits.BinTableHDU.from_columns([fits.Column("x", "E", array=[1, 2])])
    data = w.fits(fits.PrimaryHDU(), catalogue, fits.ImageHDU(IMAGE, name="SCI"))
    assert "extension 2, SCI" in reader.gives_frames(data, [IMAGE[::-1]])["notes"]
    reader.refuses(w.fits(fits.PrimaryHDU(), catalogue), "no image")


@pytest.mark.parametrize("dtype, sample", [
    ("u1", "u8"), ("i1", "f32"), ("i2", "f32"), ("u2", "u16"), ("i4", "f64"), ("u4", "f64"),
    ("i8", "f64"), ("u8", "f64"), ("f4", "f32"), ("f8", "f64"),
])
def test_each_type(reader, dtype, sample):
    array = w.noise((5, 7), dtype)
    assert reader.gives(w.fits(fits.PrimaryHDU(array)), array[::-1])["sample"] == sample


@pytest.mark.parametrize("bitpix, dtype", [(8, "u1"), (16, ">i2"), (32, ">i4"), (64, ">i8")])
def test_bscale_bzero_and_blank(reader, bitpix, dtype):
    data = w.fits_by_hand(bitpix, (1, 3),
                          np.array([4, 7, 100], dtype).tobytes(), BSCALE="2.5D-1", BZERO=-10,
                          BLANK=7)
    assert "BSCALE 0.25 applied" in reader.gives(data, [[-9, np.nan, 15]])["notes"]


def test_scaled_floats_and_nan(reader):
    data = w.fits_by_hand(-32, (1, 3),
                          np.array([1.5, np.nan, np.inf], ">f4").tobytes(), BSCALE=2, BZERO=1)
    reader.gives(data, [[4, np.nan, np.nan]])


def test_planes_of_every_image_are_frames(reader):
    cube = w.noise((2, 2, 4, 5), "u2")
    data = w.fits(fits.PrimaryHDU(cube), fits.ImageHDU(IMAGE))
    reader.gives_frames(data, [*cube.reshape(4, 4, 5)[:, ::-1], IMAGE[::-1]])


def test_image_of_many_bands(reader):
    array = w.noise((1501, 1100), "u2", top=99)
    reader.gives(w.fits(fits.PrimaryHDU(array)), array[::-1])
    reader.gives(w.fits(fits.PrimaryHDU(), fits.CompImageHDU(array)), array[::-1])


def test_gzip(reader):
    for unit in (fits.ImageHDU(IMAGE), fits.CompImageHDU(IMAGE)):
        data = w.fits(fits.PrimaryHDU(), unit)
        reader.gives(gzip.compress(data[:999]) + gzip.compress(data[999:]), IMAGE[::-1])


def test_pixel_size(reader):
    info = reader.info(w.fits_by_hand(8, (1, 1), b"\0", XPIXSZ=3.76, YPIXSZ=7.52))
    assert (info["pixel_width"], info["pixel_height"], info["unit"]) == ("3.76", "7.52", "um")


@pytest.mark.parametrize("name", [
    "a.fits[1]", "a.fits[1:2,1:2]", "a.fits+1", "a.fits(b.fits)", "mem:", "!a.fits", "stdin",
    " a.fits"
])
def test_a_name_is_only_a_name(tmp_path, name):
    (tmp_path / "a.fits").write_bytes(w.fits_by_hand(8, (3, 3), bytes(9)))
    (tmp_path / name).write_bytes(w.fits_by_hand(8, (1, 5), bytes(5)))
    assert table("info", name, cwd=tmp_path)[0]["width"] == "5"
    assert len(list(tmp_path.iterdir())) == 2


def test_long_value_that_is_no_number_is_refused(reader):
    reader.refuses(w.fits_by_hand(8, (1, 1), b"\0", BLANK="7x" * 25), "must be a number")


def test_bzero_that_cannot_be_read_is_not_taken_for_zero(reader):
    data = w.fits_by_hand(16, (1, 1), bytes(2), BZERO=32768).replace(b"BZERO   =", b"BZERO    ")
    reader.refuses(data, "BZERO is not a number")


def test_more_axes_than_cfitsio_has_room_for(reader):
    unit = fits.PrimaryHDU().header
    unit["NAXIS"] = 200
    for axis in range(200, 0, -1):
        unit.insert(3, (f"NAXIS{axis}", 1))
    reader.refuses(unit.tostring().encode() + bytes(2880), "over 99 axes")


def test_an_attached_file_is_no_frame(reader):
    attached = w.fits(fits.PrimaryHDU(IMAGE), fits.ImageHDU(np.uint8([1, 2, 3])))
    reader.gives_frames(attached.replace(b"'IMAGE   '", b"'FOREIGN '"), [IMAGE[::-1]])


@pytest.mark.parametrize("inherit, width", [(True, "3.76"), (False, "")])
def test_an_extension_may_inherit_the_pixel_size(reader, inherit, width):
    data = w.fits(fits.PrimaryHDU(header=fits.Header({"XPIXSZ": 3.76})),
                  fits.ImageHDU(IMAGE, fits.Header({"INHERIT": inherit})))
    assert reader.info(data)["pixel_width"] == width
