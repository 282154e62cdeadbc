"""Help, wrong usage, and the choice of device."""
import json

import pytest

from support import IMAGEJ_EXAMPLE, ROOT, failure, run, save, table


@pytest.mark.parametrize("arguments, cause", [
    ([], "a command is needed"),
    (["plot", "a"], "'plot' is not a command"),
    (["porfile", "a"], "did you mean profile?"),
    ([ROOT / "data/samples/beam.png"], "put one, such as profile, before it"),
    (["profile", "--regoin=0,0,1,1", "a"], "did you mean --region?"),
    (["profile", "--normalize", "a"], "did you mean --normalise?"),
    (["profile", "-output", "a.csv", "a"], "did you mean --output?"),
    (["profile", "--bnis", "3", "a"], "unknown option '--bnis'\n"),
    (["profile"], "needs FILE"),
    (["devices", "a"], "takes no file"),
    (["profile", "--reg", "0,0,1,1", "a"], "unknown option '--reg'"),
    (["profile", "--bins", "3", "a"], "--bins does not apply"),
    (["profile", "a", "--region"], "--region needs"),
    (["profile", "--region", "0,0,0,1", "a"], "not '0,0,0,1'"),
    (["profile", "--region", "0,0,1.5,1", "a"], "whole pixels"),
    (["profile", "--region", "0,0,1,1,1", "a"], "X,Y,W,H"),
    (["profile", "--axis", "", "a"], "columns|rows"),
    (["profile", "--frame", "-1", "a"], "from 0"),
    (["profile", "--scale", "3", "a.png"], "3.45um"),
    (["profile", "--scale", "1u,m", "a"], "3.45um"),
    (["profile", "--linear=yes", "a"], "takes no value"),
    (["histogram", "--range", "2,2", "a"], "LO below HI"),
    (["any", "--above", "nan", "a"], "a number"),
])
def test_wrong_usage(arguments, cause):
    assert cause in failure(*arguments, status=2)


def test_each_listed_device_runs_when_named(tmp_path):
    two = {"POCL_DEVICES": "pthread basic"}
    devices = table("devices", env=two)
    assert [row["id"] for row in devices if row["kind"] != "gpu"] == ["cpu0", "cpu1", "host"]
    path = save(tmp_path, IMAGEJ_EXAMPLE)
    for device in devices:
        done = run("profile", "--device", device["id"], "--format=json", "--timing", path, env=two)
        assert json.loads(done.stdout)["device"]["name"] == device["name"]
        assert f"{device['id']} ({device['name']})" in done.stderr.decode()


def test_without_opencl_the_host_runs_and_nothing_stands_in(tmp_path):
    path = save(tmp_path, IMAGEJ_EXAMPLE)
    (tmp_path / "none").mkdir()
    bare = {"OCL_ICD_VENDORS": str(tmp_path / "none")}
    assert [row["id"] for row in table("devices", env=bare)] == ["host"]
    assert b"no GPU was found" in run("devices", env=bare).stderr
    assert table("profile", path, env=bare)[0]["sum"] == "51"
    assert "no OpenCL GPU" in failure("profile", "--device", "gpu", path, env=bare)
    assert "pocl-opencl-icd" in failure("profile", "--device", "cpu", path, env=bare)
    assert "no device 'cpu7'" in failure("profile", "--device", "cpu7", path)


def test_pocl_works_without_a_home(tmp_path):
    homeless = {"HOME": "/proc/none", "XDG_CACHE_HOME": "", "TMPDIR": str(tmp_path)}
    assert "cpu0" in [row["id"] for row in table("devices", env=homeless)]
