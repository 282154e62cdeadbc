"""What -o may replace, and what it leaves alone."""
import gzip
import os
import re
import subprocess

import numpy as np
import pytest

from support import CLI, failure, run, save, table

PIXELS = np.arange(48, dtype=np.uint8).reshape(6, 8)


@pytest.fixture
def image(tmp_path):
    return save(tmp_path, PIXELS)


@pytest.mark.parametrize("name, content", [
    ("a.raw", PIXELS.tobytes()), ("a.txt", b"1 2\n3 4\n"), ("a.csv", b"x,y,value\n0,0,5\n"),
    ("a.stk", b"II*\0\x08\0\0\0"), ("a.tif.gz", gzip.compress(b"II*\0", mtime=0)),
    ("a", b"P5 1 1 255 \1"),
    ("a.tif", b"damaged"), ("a.json", b'{"version": 1}'), ("notes", b"any other business\n"),
    ("nul.bin", bytes(64)), ("blank.txt", b"\n1 2\n"), ("long", b"a " * 999),
    ("b.csv", b"x,y\n1,2\n"), ("c.csv", b"x,mean,count\n1,2,3\n"), ("d.csv", b"mean,sd,min\n"),
])
def test_another_file_needs_force(image, tmp_path, name, content):
    old = tmp_path / name
    old.write_bytes(content)
    (tmp_path / "link").symlink_to(old)
    for path in (old, tmp_path / "link"):
        message = failure("stats", "-o", path, image)
        assert str(path) in message and "--force" in message
    assert old.read_bytes() == content
    assert run("stats", "--force", "-o", old, image).returncode == 0
    assert old.read_bytes().startswith(b"count,skipped,")


def test_an_input_is_not_replaced_even_by_force(image, tmp_path):
    before, other = image.read_bytes(), save(tmp_path, PIXELS + 1, "other.npy")
    os.link(image, tmp_path / "twin")
    (tmp_path / "link").symlink_to(image)
    for output in ("twin", "link"):
        for inputs in ([image], ["--dark", image, other], ["--flat", image, other]):
            assert "is an input" in failure("profile", "--force", "-o", tmp_path / output, *inputs)
    with image.open("rb") as stdin:
        assert "is an input" in failure("profile", "--force", "-", "-o", image, stdin=stdin)
    assert image.read_bytes() == before


def test_every_command_can_be_rerun_onto_its_own_table(image, tmp_path):
    listing = run("--help").stdout.decode().split("Commands:")[1].split("\n\n")[0]
    lines = [[name, image] for name in re.findall(r"^  (\S+)", listing, re.M)
             if name not in ("devices", "bench", "run", "glare", "combine", "kymograph", "noise",
                             "cameras", "record", "m2", "picture")]
    assert len(lines) > 12
    lines += [[*words.split(), image] for words in (
        "profile --axis rows", "profile --axis frames", "profile --line 0,0,5,5",
        "profile --radial 2,2", "profile --frame all --file-column", "normal --axis rows",
        "normal --axis columns", "stats --format json", "stats --format text", "any --format json",
        "profile --delimiter tab", "profile --decimal-comma", "profile --delimiter |",
        "glare --factor 1 --projection equidistant --fov 180", "stats --summary", "mtf --curve",
        "mtf --find", "mtf --find --curve", "beam --stability", "profile --line 0,0,5,5 --spread",
        "glare --factor 1 --projection equidistant --fov 180 --sources")]
    lines += [["noise", image, image], ["cameras"]]
    (widths := tmp_path / "widths.csv").write_text("z_mm,d_x_um,d_y_um\n0,9,9\n")
    lines += [["m2", "--wavelength", "1um", "--table", widths]]
    lines += [["devices"], "bench sums --size 8 --iterations 1 --device host".split()]
    for index, line in enumerate(lines):
        out = tmp_path / f"{index}.out"
        for _ in range(2):
            done = run(*line, "-o", out)
            assert done.returncode == 0, (line, done.stderr)
            assert out.stat().st_size > 0
        if "json" not in line:
            out.rename(out.with_suffix(".csv"))
    # Nor does a folder of text images take any of these tables for one.
    image.unlink()
    widths.write_text("1,2\n3,4\n")
    assert [row["file"] for row in table("stats", tmp_path)] == [str(widths)]


def test_an_empty_file_a_device_and_standard_output_are_written(image, tmp_path):
    empty, log = tmp_path / "empty", tmp_path / "log"
    empty.touch()
    assert run("any", image, "-o", empty).returncode == 0
    assert empty.read_text() == "any\ntrue\n"
    assert run("any", image, "-o", os.devnull).returncode == 0
    assert run("any", image, "-o", "/dev/stdout").stdout == b"any\ntrue\n"
    log.write_text("before\n")
    with log.open("a") as appended:
        subprocess.run([CLI, "any", image, "-o", "/dev/stdout"], stdout=appended, check=True)
    assert log.read_text() == "before\nany\ntrue\n"


@pytest.mark.parametrize("made", [
    ["stats", "--percentiles", ",".join(str(n + 0.125) for n in range(64)), "--log"],
    ["any", "--decimal-comma", "--log"], ["any", "--format", "json", "-o"]], ids=range(3))
def test_rows_of_live_frames_are_replaced_only_by_force(image, tmp_path, made):
    log = tmp_path / "log"
    assert run(*made, log, "camera:Fake_1", "--count", 1).returncode == 0
    before = log.read_bytes()
    assert "is a log" in failure(made[0], image, "-o", log)
    failure("any", image, "--save-analysis", log)
    assert log.read_bytes() == before
    assert run("any", image, "-o", log, "--force").returncode == 0
    assert log.read_text() == "any\ntrue\n"
