"""Runs the unit tests, which are C programs."""
import subprocess

import pytest

from support import BUILD, ROOT

UNITS = sorted(str(path.relative_to(ROOT))[:-2] for path in ROOT.glob("tests/unit/**/test_*.c"))


@pytest.mark.parametrize("name", UNITS)
def test_unit(name, tmp_path):
    done = subprocess.run([BUILD / name], capture_output=True, text=True,
                          errors="replace", cwd=tmp_path, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
