"""What the Python tests share: where the programs are, and how to run the command line."""
import csv
import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("TRANSECT_BUILD", ROOT / "build")).resolve()
CLI = BUILD / "transect-cli"
# tools/sanitize sets this where it leaves OpenCL out. A test then ends at its first use of that.
HOST_ONLY = "TRANSECT_HOST_ONLY" in os.environ
DEVICES = ("host",) if HOST_ONLY else ("host", "cpu")

IMAGEJ_EXAMPLE = np.array([[10, 20, 30, 40, 50], [11, 25, 90, 41, 52], [13, 22, 200, 47, 55],
                           [17, 28, 35, 100, 59]], np.uint8)


def save(folder, pixels, name="image.npy"):
    np.save(folder / name, pixels)
    return folder / name


def german_locale(folder):
    """The environment of a locale that writes 1,5 for 1.5, compiled into `folder`."""
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


def oclgrind(*options):
    """The words that run a program under Oclgrind's checks. Not every release packages it."""
    if not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not installed")
    return ["oclgrind", "--data-races", "--uniform-writes", "--check-api", *options]


def run(*arguments, env=None, **options):
    """Run transect-cli. Its output comes back as bytes; `env` adds to the environment."""
    if HOST_ONLY and {"cpu", "cpu0", "--device=cpu"} & set(map(str, arguments)):
        pytest.skip("OpenCL is left out")
    return subprocess.run([CLI, *map(str, arguments)], capture_output=True, timeout=120,
                          env={**os.environ, **(env or {})}, **options)


def parse(data, delimiter=","):
    return list(csv.DictReader(io.StringIO(data.decode(), newline=""), delimiter=delimiter))


def table(*arguments, **options):
    """The rows of a run that must succeed, as dictionaries of strings."""
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return parse(done.stdout)


def column(rows, name):
    """One column as floats, with NaN for an empty cell."""
    return [float(row[name] or "nan") for row in rows]


def failure(*arguments, status=1, **options):
    """The message of a run that must fail with this exit status and print no table."""
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout) == (status, b""), done.stderr.decode(errors="replace")
    return done.stderr.decode(errors="replace")
