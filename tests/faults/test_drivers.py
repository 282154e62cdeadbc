"""Drivers that are broken, old or small, and PoCL's cache."""
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from faulty import FOLDER, run_faulty
from support import column, failure, parse, run, save, table

MOCK = FOLDER / "libnvidia-opencl.so.1"
REMEDY = ("mkdir -p /etc/OpenCL/vendors && "
          "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd\n")


def vendors(folder, **entries):
    (folder / "vendors").mkdir()
    for name, library in entries.items():
        (folder / "vendors" / f"{name}.icd").write_text(f"{library}\n")
    return {"OCL_ICD_VENDORS": str(folder / "vendors")}


def sums_are_right(image, env):
    rows = table("profile", "--device", "cpu", image, env=env)
    return column(rows, "sum") == np.load(image).sum(0).tolist()


def test_broken_entries_beside_a_good_one(beam, tmp_path):
    env = vendors(tmp_path, a="/no/such.so", b="", c="libm.so.6", d=beam, e=MOCK,
                  pocl=Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip())
    assert [row["id"] for row in table("devices", env=env)] == ["gpu0", "cpu0", "host"]
    assert "gpu0 failed: the device is not available" in failure("profile", "--device", "gpu", beam,
                                                                 env=env)
    assert sums_are_right(beam, env)


def test_each_call_that_lists_devices_fails(tmp_path):
    env = vendors(tmp_path, mock=MOCK)
    found = []
    for call in range(1, 20):
        done = run_faulty(f"listing:{call}", "devices", env=env)
        assert done.returncode == 0 and b"\nhost,host," in done.stdout
        found.append(b"\ngpu0,gpu,Mock GPU," in done.stdout)
        assert found[-1] != (b"no GPU was found" in done.stdout)
    assert not found[0] and found[-1]


def test_a_gpu_with_an_old_driver_is_named_and_left_out(tmp_path):
    done = run("devices", env={**vendors(tmp_path, mock=MOCK), "MOCK_DRIVER": "old"})
    assert [row["id"] for row in parse(done.stdout)] == ["host"]
    assert b"Mock GPU cannot be used: its driver is older than OpenCL 1.2" in done.stderr


def test_an_embedded_gpu_needs_64_bit_integers(tmp_path):
    env = vendors(tmp_path, mock=MOCK)
    done = run("devices", env={**env, "MOCK_EXTENSIONS": "cl_khr_icd"})
    assert [row["id"] for row in parse(done.stdout)] == ["host"]
    assert b"Mock GPU cannot be used: it has no 64-bit integers" in done.stderr
    env["MOCK_EXTENSIONS"] = "cl_khr_icd cles_khr_int64"
    assert table("devices", env=env)[0]["id"] == "gpu0"


def test_an_unregistered_nvidia_driver_gets_the_line_that_mends_it(tmp_path):
    env = {**vendors(tmp_path), "LD_LIBRARY_PATH": str(FOLDER)}
    assert run("devices", env=env).stderr.decode().endswith(REMEDY)
    (tmp_path / "vendors/nvidia.icd").write_text("libnvidia-opencl.so.1\n")
    assert table("devices", env=env)[0]["id"] == "gpu0"
    assert b"registered but finds no device" in run("devices",
                                                    env={**env, "MOCK_DRIVER": "empty"}).stderr


def test_work_groups_of_one(beam):
    done = run_faulty("", "profile", "--device", "cpu", beam,
                      env={"TRANSECT_OPENCL": "gpu-shape,max-group=2", "FAULT_GROUP": "1"})
    assert done.stdout.startswith(b"x,sum"), done.stdout
    assert column(parse(done.stdout), "sum") == np.load(beam).sum(0).tolist()


def test_buffers_of_three_rows_and_of_less(beam):
    assert sums_are_right(beam, {"TRANSECT_OPENCL": "max-buffer=192"})
    assert "too wide for the buffers" in failure("profile", "--device", "cpu", beam,
                                                 env={"TRANSECT_OPENCL": "max-buffer=191"})


@pytest.fixture
def cache(tmp_path):
    return {"POCL_CACHE_DIR": str(tmp_path / "cache")}


def test_instances_share_a_cache_that_is_cold_and_then_stale(beam, cache, tmp_path):
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(sums_are_right, [beam] * 2, [cache] * 2))
    for path in (tmp_path / "cache").rglob("*"):
        os.utime(path, (0, 0))
    assert sums_are_right(save(tmp_path, np.uint8(np.load(beam) // 40), "other.npy"), cache)


def test_a_corrupt_cache_is_mended(beam, cache, tmp_path):
    folder = tmp_path / "cache"
    assert sums_are_right(beam, cache)
    bystander = folder / "src/a/b/c/script.so"
    bystander.parent.mkdir(parents=True)
    bystander.write_text("INPUT(other.so)")
    whole = {path: path.stat().st_ino for path in folder.rglob("*")
             if path.suffix in (".so", ".bc")}
    run("devices", env=cache)
    assert len(whole) > 2 and all(path.stat().st_ino == whole[path] for path in whole)
    compiled = {path: path.read_bytes() for path in whole if path != bystander}
    for spoil in lambda data: b"", lambda data: bytes(len(data)), lambda data: data[:-9]:
        for path, data in compiled.items():
            path.write_bytes(spoil(data))
        run("devices", env=cache)
        assert [path for path in whole if path.exists()] == [bystander]
    for path, data in compiled.items():
        path.write_bytes(data[:1000])
    assert sums_are_right(beam, cache)


@pytest.mark.parametrize("name", ["POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"])
def test_a_cache_that_cannot_be_written_is_passed_over(beam, tmp_path, name):
    env = {"POCL_CACHE_DIR": "", "XDG_CACHE_HOME": "", "HOME": "", "TMPDIR": str(tmp_path),
           name: str(beam)}
    assert "cpu0" in [row["id"] for row in table("devices", env=env)]
    assert (tmp_path / f"transect-pocl-{os.getuid()}").is_dir()
