"""transect-cli bench. No test here depends on how long anything takes."""
import json
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from support import CLI, failure, oclgrind, parse, run, table

VARIANTS = {
    "sums": "read-ceiling tuned per-column per-row constant transpose pretransposed",
    "crossover": "kernel-only resident with-upload",
    "barrier": "private local arguments constant double-buffered build-options",
    "normal": "tuned full subsample-2 subsample-4 subsample-8",
    "any": "tuned two-stage atomic store-int store-int16",
    "argmin": "tuned work-group pairwise host",
    "transfer": "pageable pinned mapped",
    "reductions": "read-ceiling profile stats histogram any normal-height normal-map uniformity",
    "profiles": "read-ceiling masked luma linear corrected spread radial",
    "passes": "read-ceiling counts select moments glare",
}
FIRST_COLUMNS = "experiment,variant,device,sample,width,height,median_ms,gb_per_s,verified"
QUICK = ("--iterations", 2)


def assert_all_timed(rows):
    assert rows
    for row in rows:
        assert (row["verified"], row["status"], row["reason"]) == ("true", "timed", ""), row
        assert float(row["q1_ms"]) <= float(row["median_ms"]) <= float(row["q3_ms"])


@pytest.mark.parametrize("experiment", VARIANTS)
def test_every_variant_is_verified_and_none_is_dropped(experiment):
    done = run("bench", experiment, "--size", "131x67", *QUICK)
    assert done.returncode == 0, done.stderr
    assert done.stdout.decode().startswith(FIRST_COLUMNS + ",")
    assert "At 131×67 on " in done.stderr.decode().splitlines()[-1]
    rows = parse(done.stdout)
    for device in ("cpu0", "host"):
        listed = {row["variant"] for row in rows if row["device"] == device}
        assert listed == set(VARIANTS[experiment].split())
    assert_all_timed([row for row in rows if row["device"] == "cpu0"])
    for row in rows:
        if row["status"] == "timed":
            size = {"u8": 1, "u16": 2, "f32": 4}[row["sample"]] * int(row.get("channels", 1))
            size += 16 * (row["variant"] == "corrected")
            assert float(row["gb_per_s"]) * float(row["median_ms"]) == pytest.approx(
                131 * 67 * size / 1e6, rel=1e-4)
            assert row["iterations"] == "2"
        else:
            assert (row["device"], row["median_ms"], row["verified"], row["reason"]) == (
                "host", "", "false", "it needs an OpenCL device")


@pytest.mark.parametrize("size", ["1", "1x300", "257x1"])
@pytest.mark.parametrize("experiment", ["sums", "normal", "any", "argmin", "reductions", "profiles",
                                        "passes"])
def test_thin_images(experiment, size):
    assert_all_timed(table("bench", experiment, "--size", size, "--device", "cpu", *QUICK))


@pytest.mark.parametrize("experiment", ["sums", "normal", "any", "argmin", "transfer"])
def test_a_file_with_awkward_floats(experiment, tmp_path):
    pixels = np.random.default_rng(1).normal(size=(41, 53)).astype(np.float32)
    pixels[0, :5] = np.nan, np.inf, -np.inf, -0.0, 1e-42
    pixels[7, 9] = pixels[30, 2] = -3e38
    np.save(tmp_path / "a.npy", pixels)
    rows = table("bench", experiment, tmp_path / "a.npy", "--device", "cpu", *QUICK)
    assert_all_timed(rows)
    assert {(row["sample"], row["width"], row["height"]) for row in rows} == {("f32", "53", "41")}


def test_subsampling_error_is_the_angle_to_the_full_mean(tmp_path):
    texels = np.random.default_rng(2).integers(90, 256, size=(37, 50, 3), dtype=np.uint8)
    Image.fromarray(texels).save(tmp_path / "map.png")
    normals = texels / 127.5 - 1
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = normals / lengths * (lengths >= 0.1)

    def direction(step):
        total = normals[::step, ::step].sum(axis=(0, 1))
        return total / np.linalg.norm(total)

    rows = table("bench", "normal", tmp_path / "map.png", "--device", "cpu", *QUICK)
    errors = {row["variant"]: float(row["error_deg"]) for row in rows}
    for step in (2, 4, 8):
        expected = np.degrees(np.arccos(direction(step) @ direction(1)))
        assert errors[f"subsample-{step}"] == pytest.approx(expected, abs=1e-3)
    assert errors["full"] < 1e-3

    done = run("bench", "sums", tmp_path / "map.png", "--device", "cpu", *QUICK)
    assert_all_timed(parse(done.stdout))
    assert b"a copy of the image's luma" in done.stderr


def test_a_sweep_grows_and_says_what_does_not_fit():
    rows = table("bench", "transfer", "--variant", "pageable", "--sample", "u8", "--device", "cpu",
                 *QUICK, env={"TRANSECT_OPENCL": "max-buffer=1048576"})
    uploads = [row for row in rows if row["setting"] == "upload"]
    assert [int(row["width"]) for row in uploads] == [64 << step for step in range(8)]
    assert_all_timed(uploads[:5])
    for row in uploads[5:]:
        assert (row["status"], row["median_ms"]) == ("cannot-run", "")
        assert "the device's largest holds 1024 KiB" in row["reason"]


