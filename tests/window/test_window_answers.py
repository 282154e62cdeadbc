"""The Measure menu: each answer shown, drawn in its place, and exported as its command prints."""
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

import pictures
from actions import Actions
from driver import printed
from support import BUILD

SHAPE = (120, 200)
Y, X = np.indices(SHAPE)
GREEN, ORANGE, RED = (87, 227, 138), (230, 97, 0), (255, 122, 99)


def spot(x, y, sigma_x, sigma_y, height):
    return height * np.exp(-((X - x) / sigma_x)**2 / 2 - ((Y - y) / sigma_y)**2 / 2)


def save(path, values):
    pictures.save(path, np.clip(values, 0, 65535).round().astype(np.uint16))
    return path


def shows(window, title, wanted, tolerance):
    def close():
        try:
            return float(window.figure(title).split()[0]) == pytest.approx(wanted, abs=tolerance)
        except ValueError:
            return False
    window.until(close, f"{title} to be {wanted}")


def exported(window, title):
    return window.export(f"{title}.csv", button=f"Export {title}")


def places(window, name, colour):
    """The screen's x and y wherever a widget has this colour."""
    box = window.box(name, "image")
    rows, columns = np.nonzero(abs(window.picture(name) - colour).max(axis=2) < 12)
    return box.x + columns, box.y + rows


def test_the_beam_is_drawn_and_follows_a_watched_folder(launch, tmp_path):
    (tmp_path / "run").mkdir()
    path = save(tmp_path / "run/a.png", 100 + spot(90, 60, 10, 5, 30000))
    (stall := tmp_path / "stall").touch()
    window = launch("--watch", path.parent, "--device", "host", FAULT_STALL=str(stall),
                    LD_PRELOAD=str(BUILD / "tests/faults/libfault-layer.so"))
    window.measured()
    assert not window.lookup("D4σ major|First run only")
    window.key("shift+b")
    shows(window, "D4σ major", 40, 0.2)
    shows(window, "D4σ minor", 20, 0.1)
    shows(window, "Fit major", 40, 0.04)
    shows(window, "Fit minor", 20, 0.02)

    def drawn():
        at, (xs, ys) = window.locator(SHAPE), places(window, "Image", GREEN)
        return all((np.hypot(xs - x, ys - y) < 3).any() for x, y in (
            at(110, 60), at(90, 70), at(90 - 20 / 2**0.5, 60 - 10 / 2**0.5)))
    window.until(drawn, "the ellipse")
    assert exported(window, "Beam") == printed("beam", path)

    save(tmp_path / "next.png", spot(190, 60, 10, 5, 90000)).rename(tmp_path / "run/b.png")
    window.find(r"\d+ pixels are saturated.*\nThe beam is cut by the edge.*")
    window.until(lambda: places(window, "Image", RED)[0].size, "the doubtful ellipse")
    picture = np.array(Image.open(io.BytesIO(window.export("a.png", "ctrl+shift+g"))))
    banner = (picture[..., 0] > 150) & (picture[..., 1] < 60)
    assert [indices.min() for indices in np.nonzero(banner)] == pytest.approx([16, 16], abs=1)
    # The device is held up until the end, so this is no passing state that could be missed.
    window.click("CPU")
    window.find("On Host until CPU is ready")
    window.until(lambda: places(window, "Image", RED)[0].size, "the host's ellipse")
    window.find("D4σ major")
    window.click("Close Beam", "button")
    window.gone("D4σ major")
    window.key("ctrl+z")
    window.find("Close Beam")
    window.key("ctrl+alt+e")
    window.answer_dialog("^Export ", "ctrl+a", table := tmp_path / "all.csv")
    window.click("Host", "button")
    window.measured(device="Host")
    window.quit(meanwhile=lambda: window.dismiss("Exported all.csv, with a warning .*saturated.*"))
    assert table.read_bytes() == printed("profile", path.parent)


def test_a_mark_is_dimmed_while_its_answer_is_overdue(launch, tmp_path):
    pixels = np.zeros(SHAPE)
    pixels[60, 50], pixels[60, 150] = 2000, 1000
    window = launch(save(tmp_path / "a.png", pixels), save(tmp_path / "b.png", X),
                    "--device", "host",
                    FAULT_BUSY=str(busy := tmp_path / "busy"),
                    LD_PRELOAD=str(BUILD / "tests/faults/libmock-busy.so"))
    window.measured()
    at, mark = window.locator(SHAPE), np.array([255, 163, 71])

    def rings(x, colour):
        xs, ys = places(window, "Image", colour)
        return (np.hypot(xs - at(x, 60)[0], ys - at(x, 60)[1]) < 15).sum() > 20
    window.until(lambda: rings(50, mark), "the mark of the brightest pixel")
    busy.touch()
    window.drag(at(120, 30), at(180, 90))
    window.until(lambda: rings(50, 0.4 * mark) and not rings(50, mark), "the mark to be dimmed")
    window.key("ctrl+c")
    busy.unlink()
    window.until(lambda: rings(150, mark) and not rings(50, 0.4 * mark), "the new mark alone")
    expected = printed("profile", "--region", "120,30,61,61", "--delimiter", "tab",
                       tmp_path / "a.png")
    window.until(lambda: window.desktop.clipboard() == expected, "the new profile to be copied")

    # A copy that waits must not take the numbers of what is asked for next.
    busy.touch()
    window.key("Left", "ctrl+c", "Left")
    window.find("Could not copy: what is measured was changed.*")
    window.key("ctrl+c", "period")
    window.find("Could not copy: another image.*")
    busy.unlink()
    assert window.desktop.clipboard() == expected


