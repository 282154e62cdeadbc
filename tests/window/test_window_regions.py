"""Regions drawn and edited with the real pointer and keys, and their table, against NumPy."""
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image

import pictures
from driver import HOST
from support import BUILD, column, parse, run

SHAPE = (60, 100)
Y, X = np.mgrid[:SHAPE[0], :SHAPE[1]]


def rect(x, y, width, height):
    return (X >= x) & (X < x + width) & (Y >= y) & (Y < y + height)


def circle(x, y, radius):
    return (X - x) ** 2 + (Y - y) ** 2 <= radius ** 2


def copied_table(window):
    window.find("Measured on .*")
    window.click("Copy the Table", "button")
    window.rest()
    text = window.desktop.clipboard()
    return parse(text, "\t") if text.startswith(b"roi\t") else []


def holds(window, pixels, masks):
    """Wait until the table has these regions in this order, each with exactly these pixels."""
    wanted = [(name, mask.sum(), pixels[mask].sum()) for name, mask in masks.items()]
    got = []

    def agrees():
        got[:] = copied_table(window)
        return [(row["roi"], int(row["count"]), float(row["sum"] or 0)) for row in got] == wanted
    try:
        window.until(agrees, "the table")
    except AssertionError as error:
        pytest.fail(f"{got} are not {wanted}: {error}")
    return got


def with_table(window):
    """The map to the screen once the table has taken its room from the image."""
    window.box("Regions table")
    return window.locator(SHAPE)


def click(window, *places):
    for place in places:
        window.desktop.xdotool("mousemove", *place, "click", 1)


def test_nine_points_on_a_panel_give_a_verdict_and_are_rerun_on_a_folder(launch, tmp_path):
    corners = np.array([(14, 8), (88, 4), (92, 56), (8, 50)])
    equations = [row for (u, v), (x, y) in zip([(0, 0), (1, 0), (1, 1), (0, 1)], corners) for row in
                 ([u, v, 1, 0, 0, 0, -u * x, -v * x], [0, 0, 0, u, v, 1, -u * y, -v * y])]
    perspective = np.append(np.linalg.solve(equations, corners.ravel()), 1).reshape(3, 3)
    centres = [perspective @ (u, v, 1) for v in (0.1, 0.5, 0.9) for u in (0.1, 0.5, 0.9)]
    points = {f"p_{i}": circle(x / w, y / w, 3) for i, (x, y, w) in enumerate(centres, 1)}
    (tmp_path / "panels").mkdir()
    good = np.random.default_rng(1).integers(950, 1050, SHAPE, np.uint16)
    dim = good - np.uint16(300) * rect(70, 40, 30, 20)
    pictures.save(tmp_path / "panels/1.png", dim)
    pictures.save(tmp_path / "panels/2.png", good)

    window = launch("panels/1.png", *HOST)
    window.measured()
    window.context_menu(window.locator(SHAPE)(50, 30), "Add 9 Points")
    at = with_table(window)
    window.context_menu(at(30, 18), "Panel Corners")
    for start, end in zip([(10, 6), (89, 6), (89, 53), (10, 53)], corners):
        window.drag(at(*start), at(*end))
    window.click("Limits…", "button")
    window.fill_form("Limits", *"900", "Tab", *"1100")
    window.find(r"✗ Fail in 1 of 9 \(900 ≤ mean ≤ 1100\)")
    assert not window.lookup("Close Statistics"), "the table has all that a card would show"
    rows = holds(window, dim, points)
    assert [row["pass"] for row in rows] == ["true"] * 8 + ["false"]
    assert [window.names().count(word) for word in ("✓ Pass", "✗ Fail")] == [8, 1]
    means = [dim[mask].mean() for mask in points.values()]
    window.find(rf"Lowest / highest {min(means) / max(means):.4f} · lowest .* \(p_9\) .*")

    window.key("ctrl+alt+s")
    window.answer_dialog("^Save Analysis$", "ctrl+a", tmp_path / "panel.transect")
    window.until((tmp_path / "panel.transect").exists, "the saved analysis")
    done = subprocess.run([BUILD / "transect-cli", "run", "panel.transect", "panels", *HOST],
                          cwd=tmp_path, capture_output=True, timeout=60)
    assert done.returncode == 3, done.stderr
    rows = parse(done.stdout)
    assert column(rows, "mean") == pytest.approx(
        [image[mask].mean() for image in (dim, good) for mask in points.values()], rel=1e-12)
    assert [row["pass"] for row in rows] == ["true"] * 8 + ["false"] + ["true"] * 9
    window.open(tmp_path / "panels/2.png")
    window.find(r"✓ Pass \(900 ≤ mean ≤ 1100\)")


