"""Aravis's simulated camera, and the webcam of tests/faults/mock_webcam.c."""
import os
import resource
import time
from datetime import datetime

import numpy as np
import pytest
import tifffile

from running import rows_in, running
from support import column, failure, parse, run, table
from webcam import plug_in

FAKE = "camera:Fake_1"


def ramp(frame, width, height):
    """The simulated camera's frames have ids from 65401 to 65535, and then from 1."""
    return np.add.outer(np.arange(height), np.arange(width)) + (65400 + frame) % 65535 + 1


def test_the_simulated_camera_gives_its_ramp_and_every_frame_is_accounted_for():
    assert [(row["id"], row["vendor"]) for row in table("cameras")] == [("Fake_1", "Aravis")]
    began = time.time()
    rows = table("stats", FAKE, "--count", 150, "--camera-size", "7x5", "--camera-rate", 400,
                 "--exposure", "10 ms", "--camera-gain", 1)
    frames = [int(row["frame"]) for row in rows]
    assert len(rows) == 150 and column(rows, "dropped") == list(np.diff([-1, *frames]) - 1)
    assert column(rows, "sum") == [np.minimum(ramp(frame, 7, 5) % 255 * 2, 255).sum()
                                   for frame in frames]
    times = [datetime.fromisoformat(row["time"]).timestamp() for row in rows]
    assert began < times[0] and times == sorted(times) and times[-1] < time.time()

    rows = table("profile", FAKE, "--count", 1, "--camera-format", "mono16", "--camera-size", "9x2")
    assert column(rows, "sum") == list((256 * ramp(int(rows[0]["frame"]), 9, 2) % 65535).sum(0))
    info, = table("info", FAKE, "--camera-format", "BayerGR8", "--exposure", "2500µs")
    assert info["notes"].startswith("BayerGR8; exposure 2.5 ms; gain 0; colour mosaic GRBG")


def test_a_slow_reader_gets_the_newest_frame(tmp_path):
    """Each frame's rows overfill a pipe, which is emptied only when the camera is far ahead."""
    os.mkfifo(pipe := tmp_path / "pipe")
    with running(tmp_path, "profile", FAKE, "--count", 2, "--camera-size", "2048x1",
                 "--camera-rate", 500, "--log", pipe), open(pipe, "rb") as reader:
        data = reader.read(1)
        time.sleep(0.4)
        rows = parse(data + reader.read())
    first, second = rows[0], rows[2048]
    gap = datetime.fromisoformat(second["time"]) - datetime.fromisoformat(first["time"])
    assert gap.total_seconds() > 0.3 and int(second["dropped"]) > 0
    assert sum(column(rows, "dropped")) + 2 == int(second["frame"]) + 1


def test_what_a_camera_cannot_do_is_refused(tmp_path):
    for words, cause in [(["--exposure", "11s"], "from 0.01 to 10000 ms"),
                         (["--camera-gain", -1], "gain goes from 0 to 10"),
                         (["--camera-size", "4000x10"], "only 2048x2048"),
                         (["--camera-format", "Mono12p"], "no pixel format Mono12p, only")]:
        assert cause in failure("stats", FAKE, *words)
    assert "camera:other: no such camera" in failure("stats", "camera:other")
    assert "camera:video0: no such camera" in failure("info", "camera:video0")
    assert "such as 5ms" in failure("stats", "--exposure", 5, FAKE, status=2)
    assert "is for a camera" in failure("stats", "--exposure", "5ms", "a.png", status=2)
    done = run("stats", FAKE, env={"TRANSECT_MODULES": str(tmp_path)})
    assert b"install the package transect-module-genicam" in done.stderr


def test_a_recording_has_every_frame_with_its_time_however_it_ends(tmp_path):
    record = ["record", FAKE, "--camera-size", "7x5", "--camera-rate", 200, "-o"]
    done = run(*record, stack := tmp_path / "a.ome.tif", "--count", 5, "--camera-format", "Mono16")
    assert (done.returncode, b"5 frames recorded and 0 dropped" in done.stderr) == (0, True)
    with tifffile.TiffFile(stack) as file:
        assert file.series[0].axes == "TYX" and "Mono16; exposure 10 ms" in file.ome_metadata
        assert (file.asarray() == [256 * ramp(frame, 7, 5) % 65535 for frame in range(5)]).all()
    times = column(table("stats", "--frame", "all", stack), "time_s")
    assert times[0] == 0 and times == sorted(set(times))
    assert "replaces no file" in failure(*record, stack)

    with running(tmp_path, *record, stack := tmp_path / "b.tif") as live:
        live.until(lambda: stack.exists() and stack.stat().st_size > 2000)
    rows = table("stats", "--frame", "all", stack)
    assert column(rows, "sum")[:4] == [(ramp(frame, 7, 5) % 255).sum() for frame in range(4)]
    said = failure(*record, stack := tmp_path / "c.tif", "--camera-format", "BayerGB8",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1200, 1200)))
    info, = table("info", stack)
    assert "3 frames recorded" in said and info["frames"] == "3" and "GBRG" in info["notes"]
    assert "no such camera" in failure("record", "camera:x", "-o", tmp_path / "d.tif")
    assert not (tmp_path / "d.tif").exists()


