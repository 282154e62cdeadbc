"""Every writer, with a disk that fills, a kill, and each allocation failing in turn."""
import base64
import itertools
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

from faulty import run_faulty, sweep
from support import column, parse, run, table

WRITE_BYTES = 64  # system_layer.c writes this much in a step
REGIONS = "--roi a=circle:15,11,9 --roi b=polygon:0,0,9,0,3,7"
WRITERS = [
    "combine image.npy -o a.tif", "combine image.npy -o a.fits",
    "kymograph image.npy image.npy -o a.npy", "profile image.npy -o a.csv",
    f"stats image.npy {REGIONS} --limit a:mean=1.. --save-analysis a.transect",
    "stats image.npy --roi ellipse:15,11,9,4,30 --save-rois a.roi",
    f"stats image.npy {REGIONS} --save-rois a.zip",
    "picture strip.npy --roi a=rect:9,0,9,2 --contours 20 --saturation 9 -o a.png",
    "picture strip.npy --roi a=rect:9,0,9,2 -o a.svg", "picture strip.npy -o picture.pdf",
    "run given.transect strip.npy --report a.html", "run given.transect strip.npy --report a.pdf"]


@pytest.fixture(autouse=True)
def folder(beam, monkeypatch):
    """A picture is always as wide, so that of a thin strip is the quickest to draw."""
    monkeypatch.chdir(beam.parent)
    np.save("strip.npy", np.tile(np.arange(200), (2, 1)))
    Path("given.transect").write_text('{"version": 1, "measurements": [{"command": "stats"}]}')


def name_in(command):
    return command.split()[-1]


def lasting_part(path):
    """Leaves out the date, and the numbers that cairo gives to a figure's parts in each process."""
    data = path.read_bytes()
    if data.startswith(b"%PDF"):
        # The date is compressed, and moves all that follows it. So the words are compared, and the
        # first page below the date.
        assert data.endswith(b"%%EOF\n")
        first = subprocess.check_output(["pdftotext", "-bbox", "-l", "1", path, "-"])
        date = re.search(rb'yMax="(\d+)[^>]*>Made<', first)
        top = str(int(date[1]) * 20 // 72 + 2 if date else 0)
        return [re.sub(rb"Made on .*", b"", subprocess.check_output(["pdftotext", path, "-"])),
                subprocess.check_output(["pdftoppm", "-r", "20", "-l", "1", "-y", top, path])]
    data = re.sub(rb'svg\+xml;base64,([^"]*)', lambda found: base64.b64decode(found[1]), data)
    return re.sub(rb"Made on [^<]*|(image|surface|source|clip|mask)-?\d+", b"", data)


@pytest.mark.parametrize("command", WRITERS, ids=name_in)
def test_a_writer_that_stops_leaves_only_the_old_file(command):
    path = Path(name_in(command))
    assert run(*command.split()).returncode == 0
    right, writes = lasting_part(path), path.stat().st_size // WRITE_BYTES
    before = set(Path().iterdir())
    path.write_text("old")
    # The writes are all alike, so only one is tried, and then each step that finishes the file.
    faults = itertools.chain([f"kill:{writes // 2 + 1}"],
                             (f"disk:{step}" for step in range(max(writes, 1), writes + 20)))
    for stopped, fault in enumerate(faults):
        done = run_faulty(fault, *command.split(), "--force")
        assert set(Path().iterdir()) == before
        if done.returncode == 0:
            break
        assert path.read_bytes() == b"old"
        assert (done.returncode == -signal.SIGKILL if "kill" in fault else
                done.returncode == 1 and f"{path}: cannot write: no space".encode() in done.stdout)
    assert stopped >= 4 and lasting_part(path) == right


@pytest.mark.parametrize("command", WRITERS[3:], ids=name_in)
def test_a_writer_without_memory_writes_the_whole_file_or_none(command):
    sweep("memory", "out of memory", *command.split(), writes=name_in(command),
          contents=lasting_part)


def test_a_log_keeps_its_rows_and_gains_only_whole_frames(beam):
    command = "profile", "--region", "14,0,3,24", beam, beam, "--log", (log := Path("log.csv"))
    assert run(*command).returncode == 0
    old, sums = log.read_bytes(), np.load(beam)[:, 14:17].sum(0).tolist()
    for kind, cause in ("disk", b"no space"), ("read", b"input/output"):
        frames_added = set()
        for step in itertools.count(1):
            log.write_bytes(old + b"torn")
            done = run_faulty(f"{kind}:{step}+", *command, env={"TRANSECT_THREADS": "1"})
            new = log.read_bytes()
            if new != old + b"torn":
                rows = parse(new)[6:]
                assert new.startswith(old) and new.endswith(b"\n")
                assert column(rows, "sum") == sums * (len(rows) // 3)
                frames_added.add(len(rows) // 3)
            if done.returncode == 0:
                break
            assert done.returncode == 1 and cause in done.stdout and step < 300
        assert len(rows) == 6 and {1, 2} <= frames_added
    log.unlink()
    sweep("memory", "out of memory", "stats", beam, "--log", log, writes=log,
          contents=lambda path: [row | {"time": ""} for row in parse(path.read_bytes())])


@pytest.mark.parametrize("kind, cause", [("disk", b"no space"), ("kill", None),
                                         ("memory", b"out of memory")])
def test_a_recording_that_stops_holds_only_whole_frames(kind, cause):
    """The simulated camera sends a diagonal ramp, which rises by one with each frame."""
    path, counts = Path("a.tif"), set()
    ramp = np.add.outer(np.arange(5), np.arange(7))
    for step in itertools.count(1, 1 if kind == "memory" else 3):
        path.unlink(missing_ok=True)
        done = run_faulty(f"{kind}:{step}", "record", "camera:Fake_1", "--camera-size", "7x5",
                          "--camera-rate", 500, "--count", 2, "-o", path)
        said = re.search(rb"(\d) frames recorded", done.stdout)
        frames = []
        if path.exists() and path.read_bytes()[8:16].strip(b"\0"):
            with tifffile.TiffFile(path) as file:
                frames = [page.asarray().astype(int) for page in file.pages]
            assert all((frame == (ramp + frame[0, 0]) % 255).all() for frame in frames)
            rows = table("stats", "--frame", "all", path)
            assert column(rows, "sum") == [frame.sum() for frame in frames]
        counts.add(len(frames))
        if cause:
            assert (len(frames), path.exists()) == (int(said[1]) if said else 0, bool(said))
        if done.returncode == 0 and 1 in counts:
            break
        assert step < 99
        assert done.returncode == 0 or (cause in done.stdout if cause else
                                        done.returncode == -signal.SIGKILL)
    assert counts == {0, 1, 2} and len(frames) == 2
