"""Many regions, skipped pixels and paths, from files to tables, against NumPy and SciPy."""
import json

import numpy as np
import pytest
from scipy import ndimage

from support import column, failure, parse, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])
Y, X = np.mgrid[:70, :150]
PIXELS = np.random.default_rng(5).integers(100, 60000, X.shape).astype(np.uint16)
SHAPES = {
    "box": ("rect:3,4,70,9", (X >= 3) & (X < 73) & (Y >= 4) & (Y < 13)),
    "disc": ("circle:70,30,25", np.hypot(X - 70, Y - 30) <= 25),
    "ring": ("annulus:70,30,5,13", ((X - 70) ** 2 + (Y - 30) ** 2 > 25)
             & ((X - 70) ** 2 + (Y - 30) ** 2 <= 169)),
    "wedge": ("polygon:9.5,9.5,60.5,9.5,9.5,60.25",
              (X > 9) & (Y > 9) & ((X - 9.5) / 51 + (Y - 9.5) / 50.75 < 1)),
}
DISC = SHAPES["disc"][1]


def rois(*names):
    return [word for name in names for word in ("--roi", f"{name}={SHAPES[name][0]}")]


@pytest.fixture
def image(tmp_path):
    return save(tmp_path, PIXELS)


def check_stats(row, values, skipped=0):
    assert (int(row["count"]), int(row["skipped"])) == (values.size, skipped)
    assert int(row["sum"]) == values.sum(dtype=np.uint64)
    assert float(row["sd"]) == pytest.approx(values.std(ddof=1), rel=1e-12)
    assert (int(row["min"]), int(row["max"])) == (values.min(), values.max())


@DEVICES
def test_each_region_gets_its_row_in_the_order_given(image, device):
    names = ["wedge", "box", "ring", "disc"]
    rows = table("stats", *rois(*names), "--percentiles", "5,50,99.5", "--device", device, image)
    assert [row["roi"] for row in rows] == names
    for row in rows:
        values = PIXELS[SHAPES[row["roi"]][1]]
        check_stats(row, values)
        assert [float(row[name]) for name in ("p5", "p50", "p99.5")] == pytest.approx(
            np.percentile(values, [5, 50, 99.5]), rel=1e-14)


def test_the_column_roi_follows_file_and_frame(tmp_path):
    stack = save(tmp_path, np.stack([PIXELS, PIXELS + 1]))
    rows = table("any", "--roi", "circle:5,5,2", "--roi", "a=rect:0,0,2,2", "--region", "1,1,2,2",
                 "--frame", "all", "--file-column", stack)
    assert list(rows[0]) == ["file", "frame", "roi", "any"]
    assert [row["frame"] + row["roi"] for row in rows] == ["01", "0a", "02", "11", "1a", "12"]
    assert "roi" not in table("any", "--region", "1,1,2,2", stack)[0]


@DEVICES
@pytest.mark.parametrize("axis", ["columns", "rows"])
def test_a_profile_of_a_circle_counts_only_its_pixels(image, device, axis):
    rows = table("profile", "--axis", axis, *rois("disc", "box"), "--device", device, image)
    own = [row for row in rows if row["roi"] == "disc"]
    along = int(axis == "rows")
    assert column(own, "sum") == [s for s in (PIXELS * DISC).sum(along) if s]
    assert column(own, "count") == [n for n in DISC.sum(along) if n]


@DEVICES
def test_skipped_pixels_are_counted_in_each_region(tmp_path, image, device):
    mask = (X + Y) % 3 != 0
    usable = mask & ~SHAPES["ring"][1] & ~SHAPES["box"][1] & (PIXELS >= 1000) & (PIXELS <= 50000)
    options = ["--mask", save(tmp_path, mask, "mask.npy"), "--exclude", SHAPES["ring"][0],
               "--exclude", SHAPES["box"][0], "--valid", "1000,50000", "--device", device, image]
    for row in table("stats", *rois("disc", "wedge"), *options):
        inside = SHAPES[row["roi"]][1]
        check_stats(row, PIXELS[inside & usable], (inside & ~usable).sum())
    check_stats(table("stats", *options)[0], PIXELS[usable], (~usable).sum())
    rows = table("histogram", "--bins", 3, "--range", "0,60000", *rois("disc"), *options)
    assert column(rows, "count") == np.histogram(PIXELS[DISC & usable], 3, (0, 60000))[0].tolist()


