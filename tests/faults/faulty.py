"""Runs transect-cli with faults injected; fault.h and the two layers list them."""
import os
import re
import subprocess
from pathlib import Path

from support import BUILD

FOLDER = BUILD / "tests/faults"
LAYER = FOLDER / "libfault-layer.so"


def run_faulty(fault, *arguments, env=None, **options):
    """One run, with both of its streams in `stdout`."""
    chosen = {"FAULT": fault} if fault else {}
    return subprocess.run([FOLDER / "faulty-cli", *map(str, arguments)], timeout=300,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, "TRANSECT_MODULES": str(BUILD), **chosen,
                               **(env or {})}, **options)


def without_times(text):
    return re.sub(r'"timing": \{.*?\}', "", text, flags=re.S)


def printed_lines(text):
    """A message may come in the middle of JSON's line, whose comma belongs to the next row."""
    text = re.sub(r"transect-cli: .*\n", "", text)
    return {line.rstrip(",") if text.startswith("{") else line for line in text.splitlines()}


def sweep(kind, cause, *arguments, env=None, writes=None, contents=Path.read_bytes):
    """Fails each call of this kind in turn. Every run must leak nothing, and either print the
    faultless output, which is returned, or fail with `cause` and print no other row. Likewise the
    file that it `writes` must have the faultless `contents`, or after a failure none."""
    output = {"FAULT_OUTPUT": str(writes)} if writes else {}
    done = run_faulty(kind, *arguments, env={"TRANSECT_THREADS": "1", **output, **(env or {})})
    pieces = done.stdout.decode(errors="replace").split("\f")
    assert done.returncode == 0, f"call {len(pieces) // 2}: {pieces[-1]}"
    clean, refusals = without_times(pieces[0]), 0
    assert pieces[1].startswith("0 "), clean
    right = writes and contents(Path(f"{writes}.0"))
    for call, (text, ending) in enumerate(zip(pieces[2::2], pieces[3::2]), 1):
        text, context = without_times(text), f"{kind}:{call} {arguments} ended {ending}: {text}"
        assert ending in ("0 0", "1 0"), context
        written = Path(f"{writes}.{call}")
        if writes and (ending == "0 0" or (written.exists() and written.stat().st_size > 0)):
            assert contents(written) == right, context
            written.unlink()
        if ending == "0 0":
            assert text == clean, context
            continue
        refusals += 1
        assert re.search(f"transect-cli: .*({cause})", text), context
        assert printed_lines(text) <= printed_lines(clean), context
    assert refusals > 0
    return clean
