"""Tile-compressed FITS, whole and damaged."""
import gzip
import io
import struct

import numpy as np
import pytest
from astropy.io import fits

import writers as w
from support import column, parse, run

IMAGE = w.noise((21, 30), "i2", top=999)
REAL = w.noise((21, 30), "f4")
CODECS = ["RICE_1", "GZIP_1", "GZIP_2", "HCOMPRESS_1", "PLIO_1"]
TABLE = 2 * 2880  # where the first extension's rows start


def with_card(data, key, value):
    at = data.index(f"{key:8}=".encode(), 2880) + 10
    return data[:at] + f"{value:>20}".ljust(70).encode() + data[at + 70:]


def by_hand(bitpix, width, tile, *units, gap=0, **keywords):
    """An image of one row, gzipped as one tile."""
    packed = gzip.compress(tile)
    header = fits.Header(dict(
        XTENSION="BINTABLE", BITPIX=8, NAXIS=2, NAXIS1=8, NAXIS2=1, PCOUNT=gap + len(packed),
        GCOUNT=1, TFIELDS=1, TTYPE1="COMPRESSED_DATA", TFORM1="1PB", THEAP=8 + gap, ZIMAGE=True,
        ZCMPTYPE="GZIP_1", ZBITPIX=bitpix, ZNAXIS=2, ZNAXIS1=width, ZNAXIS2=1, **keywords))
    data = struct.pack(">II", len(packed), 0) + bytes(gap) + packed
    others = w.fits(fits.PrimaryHDU(), *units)
    return (others[:2880] + header.tostring().encode() + data + bytes(-len(data) % 2880) +
            others[2880:])


@pytest.mark.parametrize("codec, dtype, top", [
    ("RICE_1", "u1", None),
    ("RICE_1", "u2", None),
    ("RICE_1", "i4", None),
    ("RICE_1", "i4", 0),
    ("GZIP_1", "i2", None),
    ("GZIP_2", "u2", None),
    ("HCOMPRESS_1", "i2", None),
    ("HCOMPRESS_1", "i4", 3),
    ("PLIO_1", "i2", 999),
])
def test_each_codec(reader, codec, dtype, top):
    cube = w.noise((2, 21, 30), dtype, top)
    reader.gives_frames(w.tiled_fits(cube, codec), cube[:, ::-1])


@pytest.mark.parametrize("codec", CODECS)
def test_sparse_image_in_tiles_that_overhang(reader, codec):
    array = np.where(w.noise((45, 71)) > 250, w.noise((45, 71), "i2", top=9999), 0)
    reader.gives(w.tiled_fits(array, codec, tile_shape=(20, 33)), array[::-1])


def test_cube_in_deep_tiles(reader):
    cube = w.noise((3, 5, 7), "i2")
    reader.gives_frames(w.tiled_fits(cube, tile_shape=(2, 2, 4)), cube[:, ::-1])


def test_four_axes(reader):
    cube = w.noise((6, 5, 7), "i2")
    data = with_card(with_card(w.tiled_fits(cube), "ZNAXIS", 4), "ZNAXIS3", 3)
    data = data.replace(b"EXTNAME = 'COMPRESSED_IMAGE'", b"ZNAXIS4 = 2".ljust(28))
    reader.gives_frames(data, cube[:, ::-1])


@pytest.mark.parametrize("dither", [-1, 1, 2])
def test_quantised_floats_with_a_row_that_cannot_be(reader, dither):
    array = np.vstack([REAL, np.full((1, 30), 2.5, "f4")])
    data = w.tiled_fits(array, quantize_method=dither, dither_seed=5)
    reader.gives(data, fits.getdata(io.BytesIO(data))[::-1])


def test_quantised_floats_after_whole_ones(reader):
    whole = np.where(REAL > 150, np.float32("nan"), REAL)
    data = w.fits(fits.PrimaryHDU(),
                  fits.CompImageHDU(whole, compression_type="GZIP_2", quantize_level=0),
                  fits.CompImageHDU(REAL, quantize_level=-0.01, quantize_method=1, dither_seed=5))
    reader.gives(data, whole[::-1], "--frame", 0)
    reader.gives(data, REAL[::-1], "--frame", 1, within=0.006)