def test_every_outline_is_drawn_edited_and_undone(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png", SHAPE).astype(int)
    window = launch("a.png", *HOST)
    window.measured()
    at = window.locator(SHAPE)
    window.drag(at(4, 4), at(19, 13))
    window.key("d")
    window.drag(at(40, 12), at(46, 12))
    at = with_table(window)
    window.key("shift+g")
    window.drag(at(80, 14), at(90, 14))
    window.key("shift+r")
    window.drag(at(20, 42), at(31, 47))
    window.key("z")
    click(window, at(50, 34), at(70, 34), at(70, 54), at(60, 54), at(60, 44), at(50, 44))
    window.key("Return")
    drawn = {"1": rect(4, 4, 16, 10), "2": circle(40, 12, 6),
             "3": circle(80, 14, 10) & ~circle(80, 14, 6),
             "4": 25 * (X - 20) ** 2 + 121 * (Y - 42) ** 2 <= 25 * 121,
             "5": rect(50, 34, 20, 10) | rect(60, 44, 10, 10)}
    holds(window, pixels, drawn)

    window.key("r")
    window.drag(at(40, 12), at(43, 15))
    window.drag(at(49, 15), at(51, 15))
    click(window, at(20, 42))
    top = at(20, 37)
    window.desktop.xdotool("keydown", "shift")
    window.drag((top[0], top[1] - 22), at(2, 42))
    window.desktop.xdotool("keyup", "shift")
    window.key("Right", "ctrl+Down")
    window.context_menu(at(10, 8), "Duplicate")
    window.key("F2")
    window.fill_form("Rectangle", *"sky", "Tab", *"80", "Tab", *"40")
    window.context_menu(at(88, 14), "Delete")
    edited = {"1": drawn["1"], "2": circle(43, 15, 8),
              "4": 144 * (X - 21) ** 2 + 25 * (Y - 42) ** 2 <= 25 * 144,
              "5": drawn["5"], "sky": rect(80, 40, 16, 10)}
    holds(window, pixels, edited)
    window.key(*["ctrl+z"] * 7)
    holds(window, pixels, drawn)
    window.key(*["ctrl+shift+z"] * 7)
    holds(window, pixels, edited)

    window.key("shift+z")
    click(window, at(30, 28), at(70, 28), at(70, 3))
    window.key("Return")
    window.find(r"path of 65\.0 px")
    window.find("Measured on .*")
    assert column(parse(window.copy(holding=b"distance"), "\t"), "mean") == pytest.approx(
        [*pixels[28, 30:70], *pixels[28:2:-1, 70]])


def test_a_background_a_reference_sorting_and_overlaid_profiles(launch, tmp_path):
    pixels = pictures.save(tmp_path / "a.png", (X * 50 + Y % 7 * 9).astype(np.uint16)).astype(int)
    window = launch("a.png", *HOST)
    window.measured()
    window.context_menu(window.locator(SHAPE)(50, 30), "Add a Grid…")
    window.fill_form("Grid", *"lane", *["Tab"] * 6, "1")
    lanes = {f"lane_1_{i + 1}": (X + 0.5) * 3 // 100 == i for i in range(3)}
    at = with_table(window)
    window.context_menu(at(15, 30), "Use as Background")
    window.context_menu(at(50, 30), "Use as Reference")
    window.key("F2")
    window.fill_form("Grid", "g")
    window.find(r"g_1_1 \(background\)")
    window.find(r"g_1_2 \(reference\)")

    def sort_again():
        # The columns move as their numbers arrive, so a click can land on a neighbour.
        window.click("Net mean")
        return [row["roi"] for row in copied_table(window)][:1] == ["g_1_3"]
    window.until(sort_again, "the brightest lane to come first")
    rows = holds(window, pixels, {name.replace("lane", "g"): lanes[name]
                                  for name in reversed(lanes)})
    means = np.array([pixels[mask].mean() for mask in lanes.values()])
    net = means - means[0]
    assert column(rows, "net_mean") == pytest.approx(net[::-1])
    assert column(rows, "ratio") == pytest.approx(net[::-1] / net[1])

    click(window, at(50, 30))
    window.find("Region g_1_2")
    window.click("Overlay", "button")
    window.rest()
    copied = window.until(lambda: b"pin2" in (text := window.copy("ctrl+shift+c")) and text,
                          "the other lanes")
    for title, mask in zip(["pin1_mean g_1_1", "mean", "pin2_mean g_1_3"], lanes.values()):
        assert column(parse(copied, "\t"), title) == pytest.approx(pixels[:, mask[0]].mean(1))
    line = window.copy("ctrl+alt+shift+c", holding=b"transect-cli")
    piped = subprocess.run(line, shell=True, capture_output=True, check=True, timeout=60).stdout
    assert parse(piped) == parse(copied, "\t")


def test_an_export_of_every_frame_leaves_out_the_regions_overlaid_from_one(launch, tmp_path):
    np.save(tmp_path / "a.npy", stack := np.uint16([X + 100 * frame for frame in range(2)]))
    window = launch("a.npy", *HOST)
    window.measured()
    window.context_menu(window.locator(SHAPE)(50, 30), "Add a Grid…")
    window.fill_form("Grid", "g", *["Tab"] * 6, "1")
    click(window, with_table(window)(50, 30))
    window.find("Region g_1_2")
    window.click("Overlay", "button")
    window.rest()
    window.until(lambda: b"pin2" in window.copy(), "the other lanes")
    rows = parse(window.export("all.csv", "ctrl+alt+e"))
    assert not [title for title in rows[0] if title.startswith("pin")]
    assert column(rows, "mean") == list(stack[:, 0, 33:67].ravel())


def test_regions_go_to_imagej_and_back_and_a_mask_is_painted_and_loaded(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png", SHAPE).astype(int)
    run("stats", "--roi", "left=rect:5,5,30,40", "--roi", "disc=circle:70,30,20", "--save-rois",
        tmp_path / "given.zip", tmp_path / "a.png", *HOST)
    with zipfile.ZipFile(tmp_path / "theirs.zip", "w") as theirs:
        theirs.writestr("notes.txt", "precious")
    regions = {"left": rect(5, 5, 30, 40), "disc": circle(70, 30, 20)}
    window = launch("a.png", *HOST)
    window.measured()
    window.key("ctrl+i")
    window.answer_dialog("^Import Regions$", "ctrl+l", tmp_path / "given.zip")
    holds(window, pixels, regions)
    at = with_table(window)
    before = (tmp_path / "theirs.zip").read_bytes()
    for name in "ours.zip", "theirs.zip":
        window.context_menu(at(42, 55), "Export Regions for ImageJ…")
        window.answer_dialog("^Export ", "ctrl+a", tmp_path / name, replace=True)
    window.find("Could not export theirs.zip: it does not hold regions that Transect wrote.*")
    assert (tmp_path / "theirs.zip").read_bytes() == before
    with zipfile.ZipFile(tmp_path / "ours.zip") as ours:
        assert ours.namelist() == ["left.roi", "disc.roi"]
        # ImageJ's header has the top, left, bottom and right at its eighth byte.
        assert list(np.frombuffer(ours.read("left.roi"), ">i2", 4, 8)) == [5, 5, 45, 35]

    at = with_table(window)
    window.key("shift+x")
    window.drag(at(20, 20), at(70, 20))
    window.until(lambda: any(row["skipped"] != "0" for row in copied_table(window)), "the paint")
    window.context_menu(at(42, 55), "Export the Mask…")
    window.answer_dialog("^Export ", "ctrl+a", tmp_path / "mask.png")
    window.until((tmp_path / "mask.png").exists, "the mask")
    kept = np.asarray(Image.open(tmp_path / "mask.png")) > 0
    assert not kept[20, 20:71].any() and kept[~rect(14, 14, 63, 13)].all()
    masked = {name: mask & kept for name, mask in regions.items()}
    holds(window, pixels, masked)
    window.key("ctrl+z")
    holds(window, pixels, regions)
    window.context_menu(with_table(window)(42, 55), "Open a Mask…")
    window.answer_dialog("^Open a Mask$", "ctrl+l", tmp_path / "mask.png")
    holds(window, pixels, masked)


def test_a_named_regions_rows_are_exported_as_the_command_prints_them(launch, tmp_path):
    pixels = (X * Y % 251).astype(np.uint8)
    pictures.save(tmp_path / "image.png", pixels)
    regions = ["--roi", "disc=circle:30,30,20", "--roi", "other=rect:60,5,20,20"]
    window = launch("image.png", *regions, *HOST)
    window.find("Measured on .*")
    exported = window.export("rows.csv", "ctrl+shift+e")
    assert column(parse(exported), "sum") == (pixels * circle(30, 30, 20)).sum(1)[10:51].tolist()
    assert exported == run("profile", "--axis", "rows", *regions, "--only-roi", "disc", *HOST,
                           tmp_path / "image.png").stdout
