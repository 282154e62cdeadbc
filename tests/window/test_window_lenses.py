"""The Sharpness and Beam quality cards."""
import hashlib
import json
import subprocess

import numpy as np
import pytest
from scipy.special import ndtr

from driver import HOST
from lasers import Z, diameter_um, spot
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


def test_the_edges_of_a_chart_are_labelled_on_the_image(launch, tmp_path):
    y, x = np.indices((300, 300)) - 149.5
    cosine, sine = np.cos(0.09), np.sin(0.09)
    inside = ndtr(80 - abs(x * cosine + y * sine)) * ndtr(80 - abs(y * cosine - x * sine))
    (tmp_path / "chart.transect").write_text(json.dumps({
        "version": 1, "measurements": [{"command": "mtf", "find": True}]}))
    window = launch("chart.transect", save(tmp_path, 900 - 700 * inside), *HOST)
    window.find("Sharpness", "image")
    canvas, at = window.box("Image", "image"), window.locator(x.shape)
    middles = [at(149.5 + 80 * along, 149.5 + 80 * down) for along, down in (
        (cosine, sine), (-cosine, -sine), (-sine, cosine), (sine, -cosine))]

    def has_labels():
        rows, columns = np.nonzero(abs(window.picture("Image") - [255, 214, 64]).max(2) < 3)
        near = [np.hypot(columns + canvas.x - mx, rows + canvas.y - my) < 30 for mx, my in middles]
        return np.any(near, 1).all() and np.any(near, 0).all()
    window.until(has_labels, "a label on each edge, and no other")


def test_the_caustic_is_plotted_and_reported_beside_one_frames_beam(launch, tmp_path):
    (folder := tmp_path / "planes").mkdir()
    planes = [save(folder, spot(d / 20, d / 20), f"{number}.npy")
              for number, d in enumerate(diameter_um(Z, 1.5, 300, 100))]
    (tmp_path / "widths.csv").write_text("z_mm,d_x_um,d_y_um\n" + "".join(
        f"{z},{d},{d}\n" for z, d in zip(Z, diameter_um(Z, 2, 300, 100))))
    (tmp_path / "laser.transect").write_text(json.dumps({
        "version": 1, "measurements": [
            {"command": "m2", "name": "given", "wavelength": "633nm", "table": "widths.csv"},
            {"command": "beam"}]}))
    window = launch("laser.transect", folder, *HOST)
    window.measured()
    window.choose("Measure", "Beam quality")
    positions = [key for z in Z for key in (*f"{z:.0f}", "space")]
    window.fill_form("Beam quality", *"633nm", "Tab", *positions, "Tab", *"20um")
    window.find("Beam quality", "image")
    window.find(r"1\.5\d* ± .*")
    chart = window.picture("Beam quality").astype(int)
    rows, columns = np.nonzero(np.ptp(chart[chart.shape[0] // 3:, :, :3], axis=2) > 60)
    assert np.ptp(columns) > 100 and columns[rows.argmax()] < columns.min() + np.ptp(columns) / 4
    report = window.export("laser.html", "ctrl+alt+r").decode()
    for words in ("Diameter (µm) by z (mm)", ">1.500 ± ", "The frames are taken together.",
                  "Fit x", hashlib.sha256(planes[-1].read_bytes()).hexdigest()):
        assert words in report
    line, = (line for line in window.copy("ctrl+alt+i", b"--table").splitlines()
             if b"--table" in line)
    assert column(parse(subprocess.check_output(line, shell=True)), "m2") == pytest.approx([2, 2])
