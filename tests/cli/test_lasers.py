"""m2 and beam --stability, against beams whose widths follow from Gaussian optics."""
import hashlib

import numpy as np
import pytest
import tifffile
from scipy.optimize import curve_fit

from lasers import LIGHT_MM, Z, diameter_um, spot
from support import column, failure, parse, run, save, table

HEADER = "z_mm,d_x_um,d_y_um\n"


def as_text(z, d_x, d_y):
    return HEADER + "".join(f"{a},{b},{c}\n" for a, b, c in zip(z, d_x, d_y))


def m2_of(folder, text, wavelength="633nm", encoding="utf-8"):
    (folder / "widths.csv").write_bytes(text.encode(encoding))
    return run("m2", "--wavelength", wavelength, "--table", folder / "widths.csv")


def test_an_astigmatic_beam_from_its_images(tmp_path):
    beams = [(1.2, 300, 100), (1.8, 400, 110)]
    frames = [spot(*(diameter_um(z, *beam) / 20 for beam in beams)) for z in Z]
    stack, places = save(tmp_path, np.stack(frames)), ",".join(map(str, Z))
    options = ["m2", "--wavelength", "0.633um", "--z", places]
    done = run(*options, "--scale", "0.02mm", stack)
    rows = parse(done.stdout)
    assert ([row["axis"] for row in rows], done.stderr) == (["x", "y"], b"")
    for row, (m2, waist, z0) in zip(rows, beams):
        angle = 4 * m2 * LIGHT_MM / (np.pi * waist / 1000)
        names = ["m2", "waist_um", "z0_mm", "rayleigh_mm", "divergence_mrad"]
        assert [float(row[name]) for name in names] == pytest.approx(
            [m2, waist, z0, waist / 1000 / angle, 1000 * angle], rel=0.002)
    saved, report = tmp_path / "laser.transect", tmp_path / "laser.html"
    run(*options, "--scale", "20um", "--limit", "m2=..1.5", "--save-analysis", saved, stack)
    failure("run", saved, "--report", report, stack, stack)
    assert not report.exists()
    assert run("run", saved, "--report", report, stack).returncode == 3
    for words in "Fail: 1 of 2 results", "Diameter (µm) by z (mm)", "image.npy, 10 frames":
        assert words in report.read_text()
    assert "--scale" in failure(*options, stack)
    assert "there are 9 frames" in failure(*options, "--scale", "20um", "--frame", "1:", stack)
    assert "more frames" in failure(*options, "--scale", "20um", stack, stack)


def test_a_thin_beam_that_is_turned_a_little_draws_a_warning(tmp_path):
    # At 10° the wide axis loses 1 %, but the narrow one gains 11 %, and so its M² gains 24 %.
    y, x = np.indices((256, 256)) - 127.5
    for degrees, warns in (1, False), (10, True):
        cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        square = ((x * cosine - y * sine) / 3) ** 2 + (x * sine + y * cosine) ** 2
        frames = [100 + 5000 * np.exp(-8 * square / (d / 40) ** 2)
                  for d in diameter_um(Z, 1, 300, 100)]
        done = run("m2", "--wavelength", "633nm", "--scale", "40um", "--z", ",".join(map(str, Z)),
                   save(tmp_path, np.stack(frames)))
        assert column(parse(done.stdout), "m2")[1] == pytest.approx(1 + 8 * sine ** 2, rel=0.002)
        assert (b"axes are not the image's" in done.stderr) == warns


def test_the_error_is_that_of_scipys_fit(tmp_path):
    widths = diameter_um(Z, 1.5, 300, 100) * np.random.default_rng(1).normal(1, 0.01, Z.size)
    fit, covariance = curve_fit(lambda z, *beam: diameter_um(z, *beam) ** 2, Z, widths ** 2,
                                [1, 250, 90], sigma=widths ** 2)
    row = parse(m2_of(tmp_path, as_text(Z, widths, widths)).stdout)[0]
    assert [float(row["m2"]), float(row["m2_error"])] == pytest.approx(
        [fit[0], np.sqrt(covariance[0, 0])], rel=1e-4)


def test_ophirs_published_measurement(tmp_path):
    done = m2_of(tmp_path, as_text([100, 120, 140, 160, 180, 400, 420, 440, 460, 480],
                                   [297, 266, 254, 259, 273, 845, 909, 973, 1038, 1102],
                                   [300, 269, 256, 257, 273, 840, 905, 969, 1031, 1096]))
    rows = parse(done.stdout)
    assert done.stderr == b""
    assert column(rows, "m2") == pytest.approx([1.0108, 1.0131], abs=0.005)
    assert column(rows, "waist_um") == pytest.approx([252.9, 253.8], rel=0.02)
    assert column(rows, "z0_mm") == pytest.approx([148.2, 149.6], abs=5)
    assert column(rows, "divergence_mrad") == pytest.approx([3.221, 3.218], rel=0.02)
    assert column(rows, "rayleigh_mm") == pytest.approx([78.5, 78.9], rel=0.03)


