"""The window as an editor of an analysis: undo, warnings, and files that it must not replace."""
import os

import numpy as np

from driver import HOST, printed


def test_no_export_replaces_an_input_or_a_foreign_file(launch, tmp_path):
    for name, value in ("image", 9), ("dark", 1), ("flat", 5), ("mask", 1):
        np.save(tmp_path / f"{name}.npy", np.full((8, 12), value, np.uint8))
    (tmp_path / "dark.png").symlink_to("dark.npy")
    (tmp_path / "mask.svg").symlink_to("mask.npy")
    os.link(tmp_path / "flat.npy", tmp_path / "flat.csv")
    (tmp_path / "notes.csv").write_text("1,2\n3,4\n")
    (tmp_path / "ours.csv").write_bytes(printed("stats", tmp_path / "dark.npy"))
    window = launch("image.npy", "--dark", "dark.npy", "--flat", "flat.npy", "--mask", "mask.npy",
                    *HOST)
    window.measured()
    for key, name, why in [("ctrl+shift+g", "dark.png", "the dark frame"),
                           ("ctrl+e", "flat.csv", "the flat field"),
                           ("ctrl+p", "mask.svg", "the mask"),
                           ("ctrl+e", "notes.csv", "not a table that Transect wrote.*")]:
        before = (tmp_path / name).read_bytes()
        window.key(key)
        window.answer_dialog("^Export ", "ctrl+a", tmp_path / name, replace=True)
        window.find(f"Could not export {name}: it is {why}")
        assert (tmp_path / name).read_bytes() == before
    window.key("ctrl+e")
    window.answer_dialog("^Export ", "ctrl+a", tmp_path / "ours.csv", replace=True)
    start = "x,sum,mean,count\n0,64,8,"
    window.until(lambda: (tmp_path / "ours.csv").read_text().startswith(start),
                 "the new table")
    window.gone(".*Could not export.*")


def test_a_slope_uses_the_pixel_size(launch, tmp_path):
    np.save(tmp_path / "ramp.npy", np.tile(np.arange(20, dtype=np.float32), (10, 1)))
    window = launch("ramp.npy", "--scale", "2um", "--height-scale", "500nm", *HOST)
    window.measured()
    assert window.figure("Tilt") == f"{np.degrees(np.arctan(0.5 / 2)):.3f}°"


def test_twelve_bits_clipped_in_sixteen_are_told_and_a_mask_counts(launch, tmp_path):
    image = np.full((8, 12), 100, np.uint16)
    image[2, 3:8] = 4095
    mask = np.ones(image.shape, np.uint8)
    mask[2, 3] = 0
    np.save(tmp_path / "image.npy", image)
    np.save(tmp_path / "mask.npy", mask)
    window = launch("image.npy", "--mask", "mask.npy", *HOST)
    window.find("4 pixels are saturated")
    window.find("Some pixels are saturated.*")
    assert window.figure("Count") == "95"
