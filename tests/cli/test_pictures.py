"""`picture` and `run --report`, read back with other programs and checked against NumPy."""
import base64
import hashlib
import io
import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from support import ROOT, failure, run, save

OFFICE = ROOT / "data/samples/office.hdr"
HOSTILE = "<script>&\"'éfi"


def succeed(*arguments, status=0):
    done = run(*arguments)
    assert done.returncode == status, done.stderr.decode()
    return done


def svg_texts(data):
    return [node.text for node in ElementTree.fromstring(data).iterfind(".//{*}text")]


def pdf_pages(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True)
    return text.stdout.decode().split("\f")[:-1]


def analysis(folder, *measurements, **shared):
    path = folder / "job.transect"
    path.write_text(json.dumps({"version": 1, **shared, "measurements": measurements}))
    return path


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.rows, self.figures, self.marked, self.text = set(), [], [], [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        if tag == "img":
            kind, data = dict(attributes)["src"].split(",")
            assert kind == "data:image/svg+xml;base64"
            self.figures.append(svg_texts(base64.b64decode(data)))

    def handle_data(self, data):
        self.text += data
        if self.lasttag in ("td", "th", "strong") and data.strip():
            self.rows[-1].append(data)
        if self.lasttag == "strong" and data.strip():
            self.marked.append(data)


@pytest.mark.parametrize("scale, function", [("--no-log", lambda v: v), ("--log", np.log)])
def test_colours_are_the_scaled_values_and_a_contour_lies_at_its_level(tmp_path, scale, function):
    """Twelve hundred columns are drawn one to a pixel, and grey is a plain ramp."""
    ramp = np.arange(1200)
    pixels = np.tile(ramp[None, :, None], (300, 1, 3)).astype(np.float32)
    pixels[:50, :50] = np.nan
    succeed("picture", save(tmp_path, pixels), "--factor", 2, "--offset", 5, "--map", "grey",
            "--range", "100,2000", scale, "--contours", 305, "-o", tmp_path / "p.png")
    drawn = np.array(Image.open(tmp_path / "p.png").convert("RGB")).astype(int)
    top, left = np.argwhere((drawn == (0xc0, 0x61, 0xcb)).all(axis=2))[0]
    row = drawn[top + 290, left:left + 1200, 0]
    ends = function(np.array([100, 2000]))
    expected = 255 * np.clip((function(2.0 * ramp + 5) - ends[0]) / np.ptp(ends), 0, 1)
    differing = np.flatnonzero(abs(row - expected) > 1)
    assert 150 in differing and set(differing) <= {149, 150, 151}


def test_a_declared_luminance_has_decades_and_each_region_its_mean(tmp_path):
    succeed("picture", OFFICE, "--roi", "screen=circle:360,400,20", "-o", tmp_path / "p.svg")
    texts = svg_texts((tmp_path / "p.svg").read_bytes())
    assert {"cd/m²", "office.hdr", "1", "10", "100", "1000", "10000"} <= set(texts)
    screen = np.dot([0.265074126, 0.670114631, 0.064811243], [135, 140, 155])
    assert float(texts[texts.index("screen") + 1]) == pytest.approx(screen, rel=0.005)


@pytest.mark.parametrize("pixels", [np.zeros((1, 1)), np.full((3, 4), np.nan), np.ones((1, 9000)),
                                    np.array([[-1e308], [1e308]])])
def test_any_image_can_be_drawn(tmp_path, pixels):
    succeed("picture", save(tmp_path, pixels), "--log", "--contours", 0, "--unit", HOSTILE,
            "-o", tmp_path / "p.pdf")
    assert HOSTILE in pdf_pages(tmp_path / "p.pdf")[0]


@pytest.mark.parametrize("scale", ["--log", "--no-log"])
def test_the_legend_of_a_flat_image_near_the_largest_number_has_labels(tmp_path, scale):
    succeed("picture", save(tmp_path, np.full((2, 2), 1e308)), scale, "-o", tmp_path / "p.pdf")
    assert "100e306" in pdf_pages(tmp_path / "p.pdf")[0]


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "html"])
def test_a_drawing_replaces_only_another(tmp_path, suffix):
    image, out = tmp_path / f"image.{suffix}", tmp_path / f"out.{suffix}"
    Image.new("L", (4, 4), 7).save(image, "png")
    before = image.read_bytes()
    command = (["run", analysis(tmp_path, {"command": "stats"}), image, "--report"]
               if suffix == "html" else ["picture", image, "-o"])
    assert "this is an input" in failure(*command, image, "--force")
    out.write_bytes(before)
    assert "give --force" in failure(*command, out)
    assert "transect-module-drawing" in failure(*command, out, "--force",
                                                env={"TRANSECT_MODULES": str(tmp_path)})
    assert image.read_bytes() == out.read_bytes() == before
    succeed(*command, out, "--force")
    succeed(*command, out)
    assert "end" in failure(*command, tmp_path / "out.docx", status=2)


