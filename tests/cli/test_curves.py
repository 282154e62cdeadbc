"""`peaks`, `measure`, `cursors` and `spectrum`, against SciPy and closed forms."""
import numpy as np
import pytest
from scipy import optimize, signal, special

from support import column, failure, parse, run, save, table

X = np.arange(400.0)
FWHM = 2 * np.sqrt(2 * np.log(2))


def bell(x, centre, sigma, amplitude=1.0, offset=0.0):
    return offset + amplitude * np.exp(-((x - centre) / sigma)**2 / 2)


def noise(seed, shape=len(X)):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.fixture
def of(tmp_path):
    """Runs a command on a curve or an image, and returns its rows."""
    return lambda command, values, *options: table(command, *options,
                                                   save(tmp_path, np.atleast_2d(values)))


@pytest.mark.parametrize("least", [0, 2.5])
@pytest.mark.parametrize("sign, options", [(1, []), (-1, ["--dips"])])
@pytest.mark.parametrize("curve", [noise(1, 3000), noise(2, 3000).cumsum(),
                                   noise(3, 3000).round(), np.repeat(noise(4).round(), 3)])
def test_prominences_and_widths_are_scipys(of, curve, sign, options, least):
    rows = of("peaks", curve, "--prominence", least, *options)
    tops, _ = signal.find_peaks(sign * curve)
    # Of tied tops the left one is the higher, which a slight tilt tells SciPy.
    tilted = sign * curve
    for top in tops:
        tilted[top] += 1e-9 * (2 - top / len(curve))
    tilted[:np.flatnonzero(np.diff(curve))[0] + 1] += 3e-9
    keep = signal.peak_prominences(tilted, tops)[0] >= least - 1e-8
    bases = signal.peak_prominences(tilted, tops[keep])
    assert column(rows, "height") == list(curve[tops[keep]])
    assert column(rows, "prominence") == pytest.approx(bases[0], abs=1e-8)
    exact = sign * curve[tops[keep]] - np.maximum(*(sign * curve[base] for base in bases[1:]))
    widths, _, left, right = signal.peak_widths(sign * curve, tops[keep], 0.5, (exact, *bases[1:]))
    for name, wanted in ("fwhm", widths), ("left", left), ("right", right):
        assert column(rows, name) == pytest.approx(wanted, abs=1e-9)


HUMP = [5, 30, 80, 100, 98, 100, 97, 100, 80, 30, 5]


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("hump", [HUMP, [5, 30, 80, 99, 98, 101, 97, 100, 80, 30, 5],
                                  [5, 30, 100, 100, 100, 97, 100, 100, 100, 30, 5]])
@pytest.mark.parametrize("margin, options", [(0, []), (60, []), (0, ["--prominence", "10"])])
def test_the_tops_of_one_hump_are_one_peak(of, device, hump, margin, options):
    curve = np.pad(hump, margin, "edge").astype(np.uint8)
    row, = of("peaks", curve, "--device", device, *options)
    assert float(row["position"]) == pytest.approx(margin + 5, abs=0.2)
    assert float(row["prominence"]) == max(hump) - 5
    assert of("peaks", 255 - curve, "--dips", *options)[0]["position"] == row["position"]


def test_tied_tops_in_measure_and_in_a_rounded_hump(of):
    assert float(of("measure", np.array(HUMP, np.uint8))[0]["fwhm"]) == pytest.approx(7.1, abs=0.2)
    for seed in range(5):
        row, = of("peaks", (bell(X, 200, 60, 100, 20) + noise(seed)).round().astype(np.uint8))
        assert float(row["position"]) == pytest.approx(200, abs=1.5)


def bars(period, square, count=len(X)):
    """From 0 to 1, as pixels see them that each average over their own width."""
    wave = np.cos(2 * np.pi * (np.arange(16 * count) - 7.5) / 16 / period)
    return (wave > 0 if square else wave / 2 + 0.5).reshape(count, 16).mean(axis=1)


