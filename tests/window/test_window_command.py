"""Copy as Command, run in a shell from another folder, must give the exported bytes."""
import os
import subprocess

import numpy as np

import pictures
from fields import CROSSHAIR, shown
from support import BUILD, column, parse

AWKWARD = "-a 'b' $c <d>.png"


def command(window, key="ctrl+alt+c"):
    return window.copy(key, holding=b"transect-cli")


def output(line, **env):
    runs = [subprocess.run([shell, "-c", line], cwd="/", capture_output=True, timeout=60,
                           env={**os.environ, **env}) for shell in ("sh", "bash")]
    assert [(done.returncode, done.stderr) for done in runs] == [(0, b"")] * 2, line
    assert runs[0].stdout == runs[1].stdout
    return runs[0].stdout


def test_an_awkward_name_with_a_channel_a_correction_and_a_spreadsheet_style(launch, tmp_path):
    pixels = pictures.noise(tmp_path / AWKWARD, (48, 80, 3))
    dark = pictures.save(tmp_path / "-dark $(x).png", pixels[::-1] // 8)
    flat = pictures.save(tmp_path / "flat's.png", pixels[:, ::-1] // 4 + 100)
    window = launch("--device", "host", "--decimal-comma", "--dark", "-dark $(x).png", "--flat",
                    "flat's.png", "--scale", "3.45um", "--", AWKWARD)
    window.measured()
    at = window.locator(pixels.shape)
    window.key("c", "c")
    window.drag(at(10, 7), at(49, 30))
    window.measured((10, 7, 40, 24))
    data = window.export("columns.csv")
    assert output(command(window)) == data
    green, gain = ((each.astype(float) - dark)[..., 1] for each in (pixels, flat))
    np.testing.assert_allclose(column(parse(data.replace(b",", b"."), ";"), "mean"),
                               (green * gain.mean() / gain)[7:31, 10:50].mean(0), rtol=1e-6)
    pictures.save(tmp_path / "flat's.png", flat + 1)
    window.key("ctrl+alt+c")
    window.find("No command gives these numbers: flat's.png has changed since it was read")


def test_a_crosshair_on_a_frame_of_a_raw_stack(launch, tmp_path):
    frames = np.random.default_rng(1).integers(65536, size=(3, 48, 80)).astype(">u2")
    (tmp_path / "stack.bin").write_bytes(b"header" + frames.tobytes())
    (tmp_path / "dark.bin").write_bytes(b"header" + bytes(frames[0].nbytes))
    path = f"{BUILD}:{os.environ['PATH']}"
    window = launch("stack.bin", "--device", "host", "--raw", "80x48:u16be:6", "--frame", "2",
                    "--dark", "dark.bin", PATH=path)
    window.measured()
    assert window.figure("Frame") == "2 of 0–2"
    at = window.locator((48, 80))
    window.key("x")
    window.drag(at(33, 21), at(33, 21))
    shown(window, CROSSHAIR, (33, 21))
    line = command(window)
    assert line.startswith(b"transect-cli profile ") and b" --region 0,21,80,1 " in line
    assert column(parse(output(line, PATH=path)), "sum") == list(frames[2, 21])
    data = output(command(window, "ctrl+alt+shift+c"), PATH=path)
    assert data == window.export("column.csv", "ctrl+shift+e")
    assert column(parse(data), "sum") == list(frames[2, :, 33])

    pictures.noise(tmp_path / "plain.png", (48, 80))
    window.open(tmp_path / "plain.png")
    window.find("plain.png")
    window.find("A file is no longer applied: dark.bin: .*")
    window.find("Measured on .*")
    line = command(window)
    assert b"--raw" not in line and b"--dark" not in line


def test_every_table_has_a_line_until_the_file_changes(launch, tmp_path):
    pictures.noise(tmp_path / AWKWARD)
    window = launch("--device", "host", "--line", "3,4.5,70,40", "--width", "4", "--spread", "--",
                    AWKWARD)
    window.find("Measured on .*")
    tables = [output(line) for line in command(window, "ctrl+alt+i").splitlines()]
    assert tables[0] == window.export("line.csv")
    assert window.export("normal.csv", "ctrl+shift+n") in tables
    pictures.noise(tmp_path / AWKWARD, (5, 5))
    window.key("ctrl+alt+c")
    window.find("No command gives these numbers: -a .* has changed since it was read")


def test_every_pin_is_measured_again_and_piped_in(launch, tmp_path):
    pixels = pictures.noise(tmp_path / AWKWARD)
    window = launch("--device", "host", "--region", "0,0,80,1", "--", AWKWARD)
    for y in range(8):
        window.measured((0, y, 80, 1))
        window.key("p", "Down")
    window.measured((0, 8, 80, 1))
    window.key("v")
    data = window.export("pins.csv")
    assert output(command(window)) == data
    for y in range(8):
        assert column(parse(data), f"mean_minus_pin{y + 1}") == list(1.0 * pixels[8] - pixels[y])
