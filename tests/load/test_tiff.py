import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

import writers as w
from reading import displayed

GREY = w.noise((5, 7))
STACK = w.noise((3, 5, 7), "u2")


def pixel_size(info):
    return info["pixel_width"], info["pixel_height"], info["unit"]


def pages(*contents):

    def write(file):
        with tifffile.TiffWriter(file) as writer:
            for array, options in contents:
                writer.write(array, **options)

    return w.written(write)


def test_32_bit_unsigned_tiff_holding_4000000001(reader):
    reader.gives(w.tiff(np.uint32([[4000000001]])), [[4000000001]])
    assert reader.table("profile", "--device", "host")[0]["sum"] == "4000000001"


@pytest.mark.parametrize("options", [
    dict(byteorder=">"),
    dict(byteorder=">", compression="zlib"),
    dict(bigtiff=True),
])
@pytest.mark.parametrize("dtype", [
    "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8",
])
def test_each_type(reader, dtype, options):
    reader.gives(w.tiff(w.noise((5, 7), dtype), **options), w.noise((5, 7), dtype))


@pytest.mark.parametrize("bits", [1, 2, 3, 6, 10, 12, 14, 17, 24, 31, 48])
def test_packed_samples(reader, bits):
    array = w.noise((5, 7), "i8", top=2**bits - 1)
    data = w.tiff_by_hand(7, 5, bits, w.packed(array, bits), order=">" if bits == 24 else "<")
    assert reader.gives(data, array)["full_scale"] == str(2**bits - 1)


def test_packed_signed_samples_and_24_bit_floats(reader):
    array = w.noise((5, 7), "i2") >> 4
    reader.gives(w.tiff_by_hand(7, 5, 12, w.packed(array, 12), {339: [2]}), array)
    reader.gives(w.tiff_by_hand(2, 1, 24, bytes.fromhex("00803f 0000c1"), {339: [3]}), [[1.5, -4]])


def test_reversed_fill_order(reader):
    reader.gives(w.tiff_by_hand(8, 1, 1, b"\x03", {266: [2]}), [[1, 1, 0, 0, 0, 0, 0, 0]])


@pytest.mark.parametrize("compression", [
    "tiff_lzw", "packbits", "tiff_adobe_deflate", "lzma", "zstd",
])
def test_compressions(reader, compression):
    array = w.noise((40, 33), "u2")
    reader.gives(w.pillow(array, "TIFF", compression=compression), array)


@pytest.mark.parametrize("compression", ["tiff_lzw", "tiff_adobe_deflate"])
@pytest.mark.parametrize("dtype, predictor", [("u1", 2), ("u2", 2), ("f4", 2), ("f4", 3)])
def test_predictors(reader, dtype, predictor, compression):
    array = w.noise((40, 33), dtype)
    data = w.pillow(array, "TIFF", compression=compression, tiffinfo={317: predictor})
    assert struct.pack("<HHIH", 317, 3, 1, predictor) in data
    reader.gives(data, array)


@pytest.mark.parametrize("options", [
    dict(byteorder=">", rowsperstrip=8),
    dict(tile=(16, 32)),
    dict(planarconfig="separate"),
])
@pytest.mark.parametrize("dtype", ["u2", "i8"])
def test_deflate_with_a_predictor_in_colour(reader, dtype, options):
    array = w.noise((37, 45, 3), dtype)
    stored = array.transpose(2, 0, 1) if "planarconfig" in options else array
    data = w.tiff(stored, photometric="rgb", compression="zlib", predictor=2, **options)
    reader.gives(data, array)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("size", [2, 8])
def test_deflate_with_the_float_predictor_in_colour(reader, size, order):
    array = w.noise((5, 7, 3), f">f{size}")
    planes = array.view("u1").reshape(5, 21, size).transpose(0, 2, 1).reshape(5, -1, 3)
    packed = zlib.compress(np.diff(planes, axis=1, prepend=np.uint8(0)).tobytes())
    tags = {259: [8], 262: [2], 277: [3], 317: [3], 339: [3]}
    reader.gives(w.tiff_by_hand(7, 5, 8 * size, packed, tags, order), array)


def test_deflate_in_reversed_fill_order(reader):
    packed = np.packbits(np.unpackbits(np.frombuffer(zlib.compress(GREY), "u1")), bitorder="little")
    reader.gives(w.tiff_by_hand(7, 5, 8, packed.tobytes(), {259: [8], 266: [2]}), GREY)


@pytest.mark.parametrize("compression", ["group3", "group4"])
def test_fax(reader, compression):
    reader.gives(w.pillow(GREY > 99, "TIFF", compression=compression), GREY > 99)


@pytest.mark.parametrize("mode, compression", [
    ("RGB", "jpeg"), ("YCbCr", "jpeg"), ("YCbCr", "tiff_lzw"),
])
def test_jpeg_and_ycbcr(reader, mode, compression):
    colour = np.dstack([np.add.outer(range(32), range(48)) + offset for offset in (10, 60, 120)])
    image = Image.fromarray(colour.astype("u1")).convert(mode)
    reader.gives(w.pillow(image, "TIFF", compression=compression), colour, within=3)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("chunks", [{"rowsperstrip": 8}, {"tile": (16, 32)}])
def test_strips_tiles_and_planes(reader, chunks, planar, compression):
    array = w.noise((37, 45, 3), "u2")
    data = w.tiff(
        array.transpose(2, 0, 1) if planar else array, photometric="rgb", compression=compression,
        planarconfig="separate" if planar else "contig", **chunks)
    reader.gives(data, array)


