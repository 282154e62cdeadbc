"""The timing, and the lab's page."""
import json
import re

import numpy as np
import pytest
from scipy import ndimage

import pictures
from support import column, parse, run

PALETTE = [(27, 133, 83), (230, 97, 0), (145, 65, 172), (28, 113, 216), (192, 28, 40),
           (134, 94, 60)]


def press(window, name):
    window.click(name, "button")
    window.rest()


def colourful(picture):
    return np.count_nonzero(np.ptp(picture, axis=2) > 60)


def check_dots(picture, rows):
    """Each device has a column, in which each variant's median is a dot of its colour on one
    logarithmic scale. A dot may lie under a later one."""
    variants = list(dict.fromkeys(row["variant"] for row in rows))
    timed = [row for row in rows if row["median_ms"]]
    devices = list(dict.fromkeys(row["device"] for row in timed))
    inked = np.ptp(picture, axis=2) > 60
    columns = [found for found, in ndimage.find_objects(ndimage.label(inked.any(axis=0))[0])]
    assert len(columns) == len(devices)
    dots = []
    for row in timed:
        place = columns[devices.index(row["device"])]
        own = abs(picture[:, place] - PALETTE[variants.index(row["variant"])]).max(axis=2) < 6
        dots.append((np.log(float(row["median_ms"])), place, np.nonzero(own)[0]))
    seen = [(time, ys.mean()) for time, _, ys in dots if ys.size >= 3]
    assert len(seen) >= 3
    slope, offset = np.polyfit(*zip(*seen), 1)
    assert slope < 0
    for time, place, ys in dots:
        y = offset + slope * time
        assert inked[round(y) - 2:round(y) + 3, place].any() and (abs(ys - y) < 6).all()


def test_the_host_stands_in_and_then_two_devices_are_compared(launch, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 999, (300, 400)).astype(np.float32)
    np.save(tmp_path / "a.npy", pixels)
    window = launch("a.npy", "--device", "host", POCL_CACHE_DIR=str(tmp_path / "empty"))
    window.measured()
    window.page("Speed")
    window.click("CPU", "button")
    window.find("On Host until CPU is ready")
    at = window.locator(pixels.shape)
    window.drag(at(100, 50), at(300, 250))
    width, height, x, y = map(int, re.findall(r"\d+", window.find(r"\d+ × \d+ at .*").name))
    inside = pixels[y:y + height, x:x + width].sum(axis=0, dtype=float)
    window.until(lambda: column(parse(window.copy(), "\t"), "sum") == list(inside), "the region")
    window.measured((x, y, width, height), "CPU")

    window.click("Repeat the Measurement")
    window.click("Host", "button")
    window.find(".* as fast as .*")
    window.click("Repeat the Measurement")
    runs = parse(window.export("timing.csv", "ctrl+shift+t"))
    wall = {name: np.median([float(row["wall_ms"]) for row in runs if row["device"] == device
                             and int(row["width"]) == width][-15:])
            for name, device in (("CPU", "cpu0"), ("Host", "host"))}
    faster, slower = sorted(wall, key=wall.get)
    said = re.fullmatch(rf"{faster} is (?:([\d.]+)× )?as fast as {slower}",
                        window.find(r"\w+ is .*as fast as \w+").name)
    assert float(said[1] or 1) == pytest.approx(wall[slower] / wall[faster], rel=0.051)

    window.click("Lab", "button")
    window.click("crossover")
    window.click("The open image")
    press(window, "Run")
    headline = window.find("The faster is .*|Between cpu0 and host it is too close to call").name
    resident = {row["device"]: float(row["median_ms"]) for row in parse(window.export("lab.csv"))
                if row["variant"] == "resident"}
    assert "too close" in headline or headline == f"The faster is {min(resident, key=resident.get)}"


def test_an_experiment_on_the_open_image_is_plotted_judged_and_exported(launch, tmp_path):
    height, width = pictures.noise(tmp_path / "a.png").shape
    window = launch("a.png", "--device", "host")
    window.measured()
    assert not window.lookup("Run")
    window.key("ctrl+l")
    window.click("argmin")
    window.gone("Measure")
    window.find("Ways to find the smallest pixel.*")
    assert colourful(window.picture("Lab plot")) == 0
    window.click("The open image")
    press(window, "Run")
    verdict = window.find(f"At {width}×{height} on cpu0, .* is fastest at .*").name
    headline = window.find(".*he fastest way is .*").name
    window.find(r"Cannot run on Host: work-group, pairwise \(it needs an OpenCL device\)")

    data = window.export("lab.csv")
    check_dots(window.picture("Lab plot"), parse(data))
    printed = run("bench", "argmin", tmp_path / "a.png", "--iterations", 1).stdout
    assert data.splitlines()[0] == printed.splitlines()[0]
    fixed = "variant", "device", "sample", "width", "height", "verified", "reason"
    assert ([[row[name] for name in fixed] for row in parse(data)]
            == [[row[name] for name in fixed] for row in parse(printed)])
    assert json.loads(window.export("lab.json"))["verdict"] == f"{headline}. {verdict}"

    press(window, "Leave the Lab")
    window.find("All Devices")
    assert window.export("columns.csv").startswith(b"x,sum,mean,count\n")


def test_a_sweep_needs_no_image_and_can_be_stopped_or_left_running(launch):
    window = launch()
    window.key("ctrl+l")
    window.click("barrier")
    window.key("ctrl+Return")
    window.find("Timing at .*")
    window.key("Escape")
    window.find(r"Stopped early\. At .*")
    rows = parse(window.export("part.csv"))
    assert (rows[0]["variant"], rows[0]["width"], rows[0]["verified"]) == ("private", "64", "true")
    press(window, "Run")
    window.find("Stop", "button")