def test_a_table_of_widths_is_plotted_in_a_report(tmp_path):
    (widths := tmp_path / "widths.csv").write_text(CLEAN)
    saved, first, second = (tmp_path / name for name in ("m2.transect", "1.html", "2.html"))
    printed = run("m2", "--wavelength", "633nm", "--table", widths, "--report", first,
                  "--save-analysis", saved).stdout
    assert run("run", saved, "--report", second).stdout == printed
    for report in first, second:
        for words in ("Diameter (µm) by z (mm)", ">1.500 ± ",
                      hashlib.sha256(widths.read_bytes()).hexdigest()):
            assert words in report.read_text()
    assert "file of its own" in failure("m2", "--wavelength", "633nm", "--table", widths,
                                        "--report", first, "--save-analysis", first, status=2)


WIDTHS = diameter_um(Z, 1.5, 300, 100).round(2)
CLEAN = as_text(Z, WIDTHS, WIDTHS)


@pytest.mark.parametrize("text, encoding", [
    (CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "utf-8-sig"),
    (CLEAN.replace(",", "\t"), "utf-16"),
    (CLEAN.replace(",", "  "), "utf-8"),
    ("Bench 2, Tuesday\n\n" + CLEAN.upper().replace("\n", "\n,,\n") + "# done\n", "utf-8"),
    (CLEAN.replace(HEADER, '"z (mm)","D x (µm)","D y (µm)"\n'), "latin-1"),
    ("note,d_y_um,z_mm,d_x_um\n" + "".join(f"ok,{d},{z},{d}\n" for z, d in zip(Z, WIDTHS)),
     "utf-8"),
], ids=range(6))
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    done = m2_of(tmp_path, text, encoding=encoding)
    assert column(parse(done.stdout), "m2") == pytest.approx([1.5, 1.5], rel=1e-4), done.stderr


@pytest.mark.parametrize("text, status, message", [
    (as_text(Z[:5], WIDTHS, WIDTHS), 0, "do not cover both the waist and the far field"),
    (as_text(Z, WIDTHS / 2, WIDTHS), 0, "in x M² is below 1"),
    (as_text(Z, WIDTHS, WIDTHS[[0, 1, 2, 5, 4, 3, 6, 7, 8, 9]]), 0, "in y the widths lie"),
    (as_text(Z, Z * 0 + 300, WIDTHS), 0, "in x the widths have no waist"),
    (as_text(Z[:2], WIDTHS, WIDTHS), 0, "3 places or more"),
    (CLEAN + "500,,900\n", 0, "only 10 of the 11 planes"),
    (CLEAN.replace("z_mm", "z_cm"), 1, "no line has the column names z_mm"),
    (CLEAN + "500,wide,900\n", 1, "line 12: d_x_um is 'wide'"),
    (CLEAN + "500,900,5,900,5\n", 1, "more cells than the header"),
    (CLEAN + "500,-1,900\n", 1, "diameters above 0"),
], ids=range(10))
def test_doubtful_planes_are_named(tmp_path, text, status, message):
    done = m2_of(tmp_path, text)
    assert done.returncode == status and message in done.stderr.decode()


def test_wrong_usage_and_the_table_is_never_replaced(tmp_path):
    assert m2_of(tmp_path, CLEAN, wavelength="633").returncode == 2
    given = ["m2", "--wavelength", "633nm", "--table", tmp_path / "widths.csv"]
    assert "takes the place of" in failure(*given, "image.npy", status=2)
    assert "--wavelength" in failure(given[0], *given[3:], status=2)
    failure(*given, "--force", "-o", tmp_path / "widths.csv")
    assert (tmp_path / "widths.csv").read_text() == CLEAN
    for _ in range(2):
        assert run(*given, "--limit", "m2=..1.3", "-o", tmp_path / "m2.csv").returncode == 3


def test_stability_leaves_out_a_frame_without_a_beam(tmp_path):
    d, x, y = np.random.default_rng(2).normal([60, 120, 130], [2, 3, 0.5], (8, 3)).T
    frames = [spot(each[0], 30, *each[1:]) for each in zip(d, x, y)] + [np.full((256, 256), 100.0)]
    done = run("beam", "--stability", "--scale", "2um", save(tmp_path, np.stack(frames)))
    row, = parse(done.stdout)
    right = [x.mean(), y.mean(), x.std(ddof=1), y.std(ddof=1), d.std(ddof=1)]
    assert list(row)[:6] == ["frames", "x", "y", "sd_x", "sd_y", "sd_d_major"]
    assert list(map(float, row.values())) == pytest.approx(
        [8, *right, *np.multiply(right, 2)], rel=1e-3)
    assert b"1 of the frames had no beam" in done.stderr
    assert table("beam", "--stability", save(tmp_path, frames[0]))[0]["sd_x"] == ""
    assert "leave out --widths" in failure("beam", "--stability", "--widths", tmp_path, status=2)


def test_stability_keeps_to_the_first_frames_scale(tmp_path):
    for name, size, unit in ("1.tif", 2, "um"), ("2.tif", 0.002, "mm"):
        tifffile.imwrite(tmp_path / name, spot(60, 30).astype(np.float32), imagej=True,
                         resolution=(1 / size, 1 / size), metadata={"unit": unit})
    row, = table("beam", "--stability", tmp_path)
    assert (float(row["x_um"]), float(row["sd_x_um"])) == pytest.approx((255, 0), abs=1e-3)