def test_scale_as_a_keyword(reader):
    reader.gives(by_hand(-32, 2, struct.pack(">2i", 3, 8), ZSCALE=0.5, ZZERO=10), [[11.5, 14]])


def test_tiny_whole_floats_are_kept(reader):
    reader.gives(by_hand(-32, 1, struct.pack(">f", 2**-140), ZBLANK=-1), [[2**-140]])


def test_image_after_a_heap_with_a_gap(reader):
    data = by_hand(8, 2, b"\1\2", fits.ImageHDU(IMAGE), gap=2880)
    reader.gives_frames(data, [[[1, 2]], IMAGE[::-1]])


def test_what_cfitsio_cannot_decompress_is_named(reader):
    reader.refuses(by_hand(64, 1, bytes(8)), "64-bit integers")
    reader.refuses(with_card(w.tiled_fits(IMAGE), "ZCMPTYPE", "'BZIP2_1'"), "this ZCMPTYPE")


@pytest.mark.parametrize("array, key, value, cause", [
    (IMAGE, "ZBITPIX", 48, "BITPIX is 48"),
    (IMAGE, "ZBITPIX", -32, "no ZSCALE"),
    (IMAGE, "ZNAXIS1", 0, "impossible size"),
    (IMAGE, "ZNAXIS1", 20, "does not decompress"),
    (IMAGE, "ZTILE1", 0, "impossible size"),
    (IMAGE, "ZTILE1", "1D-1", "impossible size"),
    (IMAGE, "ZTILE1", 2**31 - 1, "over 2 GiB"),
    (IMAGE, "ZVAL1", 0, "impossible size"),
    (IMAGE, "ZVAL1", 16, "does not decompress"),
    (IMAGE, "ZVAL2", 3, "Rice parameters"),
    (IMAGE, "TFORM1", "'1PJ'", "wrong type"),
    (REAL, "ZDITHER0", 0, "ZDITHER0 is 0"),
    (REAL, "ZQUANTIZ", "'SUBTRACTIVE_DITHER_9'", "unknown ZQUANTIZ"),
    (REAL, "TTYPE3", "'ZSCALF'", "only one of ZSCALE and ZZERO"),
])
def test_wrong_keyword(reader, array, key, value, cause):
    reader.refuses(with_card(w.tiled_fits(array, quantize_method=1), key, value), cause)


@pytest.mark.parametrize("codec", CODECS)
def test_wrong_length_of_a_tile(reader, codec):
    data = w.tiled_fits(IMAGE, codec)
    length, = struct.unpack_from(">I", data, TABLE)
    for wrong, cause in [(0, "is missing"), (1, "does not decompress"),
                         (length - 1, "does not decompress"), (0xffffab00, "lies outside")]:
        reader.refuses(data[:TABLE] + struct.pack(">I", wrong) + data[TABLE + 4:], f"1 {cause}")


@pytest.mark.parametrize("codec", CODECS)
def test_any_damaged_byte_gives_a_table_or_an_error(tmp_path, codec):
    array = IMAGE[:8, :9]
    data = w.tiled_fits(array, codec)
    names = []
    for at in range(TABLE, len(data.rstrip(b"\0"))):
        for mask in 1, 0x80, 0xff:
            names.append(f"{at}-{mask}")
            (tmp_path / names[-1]).write_bytes(data[:at] + bytes([data[at] ^ mask]) + data[at + 1:])
    done = run("stats", "--device", "host", *names, cwd=tmp_path)
    rows = parse(done.stdout)
    refused = [line.split(": ")[1] for line in done.stderr.decode().splitlines()
               if ": warning: " not in line]
    assert done.returncode == 1
    assert sorted(refused + [row["file"] for row in rows]) == sorted(names)
    if "GZIP" in codec:  # the only codec with a checksum
        assert set(column(rows, "sum")) <= {array.sum()}
