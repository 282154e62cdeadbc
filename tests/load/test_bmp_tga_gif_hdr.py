import numpy as np
import PIL
import pytest
from PIL import Image

import writers as w
from reading import displayed

GREY = w.noise((5, 7))
PALETTE = w.noise((256, 3), seed=2)


@pytest.mark.parametrize("bits, header_bytes", [(1, 40), (2, 64), (4, 108), (8, 124), (8, 12)])
def test_bmp_with_a_palette(reader, bits, header_bytes):
    indices = GREY >> (8 - bits)
    data = w.bmp(7, 5, bits, w.packed(indices[::-1], bits, 4), PALETTE[:2**bits],
                 header_bytes=header_bytes)
    reader.gives(data, PALETTE[indices])


def test_bmp_from_a_grey_camera_is_grey(reader):
    reader.gives(w.pillow(GREY, "BMP"), GREY)


def test_top_down_true_colour_bmp_that_carries_a_palette(reader):
    colour = w.noise((5, 7, 3))
    reader.gives(w.bmp(7, -5, 24, w.packed(colour[..., ::-1], 8, 4), PALETTE), colour)


@pytest.mark.parametrize("bits, masks, word, expected", [
    (16, (0xf800, 0x7e0, 0x1f), 31 << 11 | 21 << 5 | 1, [255, 85, 8]),
    (32, (0x3ff00000, 0xffc00, 0x3ff), 1000 << 20 | 2 << 10 | 1023, [1000, 2, 1023]),
    (32, (0xff, 0xff00, 0xff0000, 0xff000000), 0x04030201, [1, 2, 3, 4]),
])
def test_bmp_bit_fields(reader, bits, masks, word, expected):
    data = w.bmp(1, 1, bits, word.to_bytes(4, "little"), compression=3, masks=masks,
                 header_bytes=108)
    reader.gives(data, [[expected]])


def test_run_length_bmp(reader):
    runs = bytes([2, 1, 0, 3, 4, 5, 6, 0, 0, 0, 0, 2, 1, 0, 4, 9, 0, 1])
    reader.gives(w.bmp(5, 2, 8, runs, PALETTE, 1), PALETTE[[[0, 9, 9, 9, 9], [1, 1, 4, 5, 6]], :])
    runs = bytes([3, 0x12, 0, 3, 0x34, 0x50, 0, 1])
    reader.gives(w.bmp(6, 1, 4, runs, PALETTE[:16], 2), PALETTE[[[1, 2, 1, 3, 4, 5]], :])


def test_damaged_bmp_is_refused(reader):
    reader.refuses(w.bmp(1, 1, 8, b"\7\0\0\0", PALETTE[:4]), "colour 7 of a palette of 4")
    reader.refuses(w.bmp(4, 1, 8, bytes([200, 1, 0, 1]), PALETTE, 1), "leaves the image")
    reader.refuses(w.bmp(-1, 1, 24, bytes(4)), "negative")
    reader.refuses(w.bmp(1, 1, 7, bytes(4)), "7 bits")


@pytest.mark.parametrize("options", [{}, {"compression": "tga_rle", "orientation": 1}])
@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 2), (5, 7, 3), (5, 7, 4)])
def test_tga(reader, shape, options):
    assert reader.gives(w.pillow(w.noise(shape), "TGA", **options),
                        w.noise(shape))["format"] == "tga"


def test_right_to_left_tga(reader):
    reader.gives(w.tga(7, 5, 3, 8, GREY.tobytes(), descriptor=0x30), GREY[:, ::-1])
    reader.gives(w.tga(7, 5, 3, 8, GREY.tobytes(), descriptor=0x10), GREY[::-1, ::-1])


def test_tga_palettes(reader):
    reader.gives(w.pillow(w.indexed(GREY, PALETTE), "TGA"), PALETTE[GREY])
    two = bytes([3, 2, 1, 6, 5, 4])
    reader.gives(w.tga(2, 1, 1, 8, bytes([11, 10]), palette=two, first_colour=10),
                 [[[4, 5, 6], [1, 2, 3]]])
    reader.refuses(w.tga(1, 1, 1, 8, bytes([2]), palette=two), "palette of 2")
    reader.gives(w.tga(1, 1, 2, 24, bytes([9, 8, 7]), palette=two), [[[7, 8, 9]]])


@pytest.mark.parametrize("interlace", [False, True])
def test_gif(reader, interlace):
    indices = w.noise((90, 101))
    reader.gives(w.pillow(w.indexed(indices, PALETTE), "GIF", interlace=interlace),
                 PALETTE[indices])


