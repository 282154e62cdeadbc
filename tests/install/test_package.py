"""Packages the build under test, and uses what the package holds from another folder."""
import gzip
import os
import re
import subprocess

import numpy as np
import pytest

import driver
import writers
from desktop import Desktop
from support import BUILD, ROOT, column, parse, save

MAINTAINER = {"DEBFULLNAME": "Transect tests", "DEBEMAIL": "tests@example.org"}
PIXELS = np.random.default_rng(8).integers(0, 65536, (37, 53), np.uint16)
APP = "app.transect.Transect"


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_control(deb):
    def field(name):
        return output("dpkg-deb", "--field", deb, name).strip()
    assert field("Maintainer") == "Transect tests <tests@example.org>"
    assert field("Version") == output(BUILD / "transect-cli", "--version").split()[1]
    for needed in (r"libgtk-4-1 \(>=", r"libadwaita-1-0 \(>=", "libtiff", "libcfitsio",
                   "libopencl", "librsvg2-common"):
        assert re.search(needed, field("Depends"))
    assert "pocl-opencl-icd" in field("Recommends")
    for line in output("dpkg-deb", "--contents", deb).splitlines():
        assert re.match(r"[-d]rw[-x]r-[-x]r-[-x] root/root .* \./(usr/|$)", line), line


def check_files(usr):
    for name in ("applications/{}.desktop", "metainfo/{}.metainfo.xml", "doc/transect/copyright",
                 "glib-2.0/schemas/{}.gschema.xml", "icons/hicolor/scalable/apps/{}.svg"):
        assert (usr / "share" / name.format(APP)).is_file()
    changes = output("dpkg-parsechangelog", "-l", usr / "share/doc/transect/changelog.gz")
    assert "Maintainer: Transect tests <tests@example.org>" in changes
    # These belong to the system, and dpkg's triggers make them.
    assert not [*usr.rglob("*.compiled"), *usr.rglob("*.cache")]
    for program in ("transect", "transect-cli"):
        assert gzip.open(usr / f"share/man/man1/{program}.1.gz").read(3) == b".TH"
        for name in ("bash-completion/completions/{}.bash", "zsh/vendor-completions/_{}",
                     "fish/vendor_completions.d/{}.fish"):
            assert (usr / "share" / name.format(program)).is_file()


def check_modules(folder, deb):
    """A module's library is no dependency of the programs, and its package is all they lack."""
    assert not re.search("libopenexr|libraw|libhdf5|libaravis|libavcodec",
                         output("dpkg-deb", "--field", deb, "Depends"))
    (folder / "image.exr").write_bytes(writers.exr_by_hand(PIXELS // 64))
    command = ["root/usr/bin/transect-cli", "profile", "--device", "host", "image.exr"]
    assert b"transect-module-exr" in subprocess.run(command, cwd=folder, capture_output=True).stderr
    for name, library in [("exr", "libopenexr"), ("camera-raw", "libraw"), ("hdf5", "libhdf5"),
                          ("genicam", "libaravis"), ("drawing", "libpango"),
                          ("video", "libavcodec")]:
        assert f"transect-module-{name}" in output("dpkg-deb", "--field", deb, "Recommends")
        module, = deb.parent.glob(f"transect-module-{name}_*.deb")
        assert re.search(library + r".*, transect \(= ",
                         output("dpkg-deb", "--field", module, "Depends"))
        output("dpkg-deb", "--extract", module, "root", cwd=folder)
    table = parse(output(*command, cwd=folder).encode())
    assert column(table, "sum") == (PIXELS // 64).sum(axis=0).tolist()


def check_window(folder):
    desktop = Desktop(folder)
    window = driver.Window(desktop, folder, ["--device", "host", "image.npy"], {})
    try:
        window.attach()
        window.measured()
        assert column(parse(window.copy(), "\t"), "sum") == PIXELS.sum(axis=0).tolist()
        window.quit()
    finally:
        window.process.kill()
        window.process.wait()
        desktop.close()


def test_the_package_is_complete_and_both_programs_measure(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("deb")
    deb = output(ROOT / "tools/make-deb", "--from", BUILD, "--into", "a folder", cwd=folder,
                 env={**os.environ, **MAINTAINER}).strip()
    check_control(folder / deb)
    output("lintian", "--allow-root", "--fail-on=error,warning", *(folder / deb).parent.iterdir())
    output("dpkg-deb", "--extract", deb, "root", cwd=folder)
    check_files(folder / "root/usr")
    check_modules(folder, folder / deb)

    save(folder, PIXELS)
    table = output("root/usr/bin/transect-cli", "profile", "--device", "cpu", "image.npy",
                   cwd=folder)
    assert column(parse(table.encode()), "sum") == PIXELS.sum(axis=0).tolist()
    monkeypatch.setattr(driver, "PROGRAM", folder / "root/usr/bin/transect")
    check_window(folder)


def test_without_a_git_identity_the_maintainer_is_the_account(tmp_path):
    """The stand-in also has debhelper look for the source, which only a whole build would do."""
    (tmp_path / "dpkg-buildpackage").write_text(
        "#!/bin/sh -e\ncp debian/control ../control.deb\n"
        "dh_auto_configure --no-act --buildsystem=meson --sourcedirectory=source -Bbuild\n")
    (tmp_path / "dpkg-buildpackage").chmod(0o755)
    output(ROOT / "tools/make-deb", "--from", BUILD, "--into", tmp_path,
           env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "GIT_CONFIG": os.devnull})
    user = output("id", "-un").strip()
    assert (f"Maintainer: {user} <{user}@{os.uname().nodename}>\n"
            in (tmp_path / "control.deb").read_text())


@pytest.mark.parametrize("arguments, message", [
    (["--from"], "Usage"), (["--from", "nowhere"], "nowhere holds no finished build")])
def test_wrong_usage_is_explained(tmp_path, arguments, message):
    done = subprocess.run([ROOT / "tools/make-deb", *arguments], capture_output=True, text=True,
                          cwd=tmp_path)
    assert done.returncode != 0 and message in done.stderr
