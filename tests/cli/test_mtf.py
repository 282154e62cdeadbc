"""mtf against edges whose blur is a Gaussian, whose MTF is exp(-2 π² σ² f²)."""
import os
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from support import column, failure, parse, run, save, table


def frequency_at(level, sigma):
    return np.sqrt(-np.log(level) / 2) / (np.pi * sigma)


def edge(degrees, sigma, shape=(120, 100), low=1000, high=9000):
    y, x = np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2
    turn = np.radians(degrees)
    return low + (high - low) * ndtr((x * np.cos(turn) - y * np.sin(turn) - 0.3) / sigma)


def measure(folder, pixels, *options):
    done = run("mtf", *options, save(folder, pixels))
    assert done.returncode == 0, done.stderr
    return parse(done.stdout), done.stderr.decode()


@pytest.mark.parametrize("sigma", [0.5, 1, 4])
def test_gaussian_edges_at_every_kind_of_angle(tmp_path, sigma):
    # At slopes of 1 in 4, 3 and 2 the pixels fall at only that many distances from the edge.
    angles = [2, -5, 8, 14.036, 18.435, 26.565, 40, 85, 97, 186]
    rows, messages = measure(tmp_path, np.stack([edge(a, sigma) for a in angles]), "--frame", "all")
    assert messages == ""
    for name, right in [("mtf50", frequency_at(0.5, sigma)), ("mtf10", frequency_at(0.1, sigma))]:
        np.testing.assert_allclose(column(rows, name), right, rtol=0.02)
    np.testing.assert_allclose(column(rows, "edge_10_90"), 2 * ndtri(0.9) * sigma,
                               rtol=0.01, atol=0.11)
    np.testing.assert_allclose(column(rows, "mtf_nyquist"), np.exp(-(np.pi * sigma) ** 2 / 2),
                               atol=0.01)
    np.testing.assert_allclose(column(rows, "edge_angle_deg"),
                               [min(a % 90, -a % 90) for a in angles], atol=0.05)


def test_the_curve_of_a_noisy_edge_in_a_round_region(tmp_path):
    pixels = edge(5, 1.2, (200, 200)) + np.random.default_rng(1).normal(0, 40, (200, 200))
    rows, messages = measure(tmp_path, pixels.astype(np.uint16), "--curve", "--roi",
                             "circle:100,100,60")
    frequencies = np.array(column(rows, "frequency"))
    assert (messages, frequencies[0], frequencies[-1]) == ("", 0, 1)
    np.testing.assert_allclose(np.array(column(rows, "mtf"))[frequencies <= 0.5],
                               np.exp(-2 * (np.pi * 1.2 * frequencies[frequencies <= 0.5]) ** 2),
                               atol=0.025)


def test_cycles_a_millimetre_and_the_device_that_ran(tmp_path):
    done = run("mtf", "--scale", "4um", "--device", "cpu", "--format", "json",
               save(tmp_path, edge(5, 1)))
    assert b'"host"' in done.stdout
    rows, _ = measure(tmp_path, edge(5, 1), "--scale", "4um")
    assert column(rows, "mtf50_per_mm") == pytest.approx([frequency_at(0.5, 1) * 250], rel=0.01)


def test_a_mosaic_is_measured_on_one_colour(tmp_path):
    pixels = edge(5, 1.5) * np.tile([[0.5, 1], [1, 0.3]], (60, 50))
    for channel in "green", "red":
        rows, _ = measure(tmp_path, pixels, "--bayer", "rggb", "--channel", channel)
        assert column(rows, "mtf50") == pytest.approx([frequency_at(0.5, 1.5)], rel=0.02)
    assert "--channel" in failure("mtf", "--bayer", "rggb", tmp_path / "image.npy")


NOISE = np.random.default_rng(2).normal(0, 1, (120, 100))
Y, X = np.indices((120, 100))