def test_an_export_that_waits_for_a_stalled_device_outlasts_the_window(launch, tmp_path):
    paths = [save(tmp_path / f"{x}.png", 100 + spot(x, 60, 10, 5, 30000)) for x in (90, 92)]
    (tmp_path / "a.transect").write_text(json.dumps({
        "version": 1, "measurements": [{"command": "beam", "stability": True}]}))
    (stall := tmp_path / "stall").touch()
    window = launch("a.transect", *paths, "--device", "host", FAULT_STALL=str(stall),
                    LD_PRELOAD=str(BUILD / "tests/faults/libfault-layer.so"))
    shows(window, "Frames", 2, 0)
    actions = Actions(window)
    actions.activate("export-measurement", "beam")
    actions.activate("device", "cpu")
    window.answer_dialog("^Export ", "ctrl+a", table := tmp_path / "beam.csv")
    window.find("Reading all the frames…")
    window.quit()
    assert table.read_bytes() == printed("beam", "--stability", *paths)


def test_peaks_and_the_fit_follow_the_profile_and_say_why_not(launch, tmp_path):
    path = save(tmp_path / "a.png", 100 + spot(60, 50, 4, 8, 30000) + spot(150, 50, 6, 8, 3000))
    window = launch(path, "--device", "host")
    window.measured()
    window.key("e")
    at = window.locator(SHAPE)
    xs, _ = window.until(lambda: (found := places(window, "Column profile", ORANGE))[0].size
                         and found, "the peaks' marks")
    assert abs(xs - at(60, 0)[0]).min() < 2 and abs(xs - at(150, 0)[0]).min() < 2

    window.key("e", "shift+f")
    window.click("Rows")
    shows(window, "Fit σ", 8, 0.01)
    window.find("The profile has no step from one level to another")
    assert exported(window, "Width and Fit") == printed("measure", path, "--axis", "rows")
    figure = window.export("rows.svg", "ctrl+shift+p").decode()
    curve, key = re.findall(r'<path ([^>]*stroke-dasharray[^>]*?) d="', figure)
    assert ">Gaussian fit<" in figure and key == curve
    window.key("l")
    window.drag(at(20, 50), at(100, 50))
    shows(window, "FWHM", 2.3548 * 4, 0.1)
    names = window.names()
    for title, figures in ("Highest", ["30100", "at 40 px"]), ("Lowest", ["100", "at 0 px"]):
        assert names[names.index(f"{title} mean") + 1:][:2] == figures
    window.key("shift+e")
    window.find("Nothing stands out of the noise")


def test_cursors_are_dragged(launch, tmp_path):
    path = save(tmp_path / "a.png", 10 * X)
    window = launch(path, "--device", "host")
    window.measured()
    window.key("q")
    shows(window, "Distance", 133 - 66, 0)
    at, plot = window.locator(SHAPE), window.box("Column profile", "image")
    for start, end in (66, 20), (133, 170):
        window.drag((at(start, 0)[0], plot.y + 30), (at(end, 0)[0], plot.y + 30))
    shows(window, "Distance", 150, 0)
    shows(window, "Difference", 1500, 0)
    shows(window, "Area", 5 * (170**2 - 20**2), 0)
    assert exported(window, "Cursors") == printed("cursors", path, "--between", "20,170")


def test_banding_is_named(launch, tmp_path):
    grain = np.random.default_rng(1).normal(0, 20, SHAPE)
    path = save(tmp_path / "a.png", 1000 + 30 * np.sin(2 * np.pi * X / 12.5) + grain)
    window = launch(path, "--device", "host")
    window.measured()
    window.key("shift+s")
    window.find(r"12\.(5|49\d*|50\d*)", "label")
    assert exported(window, "Spectrum") == printed("spectrum", path)
    assert window.export("periods.csv", button="Export Periods…") == printed(
        "spectrum", path, "--periods")
    window.key("shift+s", "shift+j")
    shows(window, "Pixel SD", 20, 0.3)
    shows(window, "Column SD", 30 / 2**0.5, 0.5)