@pytest.mark.parametrize("height", [16, 17, 19, 21])
def test_interlaced_gif_of_long_runs_and_few_colours(reader, height):
    indices = np.repeat(w.noise((height, 5), top=3), 90, axis=1)
    data = w.pillow(w.indexed(indices, PALETTE[:4]), "GIF", interlace=True)
    reader.gives(data, PALETTE[indices])


@pytest.mark.parametrize("start", [[128], []])
def test_gif_that_never_clears_its_table(reader, start):
    indices = w.noise((100, 100), top=127)
    widths = [min((129 + at).bit_length(), 12) for at in range(indices.size)]
    digits = "".join(f"{code:0{width}b}"[::-1] for code, width in
                     zip(start + indices.ravel().tolist(), [8] * len(start) + widths))
    codes = np.packbits(list(map(int, digits)), bitorder="little").tobytes()
    data = w.gif(100, 100, w.gif_frame(indices, codes=codes))
    assert (w.decoded(data, "L") == indices).all()
    reader.gives(data, indices)


def test_gif_animation_from_pillow(reader):
    frames = [GREY, np.where(GREY > 200, 7, GREY).astype("u1"), ~GREY]
    others = [Image.fromarray(frame) for frame in frames[1:]]
    # Newer Pillow optimises by making unchanged pixels transparent, which adds a channel.
    # Pillow 9 cannot write grey frames without optimising.
    optimize = PIL.__version__.startswith("9.")
    data = w.pillow(GREY, "GIF", save_all=True, append_images=others, optimize=optimize)
    reader.gives_frames(data, frames)


@pytest.mark.parametrize("disposal, left_behind", [
    (1, [[50, 255], [3, 255]]),
    (2, [[99, 0], [99, 0]]),
    (3, [[2, 255], [3, 255]]),
])
def test_gif_frames_are_laid_over_each_other(reader, disposal, left_behind):
    data = w.gif(3, 1, w.gif_frame(np.uint8([[1, 2, 3]])),
                 w.gif_frame(np.uint8([[50, 60]]), left=1, disposal=disposal, transparent=60),
                 w.gif_frame(np.uint8([[70]])))
    reader.gives_frames(data, [[[[1, 255], [2, 255], [3, 255]]], [[[1, 255], [50, 255], [3, 255]]],
                               [[[70, 255], *left_behind]]])


def test_only_a_still_gif_may_lack_its_end_mark(reader):
    reader.gives(w.gif(2, 1, w.gif_frame(np.uint8([[1, 2]])))[:-1], [[1, 2]])
    reader.refuses(w.pillow(GREY, "GIF", duration=50)[:-1], "cut off")


def test_gif_may_have_zeros_between_its_blocks(reader):
    reader.gives(w.gif(2, 1, b"\0", w.gif_frame(np.uint8([[1, 2]])), b"\0\0"), [[1, 2]])


def test_gif_frame_that_ends_early_is_refused(reader):
    frame = w.gif_frame(np.uint8([[1, 2]])).replace(b"\2\0\1\0", b"\3\0\1\0")
    reader.refuses(w.gif(3, 1, frame), "ends before its last pixel")


def test_gif_code_that_stands_for_nothing_is_refused(reader):
    frame = w.gif_frame(np.uint8([[1, 2]]), codes=bytes([128, 1, 131, 129]))
    reader.refuses(w.gif(2, 1, frame), "stands for nothing")


@pytest.mark.parametrize("orientation, resolution", enumerate([
    "-Y 2 +X 3", "-Y 2 -X 3", "+Y 2 -X 3", "+Y 2 +X 3",
    "+X 2 -Y 3", "-X 2 -Y 3", "-X 2 +Y 3", "+X 2 +Y 3",
], 1))
def test_flat_hdr(reader, orientation, resolution):
    mantissas, exponents = w.noise((2, 3, 3)), 130 + w.noise((2, 3, 1), top=9)
    data = w.hdr(resolution, np.dstack([mantissas, exponents]).tobytes())
    reader.gives(data, displayed((mantissas + 0.5) * 2.0**(exponents - 136.0), orientation))


def test_both_run_length_forms_of_hdr(reader):
    planar = [2, 2, 0, 8, 136, 7, 8, *range(8), 132, 1, 132, 2, 136, 137]
    reader.gives(w.hdr("-Y 1 +X 8", planar), [[[15, 2 * x + 1, 3 + x // 4 * 2] for x in range(8)]])
    old = [9, 8, 7, 136, 1, 1, 1, 2, 1, 1, 1, 1, 4, 5, 6, 135]
    reader.gives(w.hdr("-Y 1 +X 260", old), [[[9.5, 8.5, 7.5]] * 259 + [[2.25, 2.75, 3.25]]])
