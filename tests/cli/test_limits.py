"""Limits and their verdict, and warnings in the table."""
import numpy as np
import pytest

from support import failure, parse, run, save

ROIS = ["--roi", "a=rect:0,0,1,2", "--roi", "b:c=rect:1,0,1,2", "--roi", "g=grid:2,0,2,2,2,1"]


@pytest.fixture
def image(tmp_path):
    return save(tmp_path, np.uint8([[10, 20, 30, 40], [10, 20, 30, 44]]))


@pytest.mark.parametrize("limits, passes", [
    (["mean=10..42"], "tttt"), (["mean=10.5.."], "fttt"), (["mean=..30"], "tttf"),
    (["mean=-1e3..2e1"], "ttff"), (["a:mean=11..12"], "fttt"), (["b:c:sum=40..40"], "tttt"),
    (["g:sd=..1"], "tttf"), (["mean=15..", "g_1_1:max=..29"], "ftft"),
])
def test_each_row_gets_its_verdict(image, limits, passes):
    done = run("stats", *ROIS, *(f"--limit={limit}" for limit in limits), image)
    rows = parse(done.stdout)
    assert list(rows[0])[-1] == "pass"
    assert "".join(row["pass"][0] for row in rows) == passes
    assert done.returncode == (3 if "f" in passes else 0)


def test_an_empty_cell_and_an_empty_region_fail(image):
    for line in (["stats", "--region", "0,0,1,1", "--limit", "sd=.."],
                 ["peaks", "--roi", "circle:99,99,1", "--limit", "fwhm=1..9"]):
        done = run(*line, image)
        assert (done.returncode, parse(done.stdout)[0]["pass"]) == (3, "false")


def test_a_sum_is_compared_with_every_digit(tmp_path):
    path = save(tmp_path, np.full((1501, 1501), 2 ** 32 - 1, np.uint32))
    odd = (2 ** 32 - 1) * 1501 ** 2
    for limit, status in (f"{odd - 1}..{odd + 1}", 0), (f"{odd + 1}..", 3), (f"..{odd - 1}", 3):
        assert run("stats", "--limit", f"sum={limit}", path).returncode == status


def test_a_summary_has_limits_too(image):
    assert run("stats", *ROIS, "--summary", "--limit", "min_over_max=0.8..", image).returncode == 3
    assert run("stats", *ROIS, "--summary", "--limit", "min_over_max=0.2..", image).returncode == 0


def test_a_failed_file_outranks_a_failed_limit(image, tmp_path):
    done = run("stats", "--limit", "mean=..1", image, tmp_path / "gone")
    assert (done.returncode, len(parse(done.stdout))) == (1, 1)


@pytest.mark.parametrize("options, cause", [
    ("--limit meen=1..2", "no column 'meen'; did you mean mean?"),
    ("--limit p50=1..2", "no column 'p50'"),
    ("--limit z:mean=1..2", "no region 'z'"),
    ("--limit a:mean=1..2 --summary", "no rows for that region"),
    ("--limit a:mean=1..2 --only-roi g", "no rows for that region"),
    ("--limit mean=5", "LO..HI"), ("--limit mean=1-5", "LO..HI"), ("--limit =1..2", "LO..HI"),
    ("--limit mean=1,5..2", "LO..HI"), ("--limit mean=1...5", "LO..HI"),
    ("--limit mean=nan..2", "LO..HI"), ("--limit mean=2..1", "above its high end"),
])
def test_a_mistyped_limit_is_wrong_usage(image, options, cause):
    assert cause in failure("stats", *ROIS, *options.split(), image, image, status=2)


def test_each_row_has_its_own_warnings_and_the_file_s(tmp_path):
    path = tmp_path / "dump.raw"
    path.write_bytes(bytes([255, 1, 2, 3, 9]))
    done = run("stats", "--raw", "4x1:u8", "--roi", "a=rect:-1,0,2,1", "--roi", "b=rect:1,0,3,1",
               "--limit", "mean=..", "--warnings", path)
    a, b = parse(done.stdout)
    assert list(a)[-2:] == ["pass", "warnings"] and done.returncode == 0
    assert "sticks out" in a["warnings"] and "1 pixel is saturated" in a["warnings"]
    assert "last whole frame" in b["warnings"] and a["warnings"].endswith("; " + b["warnings"])


def test_no_warning_is_dropped(tmp_path):
    path = save(tmp_path, np.full((1, 40), 255, np.uint8))
    done = run("stats", "--roi", "grid:0,0,40,1,40,1", "--summary", "--warnings", path)
    assert done.stderr.count(b"saturated") == 40
    assert parse(done.stdout)[0]["warnings"].count("saturated") == 40


def test_strict_fails_on_a_warning_and_still_writes(image, tmp_path):
    out = tmp_path / "out.csv"
    assert run("stats", "--strict", image).returncode == 0
    assert run("stats", "--strict", "--region", "0,0,9,9", "--limit", "mean=..1", "-o", out,
               image).returncode == 1
    assert parse(out.read_bytes())[0]["count"] == "8"
