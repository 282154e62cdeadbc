"""Cards and the Image page, which are built from declarations, and the Export dialog."""
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from astropy.io import fits

import pictures
from driver import HOST, printed
from fields import enter
from support import column, parse


def bell(x, centre, sigma, area):
    return area / (sigma * np.sqrt(2 * np.pi)) * np.exp(-((x - centre) / sigma) ** 2 / 2)


def listed(window, count):
    """The rows of the Peaks card, once there are so many."""
    def rows():
        names = window.names()
        if "Share\n%" not in names:
            return None
        cells = names[names.index("Share\n%") + 1:names.index("More")]
        return len(cells) == 4 * count and [cells[i:i + 4] for i in range(0, len(cells), 4)]
    return window.until(rows, f"{count} peaks")


def test_a_gels_lanes(launch, tmp_path):
    """Follows docs/guides/a-gels-lanes.md. Lane 1 has a band too faint to be found, and lane 2 a
    speck."""
    y = np.arange(240)[:, None]
    lanes = [{40: 30000, 90: 20000, 140: 10000}, {40: 8000, 90: 24000, 200: 16000}]
    gel = 20000 + 4.0 * y + np.random.default_rng(0).normal(0, 25, (240, 200))
    for left, bands in (25, {**lanes[0], 190: 200}), (105, {**lanes[1], 150: 3000}):
        gel[:, left:left + 50] -= sum(bell(y, at, 3, area) for at, area in bands.items())
    pictures.save(tmp_path / "gel.png", gel.round().astype(np.uint16))
    window = launch("gel.png", *HOST)
    window.measured()
    at = window.locator(gel.shape)
    window.drag(at(30, 10), at(69, 229))
    window.measured((30, 10, 40, 220))
    window.drag(at(110, 10), at(149, 229))
    window.find(".*40 × 220 at 110, 10.*")
    window.choose("Measure", "Peaks")
    window.click("Dark bands", "check box|switch")

    def click_band(position):
        plot = window.box("Row profile", "image")
        window.desktop.xdotool("mousemove", plot.x + plot.width // 2,
                               window.locator(gel.shape)(0, position)[1], "click", 1)

    listed(window, 4)
    click_band(150)
    shares = [float(row[3]) for row in listed(window, 3)]
    assert shares == pytest.approx([100 / 6, 50, 100 / 3], abs=0.3)
    window.desktop.xdotool("mousemove", *window.locator(gel.shape)(50, 65), "click", 1)
    window.until(lambda: float(listed(window, 3)[0][3]) > 45, "the first lane")
    click_band(190)
    assert float(listed(window, 4)[3][0]) == pytest.approx(190, abs=1)

    rows = parse(window.export("bands.csv", button="Export Peaks"))
    first, second = rows[:4], rows[4:]
    assert len({row["roi"] for row in first}) == 1 and first[0]["roi"] != second[0]["roi"]
    assert [row["kind"] for row in first] == ["peak"] * 3 + ["added"]
    for found, bands in (first, {**lanes[0], 190: 200}), (second, lanes[1]):
        areas = np.array(list(bands.values()))
        assert column(found, "position") == pytest.approx(list(bands), abs=1)
        assert column(found, "net_area") == pytest.approx(areas, abs=120)
        assert column(found, "share") == pytest.approx(100 * areas / areas.sum(), abs=0.3)


