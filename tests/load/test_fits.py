import gzip
import io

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


@pytest.mark.parametrize("compression, dtype, top", [
    ("RICE_1", "u2", None),
    ("RICE_1", "i4", None),
    ("RICE_1", "u1", None),
    ("GZIP_1", "i2", None),
    ("GZIP_2", "u2", None),
    ("HCOMPRESS_1", "i2", None),
    ("PLIO_1", "i2", 999),
])
def test_tile_compression(reader, compression, dtype, top):
    cube = w.noise((2, 21, 30), dtype, top)
    data = w.fits(fits.PrimaryHDU(), fits.CompImageHDU(cube, compression_type=compression))
    reader.gives_frames(data, cube[:, ::-1])


def test_compressed_floats(reader):
    array = w.noise((21, 30), "f4")
    data = w.fits(fits.PrimaryHDU(), fits.CompImageHDU(array, quantize_method=1, dither_seed=5))
    reader.gives(data, fits.getdata(io.BytesIO(data))[::-1])
    array[3, 4] = np.nan
    lossless = fits.CompImageHDU(array, compression_type="GZIP_2", quantize_level=0)
    reader.gives(w.fits(fits.PrimaryHDU(), lossless), array[::-1])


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


@pytest.mark.parametrize("key, value", [
    ("ZBITPIX", 48), ("ZTILE1", 0), ("ZVAL1", 0), ("ZNAXIS1", 0),
])
def test_impossible_compression_is_refused(reader, key, value):
    data = w.fits(fits.PrimaryHDU(), fits.CompImageHDU(IMAGE))
    at = data.index(f"{key:8}=".encode()) + 10
    reader.refuses(data[:at] + f"{value:20}".encode() + data[at + 20:], "damaged")


def test_tile_of_an_impossible_length_is_refused(reader):
    data = w.fits(fits.PrimaryHDU(), fits.CompImageHDU(IMAGE))
    table_start = 2 * 2880
    reader.refuses(data[:table_start] + b"\xff\xff\xab\0" + data[table_start + 4:], "outside")


def test_long_value_that_is_no_number_is_refused(reader):
    reader.refuses(w.fits_by_hand(8, (1, 1), b"\0", BLANK="7x" * 25), "must be a number")
