"""Cards that take all the frames together."""
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import tifffile

from driver import HOST, printed
from fields import enter
from support import save
from videos import encode


def test_a_video_gives_its_noise_defects_and_combined_images(launch, tmp_path):
    frames = np.random.default_rng(3).normal(1000, 10, (12, 40, 60)).astype("<u2")
    frames[:, 9, 17] += 500
    video = encode(tmp_path / "a.mkv", frames, "-c:v ffv1", "gray16le")
    dark = save(tmp_path, np.full((40, 60), 100, np.uint16))
    window = launch(*HOST, "--dark", dark, video)
    window.measured()
    window.key("End")

    window.choose("Measure", "Noise")
    assert window.figure("Temporal SD") == f"{frames.var(0, ddof=1).mean() ** .5:.6g}"
    assert window.export("noise.csv", button="Export Noise") == printed("noise", "--dark", dark,
                                                                        video)
    window.click("Close Noise")
    window.choose("Measure", "Defects")
    window.find("hot"), window.find("17")
    window.click("Close Defects")

    window.choose("Measure", "Kymograph")
    assert window.figure("Height") == "12 px"
    at = window.locator(frames.shape[1:])
    window.drag(at(10, 5), at(29, 14))
    window.measured((10, 5, 20, 10))
    window.until(lambda: window.figure("Width") == "20 px", "the region's kymograph")
    window.export("k.npy", button="Export Kymograph")
    window.find("Exported, but npy has no place .*")
    assert (np.load(tmp_path / "k.npy") == (frames[:, 5:15, 10:30] - 100).mean(1)).all()
    command, = (line for line in window.copy("ctrl+alt+i", b"kymograph").splitlines()
                if b" kymograph " in line)
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    assert (tifffile.imread(tmp_path / "kymograph.tif") == np.load(tmp_path / "k.npy")).all()
    window.click("Close Kymograph")

    window.choose("Measure", "Combine Frames")
    window.find("Sample type")
    window.key("ctrl+s")
    window.answer_dialog("^Save ", "ctrl+a", saved := tmp_path / "a.transect")
    window.until(saved.exists, "the analysis")
    assert "frame" not in json.loads(saved.read_text())
    image = window.export("mean.tif", button="Save and Open…")
    other = window.until(lambda: window.desktop.window(r"^mean\.tif"), "the new window")
    pid = int(window.desktop.xdotool("getwindowpid", other))
    arguments = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    os.kill(pid, signal.SIGKILL)
    assert tuple(arguments[1:3]) == HOST
    window.until(lambda: not window.desktop.window(r"^mean\.tif"), "it to go")
    window.desktop.xdotool("windowfocus", "--sync", window.id)
    printed("run", saved, video, "--only", "combine", "-o", tmp_path / "same.tif")
    assert image == (tmp_path / "same.tif").read_bytes()
    assert (tifffile.imread(tmp_path / "mean.tif") == (frames[:, 5:15, 10:30] - 100).mean(0)).all()


def test_one_channel_of_a_hyperstack_is_chosen_in_the_window(launch, tmp_path):
    stack = np.random.default_rng(0).integers(0, 999, (5, 2, 6, 8), dtype=np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "TCYX"})
    window = launch("a.tif", *HOST)
    window.measured()
    window.choose("Measure", "Noise")
    window.find("The frames are of several channels.*")
    window.page("Image")
    low = window.box("Reading the File").y
    for title in "Reading the File", "Values":
        window.click(title)
    window.until(lambda: window.box("Plane", "text box").y < low, "the panel to move up")
    window.click("Plane", "text box")
    enter(window, "c=1")
    window.find(f"{stack[:, 1].var(0, ddof=1).mean() ** .5:.6g}")
    window.gone("The frames are of several channels.*")
