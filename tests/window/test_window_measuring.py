"""From the pointer to the exported numbers."""
import json
import re

import numpy as np
import pytest
import tifffile

import pictures
from support import column, parse, run


def assert_profile(data, pixels, region, axis="x", delimiter=","):
    x, y, width, height = region
    part = pixels[y:y + height, x:x + width].astype(np.float64)
    along, first = (0, x) if axis == "x" else (1, y)
    rows = parse(data, delimiter)
    assert column(rows, axis) == list(range(first, first + part.shape[1 - along]))
    assert column(rows, "sum") == list(part.sum(along))
    assert column(rows, "mean") == list(part.sum(along) / part.shape[along])


def test_open_drag_switch_device_and_export(launch, tmp_path):
    path = tmp_path / "noise <b>&.png"
    pixels = pictures.noise(path)
    window = launch("--device", "cpu")
    window.open(path)
    window.measured(device="CPU")
    at = window.locator(pixels.shape)
    window.drag(at(5, 5), at(8, 8))
    window.measured((5, 5, 4, 4))
    window.key("Escape")
    window.measured()
    window.drag(at(49, 30), at(10, 7))
    region = (10, 7, 40, 24)
    window.measured(region, "CPU")
    window.key("ctrl+d")
    window.measured(region, "Host")
    window.find(r"CPU is .*as fast as Host|Host is .*as fast as CPU")

    for axis, name, key in ("x", "columns", "ctrl+e"), ("y", "rows", "ctrl+shift+e"):
        data = window.export(f"{name} <i>&.csv", key)
        assert_profile(data, pixels, region, axis)
        assert data == run("profile", path, "--region", "10,7,40,24", "--axis", name,
                           "--device", "host").stdout
    window.key("ctrl+r")
    seen = set()
    window.until(lambda: seen.add(window.figure("Throughput")) or len(seen) > 3, "new timings")
    window.key("ctrl+r")
    runs = parse(window.export("timing.csv", "ctrl+shift+t"))
    assert len(runs) > 8 and column(runs, "run") == list(range(len(runs)))
    assert [runs[0]["device"], runs[-1]["device"], runs[-1]["width"]] == ["cpu0", "host", "40"]
    assert float(runs[0]["build_ms"]) > 0 and float(runs[1]["build_ms"]) == 0


def test_a_drag_on_a_large_image_is_exact_and_only_whole_regions_are_timed(launch, tmp_path):
    pixels = np.random.default_rng(2).integers(0, 255, (4000, 4000, 3), np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="rgb")
    window = launch("a.tif", "--device", "host")
    window.measured()
    window.page("Speed")
    at = window.locator(pixels.shape)

    def region_once(wide):
        numbers = list(map(int, re.findall(r"\d+", window.find(r"\d+ × \d+ at .*").name)))
        return abs(numbers[0] - wide) < 30 and numbers

    window.drag(at(200, 200), at(3500, 3700), release=False)
    for right, bottom in (3600, 3600), (3400, 3650), (3800, 3500):
        window.point(at(right, bottom))
        width, height, x, y = window.until(lambda: region_once(right - 200), "the region")
    window.desktop.xdotool("mouseup", 1)
    window.measured((x, y, width, height))
    sums = pixels[y:y + height, x:x + width].sum(0, int) @ [2126, 7152, 722] / 10000
    assert column(parse(window.export("x.csv", "ctrl+e")), "sum") == list(sums)
    window.until(lambda: "GB/s" in window.figure("Throughput"), "the timing")
    runs = parse(window.export("timing.csv", "ctrl+shift+t"))
    assert (int(runs[-1]["width"]), int(runs[-1]["height"])) == (width, height)
    read = 1e6 * np.multiply(column(runs, "gb_per_s"), column(runs, "kernel_ms"))
    assert read == pytest.approx(3 * np.multiply(column(runs, "width"), column(runs, "height")))