@pytest.mark.parametrize("pixels, message, has_number", [
    (edge(0.2, 1), "too near 0°", False),
    (edge(90, 1), "too near 0°", False),
    (edge(45, 1), "too near 45°", False),
    (NOISE, "too faint", False),
    (NOISE * 0, "too faint", False),
    (edge(5, 1, low=0, high=3) + NOISE, "too faint", False),
    (edge(5, 1) - np.roll(edge(5, 1), 20, 1) * (X >= 20) + 1000 * (X >= 20) + NOISE, "no edge",
     False),
    (edge(5, 1, (8, 100)), "too small", False),
    (ndtr(X - 30 - abs(Y - 60) * 0.5 - 0.1 * Y), "not straight", False),
    (edge(5, 0.6, low=0, high=12) + NOISE, "too faint", True),
    (edge(5, 1, low=20, high=400).clip(0, 255).astype(np.uint8), "clipped", True),
    (edge(5, 1, low=-40, high=200).clip(0, 255).astype(np.uint8), "clipped", True),
    ((edge(5, 1) + 20 * NOISE).clip(0, 7000).astype(np.uint16), "clipped", True),
    (np.repeat(edge(5, 1, low=20, high=200)[..., None], 3, 2).astype(np.uint8), "--linear", True),
    (ndtr(X - 50 - 0.1 * Y - (Y - 60) ** 2 / 2000), "curved", True),
    (edge(5, 1) * (1 + 0.002 * (X - 50)), "unevenly lit", True),
    (ndtr(X - 35 - 0.1 * Y) + ndtr(X - 55 - 0.1 * Y), "another step", True),
    (ndtr(X - 35 - 0.1 * Y) + 0.1 * ndtr(X - 55 - 0.1 * Y), "another step", True),
    (ndtr(X - 35 - 0.1 * Y) - 0.3 * ndtr(X - 60 - 0.1 * Y), "another step", True),
    (edge(5, 1) + 60000 * (X == 45) * (Y == 5), "hot or dead pixel", True),
    (edge(5, 6, (60, 30)), "too little room", True),
    (np.where(abs(Y - 60) < 7, edge(2, 0.5), np.nan), "too near 0°", False),
    (np.where(X[:60] == 50, np.nan, edge(2, 0.7, (60, 100))), "pixels with no value", True),
], ids=lambda value: value if isinstance(value, str) else "")
def test_an_edge_that_will_not_do_says_why(tmp_path, pixels, message, has_number):
    rows, messages = measure(tmp_path, pixels)
    assert message in messages and bool(rows[0]["mtf50"]) == has_number


@pytest.mark.parametrize("degrees, rows, channel, message", [
    (1.5, 60, "red", "too near 0°"), (26.565, 60, "red", "too few pixels"),
    (4, 40, "blue", "too few pixels"), (1.5, 60, "green", ""), (26.565, 60, "green", ""),
    (5, 120, "red", "")])
def test_a_sharp_edge_in_a_mosaic_is_right_or_says_why(tmp_path, degrees, rows, channel, message):
    found, messages = measure(tmp_path, edge(degrees, 0.5, (rows, 80)), "--bayer", "rggb",
                              "--channel", channel)
    assert message in messages
    if not message:
        assert messages == ""
        assert column(found, "mtf50") == pytest.approx([frequency_at(0.5, 0.5)], rel=0.02)


def test_sharpening_and_flare_are_part_of_the_blur(tmp_path):
    sharpened, flared = 2 * edge(5, 1) - edge(5, 3), 0.8 * edge(5, 1) + 0.2 * edge(5, 8)
    rows, messages = measure(tmp_path, np.stack([sharpened, flared]) + 20 * NOISE, "--frame", "all")
    f = np.linspace(0.3, 0.1, 200)
    narrow, halo, flare = (np.exp(-2 * (np.pi * sigma * f) ** 2) for sigma in (1, 3, 8))
    right = [np.interp(0.5, mtf, f) for mtf in (2 * narrow - halo, 0.8 * narrow + 0.2 * flare)]
    assert messages == "" and column(rows, "mtf50") == pytest.approx(right, rel=0.02)


