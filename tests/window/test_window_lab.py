"""The timing lab's page."""
import json

import numpy as np

import pictures
from support import parse, run


def press(window, name):
    window.click(name, "button")
    window.rest()


def colourful(picture):
    return np.count_nonzero(np.ptp(picture, axis=2) > 60)


def test_an_experiment_on_the_open_image_is_plotted_judged_and_exported(launch, tmp_path):
    height, width = pictures.noise(tmp_path / "a.png").shape
    window = launch("a.png", "--device", "host")
    window.measured()
    assert not window.lookup("Run")
    window.key("ctrl+l")
    window.click("argmin")
    window.find("Ways to find the smallest pixel.*")
    assert colourful(window.picture("Lab plot")) == 0
    window.click("The open image")
    press(window, "Run")
    verdict = window.find(f"At {width}×{height} on cpu0, .* is fastest at .*").name
    window.find(r"Cannot run on Host: work-group, pairwise \(it needs an OpenCL device\)")
    window.until(lambda: colourful(window.picture("Lab plot")) > 0, "the points")

    data = window.export("lab.csv")
    printed = run("bench", "argmin", tmp_path / "a.png", "--iterations", 1).stdout
    assert data.splitlines()[0] == printed.splitlines()[0]
    fixed = "variant", "device", "sample", "width", "height", "verified", "reason"
    assert ([[row[name] for name in fixed] for row in parse(data)]
            == [[row[name] for name in fixed] for row in parse(printed)])
    assert json.loads(window.export("lab.json"))["verdict"] == verdict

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