def test_a_declared_card_in_units_is_exported_for_every_frame(launch, tmp_path):
    stack = np.full((3, 30, 40), 10, np.uint16)
    for frame, pixels in enumerate(stack):
        pixels[5:8, 4:8], pixels[20:22, 30 + frame:33 + frame] = 500, 300
    np.save(tmp_path / "a.npy", stack)
    window = launch("a.npy", *HOST)
    window.measured()
    window.page("Image")
    window.click("Units")
    window.click("Factor", "text box")
    enter(window, "none")
    window.find("Needs a number other than 0, not 'none'")
    window.key("ctrl+a")
    enter(window, 0.5, 0, "<b>lx")

    window.point(window.locator(stack.shape[1:])(5, 6))
    window.find("x 5 +y 6 +value 250 <b>lx")
    assert window.figure("Unit") == "<b>lx"
    window.choose("Measure", "Spots")
    window.click("Above", "text box")
    enter(window, 100)
    window.find("Flux\n<b>lx")
    window.until(lambda: {"3000", "900"} <= set(window.names()), "the fluxes")
    window.click("Explain the Numbers")
    window.find(".*Flux +The sum of their values.*")

    window.click("Export", "button")
    dialog = window.until(lambda: window.desktop.window("^Export$"), "the dialog")
    window.desktop.xdotool("windowfocus", "--sync", dialog)
    for title, choice, steps in ("Frames", "Every frame", 1), ("Format", "JSON", 2):
        window.click_in(dialog, title, "combo box")
        window.find(choice)
        window.key(*["Down"] * steps, "Return")
        window.gone("The one on screen" if title == "Frames" else "CSV")
    window.click_in(dialog, "Choose File…", "button")
    window.answer_dialog("^Export Spots of Every Frame$", "ctrl+a", tmp_path / "spots")
    window.until((tmp_path / "spots").exists, "the file")
    rows = json.loads((tmp_path / "spots").read_text())["rows"]
    assert [(row["frame"], row["centroid_x"], row["sum"]) for row in rows] == [
        spot for frame in range(3) for spot in [(frame, 5.5, 3000), (frame, 31 + frame, 900)]]


def test_a_spectrum_is_plotted_by_wavelength_and_read_again_as_asked(launch, tmp_path):
    pixels = np.tile(100 + bell(np.arange(200), 60, 4, 9000), (20, 1)).round().astype(np.int16)
    pixels[3, 100:140] = -999
    fits.writeto(tmp_path / "a.fits", pixels,
                 fits.Header({"CRVAL1": 6600, "CRPIX1": 1, "CDELT1": -0.5, "CUNIT1": "Angstrom"}))
    window = launch("a.fits", "--unit", "Jy", *HOST)
    window.measured()
    window.page("Image")
    for title in "Units", "Values", "Reading the File":
        window.click(title)
    window.click("No-data value", "text box")
    enter(window, -999)
    window.until(lambda: window.figure("Count") == str(pixels.size - 40), "fewer pixels")
    window.key("e")
    assert float(listed(window, 1)[0][0]) == pytest.approx(6570, abs=0.1)
    assert window.export("a.csv", button="Export Peaks") == printed(
        "peaks", tmp_path / "a.fits", "--no-data", "-999", "--unit", "Jy")
    window.point(window.locator(pixels.shape)(61, 5))
    window.find(r"x 61 \(6569\.5 Å\) .*")
    figure = ElementTree.fromstring(window.export("a.svg", "ctrl+p"))
    texts = ["".join(text.itertext()) for text in figure.findall(".//{*}text")]
    assert {"x (Å)", "Column mean (Jy)"} <= set(texts)
    assert [text for text in texts if text in ("6520", "6580")] == ["6580", "6520"]


def test_a_region_without_spots_says_so_and_no_two_exports_share_a_title(launch, tmp_path):
    pixels = np.zeros((20, 30), np.uint8)
    pixels[5:7, 20:22] = 111
    np.save(tmp_path / "a.npy", pixels)
    (tmp_path / "a.transect").write_text(json.dumps({
        "version": 1, "measurements": [{"command": "histogram"}, {"command": "spots"}],
        "regions": [{"name": "lit", "roi": "rect:15,0,15,20"},
                    {"name": "dark", "roi": "rect:0,0,15,20"}]}))
    window = launch("a.transect", "a.npy", *HOST)
    window.find(r"20\.5")
    assert not window.lookup(r"None found\.")
    window.key("ctrl+Page_Down")
    window.find(r"None found\.")

    window.click("Export", "button")
    dialog = window.until(lambda: window.desktop.window("^Export$"), "the dialog")
    window.find("Histogram · histogram")
    window.click_in(dialog, "Cancel", "button")
    window.until(lambda: not window.desktop.window("^Export$"), "the dialog to close")
    window.desktop.xdotool("windowfocus", "--sync", window.id)
