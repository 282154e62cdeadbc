"""What the Python tests share: where the programs are, and how to run the command line."""
import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("TRANSECT_BUILD", ROOT / "build")).resolve()
CLI = BUILD / "transect-cli"


def run(*arguments, env=None, **options):
    """Run transect-cli. Its output comes back as bytes; `env` adds to the environment."""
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
