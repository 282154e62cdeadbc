"""Statistics, the histogram, clipping and spots, against NumPy, SciPy and transect-cli."""
import numpy as np
import pytest
from scipy import ndimage

import pictures
from driver import HOST, printed
from support import column, parse

RED, OUTLINE = (255, 0, 0), (0x57, 0xe3, 0x89)


def where(window, colour):
    """The screen positions, as rows of (x, y), at which the image has this colour."""
    canvas = window.box("Image", "image")
    return np.argwhere((window.picture("Image") == colour).all(2))[:, ::-1] + (canvas.x, canvas.y)


def test_statistics_and_histogram_of_a_region(launch, tmp_path):
    pixels = np.random.default_rng(3).normal(50, 9, (60, 90))
    pixels[20, 30], pixels[31, 52], pixels[25, 25], pixels[2, 2] = -40, 170, np.nan, 999
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", *HOST)
    window.measured()
    at = window.locator(pixels.shape)
    window.drag(at(10, 8), at(69, 47))
    window.measured((10, 8, 60, 40))
    inside = pixels[8:48, 10:70]
    inside = inside[np.isfinite(inside)]
    expected = {"count": 2399, "skipped": 1, "sum": inside.sum(), "mean": inside.mean(),
                "sd": inside.std(ddof=1), "min": -40, "max": 170}
    names = window.names()
    names = [name.lower() for name in names[names.index("Statistics"):]]
    for name, value in expected.items():
        assert float(names[names.index(name) + 1]) == pytest.approx(value, rel=1e-6)
    assert not window.lookup("Clipped"), "floats cannot clip"
    for colour, pixel in ((128, 199, 255), (30, 20)), ((255, 163, 71), (52, 31)):
        assert np.hypot(*(where(window, colour) - at(*pixel)).T).min() < 16

    options = (tmp_path / "a.npy", "--region", "10,8,60,40")
    stats = window.export("stats.csv", "ctrl+shift+s")
    assert stats == printed("stats", *options)
    expected.update(min_x=30, min_y=20, max_x=52, max_y=31)
    assert {name: float(parse(stats)[0][name]) for name in expected} == pytest.approx(expected)
    histogram = window.export("histogram.csv", "ctrl+shift+h")
    assert histogram == printed("histogram", *options)
    counts = np.histogram(inside, 256)[0]
    assert list(column(parse(histogram), "count")) == list(counts)

    def area():
        shown = window.picture("Histogram")
        return (shown[..., 2] - shown[..., 0] > 60).sum()
    linear = area()
    window.click("Log")
    window.until(lambda: area() > 1.3 * linear, "taller bars")

    canvas = window.box("Image", "image")
    for button, text in ("Darkest", "x 30 +y 20 +value -40"), ("Brightest", "x 52 +y 31 .*170"):
        window.click(f"Go to the {button} Pixel")
        window.point((canvas.x + canvas.width // 2, canvas.y + canvas.height // 2))
        window.find(text)


def test_clipping_is_of_any_stored_channel(launch, tmp_path):
    pixels = np.full((1500, 2100, 3), 254, np.uint8)
    pixels[701, 1303, 2] = 255
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", "--channel", "red", "--linear", *HOST)
    window.measured()
    at = window.locator(pixels.shape)
    window.find("Clipped")
    table = window.export("clipping.csv", "ctrl+shift+k")
    assert table == b"any\ntrue\n"
    assert table == printed("any", tmp_path / "a.npy", "--channel", "blue", "--above", "254")
    window.key("c", "c")
    window.find("1 pixel is saturated")
    assert len(where(window, RED)) == 0
    window.click("Clipped")
    window.until(lambda: len(where(window, RED)), "the clipped pixel")
    assert np.abs(where(window, RED) - at(1303, 701)).max() <= 2
    window.drag(at(100, 100), at(900, 900))
    window.gone("Clipped")


def test_a_large_sum_is_whole_and_grouped(launch, tmp_path):
    np.save(tmp_path / "a.npy", np.full((401, 401, 3), (253, 254, 254), np.uint8))
    window = launch("a.npy", *HOST)
    window.find(f"{401 * 401 * (254 - 0.2126):,.0f}".replace(",", "\u202f"))
    window.find("160801")


def test_a_click_measures_a_spot(launch, tmp_path):
    y, x = np.mgrid[:60, :90]
    stars = (900 * np.exp(-((x - 30.3) ** 2 + (y - 20) ** 2 / 2) / 18)
             + 9000 * np.exp(-((x - 70) ** 2 + (y - 40) ** 2) / 8))
    pixels = pictures.save(tmp_path / "a.png", (100 + stars).astype(np.uint16))
    window = launch("a.png", *HOST)
    window.measured()
    at = window.locator(pixels.shape)
    window.key("o")
    window.desktop.xdotool("mousemove", *at(30, 20), "click", 1)

    def check(name, above):
        labels, _ = ndimage.label(pixels > above, np.ones((3, 3)))
        spot = labels == labels[20, 30]
        window.until(lambda: window.figure("Area") == f"{spot.sum()} px²", "the area")
        assert window.figure("Flux") == str(pixels[spot].sum())
        table = window.export(name, "ctrl+shift+b")
        assert table == printed("spot", tmp_path / "a.png", "--at", "30,20", "--above", str(above))
        row = parse(table)[0]
        assert (float(row["centroid_y"]), float(row["centroid_x"])) == pytest.approx(
            ndimage.center_of_mass(pixels * spot))
        corners = np.array([at(x[spot].min() - 0.5, y[spot].min() - 0.5),
                            at(x[spot].max() + 0.5, y[spot].max() + 0.5)])
        outline = where(window, OUTLINE)
        assert np.abs([outline.min(0), outline.max(0)] - corners).max() <= 2

    check("half.csv", (100 + int(pixels[20, 30])) / 2)
    window.click("Threshold")
    window.key("ctrl+a", *"150", "Return")
    check("typed.csv", 150)
    area = int(window.figure("Area").split()[0])
    window.click("Threshold, from.*")
    window.until(lambda: int(window.figure("Area").split()[0]) < area / 2, "a smaller spot")
    window.click("Close Spot")
    window.until(lambda: len(where(window, OUTLINE)) == 0, "the outline to go")
