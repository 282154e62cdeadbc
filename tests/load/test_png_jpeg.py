import io
import zlib

import numpy as np
import pytest
from PIL import Image

import writers as w
from reading import displayed

GREY = w.noise((11, 13))


def test_16_bit_png_holding_1000(reader):
    gamma = w.png_chunk(b"gAMA", (45455).to_bytes(4, "big"))
    info = reader.gives(w.png_by_hand(1, 1, b"\0\x03\xe8", 16, chunks=gamma), [[1000]])
    assert (info["format"], info["sample"], info["notes"]) == ("png", "u16", "")


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("bits, channels", [
    (1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 2), (16, 3), (16, 4),
])
def test_png_keeps_its_stored_values(reader, bits, channels, interlace):
    array = w.noise((11, 13, channels), "u2", top=2**bits - 1)
    info = reader.gives(w.png(array, bits, interlace=interlace), array)
    assert (int(info["bits"]), int(info["full_scale"])) == (bits, 2**bits - 1)


def test_significant_bits_change_neither_values_nor_full_scale(reader):
    data = w.png_by_hand(1, 1, b"\0\xff\xf0", 16, chunks=w.png_chunk(b"sBIT", b"\x0c"))
    assert reader.gives(data, [[65520]])["full_scale"] == "65535"


@pytest.mark.parametrize("bits", [2, 8])
def test_png_palette_is_looked_up(reader, bits):
    palette, indices = w.noise((4, 4)), GREY % 4
    info = reader.gives(w.png(indices, bits, palette=palette.tolist()), palette[indices])
    assert "palette looked up" in info["notes"]


def test_png_transparent_grey_is_alpha(reader):
    array = GREY % 16
    reader.gives(w.png(array, 4, transparent=5), np.dstack([array, 15 * (array != 5)]))


def test_animated_png_says_that_it_gives_one_frame(reader):
    reader.gives(w.pillow(GREY, "PNG", save_all=True, append_images=[Image.fromarray(~GREY)]), GREY)
    assert "animated" in reader.warnings


def test_png_of_over_1_gib(reader):
    width, height = 16384, 16385
    palette = w.png_chunk(b"PLTE", bytes([0, 0, 0, 9, 8, 7])) + w.png_chunk(b"tRNS", b"\0")
    rows = bytes((1 + width // 8) * height - 1) + b"\1"
    reader.path.write_bytes(w.png_by_hand(width, height, rows, 1, 3, palette))
    corner = reader.table("profile", "--device", "host", "--channel", "green", "--region",
                          f"{width - 2},{height - 2},2,2")
    assert [row["sum"] for row in corner] == ["0", "8"]


def test_damaged_png_is_refused(reader):
    good = w.png(GREY, 8)
    reader.refuses(good[:60] + bytes([good[60] ^ 1]) + good[61:], "checksum of its IDAT")
    reader.refuses(good.replace(b"\r\n", b"\n", 1), "text mode")
    reader.refuses(w.png_by_hand(1, 1, b"\0\0", bits=3), "no colour type 0 with 3 bits")
    reader.refuses(w.png_by_hand(2, 2, b"\0\1\2"), "do not decompress to the size")
    one_colour = w.png_chunk(b"PLTE", b"abc")
    reader.refuses(w.png_by_hand(1, 1, b"\0\1", colour=3, chunks=one_colour), "palette of 1")
    packed = zlib.compress(b"\0\7")
    wrong_sum = w.png_by_hand(1, 1, b"\0\7").replace(w.png_chunk(b"IDAT", packed),
                                                     w.png_chunk(b"IDAT", packed[:-1] + b"\0"))
    reader.refuses(wrong_sum, "do not decompress")


def test_2_by_1_jpeg_with_orientation_6_has_its_left_pixel_on_top(reader):
    data = w.pillow(np.uint8([[20, 220]]), "JPEG", quality=100, exif=w.exif(6))
    assert reader.gives(data, [[20], [220]], within=2)["notes"] == "turned 90° clockwise"
    assert reader.gives(data, [[20, 220]], "--as-stored", within=2)["notes"] == ""


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(reader, orientation):
    data = w.pillow(GREY, "JPEG", exif=w.exif(orientation))
    reader.gives(data, displayed(w.decoded(data), orientation), within=1)
    reader.gives(w.pillow(GREY, "PNG", exif=w.exif(orientation)), displayed(GREY, orientation))


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"subsampling": 0}])
def test_colour_jpeg(reader, options):
    data = w.pillow(w.noise((33, 47, 3)), "JPEG", **options)
    reader.gives(data, w.decoded(data), within=1.5)


def test_cmyk_jpeg(reader):
    data = w.pillow(Image.fromarray(w.noise((9, 20, 4)), "CMYK"), "JPEG")
    light = 255.0 - np.array(Image.open(io.BytesIO(data)))
    info = reader.gives(data, light[..., :3] * light[..., 3:] / 255, within=1)
    assert "CMYK converted to RGB" in info["notes"]


def test_jpeg_with_a_hole_is_refused(reader):
    data = w.pillow(w.noise((64, 64)), "JPEG")
    reader.refuses(data[:len(data) // 2] + b"\xff\xd9", "damaged")


@pytest.mark.parametrize("header, name", [
    (b"\xff\xc3\0\x0b\x08", "lossless JPEG"),
    (b"\xff\xc1\0\x0b\x0c", "more than 8 bits"),
])
def test_other_kinds_of_jpeg_are_named(reader, header, name):
    reader.refuses(w.pillow(GREY, "JPEG").replace(b"\xff\xc0\0\x0b\x08", header), name)