@pytest.mark.parametrize("square", [False, True])
@pytest.mark.parametrize("period", [2, 2.5, 3, 3.3, 4, 4.37, 5, 5.5, 6, 6.83, 7, 9, 12.2])
def test_every_fine_bar_is_found(of, period, square):
    for sign, options in (1, []), (-1, ["--dips", "--device", "cpu"]):
        curve = 1000 + 0.2 * X + sign * 500 * bars(period, square) + noise(9)
        tops, _ = signal.find_peaks(sign * curve, prominence=50)
        found = column(of("peaks", curve, *options), "position")
        assert len(tops) >= len(X) // period - 1
        assert found == pytest.approx(tops, abs=max(period / 2, 1))


@pytest.mark.parametrize("curve", [
    np.concatenate([np.pad(bars(period, True, 12 * period), 6) for period in (4, 5, 6, 3)]),
    np.pad(bars(4, True, 32), 100), bars(5, True, 26), 0.1 * bars(4.4, False),
    np.cos(2 * np.pi * (X / 9 + X**2 / 4000)) / 2, bars(5, False) * bell(X, 200, 150),
    np.concatenate([bars(4, True), bell(X[:150], 75, 6, 0.2)])])
def test_bars_in_groups_weak_bars_and_a_sweep(of, curve):
    curve = 500 * curve + noise(10, len(curve))
    assert len(of("peaks", curve)) == len(signal.find_peaks(curve, prominence=20)[0])


@pytest.mark.parametrize("period", [4, 5, 6])
def test_measure_and_spectrum_see_fine_bars(of, period):
    curve = 100 + 500 * bars(period, False) + noise(11)
    row, = of("measure", curve)
    assert float(row["fwhm_left"]) < curve.argmax() < float(row["fwhm_right"])
    assert float(row["fwhm"]) < period
    assert float(of("spectrum", curve, "--periods")[0]["period"]) == pytest.approx(period, 1e-3)


def test_no_kind_of_noise_is_taken_for_bars(of):
    random = np.random.default_rng(12)
    for curve in (noise(12, 100000), noise(13, 20000).round(), random.uniform(size=20000),
                  random.poisson(3, 20000).astype(np.uint8),
                  random.integers(2, size=20000).astype(np.uint8)):
        assert of("peaks", curve) == []


def test_peaks_are_placed_between_samples_and_have_areas(of):
    rows = of("peaks", bell(X, 100.3, 1.5, 50, 7) + bell(X, 250.75, 12, 20), "--scale", "2um")
    assert column(rows, "position") == pytest.approx([100.3, 250.75], abs=1e-6)
    assert column(rows, "position_um") == pytest.approx([200.6, 501.5])
    assert column(rows, "area") == pytest.approx(np.sqrt(2 * np.pi) * np.array([75, 240]), 0.002)


@pytest.mark.parametrize("seed", range(4))
def test_the_default_ignores_noise(of, seed):
    assert of("peaks", noise(seed, 5000)) == []
    assert of("peaks", noise(seed, (300, 300)), "--line", "3,8,290,200") == []
    assert of("peaks", noise(seed, (300, 300)), "--radial", "150,150") == []
    shot = np.random.default_rng(seed).poisson(bell(X, 120, 20, 4000, 2) + bell(X, 300, 4, 200))
    assert column(of("peaks", shot.astype(float)), "position") == pytest.approx([120, 300], abs=1)


@pytest.mark.parametrize("sigma", [2, 5.5, 25])
@pytest.mark.parametrize("grain, tolerance", [(0, 0.005), (5, 0.02)])
def test_a_gaussian_on_a_pedestal(of, sigma, grain, tolerance):
    row, = of("measure", bell(X, 150.4, sigma, 1000, 500) + grain * noise(5))
    assert float(row["fwhm"]) == pytest.approx(FWHM * sigma, rel=tolerance)
    assert float(row["centroid"]) == pytest.approx(150.4, abs=tolerance * sigma)
    assert row["edge_10_90"] == "" and row["notes"].startswith("edge_10_90: ")


@pytest.mark.parametrize("options", [[], ["--axis", "rows"], ["--line", "20,30,230,170"],
                                     ["--radial", "125,100"]])