def test_a_valid_range_is_closed_and_is_of_measured_values(tmp_path):
    path, dark = save(tmp_path, np.uint8([[11, 12, 13, 14]])), np.full((1, 4), 10, np.uint8)
    [row] = table("stats", "--valid", "2,3", "--dark", save(tmp_path, dark, "dark.npy"), path)
    assert (row["count"], row["sum"], row["skipped"]) == ("2", "5", "2")


def test_alpha_is_a_mask_of_each_frame_s_own(tmp_path):
    frames = np.full((2, 4, 5, 4), 200, np.uint8)
    frames[0, :3] = frames[1, :1] = 0
    rows = table("stats", "--mask", "alpha", "--frame", "all", save(tmp_path, frames))
    assert [(row["count"], row["mean"]) for row in rows] == [("5", "200"), ("15", "200")]


@DEVICES
def test_labels_are_regions_of_their_own_names(tmp_path, image, device):
    labels = np.random.default_rng(1).choice([0, 3, 10, 700], PIXELS.shape).astype(np.uint16)
    rows = table("stats", "--rois", save(tmp_path, labels, "labels.npy"), "--device", device, image)
    assert [row["roi"] for row in rows] == ["3", "10", "700"]
    for row in rows:
        check_stats(row, PIXELS[labels == int(row["roi"])])


def test_background_reference_and_summary(tmp_path):
    path = save(tmp_path, np.repeat(np.uint8([[10, 30, 50, 90]]), 3, axis=0))
    options = ["--roi", "sky=rect:0,0,1,3", "--roi", "p=grid:1,0,3,3,3,1", path]
    rows = table("stats", "--background", "sky", "--reference", "p_1_2", *options)
    assert list(rows[0])[-3:] == ["net_mean", "net_sum", "ratio"]
    assert column(rows, "net_mean") == [0, 20, 40, 80]
    assert column(rows, "net_sum") == [0, 60, 120, 240]
    assert column(rows, "ratio") == [0, 0.5, 1, 2]
    assert column(table("stats", "--reference", "sky", *options), "ratio") == [1, 3, 5, 9]
    assert table("stats", "--summary", *options) == [{
        "regions": "4", "mean": "45", "min": "10", "min_roi": "sky", "max": "90",
        "max_roi": "p_1_3", "min_over_max": repr(1 / 9), "min_over_mean": repr(10 / 45),
        "max_over_min": "9"}]
    [net] = table("stats", "--summary", "--background", "sky", *options)
    assert (net["regions"], net["min"], net["max_over_min"]) == ("3", "20", "4")
    picked = table("stats", "--only-roi", "p", "--background", "sky", *options)
    assert column(picked, "net_mean") == [20, 40, 80]
    # Net means of -20, 20 and 60 would give a highest over lowest of -3, within this limit.
    done = run("stats", "--summary", "--background", "p_1_1", "--limit", "max_over_min=..1.2",
               *options)
    assert done.returncode == 3 and b"lowest mean is negative" in done.stderr
    assert done.stdout.endswith(b",60,p_1_3,,,,false\n")


@DEVICES
def test_a_spot_and_a_beam_take_a_background(tmp_path, device):
    star = 500 + 9000 * np.exp(-((X - 100) ** 2 + (Y - 35) ** 2) / (2 * 4 ** 2))
    options = ["--roi", "star=circle:100,35,30", "--roi", "sky=rect:0,0,30,30", "--only-roi",
               "star", "--background", "sky", "--device", device, save(tmp_path, star)]
    [spot] = table("spot", "--above", 600, *options)
    assert float(spot["net_sum"]) == pytest.approx((star[star > 600] - 500).sum(), rel=1e-12)
    done = run("beam", *options)
    [beam] = parse(done.stdout)
    assert (float(beam["d_x"]), beam["background"]) == (pytest.approx(16, rel=1e-3), "500")
    assert done.stderr == b""
    [alone] = table("beam", *options[:2], *options[-3:])
    assert float(alone["d_y"]) == pytest.approx(16, rel=0.01)


@DEVICES
def test_spots_are_scipy_s_components(image, device):
    labels, count = ndimage.label(DISC & (PIXELS > 42000), np.ones((3, 3)))
    wanted = [labels == label for label in range(1, count + 1) if (labels == label).sum() >= 2]
    wanted.sort(key=lambda spot: -int(PIXELS[spot].sum()))
    rows = table("spots", "--above", 42000, "--min-area", 2, *rois("disc"), "--device", device,
                 image)
    assert len(rows) == len(wanted) > 20
    for row, spot in zip(rows, wanted):
        weights = PIXELS[spot].astype(float)
        assert [float(row[name]) for name in list(row)[1:]] == pytest.approx([
            spot.sum(), weights.sum(), weights.mean(), np.average(X[spot], weights=weights),
            np.average(Y[spot], weights=weights), X[spot].min(), Y[spot].min(),
            np.ptp(X[spot]) + 1, np.ptp(Y[spot]) + 1, weights.max()], rel=1e-12)