def test_a_report_has_the_verdict_the_numbers_and_the_files_as_text(tmp_path):
    pixels = np.tile(np.where(np.arange(40) < 20, 50.0, 100.0002), (10, 1))
    image = save(tmp_path, pixels + 3, HOSTILE + ".npy")
    dark = save(tmp_path, np.full_like(pixels, 3), "dark.npy")
    job = analysis(tmp_path, {"name": HOSTILE, "command": "stats", "limit": ["mean=..200"]},
                   {"command": "profile"}, dark="dark.npy", unit="<b>",
                   regions=[{"name": "left", "roi": "rect:0,0,20,10"},
                            {"name": "right", "roi": "rect:20,0,20,10"}])
    for name in "r.html", "r.pdf":
        succeed("run", job, image, "--calibrate", "left=100", "--report", tmp_path / name, status=3)
    page = Page(tmp_path / "r.html")
    assert not page.tags & {"script", "b", "link", "a"}
    assert [(row[0], row[3], row[-1]) for row in page.rows[1:3]] == [
        ("left", "100.0", "Pass"), ("right", "200.0004", "Fail")]
    assert {"left", "100.0", "right", "200.0", "<b>"} <= set(page.figures[0])
    assert {"Mean (<b>)", "x (px)"} <= set(page.figures[1])
    for text in page.text, "".join(pdf_pages(tmp_path / "r.pdf")):
        for words in ("Fail: 1 of 2 results", "Mean at most 200 <b>", HOSTILE + ".npy", "host (",
                      "multiplied by 2, so that region left reads 100", "Transect 0."):
            assert words in text
        for file in image, dark, job:
            assert hashlib.sha256(file.read_bytes()).hexdigest() in text
        assert str(tmp_path) not in text


def test_a_report_marks_the_numbers_that_fail_and_no_others(tmp_path):
    """The limit on the grid g is on its cells. The one on the region a is not on a_1."""
    image, report = save(tmp_path, np.uint8([[11, 22, 33, 44]])), tmp_path / "r.html"
    succeed("stats", image, "--roi", "g=grid:0,0,2,1,2,1", "--roi", "a=rect:2,0,1,1", "--roi",
            "a_1=rect:3,0,1,1", "--limit", "g:min=20..", "--limit", "a:mean=..40", "--limit",
            "a_1:count=2..", "--report", report, status=3)
    assert Page(report).marked == ["11", "Fail", "1", "Fail"]
    succeed("cursors", image, "--scale", "2um", "--limit", "dx=..2", "--report", report, status=3)
    page = Page(report)
    assert page.marked == ["Distance", "3", "px", "Outside its limits."]
    assert ["Distance", "6", "µm"] == page.rows[0][:3] and "Distance at most 2 px" in page.text
    succeed("profile", image, "--normalise", "--limit", "mean_normalised=0.3..", "--report", report,
            status=3)
    page = Page(report)
    assert page.marked == ["0.2500", "Fail"] and {"mean_normalised", "limit"} <= {*page.figures[1]}


def test_a_report_tells_of_an_empty_folder_and_of_the_offset_in_its_place(tmp_path):
    (tmp_path / "later").mkdir()
    succeed("stats", save(tmp_path, np.full((2, 2), 45)), tmp_path / "later", "--roi",
            "a=rect:0,0,2,2", "--calibrate", "a=100", "--offset", 10, "--limit", "mean=0..",
            "--report", tmp_path / "r.html", status=1)
    text = Page(tmp_path / "r.html").text
    assert "Incomplete: 1 of 2" in text and "Warning for later. Not measured" in text
    assert "multiplied by 2, and then 10 is added, so that region a reads 100" in text


def test_an_estimate_is_called_one_and_an_unread_file_is_no_pass(tmp_path):
    exif, photo = Image.Exif(), io.BytesIO()
    exif[0x8769] = {0x829a: 1 / 60, 0x829d: 4.0, 0x8827: 200}
    Image.new("RGB", (16, 16), (128, 128, 128)).save(photo, "jpeg", exif=exif)
    (tmp_path / "photo.jpg").write_bytes(photo.getvalue())
    (tmp_path / "cut.jpg").write_bytes(photo.getvalue()[:40])
    job = analysis(tmp_path, {"command": "stats", "limit": ["mean=1.."]}, luminance=True)
    succeed("run", job, tmp_path / "photo.jpg", tmp_path / "cut.jpg", "--report",
            tmp_path / "r.html", status=1)
    page = Page(tmp_path / "r.html")
    assert "Incomplete: 1 of 2 images could not be measured. This rests on an estim" in page.text
    assert "Warning for cut.jpg. Not measured: " in page.text
    assert "cd/m² (estimate)" in page.figures[0]
    assert "cannot be read twice" in failure("run", job, "-", "--report", tmp_path / "r.html",
                                             input=photo.getvalue())


def test_a_long_table_is_paginated_and_keeps_a_late_failure(tmp_path):
    frames = [Image.new("I;16", (2, 2), 5000 if index == 1090 else index) for index in range(1100)]
    frames[0].save(tmp_path / "stack.tif", save_all=True, append_images=frames[1:])
    job = analysis(tmp_path, {"command": "stats", "limit": ["mean=..2000"]}, frame="all")
    succeed("run", job, tmp_path / "stack.tif", "--report", tmp_path / "r.pdf", status=3)
    pages, rows = pdf_pages(tmp_path / "r.pdf"), []
    for number, page in enumerate(pages, 1):
        own = re.findall(r"^ *(\d+) +4 +0 +(\d+) .* (Pass|Fail)$", page, re.M)
        assert f"Page {number} of {len(pages)}" in page and (not own or "Verdict" in page)
        rows += own
    assert rows == [(str(i), str(i), "Pass") for i in range(1000)] + [("1090", "5000", "Fail")]
    text = "".join(pages)
    assert "Fail: 1 of 1100" in text and "1001 of the 1100 rows" in text
    assert "stack.tif, frame 1090: 2 × 2 pixels" in text
