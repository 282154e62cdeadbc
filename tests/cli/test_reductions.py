"""Stats, spread, histogram, any and spot from files, against NumPy, SciPy and closed forms."""
import numpy as np
import pytest
from scipy import ndimage

from support import IMAGEJ_EXAMPLE, column, failure, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])


@DEVICES
def test_stats_agree_with_imagej(tmp_path, device):
    [row] = table("stats", "--region", "1,0,3,3", "--device", device,
                  save(tmp_path, IMAGEJ_EXAMPLE))
    assert float(row.pop("sd")) == pytest.approx(57.586409, abs=1e-6)
    assert row == {"count": "9", "skipped": "0", "sum": "515", "mean": repr(515 / 9), "min": "20",
                   "min_x": "1", "min_y": "0", "max": "200", "max_x": "2", "max_y": "2"}


@DEVICES
@pytest.mark.parametrize("dtype", ["u2", "f4"])
def test_sd_keeps_its_digits_on_a_pedestal(tmp_path, device, dtype):
    pixels = 60000 + np.random.default_rng(3).integers(-1, 2, (1500, 1500))
    [row] = table("stats", "--device", device, save(tmp_path, pixels.astype(dtype)))
    assert float(row["sd"]) == pytest.approx(pixels.std(ddof=1), rel=1e-9)


@DEVICES
def test_a_sum_of_wide_integers_has_every_digit(tmp_path, device):
    pixels = np.full((1501, 1501), 2**32 - 1, np.uint32)
    [row] = table("stats", "--device", device, save(tmp_path, pixels))
    assert row["sum"] == str(1501 * 1501 * (2**32 - 1))


def test_nothing_finite_gives_empty_cells(tmp_path):
    path = save(tmp_path, np.full((2, 3), np.nan, np.float32))
    assert run("stats", path).stdout.endswith(b"\n0,6,0,,,,,,,,\n")
    assert run("histogram", path).stdout == b"from,to,count\n"
    assert run("spot", path).stdout.endswith(b"\n0,0,,,,,,,,,,\n")
    assert table("any", "--above", "-1e300", path) == [{"any": "false"}]


def test_a_sum_beyond_a_double_is_empty_and_said_to_be(tmp_path):
    path = save(tmp_path, np.full((2, 1), 1.7e308))
    for command in ("stats", "profile"):
        assert table(command, path)[0]["sum"] == ""
        assert b"left empty" in run(command, path).stderr


def test_spread(tmp_path):
    rows = table("profile", "--spread", "--axis", "rows", save(tmp_path, IMAGEJ_EXAMPLE))
    assert list(rows[0]) == ["y", "sum", "mean", "count", "min", "max", "sd"]
    assert column(rows, "min") == list(IMAGEJ_EXAMPLE.min(1))
    assert column(rows, "max") == list(IMAGEJ_EXAMPLE.max(1))
    assert column(rows, "sd") == pytest.approx(IMAGEJ_EXAMPLE.std(1, ddof=1))


@pytest.mark.parametrize("top, bins, width", [(255, 256, 1), (9, 10, 1), (4095, 256, 16),
                                              (300, 151, 2)])
def test_integers_get_bins_of_a_whole_width(tmp_path, top, bins, width):
    rows = table("histogram", save(tmp_path, np.arange(top + 1, dtype=np.uint16)[None]))
    assert column(rows, "from") == list(range(0, bins * width, width))
    assert column(rows, "count")[:-1] == [width] * (bins - 1)
    assert sum(column(rows, "count")) == top + 1


@DEVICES
def test_a_histogram_is_numpys(tmp_path, device):
    pixels = np.random.default_rng(4).normal(size=(50, 60)).round(1)
    rows = table("histogram", "--bins", 8, "--range", "-1,1", "--device", device,
                 save(tmp_path, pixels))
    counts, edges = np.histogram(pixels, 8, (-1, 1))
    assert (column(rows, "count"), column(rows, "to")) == (list(counts), list(edges[1:]))


def test_any_means_strictly_above(tmp_path):
    path = save(tmp_path, IMAGEJ_EXAMPLE)
    assert table("any", "--above", 199.5, path) == [{"any": "true"}]
    assert table("any", "--above", 200, path) == [{"any": "false"}]
    assert table("any", save(tmp_path, np.zeros((3, 3), np.uint8))) == [{"any": "false"}]


@DEVICES
def test_a_spot_is_scipys_component(tmp_path, device):
    pixels = ndimage.gaussian_filter(np.random.default_rng(5).random((300, 400)), 6).astype("f4")
    [row] = table("spot", "--device", device, save(tmp_path, pixels))
    values = pixels.astype(float)
    labels, _ = ndimage.label(values > (values.min() + values.max()) / 2, np.ones((3, 3)))
    inside = labels == labels.flat[values.argmax()]
    assert int(row["count"]) == inside.sum()
    assert float(row["sum"]) == pytest.approx(values[inside].sum(), rel=1e-12)
    centroid = [float(row["centroid_y"]), float(row["centroid_x"])]
    assert centroid == pytest.approx(ndimage.center_of_mass(values * inside), rel=1e-12)


def maze(cells):
    """A depth-first maze: one long, winding tree of corridors."""
    open_ = np.zeros((2 * cells, 2 * cells), np.uint8)
    turns = iter(np.random.default_rng(6).integers(0, 12, cells * cells).tolist())
    seen, path = {(0, 0)}, [(0, 0)]
    open_[0, 0] = 1
    while path:
        x, y = path[-1]
        ways = [(u, v) for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
                if 0 <= u < cells and 0 <= v < cells and (u, v) not in seen]
        if not ways:
            path.pop()
            continue
        u, v = ways[next(turns) % len(ways)]
        open_[2 * v, 2 * u] = open_[y + v, x + u] = 1
        seen.add((u, v))
        path.append((u, v))
    return open_


def test_a_spot_fills_a_maze(tmp_path):
    path = save(tmp_path, maze(1024))
    for device in ("host", "cpu"):
        [row] = table("spot", "--at", "2046,2046", "--device", device, path)
        assert (row["count"], row["width"]) == (str(2 * 1024 * 1024 - 1), "2047")


def test_a_spot_needs_a_start_inside_and_above(tmp_path):
    path = save(tmp_path, IMAGEJ_EXAMPLE)
    assert "outside the image" in failure("spot", "--at", "5,0", path)
    assert table("spot", "--at", "0,0", path)[0]["count"] == "0"
    assert b"not above the threshold" in run("spot", "--at", "0,0", path).stderr
