"""--watch, --count and --log."""
import fcntl
import json
import os
import random
import resource
import signal
import time
from datetime import datetime

import numpy as np
import tifffile

from running import rows_in, running
from support import column, failure, parse, run, save, table

CAMERA = ("camera:Fake_1", "--camera-rate", 1000)


def level(value):
    return np.full((3, 4), value, np.uint8)


def test_a_watched_folder_is_logged_into_itself_until_ctrl_c(tmp_path):
    (folder := tmp_path / "run").mkdir()
    log = folder / "log.csv"
    with running(tmp_path, "stats", "--watch", folder, "--log", log, "--limit", "mean=..5",
                 "--roi", "a=rect:0,0,2,2", "--roi", "b=rect:2,0,2,3") as live:
        live.until(lambda: "it has no images" in live.said())
        save(folder, level(7), "1.npy")
        live.until(lambda: len(rows_in(log)) == 2)
        save(folder, level(1)[:1, :1].astype(np.complex64), "2.npy")
        live.until(lambda: "2.npy" in live.said())
        save(folder, np.stack([level(8), level(9)])[..., None], "3.npy")
        live.until(lambda: len(rows_in(log)) == 6)
        live.interrupt()
    rows = parse(log.read_bytes())
    assert list(rows[0])[:3] + list(rows[0])[-3:] == ["file", "frame", "roi", "pass", "time",
                                                      "dropped"]
    assert [(row["file"][-5:], row["frame"], row["roi"], row["sum"]) for row in rows] == [
        ("1.npy", "0", "a", "28"), ("1.npy", "0", "b", "42"), ("3.npy", "0", "a", "32"),
        ("3.npy", "0", "b", "48"), ("3.npy", "1", "a", "36"), ("3.npy", "1", "b", "54")]
    written = datetime.fromisoformat(rows[0]["time"]).timestamp()
    assert abs(written - (folder / "1.npy").stat().st_mtime) < 1e-5
    assert (tmp_path / "stdout").read_bytes() == b""


def test_a_growing_stack_gives_its_new_frames_and_a_failed_one_is_dropped(tmp_path):
    stack, dark = tmp_path / "stack.tif", save(tmp_path, level(1))
    with running(tmp_path, "stats", "--watch", stack, "--count", 3, "--dark", dark,
                 "--format", "json") as live:
        live.until(lambda: "it is not there" in live.said())
        tifffile.imwrite(stack, level(5), append=True, metadata=None)
        live.until(lambda: b'"mean": 4' in (tmp_path / "stdout").read_bytes())
        tifffile.imwrite(stack, level(6)[:2], append=True, metadata=None)
        tifffile.imwrite(stack, level(7), append=True, metadata=None)
        assert live.process.wait(60) == 1 and "frame 1: " in live.said()
    rows = json.loads((tmp_path / "stdout").read_bytes())["rows"]
    assert [(row["frame"], row["mean"], row["dropped"]) for row in rows] == [(0, 4, 0), (2, 6, 1)]
    assert column(table("stats", "--count", 1, stack), "mean") == [5]


def test_a_log_has_one_header_and_keeps_what_is_not_its_own(tmp_path):
    image, log = save(tmp_path, level(3)), tmp_path / "log.csv"
    for _ in range(2):
        assert run("stats", image, "--log", log).returncode == 0
    whole = log.read_bytes()
    header, row, again = whole.splitlines(keepends=True)
    assert row == again and column(parse(whole), "mean") == [3, 3]
    saved_by_excel = b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n")
    for old, kept in [(whole[:-1], whole), (whole + row[:-9], whole), (whole + bytes(9000), whole),
                      (header[:-1], header), (saved_by_excel, saved_by_excel)]:
        log.write_bytes(old)
        said = run("stats", image, "--log", log).stderr
        assert (log.read_bytes(), b"unfinished" in said) == (kept + row, len(old) > len(kept))

    log.write_bytes(whole[:-9])
    assert "columns differ" in failure("stats", "--percentiles", 50, image, "--log", log)
    assert "differ" in failure("stats", "--delimiter", ";", *CAMERA, "--log", log, "--force")
    assert "is an input" in failure("stats", image, "--log", image)
    assert "is an input" in failure("stats", "--watch", tmp_path, "--log", image)
    assert "no such file" in failure("stats", "--watch", image, "--log", tmp_path / "no/log.csv")
    with open(log) as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another program" in failure("stats", image, "--log", log)
    assert log.read_bytes() == whole[:-9]
    for wrong in (["--log", log, "-o", "x"], ["--log", log, "--format", "json"], ["--count", 0],
                  ["--watch", image], ["--watch", "--frame", 2], ["--skip-existing"]):
        failure("stats", image, *wrong, status=2)


