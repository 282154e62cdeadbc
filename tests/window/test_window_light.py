"""Luminance in the window: its unit, calibration, glare's sources and the report."""
import hashlib
import re

import numpy as np
import pytest
from PIL import Image

from driver import HOST, printed
from support import ROOT, column, parse
from test_luminance import raw_photo

OFFICE = ROOT / "data/samples/office.hdr"


def pointed(window, at, unit):
    window.point(at)
    return float(re.search(r"value (\S+)", window.find(rf"x .* value \S+ {unit}(  .*)?").name)[1])


def test_a_declared_luminance_opens_in_its_unit_and_its_glare_is_outlined(launch, tmp_path):
    window = launch(OFFICE, *HOST)
    window.find("Measured on .*")
    at = window.locator((720, 720))
    screen = np.dot([0.265074126, 0.670114631, 0.064811243], [135, 140, 155])
    assert pointed(window, at(360, 400), "cd/m²") == pytest.approx(screen, rel=0.005)
    window.rest()
    assert window.export("p.csv") == printed("profile", "--luminance", OFFICE)

    def orange():
        red, green, blue = np.moveaxis(window.picture("Image").astype(int), 2, 0)
        return (red > 200) & (abs(green - 140) < 25) & (blue < 60)

    # On a linear scale the screen, at a two-hundredth of the sun's halo, would be black.
    grey = window.picture("Image")[..., 0]
    assert 80 < grey[len(grey) * 400 // 720, grey.shape[1] // 2] < 140
    before = orange().sum()
    window.key("alt+g")
    window.find("DGP")
    window.until(lambda: orange().sum() > before + 300, "the outlines of the sources")

    report = window.export("r.html", "ctrl+alt+r").decode()
    dgp, = column(parse(printed("glare", OFFICE)), "dgp")
    assert f">{dgp:.4f}<" in report and hashlib.sha256(OFFICE.read_bytes()).hexdigest() in report

    np.save(tmp_path / "plain.npy", np.full((720, 720), 7, np.uint16))
    window.key("alt+g")
    window.open(tmp_path / "plain.npy")
    window.find("0 to 14")
    window.until(lambda: window.figure("Max") == "7", "plain values again")


def test_a_photograph_is_an_estimate_until_a_good_patch_is_calibrated(launch, tmp_path):
    levels = np.array([0, 100, 200, 255], np.uint8)
    exif = Image.Exif()
    exif[0x8769] = {0x829a: 1 / 50, 0x829d: 4.0, 0x8827: 200}
    photo = np.tile(np.repeat(levels, 32)[None, :, None], (64, 1, 3))
    Image.fromarray(photo).save(tmp_path / "photo.jpg", exif=exif, quality=100)
    light = ((levels / 255 + 0.055) / 1.055)**2.4
    window = launch("photo.jpg", "--luminance", *HOST)
    window.find("Measured on .*")

    def calibrate(left):
        at = window.locator(photo.shape[:2])
        window.drag(at(left + 8, 20), at(left + 23, 40))
        window.measured((left + 8, 20, 16, 21))
        window.key("ctrl+k")
        window.fill_form("Calibrate", *"250")

    at = window.locator(photo.shape[:2])
    assert pointed(window, at(48, 8), "cd/m², estimated") == pytest.approx(480 * light[1], rel=1e-5)
    # The automatic contrast is in the unit too, so white is the brightest pixel.
    window.find(r"0 to 480(\.0*)?")
    for left, fault in (0, "black; supply a longer"), (96, "clipped, with 336 .* shorter"):
        calibrate(left)
        window.find(f"Could not calibrate: 'the patch' is {fault} exposure.*")
        window.rest()
        window.key("Delete")
        window.find("Whole image")
    calibrate(64)
    window.until(lambda: window.figure("Min") == "250", "the meter's reading")
    window.gone("Could not calibrate.*")
    at = window.locator(photo.shape[:2])
    assert pointed(window, at(48, 8), "cd/m²") == pytest.approx(250 * light[1] / light[2], rel=1e-5)
    window.key("ctrl+z")
    assert pointed(window, at(49, 8), "cd/m², estimated") == pytest.approx(480 * light[1], rel=1e-5)


def test_a_raw_photo_is_developed_to_be_calibrated(launch, tmp_path):
    """Its black is at 512, so the right half has three times the light of the left."""
    plane = np.tile(np.repeat(np.array([1512, 3512], np.uint16), 32), (48, 1))
    (tmp_path / "photo.dng").write_bytes(raw_photo(plane))
    window = launch("photo.dng", "--region", "8,8,16,16", *HOST)
    window.measured((8, 8, 16, 16))
    window.key("ctrl+k")
    window.find("The luminance is an estimate.*")
    window.fill_form("Calibrate", *"40")
    window.until(lambda: window.figure("Min") == "40", "the meter's reading")
    assert pointed(window, window.locator(plane.shape)(50, 24), "cd/m²") == pytest.approx(120)