def test_the_plots_follow_a_region_as_it_is_drawn_moved_and_resized(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png")
    window = launch("a.png", "--device", "host")
    window.measured()
    at = window.locator(pixels.shape)

    def check(region):
        window.measured(region)
        assert_profile(window.copy(), pixels, region, delimiter="\t")

    window.drag(at(10, 10), at(29, 24), release=False)
    check((10, 10, 20, 15))
    window.desktop.xdotool("mouseup", 1)
    window.drag(at(20, 17), at(25, 20))
    check((15, 13, 20, 15))
    window.drag(at(34.5, 27.5), at(44.5, 30.5))
    check((15, 13, 30, 18))
    window.drag(at(14.5, 20), at(4.5, 40))
    check((5, 13, 40, 18))
    window.drag(at(20, 20), at(79, 47))
    check((40, 30, 40, 18))
    window.drag(at(3, 3), at(3, 3))
    window.measured()
    assert_profile(window.copy("ctrl+shift+c"), pixels, (0, 0, 80, 48), "y", "\t")


def test_the_same_region_at_two_zooms_gives_the_same_table(launch, tmp_path):
    pixels = pictures.noise(tmp_path / "a.png")
    window = launch("a.png", "--device", "host")
    tables = []
    for zoom in 1, 2:
        window.measured()
        at = window.locator(pixels.shape, zoom)
        window.drag(at(30, 18), at(50, 28))
        window.measured((30, 18, 21, 11))
        window.find(f"x 50 +y 28 +value {pixels[28, 50]}")
        tables.append(window.copy())
        window.key("ctrl+a", "plus")
    assert tables[0] == tables[1]
    assert_profile(tables[1], pixels, (30, 18, 21, 11), delimiter="\t")


def test_options_mean_what_they_mean_on_the_command_line(launch, tmp_path):
    path = tmp_path / "colour.png"
    pixels = pictures.noise(path, (30, 50, 3))
    options = ["--device", "host", "--region", "5,6,20,10", "--scale", "3.45um", "--decimal-comma"]
    window = launch(path, "--weights", "601", *options)
    window.measured((5, 6, 20, 10), "Host")
    window.find(r"made luma \(Rec. 601\)")
    window.find("These numbers are for normal maps and heights.")
    assert not window.lookup(".*not be a normal map.*")
    assert window.export("luma.csv") == run("profile", path, "--weights", "601", *options).stdout
    window.key("c", "c")
    window.find("green channel")
    window.measured((5, 6, 20, 10))
    sums = column(parse(window.copy(), "\t"), "sum")
    assert sums == list(pixels[6:16, 5:25, 1].sum(0))


def test_the_normal_of_a_flat_map_and_of_the_same_read_as_heights(launch, tmp_path):
    path = tmp_path / "flat.png"
    pictures.save(path, np.full((20, 30, 3), (128, 128, 255), np.uint8))
    window = launch(path, "--device", "host")
    window.measured()
    assert [window.figure("Tilt"), window.figure("Azimuth")] == ["0.318°", "45.0°"]
    data = window.export("normal.csv", "ctrl+shift+n")
    assert data == run("normal", path, "--device", "host").stdout
    assert column(parse(data), "tilt_deg") == [pytest.approx(np.degrees(np.arctan(2**0.5 / 255)))]
    assert "tilt_deg" in json.dumps(json.loads(window.export("normal.json", "ctrl+shift+n")))
    window.key("n", "n")
    window.until(lambda: window.figure("Tilt") == "0.000°", "a level surface")


def test_without_opencl_it_says_so_and_measures_on_the_host(launch, tmp_path):
    pictures.noise(tmp_path / "a.png")
    (tmp_path / "vendors").mkdir()
    window = launch("a.png", "--device", "gpu", OCL_ICD_VENDORS=str(tmp_path / "vendors"))
    window.measured(device="Host")
    window.find("Using .*, not the device asked for: .*")
    window.click("No GPU", "button")
    advice = window.find("No GPU was found").parent.children[-1].name
    assert "install" in advice.lower()
    window.key("Escape")
    window.gone("No GPU was found")
