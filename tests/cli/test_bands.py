"""The areas, shoulders and edits of `peaks`, against closed forms and a real gel."""
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import special

from support import column, failure, run, save, table

X = np.arange(600.0)
SLOPE = 40 + 0.2 * X


def band(centre, sigma, area):
    return area / (sigma * np.sqrt(2 * np.pi)) * np.exp(-((X - centre) / sigma)**2 / 2)


def noise(seed, shape=len(X)):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.fixture
def peaks(tmp_path):
    return lambda values, *options: table("peaks", "--device", "host", *options,
                                          save(tmp_path, np.atleast_2d(values)))


@pytest.mark.parametrize("sign, options", [(1, []), (-1, ["--dips"])])
@pytest.mark.parametrize("grain, tolerance", [(0, 0.001), (0.5, 0.02)])
def test_gaussians_on_a_slope(peaks, sign, options, grain, tolerance):
    bands = band(100.3, 3, 1000) + band(250, 12, 3000) + band(480, 6, 1000)
    rows = peaks(SLOPE + sign * bands + grain * noise(1), "--scale", "2mm", *options)
    assert column(rows, "net_area") == pytest.approx([1000, 3000, 1000], tolerance)
    assert column(rows, "net_area_mm") == pytest.approx([2000, 6000, 2000], tolerance)
    assert column(rows, "share") == pytest.approx([20, 60, 20], tolerance)
    for side in "start", "end":
        assert column(rows, f"baseline_{side}") == pytest.approx(
            40 + 0.2 * np.array(column(rows, side)), abs=0.05 + 2 * grain)


def test_overlapping_bands_share_a_baseline_and_part_at_the_valley(peaks):
    bands = band(280, 6, 4000) + band(302, 6, 2500)
    first, second = peaks(SLOPE + bands)
    valley = 280 + bands[280:302].argmin()
    assert float(first["end"]) == float(second["start"]) == valley
    before = 4000 * special.ndtr((valley - 280) / 6) + 2500 * special.ndtr((valley - 302) / 6)
    assert column([first, second], "net_area") == pytest.approx([before, 6500 - before], 0.003)


def test_the_baseline_follows_a_curved_background(peaks):
    curve = 200 * np.exp(-X / 200) + band(100, 4, 2000) + band(300, 4, 2000) + band(500, 4, 2000)
    assert column(peaks(curve), "net_area") == pytest.approx([2000] * 3, 0.015)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_shoulder_is_a_band_until_it_is_removed(peaks, side):
    curve = 20 + band(300, 8, 4000) + band(300 + 22 * side, 8, 1200) + 0.2 * noise(2)
    peak, shoulder = peaks(curve)[::side]
    assert (peak["kind"], shoulder["kind"], shoulder["fwhm"]) == ("peak", "shoulder", "")
    assert float(shoulder["position"]) == pytest.approx(300 + 22 * side, abs=3)
    assert float(shoulder["net_area"]) == pytest.approx(1200, 0.2)
    for options in ["--remove-peak", 300 + 22 * side], ["--prominence", 10]:
        assert column(peaks(curve, *options), "net_area") == pytest.approx([5200], 0.01)


def test_noise_rounding_and_flat_tops_make_no_shoulders(peaks):
    random = np.random.default_rng(3)
    u = (X - 300) / random.uniform(3, 40, (100, 1))
    height, grain = 10**random.uniform(1.3, 3.5, (100, 1)), noise(4, u.shape)
    for curves in (height * np.exp(-u**2 / 2) + grain, height / (1 + u**2) + grain,
                   height * np.exp(-(u / 2)**6) + grain,
                   (height * np.exp(-u**2 / 2)).round().astype(np.uint16)):
        assert {row["kind"] for row in peaks(curves, "--roi", "grid:0,0,600,100,1,100")} == {"peak"}


def test_edits_are_for_one_lane_and_survive_saving(tmp_path):
    curve = SLOPE + band(100, 5, 3000) + band(300, 5, 1000) + band(500, 5, 100)
    image, saved = save(tmp_path, np.array([curve, curve])), tmp_path / "gel.transect"
    options = ["--roi", "a=rect:0,0,600,1", "--roi", "b=rect:0,1,600,1", "--prominence", 20]
    rows = table("peaks", *options, "--add-peak", "b=500", "--remove-peak", "b=102",
                 "--add-peak", 300.5, "--save-analysis", saved, image)
    assert [row["roi"] + row["kind"] for row in rows] == ["apeak", "apeak", "bpeak", "badded"]
    assert column(rows, "share") == pytest.approx([75, 25, 1000 / 11, 100 / 11], 0.002)
    assert table("run", saved, image) == rows
    moved = table("peaks", *options, "--remove-peak", 300, "--add-peak", 302, image)[:2]
    assert column(moved, "share") == pytest.approx([75, 25], 0.002)
    assert moved[1]["position"] == "302"
    assert "called 'c'" in failure("peaks", *options, "--add-peak", "c=5", image, status=2)
    said = run("peaks", "--add-peak", 600, "--remove-peak", 200, image).stderr.decode()
    assert "outside the profile" in said and "no peak to remove at 200" in said


@pytest.mark.parametrize("curve", [np.zeros(600), np.ones(1), SLOPE])
def test_a_band_added_to_nothing_has_no_area(peaks, curve):
    row, = peaks(curve, "--add-peak", 0)
    assert float(row["net_area"]) == pytest.approx(0, abs=1e-9)


# Model-labelled: the rows of the bands that show in each lane, by its left edge.
LADDER = [185, 197, 212, 224, 241, 269, 313, 347, 377, 400, 427, 445, 478, 502, 526, 556, 580]
LANES = {345: [186, 198, 214, 226, 243, 271, 316, 351, 381, 405, 420, 431, 450, 464, 484, 510, 534,
               564, 591], 572: sorted(LADDER + [457]), 798: LADDER, 1025: LADDER}


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs the corpus")
@pytest.mark.parametrize("left", LANES)
def test_every_band_of_a_real_gel(peaks, left):
    gel = np.array(Image.open(Path(os.environ["TRANSECT_CORPUS"]) / "gel/ladder_reference_gel.tif"))
    for pixels, options in (gel, []), (255 - gel, ["--dips"]):
        rows = peaks(pixels, "--axis", "rows", "--roi", f"rect:{left},150,85,500", *options)
        assert column(rows, "position") == pytest.approx(LANES[left], abs=3.5)
