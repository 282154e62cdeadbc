"""tools/run and tools/install-packages, in a checkout whose project is a few lines of C."""
import os
import shutil
import subprocess

import pytest

from support import ROOT

PROJECT = """project('small', 'c', default_options: ['warning_level=1'])
executable('transect-cli', 'main.c')
executable('transect', 'main.c')
"""
PROGRAM = """#include <stdio.h>
#include <string.h>
int main(int argc, char **argv)
{
    int unused;
    return printf("%s %d\\n", strrchr(argv[0], '/') + 1, !!fopen(argv[argc - 1], "r")) < 0;
}
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my check out"
    shutil.copytree(ROOT / "tools", root / "tools")
    (root / "tools/packages.txt").write_text("cli,build dpkg\nrare no-such-package?\n")
    (root / "meson.build").write_text(PROJECT)
    (root / "main.c").write_text(PROGRAM)
    (tmp_path / "an image").touch()
    return root


def tool(checkout, name, *arguments, **env):
    return subprocess.run([checkout / "tools" / name, *arguments], cwd=checkout.parent, text=True,
                          env={"PATH": os.environ["PATH"], **env}, capture_output=True, timeout=300)


def test_run_survives_fatal_warnings_and_is_then_quiet(checkout):
    assert tool(checkout, "build", "-Dwerror=true").returncode != 0
    first = tool(checkout, "run", "an image")
    assert (first.returncode, first.stdout) == (0, "transect-cli 1\n"), first.stderr
    assert "no display" in first.stderr
    second = tool(checkout, "run", "an image", DISPLAY=":0")
    assert (second.returncode, second.stdout, second.stderr) == (0, "transect 1\n", "")

    (checkout / "main.c").write_text("not C")
    broken = tool(checkout, "run", "an image")
    assert broken.returncode != 0 and broken.stdout == ""


def test_a_misspelt_set_is_an_error(checkout):
    done = tool(checkout, "install-packages", "biuld")
    assert done.returncode == 2 and "no set 'biuld'" in done.stderr


def test_an_optional_package_that_the_release_lacks_is_left_out(checkout):
    done = tool(checkout, "install-packages", "cli", "rare")
    assert (done.returncode, done.stderr) == (0, "")


def test_without_apt_the_packages_are_named(checkout):
    (checkout / "bin").mkdir()
    for name in ("bash", "dirname"):
        (checkout / "bin" / name).symlink_to(shutil.which(name))
    done = tool(checkout, "install-packages", "cli", "rare", PATH=str(checkout / "bin"))
    assert done.returncode == 0 and done.stderr.endswith("equivalents of: dpkg no-such-package\n")
