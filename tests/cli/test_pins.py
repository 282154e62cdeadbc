"""--pin, --compare, --normalise and --plot, against NumPy."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from support import column, failure, run, save, table

PIXELS = np.random.default_rng(5).integers(1, 60000, (12, 20)).astype(np.uint16)


def pin(folder, *arguments):
    assert run(*arguments, "-o", folder / "pin.csv").returncode == 0
    return folder / "pin.csv"


@pytest.mark.parametrize("style", [[], ["--decimal-comma"], ["--delimiter", "tab"]])
def test_a_pin_reads_back_exactly_in_every_style(tmp_path, style):
    image = save(tmp_path, PIXELS)
    pinned = pin(tmp_path, "profile", image, "--region", "2,0,10,7", *style)
    rows = table("profile", image, "--region", "6,7,10,5", "--pin", pinned, "--label", '=a,"b"',
                 "--compare", "ratio")
    ours, theirs = np.full((2, 20), np.nan)
    ours[6:16], theirs[2:12] = PIXELS[7:, 6:16].mean(0), PIXELS[:7, 2:12].mean(0)
    assert column(rows, "x") == list(range(2, 16))
    assert_allclose(column(rows, 'pin1_mean =a,"b"'), theirs[2:16], rtol=0)
    assert_allclose(column(rows, "mean_over_pin1"), (ours / theirs)[2:16], rtol=0)


def test_channels_and_sums_are_normalised(tmp_path):
    pixels = np.random.default_rng(1).integers(256, size=(6, 9, 3), dtype=np.uint8)
    rows = table("profile", save(tmp_path, pixels), "--plot", "rgb", "--normalise", "--axis",
                 "rows", "--scale", "2um")
    for means, name in zip(pixels.mean(1).T, ("red", "green", "blue")):
        assert_allclose(column(rows, name), means)
        assert_allclose(column(rows, name + "_normalised"), means / means.max())
    assert list(rows[0])[-1] == "position_um"
    rows = table("profile", save(tmp_path, PIXELS), "--plot", "sum", "--normalise")
    assert_allclose(column(rows, "sum_normalised"), PIXELS.sum(0) / PIXELS.sum(0).max())


def test_lines_with_other_steps_are_not_interpolated(tmp_path):
    image = save(tmp_path, np.tile(np.arange(20.0), (3, 1)))
    arguments = ["profile", image, "--line", "1,1,5,1", "--compare", "difference", "--pin",
                 pin(tmp_path, "profile", image, "--line", "0,0,4.4,0")]
    assert b"only 1 of" in run(*arguments).stderr
    assert_allclose(column(table(*arguments), "mean_minus_pin1"), [1] + [np.nan] * 8)
    assert_allclose(column(table(*arguments, "--align", "start"), "mean_minus_pin1"),
                    [1, 0.9, 0.8, 0.7, 0.6])


@pytest.mark.parametrize("content, cause", [
    (b"", "not a CSV table"), (b"\x89PNG\0\1", "not a CSV table"), (b"x,mean\n", "no rows"),
    (b"file,x,mean\na,1,2\n", "first column"), (b"x,mean\n1,2\n1,3\n", "line 3: x"),
    (b"x,mean\n1,two\n", "line 2: cell 2"), (b"x,mean\n1\n", "line 2 has 1"),
    (b"x,mean\n1,2,3,4\n", "line 2 has 4"), (b"y,mean\n1,2\n", "runs along y"),
    (b"x,sum\n1,2\n", "no column mean"), (b"roi,x,mean\na,1,2\nb,2,2\n", "several regions")])
def test_a_bad_pin_is_refused(tmp_path, content, cause):
    (tmp_path / "pin.csv").write_bytes(content)
    assert cause in failure("profile", save(tmp_path, PIXELS), "--pin", tmp_path / "pin.csv")


def test_wrong_usage_and_writing_over_a_pin(tmp_path):
    image = save(tmp_path, PIXELS)
    for arguments in (["profile", "--compare", "ratio"], ["profile", "--label", "a"],
                      ["normal", "--normalise"], ["profile", "--axis", "frames", "--normalise"],
                      ["profile", "--line", "0,0,3,3", "--plot", "sum"],
                      ["profile", *["--pin", "a.csv"] * 9]):
        failure(*arguments, image, status=2)
    pinned = pin(tmp_path, "profile", image)
    assert "is an input" in failure("profile", image, "--pin", pinned, "-o", pinned)
