"""Contrast, colour maps, hot pixels, corrections and the exported picture, by their pixels."""
import io

import numpy as np
import pytest
from PIL import Image

import pictures
from driver import HOST
from support import column, parse

RAMP = np.tile(np.arange(64, dtype=np.uint16) * 65, (40, 1))


def row_colours(window, shape, y):
    canvas, at, shown = window.box("Image", "image"), window.locator(shape), window.picture("Image")
    points = (at(x, y) for x in range(shape[1]))
    return np.array([shown[j - canvas.y, i - canvas.x] for i, j in points])


def expect_greys(window, values, black, white, y=10):
    greys = np.clip((values[y] - black) / (white - black), 0, 1) * 255
    window.until(lambda: np.abs(row_colours(window, values.shape, y).T - greys).max() <= 0.51,
                 f"greys from {black} to {white}")


def lightness(colours):
    """CIE L*."""
    encoded = colours / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722]
    return np.where(luminance > 0.008856, 116 * np.cbrt(luminance) - 16, 903.3 * luminance)


def test_contrast_and_maps_change_the_picture_and_no_number(launch, tmp_path):
    pictures.save(tmp_path / "a.png", RAMP)
    window = launch("a.png", *HOST)
    window.measured()
    expect_greys(window, RAMP, 0.0, 4095.0)
    bar = window.box("Histogram", "image")
    y = bar.y + bar.height - 4
    window.drag((bar.x + 6, y), (bar.x + bar.width // 4, y))
    window.drag((bar.x + bar.width - 6, y), (bar.x + bar.width * 3 // 4, y))
    black, white = map(float, window.find(r"[1-9]\d+ to 3\d+").name.split(" to "))
    assert (black, white) == pytest.approx((1024, 3072), abs=80)
    expect_greys(window, RAMP, black, white)
    window.click("Zoom")
    window.measured()
    bins = parse(window.export("bins.csv", "ctrl+shift+h"))
    edges = [*column(bins, "from"), float(bins[-1]["to"])]
    assert edges[0] == black and white < edges[-1] < white + 10
    assert list(column(bins, "count")) == list(np.histogram(RAMP, edges)[0])
    window.click("Auto")
    expect_greys(window, RAMP, 0.0, 4095.0)

    colours = row_colours(window, RAMP.shape, 10)
    for name in "lagoon", "ember", "cubehelix":
        before = colours
        window.key("i")
        window.until(lambda: (row_colours(window, RAMP.shape, 10) != before).any(), name)
        colours = row_colours(window, RAMP.shape, 10)
        steps = np.diff(lightness(colours))
        assert steps.min() >= 0 and steps.max() < 2 * steps.mean() and steps.sum() > 70, name
        assert np.ptp(colours, axis=1).max() > 60, name
    assert list(column(parse(window.export("profile.csv")), "mean")) == list(RAMP[0])

    at = window.locator(RAMP.shape)
    window.drag(at(8, 20), at(23, 29))
    window.measured((8, 20, 16, 10))
    saved = np.array(Image.open(io.BytesIO(window.export("p.png", "ctrl+shift+g"))).convert("RGB"))
    size = saved.shape[1] / 64
    assert saved.shape[0] == pytest.approx(40 * size, abs=2)
    assert (saved[int(10.5 * size), ((np.arange(64) + 0.5) * size).astype(int)] == colours).all()
    region = np.argwhere((np.abs(saved - np.array([247, 212, 46])) <= 1).all(2)) / size
    region = region[np.abs(region[:, 1] - 16) > 1]  # The handle for rotating is above the middle.
    assert [*region.min(0), *region.max(0)] == pytest.approx([20, 8, 30, 24], abs=0.6)
    assert (lightness(saved[-200:, -200:]) < 30).any(), "the colour bar's dark end"


def test_hot_and_dead_pixels_show_when_zoomed_out(launch, tmp_path):
    pixels = np.random.default_rng(2).integers(1000, 1020, (4000, 6000), dtype=np.uint16)
    pixels[:100], pixels[-100:] = 0, 2000
    faults = {(1234, 777): 1900, (5999, 2001): 60000, (3001, 3003): 100}
    for (x, y), value in faults.items():
        pixels[y, x] = value
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", *HOST)
    window.measured()
    window.key("F9")
    window.gone("Statistics")

    def found(x, y, value):
        canvas, (i, j) = window.box("Image", "image"), window.locator(pixels.shape)(x, y)
        i, j = i - canvas.x, j - canvas.y
        near = window.picture("Image")[j - 2:j + 3, i - 2:i + 3]
        return (near == min(round(value / 2000 * 255), 255)).all(2).any()
    window.until(lambda: all(found(*at, value) for at, value in faults.items()), "every fault")


def test_the_picture_follows_a_correction(launch, tmp_path):
    dark = np.random.default_rng(4).integers(2000, size=RAMP.shape, dtype=np.uint16)
    gain = np.random.default_rng(5).integers(1, 4, size=RAMP.shape, dtype=np.uint16)
    for name, pixels in ("a", RAMP * gain + dark), ("dark", dark), ("flat", 100 * gain + dark):
        np.save(tmp_path / f"{name}.npy", pixels)
    window = launch("a.npy", "--dark", "dark.npy", "--flat", "flat.npy", *HOST)
    window.measured()
    corrected = RAMP * gain.mean()
    expect_greys(window, corrected, 0, corrected.max())
    window.point(window.locator(RAMP.shape)(21, 9))
    text = window.find("x 21 +y 9 +corrected .*").name.split()
    assert float(text[5]) == pytest.approx(corrected[9, 21], rel=1e-6)
    assert text[6] == f"({RAMP[9, 21] * gain[9, 21] + dark[9, 21]})"


def test_values_are_written_in_large_pixels(launch, tmp_path):
    pixels = np.array([[0, 7, 60000], [1, 88888, 7]], np.float32)
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", *HOST)
    window.measured()
    window.key("F9")
    window.gone("Statistics")

    def ink_width(x, y):
        canvas, (i, j) = window.box("Image", "image"), window.locator(pixels.shape)(x, y)
        i, j = i - canvas.x, j - canvas.y
        square = window.picture("Image")[j - 15:j + 15, i - 40:i + 40, 1]
        inked = np.flatnonzero((np.abs(square - square[0, 0]) > 60).any(0))
        return np.ptp(inked) + 1 if len(inked) else 0
    window.until(lambda: 0 < 4 * ink_width(1, 0) < ink_width(1, 1) < 8 * ink_width(1, 0),
                 "one digit and five")


def test_a_warning_from_the_decoder_is_shown(launch, tmp_path):
    np.save(tmp_path / "a.npy", np.array([[2 ** 60 + 1, 3]], np.int64))
    launch("a.npy", *HOST).find("a.npy: .*rounded.*")