def test_there_may_be_more_spots_than_users_have_regions(tmp_path):
    stars = np.zeros((700, 700), np.uint8)
    stars[::2, ::2] = 9
    assert run("spots", save(tmp_path, stars)).stdout.count(b"\n") == 1 + 350 ** 2


@DEVICES
def test_a_spot_does_not_grow_through_a_skipped_pixel(tmp_path, device):
    [row] = table("spot", "--at", "0,0", "--above", 1, "--exclude", "rect:4,0,1,3", "--device",
                  device, save(tmp_path, np.full((3, 9), 5, np.uint8)))
    assert (row["count"], row["width"]) == ("12", "4")


@DEVICES
def test_a_slope_needs_all_its_neighbours_but_not_inside_the_region(tmp_path, device):
    heights = (0.5 * X).astype(np.float32)
    heights[30, 63:65] = 1e6
    [row] = table("normal", *rois("disc"), "--valid", "0,100", "--device", device,
                  save(tmp_path, heights))
    assert int(row["count"]) == DISC.sum() - 8
    assert float(row["tilt_deg"]) == pytest.approx(np.degrees(np.arctan(0.5)), abs=1e-5)


@DEVICES
def test_a_path_takes_even_steps_along_all_its_segments(tmp_path, device):
    path = save(tmp_path, (3.0 * X + 100 * Y))
    points = np.array([[5, 5], [45.5, 5], [45.5, 5], [60, 40.25], [20, 60]])
    rows = table("profile", "--line", ",".join(map(str, points.flat)), "--width", 3, "--scale",
                 "2um", "--device", device, path)
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    distance = np.linspace(0, along[-1], round(along[-1]) + 1)
    x, y = (np.interp(distance, along, coordinate) for coordinate in points.T)
    for name, wanted in {"distance": distance, "x": x, "y": y, "mean": 3 * x + 100 * y,
                         "position_um": 2 * distance, "count": 0 * x + 3}.items():
        assert column(rows, name) == pytest.approx(wanted, abs=1e-9), name


def test_a_step_needs_every_pixel_that_it_interpolates(image):
    rows = table("profile", "--line", "0,1.5,4,1.5", "--exclude", "rect:2,2,1,1", image)
    assert column(rows, "count") == [1, 1, 0, 1, 1]


def test_a_width_warns_of_lost_pixels_but_not_of_a_round_region(tmp_path):
    path = save(tmp_path, 1000 * np.exp(-(X - 70) ** 2 / 18.0))
    done = run("measure", *rois("disc"), path)
    assert float(parse(done.stdout)[0]["fwhm"]) == pytest.approx(2.3548 * 3, rel=1e-3)
    assert done.stderr == b""
    for command in "measure", "peaks":
        assert b"have no value" in run(command, *rois("disc"), "--exclude", "circle:70,30,2",
                                       path).stderr


def test_uniformity_says_that_it_needs_a_rectangle(image):
    for options in rois("disc"), ["--exclude", "circle:70,30,25"]:
        done = run("uniformity", *options, image)
        assert b"needs a full rectangle" in done.stderr
        assert parse(done.stdout)[0]["pixel_sd"] == ""


@pytest.mark.parametrize("command", ["stats", "profile", "spot", "spots", "histogram", "normal"])
def test_a_region_outside_one_image_of_a_batch_counts_nothing(tmp_path, image, command):
    small = save(tmp_path, PIXELS[:20, :20], "small.npy")
    done = run(command, "--roi", "far=circle:100,50,4", "--roi", "near=rect:0,0,4,4", small, image)
    assert done.returncode == 0
    [row] = [row for row in parse(done.stdout) if (row["file"], row["roi"]) == (str(small), "far")]
    assert row["count"] == "0" and not row.get("mean")
    assert done.stderr.decode().count("region far: it holds no pixel") == 1


