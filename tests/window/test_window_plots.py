"""Pinned curves, bands, channels, axes, the table and figures: from the pointer to the files."""
import subprocess
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose
from PIL import Image
from scipy import ndimage

import pictures
from support import column, parse, run

SVG = "{http://www.w3.org/2000/svg}"


def copied(window, name, key="ctrl+c"):
    """The plotted table, once it has this column."""
    def with_column():
        rows = parse(window.copy(key), "\t")
        return rows if name in rows[0] else None
    window.find("Measured on .*")
    return window.until(with_column, f"the column {name}")


def command_output(window):
    """What the line from Copy as Command prints in a plain shell."""
    window.key("ctrl+alt+c")
    window.until(lambda: b"transect-cli" in window.desktop.clipboard(), "the command")
    return subprocess.run(["sh", "-c", window.desktop.clipboard()], capture_output=True,
                          check=True).stdout


def is_blue(picture):
    return picture[..., 2] - picture[..., 0] > 100


def test_spread_channels_and_normals(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png", (48, 80, 3))
    window = launch("a.png", "--device", "host")
    window.measured()
    at = window.locator(pixels.shape)
    window.drag(at(10, 7), at(49, 30))
    window.measured((10, 7, 40, 24))
    part = pixels[7:31, 10:50].astype(float)
    same = [tmp_path / "a.png", "--region", "10,7,40,24", "--device", "host"]

    def tinted():
        picture = window.picture("Column profile")
        return (picture[..., 2] - picture[..., 0] > 35).mean()

    before = tinted()
    window.choose("Plot Options", "Spread")
    luma = part @ [0.2126, 0.7152, 0.0722]
    rows = copied(window, "sd")
    assert_allclose([column(rows, name) for name in ("min", "max", "sd")],
                    [luma.min(0), luma.max(0), luma.std(0, ddof=1)], rtol=1e-6)
    window.until(lambda: tinted() > before + 0.1, "a band")
    assert command_output(window) == run("profile", *same, "--spread").stdout

    window.key("b", "shift+c")
    rows = copied(window, "blue", "ctrl+shift+c")
    assert_allclose([column(rows, name) for name in ("red", "green", "blue")], part.mean(1).T)
    assert window.export("rgb.csv") == command_output(window)

    window.key("shift+n")
    normals = part * 2 / 255 - 1
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = np.where(lengths < 0.1, 0, normals / lengths)
    for along, (axis, key) in enumerate([("columns", "ctrl+c"), ("rows", "ctrl+shift+c")]):
        rows, mean = copied(window, "nx", key), normals.sum(along)
        assert_allclose([column(rows, name) for name in ("nx", "ny", "nz")],
                        mean.T / np.linalg.norm(mean, axis=1), atol=1e-5)
        assert window.copy(key) == run("normal", *same, "--axis", axis, "--delimiter", "tab").stdout


def test_pins_across_regions_and_files(launch, tmp_path):
    name = "=a,\"<b>&_$c.png"
    first = pictures.noise(tmp_path / name).astype(float)
    second = pictures.noise(tmp_path / "b.png", seed=2).astype(float)
    window = launch(name, "--device", "host")
    window.measured()
    window.click("Pin the Curve to Compare")
    window.open(tmp_path / "b.png")
    window.find("b.png")
    at = window.locator(first.shape)
    window.drag(at(5, 5), at(24, 14))
    window.measured((5, 5, 20, 10))
    window.key("p", "ctrl+a")
    window.measured()
    window.drag(at(15, 20), at(34, 39))
    window.measured((15, 20, 20, 20))
    ours, pinned = np.full((2, 80), np.nan)
    ours[15:35], pinned[5:25] = second[20:40, 15:35].mean(0), second[5:15, 5:25].mean(0)
    rows = copied(window, f"pin1_mean {name}")
    assert_allclose(column(rows, f"pin1_mean {name}"), first.mean(0))
    assert_allclose(column(rows, "pin2_mean b.png · 20×10 at 5, 5"), pinned)

    window.choose("Pinned Curves", "Difference")
    assert_allclose(column(copied(window, "mean_minus_pin2"), "mean_minus_pin2"), ours - pinned)
    window.key("v", "alt+v", "shift+v")
    ours, pinned = ours[15:35], pinned[5:25]
    ratio = column(copied(window, "mean_normalised_over_pin2"), "mean_normalised_over_pin2")
    assert_allclose(ratio[:20], (ours / ours.max()) / (pinned / pinned.max()))
    assert window.export("all.csv") == command_output(window)

    window.key("shift+p", "shift+v")
    assert list(parse(window.copy(), "\t")[0]) == ["x", "sum", "mean", "count"]


def test_a_line_has_its_own_axis_and_a_table(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png").astype(float)
    window = launch("a.png", "--device", "host")
    window.measured()
    at = window.locator(pixels.shape)
    window.key("s", "l")
    window.drag(at(10, 5), at(50, 35))
    plot = window.box("Line profile", "image")
    window.rest()
    steps = np.linspace(0, 1, 51)
    expected = ndimage.map_coordinates(pixels, [5 + 30 * steps, 10 + 40 * steps], order=1)
    window.until(lambda: len(copied(window, "distance")) == 51, "the whole line")
    assert_allclose(column(copied(window, "distance"), "mean"), expected, rtol=1e-6)

    middle = (plot.x + plot.width // 2, plot.y + plot.height // 2)
    window.point((plot.x + plot.width // 5, middle[1]))
    window.find("x 18 +y 11 .*")
    window.desktop.xdotool("mousemove", *middle, "click", "--repeat", 3, "--delay", 1, 4)
    window.point((plot.x + 3, middle[1]))
    window.find("x 20 +y 12 .*")

    window.choose("Plot Options", "Table")
    window.find("distance")
    window.find(f"{expected[1]:.7g}")
    window.key("t")

    window.key("ctrl+e")
    dialog = window.until(lambda: window.desktop.window("^Export Line"), "the dialog")
    window.click_in(dialog, "For spreadsheets.*")
    window.desktop.xdotool("windowfocus", "--sync", dialog, "key", "alt+n")
    window.answer_dialog("^Export ", "ctrl+a", tmp_path / "line.csv")
    window.until((tmp_path / "line.csv").exists, "the file")
    assert (tmp_path / "line.csv").read_bytes() == run(
        "profile", tmp_path / "a.png", "--line", "10,5,50,35", "--device", "host",
        "--decimal-comma").stdout
    assert window.export("normal.csv", "ctrl+shift+n").startswith(b"nx;ny;nz")


def test_log_scale_locked_range_and_figures(launch, tmp_path):
    name = "<i>&\x01é.png"
    pictures.save(tmp_path / name,
                  np.tile(np.repeat([10, 100, 1000, 10000], 20).astype(np.uint16), (48, 1)))
    window = launch(name, "--device", "host", "--scale", "2.5um")
    window.measured()
    window.key("y", "alt+y")
    dialog = window.until(lambda: window.desktop.window("^Plot Range$"), "the dialog")
    window.desktop.xdotool("windowfocus", "--sync", dialog, "type", "1\t100000")
    window.key("Return")
    window.until(lambda: not window.desktop.window("^Plot Range$"), "the dialog to close")
    window.desktop.xdotool("windowfocus", "--sync", window.id)
    plot, at = window.box("Column profile", "image"), window.locator((48, 80))

    def heights(picture, xs):
        return np.array([1 - np.flatnonzero(is_blue(picture)[:, x]).mean() / len(picture)
                         for x in xs])

    def on_screen():
        return heights(window.picture("Column profile"),
                       [at(x, 0)[0] - plot.x for x in (10, 30, 50, 70)])

    decades = [0.2, 0.4, 0.6, 0.8]
    window.until(lambda: np.allclose(on_screen(), decades, atol=0.02), "a decade to each step")

    texts = {"".join(text.itertext()) for text in
             ElementTree.fromstring(window.export("a.svg", "ctrl+p")).iter(SVG + "text")}
    assert {"x (µm)", "Column mean (pixel value)", "<i>&\ufffdé.png", "150", "1000"} <= texts
    window.export("a.pdf", "ctrl+p")
    window.export("figure.png", "ctrl+p")
    for command in ("pdftotext a.pdf", "pdftoppm -png -singlefile a.pdf pdf",
                    "rsvg-convert -z 2 -o svg.png a.svg"):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert "x (µm)" in (tmp_path / "a.txt").read_text()
    for rendered in "figure.png", "pdf.png", "svg.png":
        picture = np.asarray(Image.open(tmp_path / rendered).convert("RGB")).astype(int)
        dark = picture.max(2) < 150
        ys, xs = np.flatnonzero(dark.mean(1) > 0.7), np.flatnonzero(dark.mean(0) > 0.7)
        inside = picture[ys[0]:ys[-1], xs[0]:xs[-1]]
        assert_allclose(heights(inside, inside.shape[1] * np.array([1, 3, 5, 7]) // 8), decades,
                        atol=0.01)

    window.desktop.xdotool("mousemove", plot.x + 5, plot.y + plot.height // 2, "keydown", "ctrl",
                           "click", 4, "keyup", "ctrl")
    window.rest()
    window.until(lambda: np.allclose(on_screen(), [0.125, 0.375, 0.625, 0.875], atol=0.02),
                 "the values to be magnified")
    window.key("shift+y")
    window.until(lambda: abs(on_screen()[0] - 0.08 / 1.16) < 0.02, "an automatic range")
    assert column(copied(window, "position_um"), "position_um") == list(2.5 * np.arange(80))
