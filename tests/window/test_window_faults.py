"""A lost device, hostile names, files that change, and a user in a hurry."""
import os
import random
import re
import subprocess
from pathlib import Path

import numpy as np

from actions import Actions
from support import BUILD, run, save


def noise(seed, shape=(48, 64)):
    return np.random.default_rng(seed).integers(0, 65536, shape, np.uint16)


def profile(*arguments):
    return run("profile", "--delimiter", "\t", *arguments).stdout


def test_after_a_device_is_lost_another_carries_on(launch, tmp_path):
    first, second = (save(tmp_path, noise(seed), f"{seed}.npy") for seed in (1, 2))
    window = launch(first, "--device", "cpu", FAULT_LOST=str(tmp_path / "lost"),
                    LD_PRELOAD=str(BUILD / "tests/faults/libfault-layer.so"))
    window.measured(device="CPU.*")
    (tmp_path / "lost").touch()
    Actions(window).open(second)
    window.find("Now using Plain C .*, because cpu0 .*")
    window.measured(device="Host.*")
    assert window.copy() == profile(second)
    (tmp_path / "lost").unlink()
    Actions(window).activate("device", "cpu0")
    window.measured(device="CPU.*")
    assert window.copy() == profile(second)


def test_names_are_shown_as_text(launch, tmp_path):
    window = launch("--device", "host")
    actions = Actions(window)
    for seed, name in enumerate([b"<b>a&amp;<", b"it's \"%s%n\"_x", b"two\nlines", b"caf\xe9\xff"]):
        path = save(tmp_path, noise(seed), os.fsdecode(name + b".npy"))
        shown = re.escape(name.decode(errors="replace"))
        actions.open(path)
        window.find(shown + r"\.npy")
        window.measured()
        assert window.copy() == profile(path)
        actions.activate("copy-command")
        window.until(lambda: b"transect-cli" in window.desktop.clipboard(), "the command")
        command = window.desktop.clipboard()
        assert subprocess.check_output(["bash", "-c", command],
                                       cwd=tmp_path) == run("profile", path).stdout
        actions.open(path.with_suffix(".gone"))
        window.find(f"Could not open {shown}.gone: no such file.*")


def test_a_stack_that_shrinks_and_vanishes_while_it_is_open(launch, tmp_path):
    stack = save(tmp_path, noise(1, (9, 48, 64)))
    expected, whole = profile(stack), stack.read_bytes()
    window = launch(stack, "--device", "host")
    window.measured()
    os.truncate(stack, 20000)
    window.key("End")
    window.find(".*Could not .*image.npy: the file (is|was) cut off.*")
    assert window.copy() == expected
    window.key("comma")
    window.find(".*Could not read frame 7 of image.npy: .*")
    stack.write_bytes(whole)
    window.key("comma")
    window.find("Frame 6 of 0–8")
    save(tmp_path, noise(1, (9, 48, 64))[:3])
    window.key("period")
    window.find(".*Could not read frame 7 of image.npy: there is no frame 7.*")
    window.key("comma")
    window.find("Frame 2 of 0–2")
    window.key("End", "comma", "comma")
    window.find("Frame 0 of 0–2")
    os.truncate(stack, 0)
    stack.unlink()
    window.key("End")
    window.find(".*Could not read frame 2 of image.npy: .*")
    window.key("ctrl+d")
    window.key("shift+d")
    window.measured()
    assert window.copy() == expected


def test_after_a_storm_the_last_request_is_shown(launch, tmp_path):
    shapes = [(48, 64), (48, 64), (300, 200), (5, 48, 64), (1, 1), (900, 1200)]
    files = [save(tmp_path, noise(seed, shape), f"{seed}.npy") for seed, shape in enumerate(shapes)]
    window = launch(files[0], "--device", "host")
    window.measured()
    actions, chance, canvas = Actions(window), random.Random(1), window.box("Image", "image")

    def somewhere():
        return (canvas.x + chance.randrange(20, canvas.width - 20),
                canvas.y + chance.randrange(20, canvas.height - 20))

    def blow(steps):
        for _ in range(steps):
            chance.choice([
                lambda: actions.open(chance.choice(files)),
                lambda: actions.open(chance.choice([*files, tmp_path / "missing"])),
                lambda: window.drag(somewhere(), somewhere()),
                lambda: actions.activate("next-device"),
                lambda: actions.activate("cancel-open"),
                lambda: actions.activate(chance.choice(["next-frame", "play", "repeat"])),
            ])()

    # The pointer stays where it is, and so comes to a pixel that the first image lacks.
    window.point(window.locator(shapes[0])(60, 45))
    window.find("x 60 +y 45 .*")
    actions.open(files[-1])
    window.find(r"x 11\d\d +y 8\d\d +value \d+")
    blow(150)
    last = save(tmp_path, noise(99, (60, 70)), "last.npy")
    actions.open(last)
    actions.activate("device", "host")
    window.find("(• )?last.npy")
    window.until(lambda: window.lookup("Whole image") or actions.activate("clear-region"), "calm")
    window.measured(device="Host.*")
    assert window.copy() == profile(last)
    blow(30)  # and so it is closed in the thick of one


def test_memory_is_flat_over_hundreds_of_opens(launch, tmp_path):
    files = [save(tmp_path, noise(seed, (200, 200 + seed)), f"{seed}.npy") for seed in range(3)]
    window = launch("--device", "host")
    window.resize(800, 600)
    actions, process = Actions(window), Path(f"/proc/{window.process.pid}")

    def use_after(opens):
        for count in range(opens):
            actions.open(files[count % 3])
            while actions.is_opening():
                pass
        window.measured()
        kibibytes = int(re.search(r"RssAnon:\s*(\d+)", (process / "status").read_text())[1])
        return kibibytes, len(os.listdir(process / "fd"))

    before, after = use_after(60), use_after(300)
    assert after[0] - before[0] < 4000 and after[1] - before[1] < 5, (before, after)