def test_a_region_s_name_stays_text(image):
    name = '=SUM(1,"2")\n\x1b[2J'
    done = run("stats", "--roi", f"{name}=rect:-1,0,3,3", image)
    assert parse(done.stdout)[0]["roi"] == "'" + name and b"\x1b" not in done.stderr
    document = json.loads(run("stats", "--roi", f"{name}=rect:-1,0,3,3", "--format=json",
                              image).stdout)
    assert document["rows"][0]["roi"] == document["request"]["regions"][0]["name"] == name


@pytest.mark.parametrize("options, status, cause", [
    ("--roi polygon:0,0,5,5", 2, "polygon:0,0,5,5"),
    ("--roi blob:1,2", 2, "blob"),
    ("--roi =rect:0,0,1,1", 2, "name is empty"),
    ("--roi a=rect:0,0,1,1 --roi a=circle:3,3,1", 2, "'a' is used for two"),
    ("--roi g=grid:0,0,8,8,2,2 --roi g_2_1=circle:3,3,1", 2, "'g_2_1' is used for two"),
    ("--roi grid:0,0,99,99,400,400", 2, "100000"),
    ("--roi a=rect:0,0,1,1 --background b", 2, "'b'"),
    ("--reference a", 2, "'a'"),
    ("--roi a=rect:0,0,1,1 --only-roi b", 2, "no region 'b'"),
    ("--percentiles 5,101", 2, "from 0 to 100"),
    ("--percentiles 5,5", 2, "twice"),
    ("--summary --percentiles 5", 2, "--summary"),
    ("--valid 5,1", 2, "LO not above HI"),
    ("--mask small.npy", 1, "150×70, but the mask small.npy is 2×2"),
    ("--mask alpha", 1, "no alpha channel"),
    ("--mask gone.png", 1, "gone.png: as the mask"),
    ("--rois small.npy", 1, "small.npy: the label image is 2"),
    ("--rois cut.zip", 1, "cut.zip"),
])
def test_bad_regions_are_named_and_nothing_is_written(tmp_path, image, options, status, cause):
    save(tmp_path, np.ones((2, 2), np.uint8), "small.npy")
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4" + bytes(30))
    before = set(tmp_path.iterdir())
    assert cause in failure("stats", *options.split(), "-o", "out.csv", "--save-analysis",
                            "a.transect", image, status=status, cwd=tmp_path)
    assert set(tmp_path.iterdir()) == before


def test_a_folder_stands_for_its_images_in_natural_order(tmp_path):
    for number in 10, 2, 1:
        save(tmp_path, np.full((2, 2), number, np.uint8), f"shot{number}.npy")
    (tmp_path / "empty").mkdir()
    for _ in range(2):
        assert run("stats", tmp_path, "-o", tmp_path / "all.csv").returncode == 0
    assert column(parse((tmp_path / "all.csv").read_bytes()), "mean") == [1, 2, 10]
    assert "is an input" in failure("stats", tmp_path, "--force", "-o", tmp_path / "shot2.npy")
    done = run("stats", tmp_path / "empty", tmp_path / "shot2.npy")
    assert done.returncode == 1 and b"empty: " in done.stderr and len(parse(done.stdout)) == 1


def test_a_slice_of_frames_is_python_s(tmp_path):
    frames = list(range(7))
    stack = save(tmp_path, np.uint8(frames)[:, None, None] * np.ones((7, 2, 2), np.uint8))
    for text in ["1:4", ":", "::3", "-3:", ":-5", "5:99", "::-1", "5:1:-2", "-99:2", "-1:-99:-4"]:
        wanted = frames[slice(*(int(part) if part else None for part in text.split(":")))]
        rows = table("profile", "--axis", "frames", "--frame", text, stack)
        assert column(rows, "frame") == column(rows, "mean") == wanted, text
    assert "none of its 7 frames" in failure("stats", "--frame", "4:2", stack)
    for text in "1:2:0", "1:2:3:4", "a:b":
        assert "slice" in failure("stats", "--frame", text, stack, status=2)


def test_the_background_cancels_itself_exactly(tmp_path):
    path = save(tmp_path, np.random.default_rng(2).random(X.shape))
    rois = [f"--roi={name}={shape}" for name, (shape, _) in SHAPES.items()]
    for name in SHAPES:
        done = run("stats", *rois, "--background", name, "--reference", name, path)
        rows = {row["roi"]: row for row in parse(done.stdout)}
        assert (rows[name]["net_mean"], rows[name]["net_sum"]) == ("0", "0")
        assert {row["ratio"] for row in rows.values()} == {""}
        assert b"the reference has a mean of 0" in done.stderr
