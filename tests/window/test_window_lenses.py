"""The Sharpness card, which has no code of its own in the window."""
import numpy as np
import pytest
from scipy.special import ndtr

from driver import HOST
from support import column, parse, save


def test_the_curve_follows_a_region_from_a_sharp_edge_to_a_soft_one(launch, tmp_path):
    y, x = np.indices((200, 300))
    across = (x - 0.1 * y) / np.hypot(1, 0.1)
    pixels = 100 + 800 * (ndtr((across - 65) / 0.8) - ndtr((across - 215) / 2.5))
    window = launch(save(tmp_path, pixels).name, *HOST)
    window.measured()
    at = window.locator(pixels.shape)
    window.drag(at(35, 40), at(114, 159))
    window.measured((35, 40, 80, 120))
    window.choose("Measure", "Sharpness")

    def share_left_of_the_curve(sigma):
        right = np.sqrt(np.log(2) / 2) / (np.pi * sigma)
        window.until(lambda: abs(float(window.figure("MTF50").split()[0]) / right - 1) < 0.02,
                     f"an MTF50 of {right}")
        chart = window.picture("Sharpness").astype(int)
        rows, columns = np.nonzero(np.ptp(chart[..., :3], axis=2) > 60)
        halfway = abs(rows - (rows.min() + rows.max()) / 2) < 3
        return (columns[halfway].mean() - columns.min()) / np.ptp(columns), right

    assert np.allclose(*share_left_of_the_curve(0.8), atol=0.015)
    at = window.locator(pixels.shape)
    window.drag(at(75, 100), at(225, 100), release=False)
    assert np.allclose(*share_left_of_the_curve(2.5), atol=0.015)
    window.desktop.xdotool("mouseup", 1)
    rows = parse(window.export("mtf.csv", button="Export Sharpness"))
    assert column(rows, "edge_angle_deg") == pytest.approx([np.degrees(np.arctan(0.1))], abs=0.01)
