"""How tables are written: formats, batches, file names and -o."""
import json
import os
import pty
import resource
import shutil
import subprocess
import termios

import numpy as np
import pytest

from support import CLI, column, failure, german_locale, parse, run, save, table

HALVES = np.array([[1, 3], [2, 3]], np.uint8)
HALVES_CSV = b"x,sum,mean,count\n0,3,1.5,2\n1,6,3,2\n"


@pytest.fixture
def image(tmp_path):
    return save(tmp_path, HALVES)


def test_numbers_ignore_the_locale(image, tmp_path):
    done = run("profile", "--scale", "0.5mm", image, env=german_locale(tmp_path))
    assert done.stdout == b"x,sum,mean,count,position_mm\n0,3,1.5,2,0\n1,6,3,2,0.5\n"


@pytest.mark.parametrize("options, line", [
    (["--decimal-comma"], "0;3;1,5;2"),
    (["--delimiter", "tab"], "0\t3\t1.5\t2"),
    (["--decimal-comma", "--delimiter", ","], '0,3,"1,5",2'),
    (["--format", "text"], "0    3   1.5      2"),
])
def test_styles(image, options, line):
    assert run("profile", *options, image).stdout.decode().split("\n")[1] == line


def read_terminal(ours, theirs):
    """All that has been written. One read may give only the first part of it."""
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 4096)
    return shown[:-1].decode()


def test_a_terminal_gets_aligned_text_and_the_device(image):
    ours, theirs = pty.openpty()
    subprocess.run([CLI, "profile", image], stdout=theirs, stderr=theirs, check=True)
    shown = read_terminal(ours, theirs)
    assert "x  sum  mean  count" in shown and "measured on host" in shown


@pytest.mark.parametrize("width, lines", [(40, 12), (200, 2)])
def test_a_row_too_wide_for_the_terminal_is_listed(image, width, lines):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, width))
    done = subprocess.run([CLI, "stats", image], stdout=theirs, stderr=subprocess.PIPE, check=True)
    rows = [line.split() for line in read_terminal(ours, theirs).splitlines()]
    assert len(rows) == lines and b"warning" not in done.stderr
    figures = dict(rows if lines > 2 else zip(*rows))
    assert (figures["sum"], figures["mean"], figures["max_x"]) == ("9", "2.25", "1")


def test_the_output_s_name_does_not_choose_the_format(image, tmp_path):
    out = tmp_path / "a.JSON"
    assert b"see --format json" in run("profile", image, "-o", out).stderr
    assert out.read_bytes() == HALVES_CSV
    for _ in range(2):
        assert run("profile", image, "-o", tmp_path / "table.png").returncode == 0


def test_json_holds_the_table_the_request_the_device_and_the_timing(tmp_path):
    path = save(tmp_path, np.array([[1, np.nan]], np.float32))
    document = json.loads(run("profile", "--format", "json", "--device", "cpu", path).stdout)
    assert document["rows"] == [{"x": 0, "sum": 1, "mean": 1, "count": 1},
                                {"x": 1, "sum": 0, "mean": None, "count": 0}]
    assert document["request"]["region"] == [0, 0, 2, 1]
    assert document["device"]["kind"] == "cpu"
    timing = document["timing"]
    assert timing["build_ms"] > 0 and timing["wall_ms"] >= timing["kernel_ms"] > 0


def test_a_batch_keeps_its_order_and_survives_a_bad_file(tmp_path):
    paths = [save(tmp_path, np.full((1 + 300 * (i % 3), 1), i, np.uint8), f"{i}.npy")
             for i in range(40)]
    done = run("profile", *paths[:7], tmp_path / "gone", *paths[7:], env={"TRANSECT_THREADS": "5"})
    assert done.returncode == 1
    assert done.stderr.decode().startswith(f"transect-cli: {tmp_path}/gone: ")
    assert [row["file"] for row in parse(done.stdout)] == list(map(str, paths))
    assert column(parse(done.stdout), "mean") == list(range(40))


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_a_batch_keeps_its_rows_whole_behind_a_slow_file(tmp_path, kind):
    heights = [1, 2, 200000] + [3] * 60
    paths = [save(tmp_path, np.full((height, 4), i, np.uint8), f'{i} "é".npy')
             for i, height in enumerate(heights)]
    out = run("profile", "--format", kind, *paths, env={"TRANSECT_THREADS": "4"}).stdout
    rows = parse(out) if kind == "csv" else json.loads(out)["rows"]
    assert [(row["file"], int(row["x"]), int(row["sum"])) for row in rows] == [
        (str(path), x, i * heights[i]) for i, path in enumerate(paths) for x in range(4)]


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_frames_of_several_files(tmp_path, device):
    stack = np.arange(6, dtype=np.uint8)[:, None, None] * np.ones((6, 7, 8), np.uint8)
    first, second = save(tmp_path, stack, "a.npy"), save(tmp_path, stack[:5] + 10, "b.npy")
    rows = table("stats", "--frame", "all", "--device", device, first, second)
    assert list(rows[0])[:3] == ["file", "frame", "count"]
    assert column(rows, "frame") == [0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4]
    assert column(rows, "mean") == [0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14]
    document = json.loads(run("stats", "--frame", "all", "--format", "json", first).stdout)
    assert [each["frame"] for each in document["runs"]] == list(range(6))
    assert b"6 frames" in run("stats", first).stderr
    assert run("stats", "--frame", 0, first).stderr == b""
    assert "frame" in failure("stats", "--frame", 6, first)
    piped = table("stats", "--frame", "all", "-", input=first.read_bytes())
    assert column(piped, "mean") == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("name, written", [
    ("=1+1", "./=1+1"), ("-a", "./-a"), ("@x", "./@x"), ('a,"b"\nc <d>', 'a,"b"\nc <d>'),
    (os.fsdecode(b"bad\xff"), "bad\\xff"),
])
def test_file_names_stay_text(image, name, written):
    shutil.copy(image, image.parent / name)
    assert table("stats", "--", name, image, cwd=image.parent)[0]["file"] == written
    done = run("stats", "--format", "json", "--", name, image, cwd=image.parent)
    assert json.loads(done.stdout)["rows"][0]["file"] == written


def test_a_name_cannot_steer_the_terminal():
    assert failure("info", "\x1b[2J\n").startswith("transect-cli: \\x1b[2J\\x0a: ")


def test_output_replaces_a_file_through_its_link_and_keeps_its_mode(image, tmp_path):
    old, link = tmp_path / "old.csv", tmp_path / "link.csv"
    old.write_text("y,sum,mean,count\n")
    old.chmod(0o600)
    link.symlink_to(old)
    assert run("profile", image, "-o", link).stdout == b""
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (HALVES_CSV, 0o600)
    assert link.is_symlink()


def test_a_failure_leaves_the_old_file_whole_and_nothing_beside_it(tmp_path):
    wide, old = save(tmp_path, np.ones((1, 5000), np.uint8)), tmp_path / "old.csv"
    old.write_text("old")
    failure("profile", tmp_path / "gone", "-o", old, "--force")
    message = failure("profile", wide, "-o", old, "--force",
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert f"{old}: cannot write" in message
    assert old.read_text() == "old"
    assert set(tmp_path.iterdir()) == {wide, old}


def test_a_full_device_and_a_missing_folder_are_errors(image, tmp_path):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([CLI, "profile", image], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"no space" in done.stderr) == (1, True)
    assert "no such file" in failure("profile", image, "-o", tmp_path / "no/where.csv")
