import io
import zlib

import numpy as np
import pytest
from PIL import Image

import writers as w
from reading import displayed
from support import column, failure, parse, run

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


def filtered(stored, step, filters):
    """Rows of bytes as the PNG standard filters them, each after its filter's number."""
    padded = np.pad(stored.astype("i2"), [(1, 0), (step, 0)])
    left, up, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    neighbours = np.stack([left, up, corner])
    paeth = np.choose(abs(left + up - corner - neighbours).argmin(0), neighbours)
    predicted = np.choose(filters[:, None], [0, left, up, (left + up) // 2, paeth])
    return np.column_stack([filters, stored - predicted]).astype("u1").tobytes()


def in_chunks(data, length):
    """A PNG of one IDAT chunk, cut into many, with an empty one after each."""
    start, end = data.index(b"IDAT") + 4, len(data) - 16
    return data[:start - 8] + b"".join(
        w.png_chunk(b"IDAT", data[at:min(at + length, end)]) + w.png_chunk(b"IDAT", b"")
        for at in range(start, end, length)) + data[-12:]


@pytest.mark.parametrize("bits, channels, colour", [
    (8, 1, 0), (16, 1, 0), (8, 3, 2), (8, 4, 6), (16, 3, 2), (16, 4, 6),
])
def test_every_png_filter_is_undone_across_bands(reader, bits, channels, colour):
    step = bits * channels // 8
    array = w.noise((1100, 2001 // step, channels), f"u{bits // 8}", top=2**bits - 1)
    stored = array.astype(f">u{bits // 8}").view("u1").reshape(len(array), -1)
    rows = filtered(stored, step, np.random.default_rng(step).integers(0, 5, len(array)))
    data = w.png_by_hand(array.shape[1], len(array), rows, bits, colour)
    reader.gives(in_chunks(data, 8191), array)


@pytest.mark.parametrize("length", [1, 2, 3, 7])
def test_png_may_be_cut_into_chunks_anywhere(reader, length):
    reader.gives(in_chunks(w.png(GREY, 8), length), GREY)


def test_png_may_compress_a_little_more_than_its_rows(reader):
    reader.gives(w.png_by_hand(1, 1, b"\0\7" + bytes(65536)), [[7]])
    reader.refuses(w.png_by_hand(1, 1, b"\0\7" + bytes(65537)), "do not decompress")


def test_damage_in_any_band_of_a_png_is_refused(reader):
    rows = np.repeat(w.noise((3000, 10)) % 2, 100).tobytes()
    for y in 0, 1500, 2999:
        wrong = rows[:1000 * y] + b"\5" + rows[1000 * y + 1:]
        reader.refuses(w.png_by_hand(999, 3000, wrong), "no row filter 5")
    for height in 3001, 5000:
        reader.refuses(w.png_by_hand(999, height, rows), "do not decompress")
    packed = zlib.compress(rows)
    wrong_sum = packed[:-1] + bytes([packed[-1] ^ 1])
    for wrong in packed[:-1], packed[:-4], packed[:len(packed) // 2], wrong_sum:
        reader.refuses(w.png_by_hand(999, 3000, rows).replace(
            w.png_chunk(b"IDAT", packed), w.png_chunk(b"IDAT", wrong)), "do not decompress")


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


@pytest.mark.parametrize("interlace", [False, True])
def test_png_of_over_1_gib(reader, interlace):
    width, height = 16384, 16385
    palette = w.png_chunk(b"PLTE", bytes([0, 0, 0, 9, 8, 7])) + w.png_chunk(b"tRNS", b"\0")
    rows = bytes((1 + width // 8) * height - 1) + b"\1"
    if interlace:  # The last pass holds the odd rows whole, so the pixel is in the last but one.
        passes = [(2048, 2049)] * 2 + [(4096, 2048), (4096, 4097), (8192, 4096), (8192, 8193),
                                       (16384, 8192)]
        rows = bytes(sum((1 + across // 8) * down for across, down in passes) - 1) + b"\1"
    reader.path.write_bytes(w.png_by_hand(width, height, rows, 1, 3, palette, interlace))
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


@pytest.mark.parametrize("options", [
    {"subsampling": 0}, {"subsampling": 1}, {"subsampling": 2}, {"progressive": True},
])
def test_jpeg_shared_between_cores_has_no_seam(reader, monkeypatch, options):
    monkeypatch.setenv("TRANSECT_THREADS", "4")
    data = w.pillow(w.noise((1101, 1003, 3)), "JPEG", **options)
    reader.gives(data, w.decoded(data))
    for share in 0.5, 0.9:
        reader.refuses(data[:int(share * len(data))] + b"\xff\xd9", "damaged")


@pytest.mark.parametrize("shape, orientation, threads, options", [
    ((1501, 1403), 1, 1, {}), ((1501, 1403), 3, 4, {}), ((1101, 1003, 3), 1, 4, {}),
    ((1101, 1003, 3), 2, 4, {"subsampling": 0}), ((1101, 1003, 3), 4, 4, {"progressive": True}),
    ((1101, 1003, 3), 6, 4, {}),
])
def test_a_large_jpeg_is_summed_as_it_is_read(tmp_path, monkeypatch, shape, orientation, threads,
                                              options):
    monkeypatch.setenv("TRANSECT_THREADS", str(threads))
    path = tmp_path / "large.jpg"
    path.write_bytes(data := w.pillow(w.noise(shape), "JPEG", exif=w.exif(orientation), **options))
    pixels = displayed(w.decoded(data), orientation)
    values = pixels @ [2126, 7152, 722] if pixels.ndim == 3 else pixels.astype(int) * 10000
    for axis, along, top, height in ("columns", 0, 0, len(values)), ("rows", 1, 301, 650):
        done = run("profile", "--axis", axis, "--region", f"5,{top},700,{height}", path)
        inside = np.s_[top:top + height, 5:705]
        assert column(parse(done.stdout), "sum") == list(values[inside].sum(along) / 10000)
        saturated = (np.atleast_3d(pixels[inside]) == 255).any(2).sum()
        assert f" {saturated} pixels are saturated" in done.stderr.decode()
    path.write_bytes(data[:len(data) * 9 // 10] + b"\xff\xd9")
    assert "damaged" in failure("profile", "--region", "0,0,9,9", path)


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
