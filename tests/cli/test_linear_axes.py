"""Positions along a FITS axis, such as wavelength, against Astropy's world coordinates."""
import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

from support import column, table

LINE = np.tile(np.exp(-(np.arange(60) - 25)**2 / 18), (8, 1))
AXIS = {"CRVAL1": 6500, "CRPIX1": 11, "CUNIT1": "Angstrom"}


def write(folder, cards, name="a.fits", pixels=LINE):
    fits.writeto(folder / name, pixels, fits.Header(cards))
    return folder / name


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("steps", [
    {"CDELT1": 0.5, "CDELT2": 3}, {"CD1_1": -0.25, "CD2_2": 2, "CDELT1": 1},
    {"CDELT1": 2, "PC1_1": 0.1, "PC2_2": -1}])
@pytest.mark.filterwarnings("ignore:cdelt will be ignored")
def test_a_profile_follows_each_axis(tmp_path, device, steps):
    cards = {**AXIS, "CRVAL2": -4, "CUNIT2": "arcsec", "XPIXSZ": 9, "YPIXSZ": 9, **steps}
    path, world = write(tmp_path, cards), WCS(fits.Header(cards))
    rows = table("profile", "--device", device, path)
    assert column(rows, "position_angstrom") == pytest.approx(
        world.wcs_pix2world(np.arange(60), 0, 0)[0], rel=1e-12)
    upwards = world.wcs_pix2world(0, np.arange(8), 0)[1]
    for options, expected in ([], upwards[::-1]), (["--as-stored"], upwards):
        rows = table("profile", "--axis", "rows", "--device", device, *options, path)
        assert column(rows, "position_arcsec") == pytest.approx(expected)
    assert "position_um" in table("profile", "--line", "0,0,5,5", "--device", device, path)[0]
    assert table("profile", "--scale", "2mm", "--device", device, path)[3]["position_mm"] == "6"


@pytest.mark.parametrize("step", [0.5, -0.5])
def test_places_follow_the_axis_and_widths_its_step(tmp_path, step):
    path = write(tmp_path, {**AXIS, "CDELT1": step})
    centre = pytest.approx(6500 + 15 * step)
    assert float(table("peaks", path)[0]["position_angstrom"]) == centre
    [row] = table("measure", path)
    assert column([row], "fit_centre_angstrom") + column([row], "centroid_angstrom") == [centre] * 2
    assert float(row["fit_sigma_angstrom"]) == pytest.approx(1.5, rel=1e-4)
    [row] = table("cursors", "--between", "10,25", path)
    assert (float(row["b_angstrom"]), float(row["dx_angstrom"])) == (centre, 15 * step)
    assert "period_angstrom" in table("spectrum", path)[0]


def test_a_pin_is_lined_up_by_wavelength(tmp_path):
    path = write(tmp_path, {**AXIS, "CDELT1": 0.5})
    pin = write(tmp_path, {"CRVAL1": 650, "CRPIX1": 1, "CDELT1": 0.05, "CUNIT1": "nm"}, "pin.fits",
                LINE[:, 10:])
    table("profile", pin, "-o", tmp_path / "pin.csv")
    rows = table("profile", "--pin", tmp_path / "pin.csv", "--compare", "difference", path)
    assert column(rows, "mean_minus_pin1")[10:] == pytest.approx([0] * 50, abs=1e-9)


@pytest.mark.parametrize("cards, cause", [
    ({"CTYPE1": "WAVE-LOG"}, "not linear"), ({"CTYPE1": "RA---TAN"}, "not linear"),
    ({"DC-FLAG": 1}, "not linear"), ({"PC1_2": 0.1}, "turned"), ({"CROTA2": 30}, "turned"),
    ({"CDELT1": 0}, "step is 0"), ({"CUNIT1": ""}, "no CUNIT"), ({"CUNIT1": "km/s"}, "plain word")])
def test_an_axis_that_cannot_be_used_says_why(tmp_path, cards, cause):
    path = write(tmp_path, {**AXIS, "CDELT1": 0.5, **cards})
    assert cause in table("info", path)[0]["notes"]
    assert list(table("profile", path)[0]) == ["x", "sum", "mean", "count"]