def test_every_shape_of_profile(of, options):
    rows, columns = np.indices((220, 260))
    spot = bell(np.hypot(columns - 125, rows - 100), 0, 12, 900, 50)
    row, = of("measure", spot, "--scale", "0.5mm", *options)
    for name in "fwhm_mm", "fit_fwhm_mm":
        assert float(row[name]) == pytest.approx(FWHM * 6, rel=0.005)


@pytest.mark.parametrize("amplitude, options", [(80, []), (-80, ["--dips"])])
def test_the_fit_and_its_errors_are_scipys(of, amplitude, options):
    curve = bell(X, 210, 17, amplitude, 300) + 2 * noise(6)
    best, covariance = optimize.curve_fit(bell, X, curve, [200, 15, amplitude, 290])
    row, = of("measure", curve, *options)
    names = ["fit_centre", "fit_sigma", "fit_amplitude", "fit_offset"]
    assert [float(row[name]) for name in names] == pytest.approx(best, rel=1e-6)
    assert [float(row[name + "_error"]) for name in names] == pytest.approx(
        np.sqrt(np.diag(covariance)), rel=1e-3)
    assert float(row["fit_residual"]) == pytest.approx((curve - bell(X, *best)).std(ddof=4))


@pytest.mark.parametrize("sigma", [2, 9, -20])
def test_a_blurred_edge(of, sigma):
    row, = of("measure", 100 + 200 * special.ndtr((X - 180.3) / sigma))
    assert float(row["edge_10_90"]) == pytest.approx(2.563 * abs(sigma), rel=0.005)
    assert float(row["edge_50"]) == pytest.approx(180.3, abs=0.01)
    assert [float(row["contrast"]), float(row["uniformity"])] == pytest.approx([0.5, 1 / 3])
    assert row["fwhm"] == row["fit_sigma"] == ""


