"""Files that change while they are read, and output that cannot be written."""
import itertools
import os
import signal
import subprocess

import numpy as np
import pytest
from astropy.io import fits

import writers as w
from faulty import run_faulty
from support import CLI, column, failure, parse, run, save, table

STACK = w.noise((3, 40, 60), "u2")
CHANGING = {
    "npy": w.npy(STACK),
    "tiff": w.tiff(STACK, photometric="minisblack", compression="zlib"),
    "fits": w.fits(fits.PrimaryHDU(), fits.CompImageHDU(STACK)),
    "png": w.png(STACK[0], 16),
}


def changed(data, change):
    half = len(data) // 2
    zeros = bytes(len(data) - half)
    return {"shrink": data[:half], "rewrite": data[:half] + zeros, "append": data + zeros,
            "vanish": None}[change]


@pytest.mark.parametrize("name", CHANGING)
@pytest.mark.parametrize("change, cause", [("shrink", b"cut off while it was open"),
                                           ("rewrite", b"changed while it was open"),
                                           ("append", None), ("vanish", None)])
def test_a_change_during_reading_never_mixes_two_versions(tmp_path, name, change, cause):
    """The change comes before ever later reads, until there is no read left for it."""
    path, outcomes = tmp_path / name, []
    sums = STACK.sum((1, 2)).tolist()[:1 if name == "png" else 3]
    for call in (round(1.7**power) for power in itertools.count()):
        path.write_bytes(CHANGING[name])
        os.utime(path, (0, 0))
        done = run_faulty(f"{change}:{call}", "stats", "--frame", "all", path,
                          env={"FAULT_FILE": str(path), "TRANSECT_THREADS": "1"})
        lines = done.stdout.splitlines(keepends=True)
        rows = parse(b"".join(line for line in lines if not line.startswith(b"transect-cli")))
        assert column(rows, "sum") == sums[:len(rows)]
        assert done.returncode == (len(rows) < len(sums))
        left = path.read_bytes() if path.exists() else None
        if left == CHANGING[name]:
            break
        assert left == changed(CHANGING[name], change)
        assert done.returncode == 0 or (cause and cause in done.stdout)
        outcomes.append(done.returncode)
    assert done.returncode == 0 and len(outcomes) >= 2 and any(outcomes) == bool(cause)


@pytest.mark.parametrize("fault, env", [("disk", {}), ("disk", {"FAULT_NO_TMPFILE": "1"}),
                                        ("kill", {})])
def test_an_export_that_stops_at_any_step_leaves_only_the_old_file(beam, tmp_path, fault, env):
    old = tmp_path / "old.csv"
    old.write_text("old")
    for step in itertools.count(1):
        done = run_faulty(f"{fault}:{step}", "profile", beam, "-o", old, "--force", env=env)
        assert set(tmp_path.iterdir()) == {beam, old}
        if done.returncode == 0:
            break
        assert old.read_text() == "old" and step < 50
        assert (done.returncode == -signal.SIGKILL if fault == "kill" else
                done.returncode == 1 and b"old.csv: cannot write: no space" in done.stdout)
    assert step > 5 and old.read_bytes() == run("profile", beam).stdout


@pytest.mark.parametrize("folder_mode, file_mode", [(0o555, 0o644), (0o755, 0o444)])
def test_what_is_read_only_is_left_alone(beam, tmp_path, folder_mode, file_mode):
    old = tmp_path / "locked/old.csv"
    old.parent.mkdir()
    old.write_text("old")
    old.chmod(file_mode)
    old.parent.chmod(folder_mode)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)
    done = subprocess.run([*as_a_user, CLI, "profile", beam, "-o", old, "--force"],
                          capture_output=True)
    assert done.returncode == 1 and b"old.csv: cannot write: permission denied" in done.stderr
    assert old.read_text() == "old"


def test_a_link_to_a_file_that_is_not_there_yet_is_followed(beam, tmp_path):
    (tmp_path / "link").symlink_to("new.csv")
    run("profile", beam, "-o", tmp_path / "link")
    assert (tmp_path / "new.csv").read_bytes() == run("profile", beam).stdout


def test_naming_standard_output_keeps_what_it_is_appended_to(beam, tmp_path):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as stream:
        subprocess.run([CLI, "any", beam, "-o", "/dev/stdout"], stdout=stream, check=True)
    assert log.read_text() == "old\nany\ntrue\n"


def test_closed_streams_are_not_mistaken_for_the_output(beam, tmp_path):
    out = tmp_path / "out.csv"
    run("any", "--timing", beam, "-o", out, preexec_fn=lambda: os.close(2))
    assert out.read_text() == "any\ntrue\n"
    assert "standard output: cannot write" in failure("any", beam, preexec_fn=lambda: os.close(1))


@pytest.mark.parametrize("ignored", [False, True])
def test_a_closed_pipe_ends_a_batch(beam, ignored):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([CLI, "profile", *[beam] * 9], stdout=writer, stderr=subprocess.PIPE,
                          restore_signals=not ignored, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (
        (1, b"transect-cli: standard output: cannot write: broken pipe\n") if ignored else
        (-signal.SIGPIPE, b""))


def test_a_pipe_that_does_not_block_gets_everything(tmp_path):
    wide = save(tmp_path, np.ones((1, 100000), np.uint8))
    assert len(table("profile", wide, preexec_fn=lambda: os.set_blocking(1, False))) == 100000


def test_an_output_with_an_awkward_name(beam, tmp_path):
    out = tmp_path / os.fsdecode(b"a 'b\" <i>&%s\n\xff" + b"x" * 235)
    assert run("any", beam, "-o", out).returncode == 0 and out.read_text() == "any\ntrue\n"