def test_a_log_that_is_replaced_during_a_run_loses_no_row(tmp_path):
    (folder := tmp_path / "run").mkdir()
    log, saved = tmp_path / "log.csv", tmp_path / "saved.csv"

    def save_as_an_editor_does():
        saved.write_bytes(log.read_bytes().rstrip())
        saved.replace(log)

    with running(tmp_path, "stats", "--watch", folder, "--log", log) as live:
        for value, (change, means) in enumerate([
                (lambda: None, [0]), (save_as_an_editor_does, [0, 1]), (log.unlink, [2]),
                (lambda: log.write_bytes(b""), [3])]):
            change()
            save(folder, level(value), f"{value}.npy")
            live.until(lambda: column(rows_in(log), "mean") == means)
        log.write_text("my,own\n1,2\n")
        save(folder, level(4), "4.npy")
        assert live.process.wait(60) == 1 and "columns differ" in live.said()
    assert log.read_text() == "my,own\n1,2\n"


def test_a_saved_analysis_logs_each_measurement_and_keeps_the_exposure(tmp_path):
    analysis = tmp_path / "two.transect"
    analysis.write_text(json.dumps({"version": 1, "exposure": "1ms", "measurements": [
        {"command": "stats"}, {"command": "any"}]}))
    for _ in range(2):
        done = run("run", analysis, *CAMERA, "--count", 2, "--log", tmp_path / "logs")
        assert done.returncode == 0, done.stderr
    # The simulated camera is black at 1 ms.
    assert column(rows_in(tmp_path / "logs/stats.csv"), "max") == [0] * 4
    assert [row["any"] for row in rows_in(tmp_path / "logs/any.csv")] == ["false"] * 4
    assert "--log FOLDER" in failure("run", analysis, *CAMERA, "--format", "json", status=2)


def assert_whole_frames(log, width):
    lines = log.read_bytes().split(b"\n")
    assert lines.pop() == b"" and lines.pop(0) == b"frame,x,sum,mean,count,time,dropped"
    assert len(lines) % width == 0 and {line.count(b",") for line in lines} == {6}


def test_a_log_that_is_killed_holds_whole_frames(tmp_path):
    """Half of the kills come just as the log grows, which is when a row could be torn."""
    log = tmp_path / "log.csv"
    for kill in range(12):
        log.unlink(missing_ok=True)
        with running(tmp_path, "profile", *CAMERA, "--camera-size", "2048x1", "--log", log) as live:
            live.until(lambda: log.exists() and log.stat().st_size)
            time.sleep(random.uniform(0, 0.01))
            size, deadline = log.stat().st_size, time.monotonic() + 0.1
            while kill % 2 and log.stat().st_size == size and time.monotonic() < deadline:
                pass
            os.killpg(live.process.pid, signal.SIGKILL)
        with open(log) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            assert_whole_frames(log, 2048)


def test_a_log_on_a_full_disk_holds_whole_frames(tmp_path):
    for width, room in (1, 1000), (300, 50000):
        log = tmp_path / f"{width}.csv"
        said = failure("profile", *CAMERA, "--camera-size", f"{width}x1", "--log", log,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        assert f"{log}: cannot write" in said and room - 60 * width < log.stat().st_size <= room
        assert_whole_frames(log, width)
    assert "no space left" in failure("stats", *CAMERA, "--log", "/dev/full")
