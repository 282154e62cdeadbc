"""Heavy formats are modules: loaded when first needed, by any thread, and named when missing."""
import re
import shutil
import subprocess

import pytest

import raw_photos
import writers as w
from support import BUILD, CLI, column, failure, run, table

PLANES = [w.noise((24, 30), "u2", top=2000, seed=seed) for seed in range(16)]
WRITERS = {"exr": w.exr_by_hand, "camera-raw": raw_photos.dng}


def libraries(*arguments):
    log = run(*arguments, env={"LD_DEBUG": "files"}).stderr.decode()
    return " ".join(set(re.findall(r"file=(\S+)", log)))


def test_a_library_is_loaded_only_for_its_own_files(tmp_path):
    (tmp_path / "image").write_bytes(w.exr_by_hand(PLANES[0]))
    at_start, for_exr = libraries("--version"), libraries("info", tmp_path / "image")
    assert "libtiff" in at_start and not re.search("libglib|OpenEXR|libraw|libhdf5", at_start)
    assert "OpenEXR" in for_exr and not re.search("libglib|libraw|libhdf5", for_exr)


@pytest.mark.parametrize("name", WRITERS)
def test_a_missing_or_broken_module_names_its_package(tmp_path, name):
    (tmp_path / "image").write_bytes(WRITERS[name](PLANES[0]))
    for cause in "it is not installed", "file too short":
        message = failure("stats", tmp_path / "image", env={"TRANSECT_MODULES": str(tmp_path)})
        assert f"install the package transect-module-{name} (" in message and cause in message
        (tmp_path / f"transect-{name}.so").touch()


def test_an_installed_program_finds_its_modules_through_a_link(tmp_path):
    for folder, file in ("usr/bin", CLI), ("usr/lib/transect", BUILD / "transect-exr.so"):
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(file, tmp_path / folder)
    (tmp_path / "link").symlink_to("usr/bin/transect-cli")
    assert b"exr,30,24" in subprocess.run([tmp_path / "link", "info", "-"], capture_output=True,
                                          input=w.exr_by_hand(PLANES[0])).stdout


def test_many_threads_load_and_use_them_at_once(tmp_path):
    for index, plane in enumerate(PLANES):
        suffix, write = ("dng", raw_photos.dng) if index % 2 else ("exr", w.exr_by_hand)
        (tmp_path / f"{index:02}.{suffix}").write_bytes(write(plane))
    for _ in range(5):
        rows = table("stats", "--device", "host", tmp_path, env={"TRANSECT_THREADS": "8"})
        assert column(rows, "sum") == [plane.sum() for plane in PLANES]