def words(pixels):
    return pixels.astype("<u2").view(np.uint8)


def mipi(pixels, low):
    groups = pixels.reshape(len(pixels), -1, 8 // low)
    rest = ((groups % 2**low) << (low * np.arange(8 // low))).sum(2, keepdims=True)
    return np.concatenate([groups >> low, rest], 2).reshape(len(pixels), -1)


@pytest.mark.parametrize("fourcc, bits, pack, red", [
    ("GREY", 8, np.copy, None), ("Y10 ", 10, words, None), ("Y16 ", 16, words, None),
    ("Y10P", 10, lambda pixels: mipi(pixels, 2), None), ("BA81", 8, np.copy, (1, 1)),
    ("BA12", 12, words, (0, 1)), ("pGCC", 12, lambda pixels: mipi(pixels, 4), (1, 0)),
    ("YUYV", 8, lambda y: np.dstack([y, 255 - y]).reshape(4, -1), None),
    ("UYVY", 8, lambda y: np.dstack([255 - y, y]).reshape(4, -1), None)])
def test_a_webcams_samples_arrive_exactly(tmp_path, fourcc, bits, pack, red):
    pixels = np.random.default_rng(bits).integers(0, 2**bits, (4, 8))
    env = plug_in(tmp_path, fourcc, pack(pixels), 8)
    done = run("profile", "camera:video0", "--count", 1, "--exposure", "5ms",
               *["--channel", "red"] * bool(red), env=env)
    expected = pixels[red[0]::2, red[1]::2] if red else pixels
    sums = [int(row["sum"]) for row in parse(done.stdout) if row["count"] != "0"]
    assert sums == list(expected.sum(0)), done.stderr
    assert b"automatic" not in done.stderr and (b"gamma" in done.stderr) == ("U" in fourcc)
    info, = table("info", "camera:video0", "--exposure", "5ms", env=env)
    assert int(info["full_scale"]) == 2**bits - 1 and "exposure 5 ms" in info["notes"]


def test_a_webcams_range_and_rate_decide_what_its_values_mean(tmp_path):
    env = plug_in(tmp_path, "RGB3", [[16] * 3 + [235] * 3], 2)
    done = run("profile", "camera:video0", "--count", 1, "--linear",
               env={**env, "WEBCAM": env["WEBCAM"] + " TV"})
    assert column(parse(done.stdout), "mean") == pytest.approx([0, 1])
    for rate, fits in (30, False), (10, True):
        done = run("info", "camera:video0", "--exposure", "100ms", "--camera-rate", rate, env=env)
        assert (b"exposure 100 ms" in done.stdout) == fits == (b"cut it short" not in done.stderr)


def test_a_recording_keeps_a_webcams_narrow_range(tmp_path):
    env, stack = plug_in(tmp_path, "YUYV", [[16, 128, 235, 128]], 2), tmp_path / "a.tif"
    assert run("record", "camera:video0", "--count", 2, "-o", stack, env=env).returncode == 0
    with tifffile.TiffFile(stack) as file:
        assert file.pages[1].tags["ReferenceBlackWhite"].value == (16, 1, 235, 1) * 3
    done = run("profile", "--frame", 1, "--linear", stack)
    assert column(parse(done.stdout), "mean") == [0, 1] and b"saturated" in done.stderr
    assert "give --linear" in failure("combine", "--by", "hdr", "--exposures", "1,2", stack, "-o",
                                      tmp_path / "hdr.tif")


def test_a_webcam_is_listed_warned_of_and_found_again(tmp_path):
    env, log = plug_in(tmp_path, "GREY", [[10] * 4], 4), tmp_path / "log.csv"
    assert [(row["id"], row["model"]) for row in table("cameras", env=env)][1:] == [
        ("video0", "'=Mock, HD")]
    assert "nearest is 4x1" in failure("stats", "camera:video0", "--camera-size", "5x1", env=env)
    assert "compressed" in failure("info", "camera:video0", env={**env, "WEBCAM": "H264 4 1 4"})
    with running(tmp_path, "stats", "camera:video0", "--log", log,
                 env={**env, "WEBCAM_GAINS": "1"}) as live:
        live.until(lambda: len(rows_in(log)) > 10)
        (tmp_path / "frame").unlink()
        live.until(lambda: "camera:video0: it has been unplugged; waiting" in live.said())
        before = parse(log.read_bytes())
        plug_in(tmp_path, "GREY", [[20] * 4], 4)
        live.until(lambda: len(rows_in(log)) > len(before))
        live.interrupt()
    assert live.said().count("automatic exposure is on") == 1 and "are back" in live.said()
    assert {int(row["frame"]) % 5 for row in before} <= {0, 1, 3}
    rows = parse(log.read_bytes())
    assert column(rows, "max") == [11] * len(before) + [21] * (len(rows) - len(before))
    assert sum(column(rows, "dropped")) + len(rows) == int(rows[-1]["frame"]) + 1