def test_json_has_the_verdict_and_the_share_of_the_ceiling():
    done = run("bench", "sums", "--size", 100, "--device", "host", "--format", "json",
               "--variant", "tuned,read-ceiling")
    document = json.loads(done.stdout)
    ceiling, tuned = document["rows"]
    assert tuned["ceiling_share"] == pytest.approx(ceiling["median_ms"] / tuned["median_ms"], 1e-4)
    assert " % of the read ceiling" in document["verdict"]
    assert done.stderr.decode() == f"transect-cli: {document['verdict']}\n"


def under_oclgrind(*arguments, options=(), without=None):
    checks = [word for word in oclgrind("--uninitialized", *options) if word != without]
    return subprocess.run([*checks, CLI, "bench",
                           *map(str, arguments), "--device", "gpu", "--iterations", "1"],
                          capture_output=True, timeout=120)


# Variants with a buffer between two kernels run alone: Oclgrind takes a buffer whose address was
# another's for unwritten.
@pytest.mark.parametrize("experiment, variants, size, sample", [
    ("sums", "per-column,per-row,constant", "37x35", "u16"),
    ("sums", "transpose", "37x35", "u8"),
    ("sums", "transpose", "5x70", "f32"),
    ("barrier", "private,local,arguments,constant,double-buffered", "3x2", "u16"),
    ("normal", "full,subsample-2,subsample-8", "70x9", "u8"),
    ("normal", "full,subsample-4", "19x17", "f32"),
    ("any", "two-stage", "37x15", "u8"),
    ("any", "atomic", "37x15", "f32"),
    ("argmin", "work-group", "37x31", "f32"),
    ("argmin", "pairwise", "37x31", "u16"),
    ("transfer", "pageable,pinned,mapped", "37x15", "u8"),
])
def test_kernels_are_clean_under_oclgrind(experiment, variants, size, sample):
    group = "4" if experiment == "barrier" else "16"
    done = under_oclgrind(experiment, "--variant", variants, "--size", size, "--sample", sample,
                          options=("--max-wgsize", group))
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 1, done.stderr.decode()
    assert_all_timed(parse(done.stdout))


# Oclgrind takes an image that is read where it lies for unwritten.
@pytest.mark.parametrize("shape, without", [("gpu-shape", None), ("cpu-shape", "--uninitialized")])
def test_the_read_ceiling_is_clean_under_oclgrind(monkeypatch, shape, without):
    monkeypatch.setenv("TRANSECT_OPENCL", shape)
    done = under_oclgrind("sums", "--variant", "read-ceiling", "--size", "67x41", "--sample", "u8",
                          options=("--max-wgsize", "16"), without=without)
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 1, done.stderr.decode()
    assert_all_timed(parse(done.stdout))


@pytest.mark.parametrize("variant", ["store-int", "store-int16"])
def test_the_plain_stores_race_as_they_say(variant):
    done = under_oclgrind("any", "--size", 2, "--variant", variant)
    assert b"data race" in done.stderr


def test_constant_memory_has_a_limit():
    done = under_oclgrind("sums", "--size", 64, "--variant", "constant",
                          options=("--constant-mem-size", "4096"))
    (row,) = parse(done.stdout)
    assert (done.returncode, row["median_ms"], row["status"]) == (0, "", "cannot-run")
    assert row["reason"] == "constant memory holds only 4 KiB on this device"


def test_a_wrong_kernel_is_caught_and_has_no_time():
    done = under_oclgrind("any", "--size", 9, "--variant", "two-stage,atomic",
                          options=("--build-options", "-Datomic_or=atomic_and"))
    assert done.returncode == 1
    wrong = [row for row in parse(done.stdout) if row["verified"] == "false"]
    assert [(row["variant"], row["setting"], row["median_ms"], row["status"]) for row in wrong] == [
        ("atomic", "one", "", "wrong"), ("atomic", "all", "", "wrong")]
    assert "atomic on gpu0 at 9×9 is wrong: its flag is 0, not 1" in done.stderr.decode()
    assert b"2 results were wrong" in done.stderr


def test_interrupting_keeps_the_rows_so_far():
    with subprocess.Popen([CLI, "bench", "sums", "--device", "host", "--iterations", "20000"],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"experiment,")
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().startswith(b"sums,read-ceiling,host,u16,64,64,")
        assert process.stderr.read() == b"transect-cli: cancelled\n"
    assert process.returncode == 1


@pytest.mark.parametrize("arguments, status, message", [
    (["nonsense"], 2, "there is no experiment 'nonsense'"),
    (["sums", "--variant", "tuned,tune"], 2, "sums has no variant 'tune'"),
    (["sums", "--size", "4x"], 2, "--size"),
    (["sums", "--size", "4", "a.png"], 2, "do not go with a file"),
    (["sums", "missing.png"], 1, "missing.png: "),
    (["sums", "--device", "host,gpu7"], 1, "there is no device 'gpu7'"),
    (["sums", "--device", "host,host,host,gpu7"], 1, "there is no device 'gpu7'"),
    (["sums", "--device", "host," * 33], 2, "--device needs"),
])
def test_mistakes(arguments, status, message):
    assert message in failure("bench", *arguments, status=status)