@pytest.mark.parametrize("options", [
    dict(),
    dict(rowsperstrip=7),
    dict(rowsperstrip=50, compression="zlib"),
    dict(tile=(128, 256), compression="zlib"),
])
def test_frame_of_many_bands(reader, options):
    array = w.noise((1501, 1100), "u2", top=999)
    reader.gives(w.tiff(array, extratags=[(274, "H", 1, 3)], **options), array[::-1, ::-1])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(reader, orientation):
    array = w.noise((37, 45), "u2")
    reader.gives(w.tiff(array, extratags=[(274, "H", 1, orientation)]),
                 displayed(array, orientation))


def test_white_is_zero_inverts_integers_only(reader):
    array = w.noise((5, 7), "u2", top=4095)
    data = w.tiff_by_hand(7, 5, 12, w.packed(array, 12), {262: [0]})
    assert reader.gives(data, 4095 - array)["notes"] == "inverted"
    reader.gives(data, array, "--as-stored")
    reader.gives(w.tiff(np.float32(array), photometric="miniswhite"), array)
    with_alpha = w.tiff(np.dstack([GREY, GREY]), photometric="miniswhite",
                        extrasamples=["unassalpha"])
    reader.gives(with_alpha, np.dstack([255 - GREY, GREY]))


def test_palette_is_looked_up_unless_imagej_wrote_it(reader):
    palette = w.noise((256, 3))
    colormap = palette.T.astype("u2") * 257
    reader.gives(w.tiff(GREY, photometric="palette", colormap=colormap), palette[GREY])
    reader.gives(w.tiff(GREY, imagej=True, colormap=colormap), GREY)
    reader.gives(w.tiff_by_hand(7, 5, 8, GREY.tobytes(), {262: [0], 270: b"ImageJ=1.53t\n"}), GREY)


def test_max_sample_value_is_not_full_scale(reader):
    data = w.tiff_by_hand(1, 1, 16, struct.pack("<H", 4095), {281: [4095]})
    assert reader.gives(data, [[4095]])["full_scale"] == "65535"


def test_cmyk(reader):
    inks = w.noise((5, 7, 4))
    light = 255.0 - inks
    reader.gives(w.tiff(inks, photometric="separated"),
                 (light[..., :3] * light[..., 3:] / 255).round())


def test_pages_may_differ_and_thumbnails_are_no_frames(reader):
    colour = w.noise((4, 6, 3), "f4")
    data = pages((GREY[:2], {"subfiletype": 1}), (GREY, {}), (colour, {"photometric": "rgb"}))
    reader.gives_frames(data, [GREY, colour])
    reader.refuses(data, "no frame 2", "--frame", 2)


@pytest.mark.parametrize("planarconfig", ["contig", "separate"])
def test_grey_bands_are_frames(reader, planarconfig):
    stored = STACK if planarconfig == "separate" else STACK.transpose(1, 2, 0)
    reader.gives_frames(w.tiff(stored, photometric="minisblack", planarconfig=planarconfig), STACK)


def test_chain_of_pages_that_loops(reader):
    reader.gives_frames(w.tiff_by_hand(7, 5, 8, GREY.tobytes(), following=8), [GREY])


@pytest.mark.parametrize("options", [
    dict(imagej=True),
    dict(imagej=True, truncate=True),
    dict(photometric="minisblack", truncate=True),
    dict(photometric="minisblack", ome=True),
])
def test_stacks(reader, options):
    reader.gives_frames(w.tiff(STACK, **options), STACK)


def test_metamorph_stack(reader):
    data = w.tiff_by_hand(7, 5, 16, STACK.astype("<u2").tobytes(), {279: 70, 33629: [0, 0, 0]})
    reader.gives_frames(data, STACK)


def imagej(unit, resolution, **options):
    return dict(imagej=True, resolution=resolution, metadata={"unit": unit}, **options)


@pytest.mark.parametrize("options, expected", [
    (imagej("\\u00B5m", ((20, 69), (4, 1))), ("3.45", "0.25", "um")),
    (imagej("mm", (2, 4), extratags=[(274, "H", 1, 6)]), ("0.25", "0.5", "mm")),
    (dict(ome=True, metadata=dict(PhysicalSizeX=0.108, PhysicalSizeY=0.2)), ("0.108", "0.2", "um")),
    (dict(ome=True, metadata=dict(PhysicalSizeX=5, PhysicalSizeXUnit="nm")), ("5", "5", "nm")),
    (dict(resolution=(20000, 20000), resolutionunit="CENTIMETER"), ("0.5", "0.5", "um")),
])
def test_pixel_size(reader, options, expected):
    assert pixel_size(reader.info(w.tiff(GREY, **options))) == expected


@pytest.mark.parametrize("options", [
    dict(resolution=(28.35, 28.35), resolutionunit="CENTIMETER"),
    dict(resolution=(300, 300), resolutionunit="INCH"),
    imagej("inch", (72, 72)),
    imagej("pixel", (1, 1)),
])
def test_a_print_resolution_is_no_pixel_size(reader, options):
    assert pixel_size(reader.info(w.tiff(GREY, **options))) == ("", "", "")


def test_what_cannot_be_read_is_named(reader):
    reader.refuses(w.tiff(np.zeros((2, 2), "c8")), "complex")
    reader.refuses(w.tiff_by_hand(1, 1, 8, b"\0", {259: [34712]}), "JPEG 2000")
    reader.refuses(w.tiff_by_hand(1, 1, 8, b"\0", {50706: 1}), "raw photo")
    reader.refuses(w.tiff_by_hand(9, 9, 8, b"not deflate", {259: [8]}), "damaged")
    reader.refuses(w.tiff_by_hand(64, 64, 1, b"\xff", {259: [4]}), "damaged")