@pytest.mark.parametrize("curve, reason", [
    (np.full(50, 0.1), "is flat"), (np.full(50, np.nan), "no values"), ([3.0], "one sample"),
    (noise(7), "of the noise"), (X, "does not level off"), (X // 100 % 2, "more than one edge")])
def test_what_a_curve_lacks_is_empty_and_has_a_reason(of, curve, reason):
    row, = of("measure", curve)
    assert row["edge_10_90"] == "" and reason in row["notes"]
    if "more than" not in reason:
        assert row["centroid"] == row["fwhm"] == row["fit_sigma"] == ""
        assert of("peaks", curve) == of("spectrum", curve, "--periods") == []


@pytest.mark.parametrize("command", ["peaks", "measure", "spectrum", "uniformity"])
def test_saturation_is_a_warning(tmp_path, command):
    pixels = np.tile(np.minimum(bell(X, 200, 20, 400), 255).astype(np.uint8), (5, 1))
    done = run(command, save(tmp_path, pixels))
    assert f"{np.sum(pixels == 255)} pixels are saturated" in done.stderr.decode()


def test_gaps_are_bridged_with_a_warning(tmp_path):
    curve = np.where(X % 50 == 7, np.nan, bell(X, 200, 20))
    done = run("measure", save(tmp_path, curve[None]))
    assert float(parse(done.stdout)[0]["fit_sigma"]) == pytest.approx(20)
    assert b"no value at 8" in done.stderr


def test_a_gap_on_one_flank_does_not_push_the_centroid_away(tmp_path):
    curve = np.where(abs(X - 220) < 5, np.nan, bell(X, 200, 20))
    row, = table("measure", save(tmp_path, curve[None]))
    assert float(row["centroid"]) == pytest.approx(200, abs=0.02)


def warnings_of(tmp_path, command, pixels, *options):
    done = run(command, *options, save(tmp_path, pixels))
    assert done.returncode == 0
    return done.stderr.decode()


def across_edge(degrees):
    """Each pixel's distance from a line through the middle, so many degrees off upright."""
    rows, columns = np.indices((200, 200)) - 99.7
    return columns * np.cos(np.radians(degrees)) - rows * np.sin(np.radians(degrees))


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("turned, options", [
    (False, []), (True, ["--axis", "rows"]), (False, ["--dips", "--region", "30,50,140,90"]),
    (False, ["--line", "20,100,180,100", "--width", "81"]),
    (True, ["--line", "100,180,100,20", "--width", "40"])])
def test_a_slanted_edge_has_a_warning(tmp_path, device, turned, options):
    for degrees, wanted in (5, "edge is slanted by 5°"), (-5, "by 5°"), (0, None):
        pixels = 100 + 1000 * special.ndtr(across_edge(degrees) / 1.5) + noise(14, (200, 200))
        said = warnings_of(tmp_path, "measure", pixels.T.copy() if turned else pixels, *options,
                           "--device", device)
        assert wanted in said if wanted else said == ""


@pytest.mark.parametrize("pixels, options, slanted", [
    (bell(across_edge(5), 0, 2), [], True), (across_edge(5) > 0, [], True),
    (special.ndtr(across_edge(0.5) / 1.5), [], True),  # 5.5 % wider
    (special.ndtr(across_edge(0.1) / 1.5), [], False),  # 0.2 %
    (special.ndtr(across_edge(1) / 12), [], False),  # 0.4 %
    (special.ndtr(across_edge(45) / 2), ["--line", "60,140,140,60", "--width", "41"], False),
    (special.ndtr(across_edge(5) / 2), ["--line", "20,100,180,100"], False),
    (special.ndtr(across_edge(0) / 3) + 0.5 * noise(15, (200, 200)), [], False),
    (bell(across_edge(30), 0, 8) * bell(across_edge(120), 0, 30), [], False)])
def test_only_a_slant_that_widens_has_a_warning(tmp_path, pixels, options, slanted):
    assert ("slanted" in warnings_of(tmp_path, "measure", 1.0 * pixels, *options)) == slanted


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("command, options", [
    ("measure", []), ("measure", ["--axis", "rows"]), ("peaks", []),
    ("measure", ["--line", "0,30,60,30", "--width", "9"])])
def test_a_width_across_lost_pixels_has_a_warning(tmp_path, device, command, options):
    star = bell(np.hypot(*(np.indices((61, 61)) - 30)), 0, 3, 1000)
    star[2, 3] = np.nan
    assert warnings_of(tmp_path, command, star, "--device", device, *options) == ""
    star[30, 30] = np.nan
    assert "have no value" in warnings_of(tmp_path, command, star, "--device", device, *options)


def test_an_edge_across_lost_pixels_has_a_warning(tmp_path):
    pixels = special.ndtr(across_edge(0) / 3)
    pixels[:50, 101] = np.nan
    assert "under the edge have no value" in warnings_of(tmp_path, "measure", pixels)


def test_cursors(of):
    row, = of("cursors", 3 * X + 1, "--between", "10.5,20.25", "--scale", "2um")
    assert [float(row[name]) for name in ("dx", "dy", "area", "dx_um")] == pytest.approx(
        [9.75, 29.25, 1.5 * (20.25**2 - 10.5**2) + 9.75, 19.5])
    row, = of("cursors", X, "--between", "10,400")
    assert row["area"] == row["dy"] == "" and "outside" in row["notes"]
    assert "A,B" in failure("cursors", "--between", "1", "a", status=2)


@pytest.mark.parametrize("length", [640, 1009, 20011])
@pytest.mark.parametrize("period", [2, 3, 17.37, 32])
def test_a_sine_reads_its_amplitude(of, length, period):
    x = np.arange(length)
    curve = 60000 + 0.01 * x + 3 * np.cos(2 * np.pi * x / period)
    assert max(column(of("spectrum", curve), "amplitude")) == pytest.approx(3, rel=0.011)
    row, = of("spectrum", curve, "--periods")
    assert [float(row["period"]), float(row["amplitude"])] == pytest.approx([period, 3], rel=5e-4)


def test_banding_of_a_tenth_of_the_noise_is_found(of):
    frame = 1000 + 20 * noise(8, (512, 512)) + 2 * np.sin(2 * np.pi * np.arange(512) / 23.5)
    row, = of("spectrum", frame, "--periods", "--scale", "2um")
    assert float(row["period_um"]) == pytest.approx(47, rel=0.005)
    assert float(row["amplitude"]) == pytest.approx(2, rel=0.15)
    assert of("spectrum", frame, "--periods", "--axis", "rows") == []
