"""WebP, written and decoded by Pillow."""
import numpy as np
import pytest
from PIL import Image

import writers as w
from reading import corpus_file, corpus_means, displayed
from support import column, table


@pytest.mark.parametrize("channels", [3, 4])
def test_lossless_keeps_every_sample(reader, channels):
    pixels = w.noise((7, 11, channels)) | 1
    data = w.pillow(pixels, "WEBP", lossless=True)
    assert reader.holds(data, pixels)["format"] == "webp"
    reader.measures(data, (pixels[..., :3] @ [0.2126, 0.7152, 0.0722]).mean(0))


@pytest.mark.parametrize("channels", [3, 4])
def test_lossy_is_what_pillow_decodes(reader, channels):
    data = w.pillow(w.noise((19, 35, channels)), "WEBP", quality=70)
    reader.holds(data, w.decoded(data))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(reader, orientation):
    pixels = w.noise((3, 5, 3))
    data = w.pillow(pixels, "WEBP", lossless=True, exif=w.exif(orientation))
    reader.gives(data, displayed(pixels, orientation))
    assert reader.info(data, "--as-stored")["width"] == "5"


def test_an_animation_gives_whole_frames_and_their_times(reader):
    frames = [w.noise((12, 14, 3)) for _ in range(3)]
    frames[1][4:6, 2:8], frames[2][8:, 10:] = 7, 200
    data = w.pillow(frames[0], "WEBP", lossless=True, save_all=True, duration=[40, 250, 10],
                    append_images=[Image.fromarray(frame) for frame in frames[1:]])
    reader.path.write_bytes(data)
    rows = reader.table("stats", "--channel", "red", "--frame", "::-1")
    assert column(rows, "sum") == [frame[..., 0].sum() for frame in frames[::-1]]
    assert column(rows, "time_s") == [0.29, 0.04, 0]
    # The encoder makes what has not changed transparent, so the file has alpha.
    reader.holds(data, np.dstack([frames[2], np.full((12, 14), 255, "u1")]), "--frame", 2)


def test_damage_is_named(reader):
    data = w.pillow(w.noise((9, 9, 3)), "WEBP", lossless=True)
    reader.refuses(data[:-9], "cut off")
    reader.refuses(data[:25] + b"\xff" * (len(data) - 25), "WebP file is damaged")


def test_a_real_file():
    path = corpus_file("webp/simple.webp")
    for channel, mean in [("red", 249.44473), ("green", 135.69046), ("blue", 56.90283)]:
        assert column(table("stats", "--channel", channel, path), "mean") == pytest.approx(
            [mean], abs=0.001)
    assert corpus_means(path) == pytest.approx([154.18615, 154.22192, 154.45743], abs=0.001)