def test_find_maps_a_chart_whose_blur_grows_and_whose_light_falls(tmp_path):
    y, x = np.indices((420, 640))
    cosine, sine = np.cos(np.radians(5)), np.sin(np.radians(5))
    pixels, right = np.full(x.shape, 40000.0), []
    for i, (cx, cy) in enumerate((cx, cy) for cy in (110, 310) for cx in (110, 320, 530)):
        sigma = 0.7 + 0.35 * i
        u, v = (x - cx) * cosine + (y - cy) * sine, (y - cy) * cosine - (x - cx) * sine
        pixels -= (30000 - 3500 * i) * ndtr((50 - abs(u)) / sigma) * ndtr((50 - abs(v)) / sigma)
        right += [(cx + du * cosine - dv * sine, cy + du * sine + dv * cosine, sigma)
                  for du, dv in [(50, 0), (-50, 0), (0, 50), (0, -50)]]
    pixels += np.random.default_rng(3).normal(0, 30, x.shape)
    rows, messages = measure(tmp_path, pixels.astype(np.uint16), "--find")
    assert (len(rows), messages) == (24, "")
    for ex, ey, sigma in right:
        row, = [r for r in rows if np.hypot(float(r["x"]) - ex, float(r["y"]) - ey) < 3]
        assert float(row["mtf50"]) == pytest.approx(frequency_at(0.5, sigma), rel=0.02)
    rows, messages = measure(tmp_path, NOISE, "--find")
    assert rows == [] and "no slanted edge" in messages


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs the corpus")
@pytest.mark.parametrize("name, mtf50, mtf10, curve, degrees", [
    ("mtf/Test_edge1_mono.tif", 0.28400, 0.433, [0.831, 0.680, 0.483, 0.039], 5.5),
    ("mtf/h_edge.tif", 0.19815, 0.332, [0.833, 0.494, 0.155, 0.024], 5.4),
    ("mtf/v_edge_mono.tif", 0.19804, 0.328, [0.831, 0.493, 0.159, 0.021], 5.4),
    ("edge/slant.png", 0.47467, np.nan, [0.972, 0.890, 0.766, 0.462], 6.0)])
def test_real_edges_agree_with_sfrmat5(name, mtf50, mtf10, curve, degrees):
    path = Path(os.environ["TRANSECT_CORPUS"], name)
    rows = table("mtf", path)
    assert column(rows, "mtf50") == pytest.approx([mtf50], rel=0.02)
    assert column(rows, "mtf10") == pytest.approx([mtf10], rel=0.04, nan_ok=True)
    assert column(rows, "edge_angle_deg") == pytest.approx([degrees], abs=0.2)
    points = table("mtf", "--curve", path)
    assert np.interp([0.1, 0.2, 0.3, 0.5], column(points, "frequency"),
                     column(points, "mtf")) == pytest.approx(curve, abs=0.02)


def test_a_report_has_the_curve_of_a_summary(tmp_path):
    y, x = np.indices((60, 60))
    edge, report = 100 + 800 * ndtr(x - 0.1 * y - 27), tmp_path / "lens.html"
    assert run("mtf", save(tmp_path, edge), "--report", report).returncode == 0
    assert "MTF by frequency" in report.read_text()


@pytest.mark.parametrize("options", [
    "--limit mtf50=0.2..", "--find --limit mtf50=0.2..", "--curve --limit mtf=0.01.."])
def test_an_image_without_an_edge_fails_its_limits(tmp_path, options):
    done = run("mtf", *options.split(), save(tmp_path, np.full((80, 80), 9.0)))
    assert (done.returncode, [row["pass"] for row in parse(done.stdout)]) == (3, ["false"])
