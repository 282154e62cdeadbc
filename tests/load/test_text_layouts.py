"""Text that is more than a bare matrix: positions, lists of points, frames and ESRI grids."""
import numpy as np
import pytest

import writers as w
from support import column

NAN = np.nan
RAMP = np.arange(600).reshape(20, 30)
NOISE = w.noise((20, 30))
Y, X = np.indices(RAMP.shape)
SPOT = 1000 * np.exp(-((X - 14)**2 + (Y - 9)**2) / 50)
ESRI = "ncols 3\nnrows 2\nxllcorner 5\nyllcorner 7\ncellsize 2.5\nNODATA_value -9999\n"


def lines(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def framed(image, corner, xs, ys, delimiter=","):
    return lines([[*corner, *xs], *([y, *row] for y, row in zip(ys, image))], delimiter)


def points(image, step=1):
    return [(x * step, y * step, value) for (y, x), value in np.ndenumerate(image)]


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("text, sums", [
    (lines([X[0] / 2, *RAMP]), RAMP.sum(0)),
    (framed(RAMP, [""], X[0] / 2, Y[:, 0] / 4), RAMP.sum(0)),
    (lines(points(RAMP), " "), RAMP.sum(0)),
    ("\n".join(lines(RAMP + shift) for shift in range(3)), RAMP.sum(0)),
    ("A,B,C\n1,2,\n3,4,\n", [4, 6, 0]),
    (ESRI + "10 -9999 20\n20 30 -9999\n", [30, 30, 20]),
], ids=["positions", "both positions", "points", "frames", "empty column", "esri"])
def test_the_sums_on_each_device(reader, device, text, sums):
    reader.path.write_text(text)
    assert column(reader.table("profile", "--device", device, "--frame", 0), "sum") == list(sums)


@pytest.mark.parametrize("image", [RAMP, NOISE, SPOT], ids=["ramp", "noise", "spot"])
@pytest.mark.parametrize("start, step", [(0, 0.5), (0, 1), (1, 1), (400, 10), (7.25, -0.5)])
def test_positions_are_not_measured(reader, image, start, step):
    xs, ys = start + step * X[0], start + step * Y[:, 0]
    reader.gives(lines([xs, *image]).encode(), image)
    assert "line 1 left out as column positions" in reader.warnings
    reader.gives(lines([y, *row] for y, row in zip(ys, image)).encode(), image)
    for corner, delimiter in ([""], ","), (["y/x"], "\t"), ([], " "), ([0], ";"):
        reader.gives(framed(image, corner, xs, ys, delimiter).encode(), image)


@pytest.mark.parametrize("image", [
    RAMP, RAMP % 200, RAMP.T, RAMP / 7, RAMP.reshape(200, 3), RAMP.reshape(300, 2), RAMP[:2], X, Y,
    X + Y, X * Y, (X + 1) * (Y + 1), X + Y**2, X + NOISE[:, :1], X + SPOT, np.hypot(X, Y),
    np.where(RAMP, RAMP, NAN), NOISE.reshape(200, 3) % 251, NOISE.reshape(200, 3) % 3,
    [[1, 2, 3], [9, 4, 7], [5, 5, 0]],
    [[10, 20, 30, 40, 50], [11, 25, 90, 41, 52], [13, 22, 200, 47, 55], [17, 28, 35, 100, 59]],
])
def test_pixels_are_not_taken_for_positions(reader, image):
    reader.gives(lines(image).encode(), image)
    assert reader.warnings == ""


@pytest.mark.parametrize("heading", ["", "x,y,value,\n"])
def test_a_list_whose_lines_end_in_a_delimiter(reader, heading):
    reader.gives((heading + lines(points(RAMP)).replace("\n", ",\n")).encode(), RAMP)
    assert reader.warnings == ""


@pytest.mark.parametrize("text, scale", [
    (framed(NOISE, ["y/x (µm)"], X[0] / 2, Y[:, 0] / 4), [0.5, 0.25, "um"]),
    (framed(NOISE, [""], [f"{x / 2} mm" for x in X[0]], [f"{y} mm" for y in Y[:, 0]]),
     [0.5, 1, "mm"]),
    (lines([[f"{x * 2}nm" for x in X[0]], *NOISE]), [2, 2, "nm"]),
    ("x [mm],y [mm],counts\n" + lines(points(NOISE, 0.5)), [0.5, 0.5, "mm"]),
    ("# x_um y_um counts\n" + lines(points(NOISE, 0.5), " "), [0.5, 0.5, "um"]),
    ("x [mm],y [s],counts\n" + lines(points(NOISE, 0.5)), ["", "", ""]),
], ids=range(6))
def test_positions_with_a_unit_give_the_scale(reader, text, scale):
    info = reader.gives(text.encode(), NOISE)
    assert [info["pixel_width"], info["pixel_height"], info["unit"]] == list(map(str, scale))


def test_a_list_of_points_in_any_order(reader):
    listed = points(NOISE)
    shuffled = [listed[at] for at in np.random.default_rng(1).permutation(len(listed))]
    blocks = "\n".join(lines(listed[at:at + 30], " ") for at in range(0, 600, 30))
    for text in (lines(sorted(listed)), lines(shuffled), blocks,
                 "row,col,value\n" + lines((y, x, value) for x, y, value in listed),
                 "value,x,y\n" + lines((value, x, y) for x, y, value in listed),
                 lines((x, 50 - y, value) for x, y, value in listed)):
        reader.gives(text.encode(), NOISE)
    reader.gives(lines(listed[:45] + listed[46:]).encode(), np.where(RAMP == 45, NAN, NOISE))
    assert "lacks 1 of" in reader.warnings
    reader.gives_frames(lines(listed + points(RAMP)).encode(), [NOISE, RAMP])
    reader.gives(lines(listed).encode(), listed, "--as-stored")


@pytest.mark.parametrize("gap, end, count", [
    ("\n", "", 3), ("\n", "\n", 2), ("\n\n", "", 2), ("# next\n", "", 2), (",,\n", "", 3),
])
def test_frames(reader, gap, end, count):
    frames = [NOISE, RAMP, ~NOISE][:count]
    reader.gives_frames((gap.join(map(lines, frames)) + end).encode(), frames)


def test_frames_with_positions_double_spacing_and_a_stray_line(reader):
    frames = [NOISE, RAMP, ~NOISE]
    text = "\n".join(lines([X[0] / 2, *frame]) for frame in frames).replace("\n", "\n\n")
    reader.gives_frames(text.replace("\n", "\n\n", 1).encode(), frames)


@pytest.mark.parametrize("after", [range(20), [0], [6], [2, 9, 10], [4, 9], range(1, 19)])
def test_stray_blank_lines_change_nothing(reader, after):
    text = "".join(lines([row]) + "\n" * (y in after) for y, row in enumerate(RAMP))
    assert reader.gives(text.encode(), RAMP)["frames"] == "1"


@pytest.mark.parametrize("text, cause", [
    ("0,0.5,1\n9,4,7\n5,5,0\n", "line 1: the first row advances steadily"),
    ("0,9,4\n1,4,7\n2,5,0\n3,8,8\n", "the first column advances steadily"),
    (lines([X[0]**2, *NOISE]), "the first row advances steadily"),
    ("1,2\n3,4\n\n5,6\n7,8\n", "line 3 is blank and halves the rows"),
    ("\n".join(map(lines, [RAMP, RAMP, RAMP[:7]])), "line 43 starts a frame of 7 rows"),
    ("x,y,z\n0.1,7,1\n3,2,2\n5,1,3\n9,4,4\n8,8,5\n", "do not lie on a grid"),
    (lines((x * x, y, value) for x, y, value in points(NOISE)), "not evenly spaced"),
    (lines((*point, 1) for point in points(NOISE)), "several values"),
    (lines(points(NOISE)[:599] + [(0, 0, 1)]), "line 600: this is a list"),
    (lines(points(NOISE) + points(NOISE)[:99]), "line 601: this is a list"),
    ("x,9,2\n4,5,6\n7,8,1\n", "line 1, cell 1: 'x'"),
    ("9,2\n4,5,6\n7,8,1\n", "line 1 has 2 cells"),
    ("x" + lines(RAMP)[1:], "line 1, cell 1: 'x'"),
    ("#####,2\n#####,4\n", "line 1, cell 1: '#####' is not a number; widen"),
    ("#####,#####\n3,4\n", "line 1, cell 1"),
    ("1\n#####\n3\n", "line 2, cell 1"),
    (ESRI + "1 2 3\n4 5\n", "fewer cells than the 3×2"),
    (ESRI + "1 2 3\n4 5 6 7\n", "more cells"),
    (ESRI + "1 2 3\n4 x 6\n", "row 2, cell 2"),
    (ESRI.replace("3", "-3") + "1 2 3\n", "ncols is not a whole number"),
], ids=range(20))
def test_what_is_ambiguous_or_wrong_is_named(reader, text, cause):
    reader.refuses(text.encode(), cause)


@pytest.mark.parametrize("cell", ["#####", "##", "#REF!", "#NAME?", "*****", "Err:502"])
@pytest.mark.parametrize("delimiter", ", ")
def test_a_bad_first_cell_never_drops_its_row(reader, cell, delimiter):
    for y in range(3):
        rows = [[cell if at == y else 7, 5] for at in range(3)]
        reader.refuses(lines(rows, delimiter).encode(), f"line {y + 1}, cell 1: '{cell}'")


def test_rules_of_hashes_are_comments(reader):
    reader.gives(b"#####\n## Run 3\n#####,,\n1,2,7\n### 2 more\n#n/a,4,1\n9,9,9\n",
                 [[1, 2, 7], [NAN, 4, 1], [9, 9, 9]])


@pytest.mark.parametrize("text, expected, warning", [
    ("A,B,C\n1,2,\n3,4,\n", [[1, 2, NAN], [3, 4, NAN]], ""),
    ("A,B,C\n,1,2\n,3,4\n", [[NAN, 1, 2], [NAN, 3, 4]], ""),
    (",1,,\n,3,4,\n", [[NAN, 1, NAN, NAN], [NAN, 3, 4, NAN]], "taken as skipped pixels"),
    ("1,2,\n3,4,\n", [[1, 2, NAN], [3, 4, NAN]], "taken as skipped pixels"),
    (",1,2\n,3,4\n", [[1, 2], [3, 4]], "left out as a margin"),
])
def test_empty_outer_columns(reader, text, expected, warning):
    reader.gives(text.encode(), expected)
    assert warning in reader.warnings and bool(warning) == bool(reader.warnings)


@pytest.mark.parametrize("text", [
    ESRI + "10 -9999 20\n20 30 -9999\n",
    ESRI.upper().replace(".", ",") + "10,0 -9999,0\r\n20 20\r\n30 -9999",
    ESRI.replace("NODATA_value -9999\n", "") + "10 -9999 20 20 30 -9999\n",
    (ESRI + "10 -9999 20\n20 30 -9999\n").replace(" ", ","),
])
def test_esri_grid(reader, text):
    info = reader.gives(text.encode(), [[10, NAN, 20], [20, 30, NAN]])
    assert "2.5 × 2.5" in info["notes"] and "2 no-data cells of -9999 skipped" in info["notes"]
    reader.gives(text.encode(), [[10, -9999, 20], [20, 30, -9999]], "--as-stored")
