"""Each allocation, read and OpenCL call fails in turn."""
import gzip
import json

import numpy as np
import pytest
from astropy.io import fits

import writers as w
from faulty import run_faulty, sweep
from specimens import specimens
from support import column, parse, save
from videos import MOVING, encode

ON_A_DEVICE = [["profile"], ["profile", "--line", "1,1,9,5"], ["profile", "--radial", "15,11"],
               ["stats"], ["histogram"], ["any"], ["spot"], ["normal"], ["beam"],
               ["spots", "--roi", "circle:15,11,9"],
               ["glare", "--projection", "equisolid", "--factor", "9", "--task", "circle:6,11,2"]]
ON_THE_HOST = [["info"], ["profile", "--spread"], ["profile", "--axis", "frames"], ["peaks"],
               ["measure"], ["spectrum"], ["uniformity"], ["normal", "--axis", "rows"],
               ["beam", "--widths"], ["cursors", "--between", "9,20"],
               ["stats", "--linear"], ["stats", "--format", "json"], ["stats", "--format", "text"]]


@pytest.mark.parametrize("kind, cause", [("memory", "out of memory"), ("memory+", "out of memory"),
                                         ("read", "input/output error")])
def test_every_format(tmp_path, kind, cause):
    files = {name: data for name, data in specimens().items() if not name.startswith("raw/")}
    files["gzip/members"] = gzip.compress(b"1,2\n3,4\n") + gzip.compress(b"5,6\n")
    files["fits/extensions"] = w.fits(fits.PrimaryHDU(np.ones((2, 2))),
                                      fits.ImageHDU(np.ones((3, 2))))
    for name, data in files.items():
        path = tmp_path / name.replace("/", "-")
        path.write_bytes(data)
        sweep(kind, cause, "profile", "--frame", "all", path)


@pytest.mark.parametrize("command", ON_A_DEVICE + ON_THE_HOST, ids=" ".join)
def test_memory_in_every_command(beam, command):
    sweep("memory", "out of memory", *command, beam)


def test_memory_in_a_corrected_batch(beam, tmp_path):
    dark = save(tmp_path, np.ones((24, 32), np.uint8), "dark.npy")
    for style in "csv", "json":
        sweep("memory", "out of memory", "profile", "--format", style, "--dark", dark, "--flat",
              beam, beam, dark)


@pytest.mark.parametrize("command", [
    "stats --background b --percentiles 50 --limit a:mean=0.. --warnings --exclude circle:9,9,2",
    "stats --summary --valid 1,9999 --format json", "spots --mask beam.npy",
    "normal --valid 1,9999",
    "profile --line 1,1,9,5,3,20 --roi rect:99,99,1,1", "beam --background b"])
def test_memory_with_regions(beam, command):
    sweep("memory", "out of memory", *command.replace("beam.npy", str(beam)).split(), "--roi",
          "a=circle:15,11,9", "--roi", "b=rect:0,0,3,3", beam)


def test_memory_in_a_saved_analysis(beam, tmp_path):
    path = tmp_path / "a.transect"
    path.write_text(json.dumps({
        "version": 1, "dark": beam.name, "regions": [{"name": "g", "roi": "grid:0,0,8,8,2,1"}],
        "measurements": [{"command": "stats", "limit": ["g:count=1.."]}, {"command": "any"}]}))
    sweep("memory", "out of memory", "run", path, "--format", "text", beam)
    sweep("memory", "out of memory", "stats", "--rois", path, "--save-analysis", "/dev/null", beam)


@pytest.mark.parametrize("command", [
    "combine --by median --roi circle:9,9,5 -o a.tif", "combine --by hdr --exposures 1,2 -o a.fits",
    "kymograph --line 1,1,9,5 --scale 2um -o a.npy", "combine --by sd --dark darks -o a.tif",
    "noise --dark darks --roi grid:0,0,8,8,2,1 --limit frames=2.. --warnings --bits 8", "defects",
    "beam --stability"])
def test_memory_and_reading_over_all_frames(beam, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "darks").mkdir()
    for level in 1, 2:
        save(tmp_path / "darks", np.full((24, 32), level, np.uint8), f"{level}.npy")
    for kind, cause in ("memory", "out of memory"), ("read", "input/output error"):
        sweep(kind, cause, *command.split(), beam, beam, writes=command.partition(" -o ")[2])


@pytest.mark.parametrize("option, name", [("--curve", "mtf"), ("--find", "mtf50")])
def test_memory_in_measuring_an_edge(tmp_path, option, name):
    y, x = np.mgrid[-40:40, -40:40]
    edge = save(tmp_path, 5000 + 4000 * np.tanh(x + y / 9))
    clean = sweep("memory", "out of memory", "mtf", option, edge)
    assert column(parse(clean.encode()), name)[0] > 0


def test_memory_and_reading_in_a_caustic(tmp_path):
    places = [-40, 0, 40]
    widths = 4 * np.hypot(1, np.divide(places, 40))
    y, x = np.mgrid[-10:11, -10:11]
    planes = save(tmp_path, [100 + 5000 * np.exp(-8 * (x * x + y * y) / d**2) for d in widths])
    (typed := tmp_path / "widths.csv").write_text("z_mm,d_x_um,d_y_um\n" + "".join(
        f"{z},{30 * d},{30 * d}\n" for z, d in zip(places, widths)))
    m2 = "m2", "--wavelength", "633nm"
    sweep("read", "input/output error", *m2, "--table", typed)
    for given in ["--table", typed], ["--scale=30um", "--z=" + ",".join(map(str, places)), planes]:
        sweep("memory", "out of memory", *m2, *given)


def test_memory_and_reading_in_a_video(tmp_path):
    """H.264 in AVI is listed by decoding it, and going backwards seeks."""
    path = encode(tmp_path / "a.avi", MOVING[:4], "-c:v libx264 -g 2 -bf 1")
    for kind, cause in ("memory", "out of memory"), ("read", "input/output error"):
        sweep(kind, cause, "any", "--frame", "::-2", path)


def test_memory_in_the_lab():
    for call in range(1, 12):
        done = run_faulty(f"memory:{call}+", "bench", "any", "--size", 16, "--iterations", 1,
                          "--device", "host")
        assert done.returncode == 1 and b"out of memory" in done.stdout


@pytest.mark.parametrize("command", ON_A_DEVICE, ids=" ".join)
def test_opencl_in_every_operation(beam, command):
    for kind in "opencl", "command":
        sweep(kind, "cpu0 (failed|could not build)", *command, "--device", "cpu", beam)


@pytest.mark.parametrize("kind, cause", [("opencl", "cpu0"), ("opencl+", "cpu0"),
                                         ("command", "cpu0"), ("memory", "out of memory")])
def test_opencl_as_a_gpu_with_the_image_in_bands(beam, kind, cause):
    clean = sweep(kind, cause, "histogram", "--device", "cpu", "--bins", 4, "--range", "0,9999",
                  beam, env={"TRANSECT_OPENCL": "gpu-shape,max-group=4,memory=2500"})
    counts = np.histogram(np.load(beam), 4, (0, 9999))[0]
    assert column(parse(clean.encode()), "count") == counts.tolist()


def test_a_batch_starts_its_device_again_after_a_failure(beam):
    done = run_faulty("command:1", "stats", "--device", "cpu", beam, beam)
    assert done.returncode == 1 and done.stdout.count(b"cpu0 failed") == 1
    assert f",{np.load(beam).sum()},".encode() in done.stdout
