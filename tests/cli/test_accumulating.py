"""Commands that take all frames together, and stacks as darks and flats, against NumPy."""
import json
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from astropy.wcs import WCS
from PIL import Image

from support import CLI, column, failure, oclgrind, parse, run, save, table

RANDOM = np.random.default_rng(5)
STACK = RANDOM.integers(0, 60000, (7, 6, 9), np.uint16)
READERS = {"tif": tifffile.imread, "fits": lambda path: fits.getdata(path)[::-1], "npy": np.load}


def stack(folder, frames, name="stack.tif", **options):
    tifffile.imwrite(folder / name, frames, photometric="minisblack", **options)
    return folder / name


def made(folder, *arguments, name="out.npy"):
    table(*arguments, "-o", folder / name)
    return READERS[name.split(".")[1].lower()](folder / name)


@pytest.mark.parametrize("by, expected, kind", [
    ("mean", STACK.mean(0), "f8"), ("median", np.median(STACK, 0), "u2"),
    ("sum", STACK.sum(0), "f4"), ("min", STACK.min(0), "u2"), ("max", STACK.max(0), "u2"),
    ("sd", STACK.std(0, ddof=1), "f8")])
def test_combine_takes_every_frame_of_every_file(tmp_path, by, expected, kind):
    files = stack(tmp_path, STACK[:5]), stack(tmp_path, STACK[5:], "rest.tif")
    for name in "a.TIF", "a.fits", "a.npy":
        image = made(tmp_path, "combine", "--by", by, *files, name=name)
        assert image.dtype.str[1:] == kind
        np.testing.assert_allclose(image, expected, rtol=1e-15 * (by == "sd"))
        assert column(table("profile", tmp_path / name), "sum") == pytest.approx(expected.sum(0))


def test_combine_takes_the_values_as_measured(tmp_path):
    frames = 1e9 + RANDOM.normal(size=(6, 8, 9))
    frames[:, 2, 3], frames[1, 4, 4], frames[0, 3, 3] = np.nan, np.inf, np.nan
    dark = 1e9 * np.ones((8, 9)) - np.arange(9)
    y, x = np.mgrid[:8, :9]
    values = np.where(np.isfinite(frames) & (np.hypot(x - 4, y - 3) <= 2), 3 - 2 * (frames - dark),
                      np.nan)[:5, 1:6, 2:7]
    common = ["--dark", save(tmp_path, dark), "--factor", -2, "--offset", 3, "--frame", ":5",
              "--roi", "circle:4,3,2", stack(tmp_path, frames)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for by, oracle in [("mean", np.nanmean), ("median", np.nanmedian), ("min", np.nanmin),
                           ("max", np.nanmax), ("sd", lambda v, axis: np.nanstd(v, axis, ddof=1))]:
            np.testing.assert_allclose(made(tmp_path, "combine", "--by", by, *common),
                                       oracle(values, 0), rtol=1e-12)
    assert b"2 pixels have no value in some" in run("combine", *common, "-o",
                                                    tmp_path / "out.npy").stderr
    np.testing.assert_allclose(made(tmp_path, "combine", "--by", "sd", common[-1])[0],
                               (frames[:, 0] - 1e9).std(0, ddof=1), rtol=1e-12)
    colour = RANDOM.integers(0, 255, (2, 5, 6, 3), np.uint8)
    tifffile.imwrite(tmp_path / "rgb.tif", colour, photometric="rgb")
    np.testing.assert_allclose(made(tmp_path, "combine", tmp_path / "rgb.tif"),
                               (colour @ [.2126, .7152, .0722]).mean(0), rtol=1e-14)


def test_a_median_that_outgrows_memory_is_still_exact(tmp_path):
    """Its chunks are of 16 such frames, and each is stored in the type that its values need."""
    frames = RANDOM.integers(0, 200, (36, 500, 500)).astype("f4")
    frames[16:32] *= 100
    frames[33] += 0.5
    path = save(tmp_path, frames)
    assert (made(tmp_path, "combine", "--by", "median", path) == np.median(frames, 0)).all()
    assert "TMPDIR" in failure("combine", "--by", "median", path, "-o", tmp_path / "b.npy",
                               env={"TMPDIR": str(tmp_path / "missing")})


def test_hdr_leaves_out_what_is_clipped(tmp_path):
    rate, times = 4.0 ** np.arange(2, 11).reshape(3, 3), [1 / 16, 1, 4]
    frames = np.uint16([np.minimum(rate * time, 4095) for time in times])
    expected = np.where(rate / 16 >= 4095, np.nan, rate)
    done = run("combine", "--by", "hdr", "--exposures", "0.0625,1,4", "--unit", "e", "-o",
               tmp_path / "a.fits", stack(tmp_path, frames))
    assert done.stderr.count(b"warning") == 1 and b"3 pixels are saturated in every" in done.stderr
    np.testing.assert_array_equal(READERS["fits"](tmp_path / "a.fits"), expected)
    assert fits.getval(tmp_path / "a.fits", "BUNIT") == "e/s"
    files = [tmp_path / f"{index}.fits" for index in range(3)]
    for file, frame, time in zip(files, frames, times):
        fits.writeto(file, frame[::-1], fits.Header([("EXPTIME", time)]))
    np.testing.assert_array_equal(made(tmp_path, "combine", "--by", "hdr", *files), expected)
    hdr = ["combine", "--by", "hdr", "-o", tmp_path / "b.npy", tmp_path / "stack.tif"]
    assert "give --exposures" in failure(*hdr)
    assert "more frames" in failure(*hdr, "--exposures", "1,2")
    assert "4 times, for 3 frames" in failure(*hdr, "--exposures", "1,2,3,4")


def test_hdr_of_photographs_gives_their_luminance(tmp_path):
    files = [tmp_path / "short.jpg", tmp_path / "long.jpg"]
    for file, codes, time in zip(files, [(60, 200), (170, 255)], (0.01, 0.1)):
        exif = Image.Exif()
        exif[0x8769] = {0x829a: time, 0x829d: 4.0, 0x8827: 100}
        Image.fromarray(np.uint8([codes]).repeat(8, 0).repeat(8, 1)).save(file, exif=exif,
                                                                          quality=100)
    light = ((np.array([60, 200, 170]) / 255 + 0.055) / 1.055) ** 2.4
    hdr = ["combine", "--by", "hdr", *files]
    np.testing.assert_allclose(made(tmp_path, *hdr, "--luminance")[0, [0, 8]],
                               120 * 16 / 100 * np.array([(light[0] + light[2]) / .11,
                                                          light[1] / .01]))
    assert "give --linear" in failure(*hdr, "-o", tmp_path / "b.npy")


def test_an_image_keeps_its_pixel_size_unit_mosaic_and_row_order(tmp_path):
    common = ["combine", "--by", "max", "--scale", "3.45um", "--unit", "µW/cm²'", "--bayer", "RGGB",
              "--region", "1,0,8,6", stack(tmp_path, np.uint8(STACK % 200))]
    expected = (STACK % 200).max(0)[:, 1:]
    for name in "a.tif", "a.fits":
        image = made(tmp_path, *common, name=name)
        assert image.dtype == np.uint8 and (image == expected).all()
        assert table("info", tmp_path / name)[0]["pixel_width"] == "3.45"
        red, = table("stats", "--channel", "red", tmp_path / name)
        assert int(red["sum"]) == expected[::2, 1::2].sum()
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        assert file.pages[0].tags["CFAPattern"].value == bytes([1, 0, 2, 1])
        assert file.pages[0].tags["YResolution"].value == (20, 69)
        assert file.imagej_metadata["unit"] == "um"
        assert file.imagej_metadata["vunit"] == r"\u00B5W/cm\u00B2'"
    assert table("stats", tmp_path / "a.tif")[0]["unit"] == "µW/cm²'"
    with fits.open(tmp_path / "a.fits") as file:
        file.verify("exception")
        assert [file[0].header[key] for key in ("XPIXSZ", "BUNIT", "BAYERPAT")] == [
            3.45, "uW/cm2'", "BGGR"]
    assert b"npy has no place" in run(*common, "-o", tmp_path / "a.npy").stderr
    for order in "TOP-DOWN", "BOTTOM-UP":
        axis = fits.Header(dict(ROWORDER=order, CRPIX2=2, CRVAL2=5e-7, CDELT2=1e-9, CUNIT2="m"))
        fits.writeto(tmp_path / "in.fits", STACK, axis, overwrite=True)
        table("combine", tmp_path / "in.fits", "-o", tmp_path / "a.fits")
        data, header = fits.getdata(tmp_path / "a.fits", header=True)
        assert (data == STACK.mean(0)).all()
        np.testing.assert_allclose(WCS(header).pixel_to_world_values(0, [0, 5])[1],
                                   [499e-9, 504e-9])


def test_kymograph_has_a_profile_for_each_frame_and_both_axes(tmp_path):
    path = stack(tmp_path, STACK, imagej=True, resolution=(4, 2),
                 metadata={"axes": "TYX", "unit": "um", "finterval": 0.1})
    for options, expected in [([], STACK.mean(1)), (["--line", "1,2,7,2"], STACK[:, 2, 1:8]),
                              (["--axis", "rows", "--region", "2,1,4,3"],
                               STACK[:, 1:4, 2:6].mean(2))]:
        np.testing.assert_array_equal(made(tmp_path, "kymograph", *options, path, name="k.fits"),
                                      expected)
    world = WCS(fits.getheader(tmp_path / "k.fits")).pixel_to_world_values([0, 2], [6, 0])
    np.testing.assert_allclose(world, [[0.5, 1.5], [0, 0.6]])
    made(tmp_path, "kymograph", path, name="k.tif")
    with tifffile.TiffFile(tmp_path / "k.tif") as file:
        assert [file.pages[0].tags[f"{axis}Resolution"].value for axis in "XY"] == [(4, 1), (10, 1)]
        assert [file.imagej_metadata[key] for key in ("unit", "yunit")] == ["um", "s"]


def noise_of(frames):
    temporal = frames.var(0, ddof=1).mean()
    return np.array([frames.mean(), temporal, frames.mean(0).var(ddof=1) - temporal / len(frames)])


def test_noise_of_a_simulated_sensor_by_region(tmp_path):
    offsets, response = RANDOM.normal(100, 2, (40, 60)), RANDOM.normal(1, 0.02, (40, 60))
    bright, dark = (np.round(offsets + 0.5 * RANDOM.poisson(level * response, (count, 40, 60)) +
                             RANDOM.normal(0, 3, (count, 40, 60))) for level,
                    count in [(5e3, 20), (0, 9)])
    bright[3, :, 0] = dark[2, :, 1] = np.nan
    (tmp_path / "darks").mkdir()
    stack(tmp_path / "darks", dark[:5]), stack(tmp_path / "darks", dark[5:], "more.tif")
    path = stack(tmp_path, bright)
    done = run("noise", "--dark", tmp_path / "darks", "--roi", "a=rect:0,0,30,40", "--roi",
               "b=rect:99,0,1,1", "--limit", "gain=0.48..0.52", "--warnings", path)
    a, outside = parse(done.stdout)
    mean, temporal, spatial = noise_of(bright[:, :, 1:30])
    darks = noise_of(dark[:, :, 2:30])
    signal, shot, pattern = noise_of(bright[:, :, 2:30]) - darks
    assert [float(cell) for cell in list(a.values())[1:9]] == pytest.approx([
        20, mean, temporal**.5, spatial**.5, shot / signal, *darks[1:]**.5 * signal / shot,
        100 * pattern**.5 / signal], rel=1e-12)
    assert (done.returncode, a["pass"], outside["pass"], outside["mean"]) == (3, "true", "false",
                                                                              "")
    assert a["warnings"].count("40 pixels are left out") == 2
    assert list(table("noise", path)[0]) == ["frames", "mean", "temporal_sd", "spatial_sd"]
    done = run("noise", "--dark", save(tmp_path, dark[0]), path)
    assert parse(done.stdout)[0]["gain"] == "" and b"one dark frame" in done.stderr
    assert "two frames" in failure("noise", "--frame", 0, path)


@pytest.mark.skipif("TRANSECT_CORPUS" not in os.environ, reason="needs the corpus")
def test_noise_of_the_emva_example(tmp_path):
    images = Path(os.environ["TRANSECT_CORPUS"]) / "emva/images"
    for dark in images.glob("d_s_*"):
        (tmp_path / dark.name).symlink_to(dark)
    row, = table("noise", "--dark", tmp_path, *images.glob("b_s_*"))
    published = "16 1976.118 23.4948 5.0722 0.276575 11.1664 0.5442 0.258492".split()
    assert [f"{float(cell):.{len(digits.partition('.')[2])}f}"
            for cell, digits in zip(row.values(), published)] == published


def test_defects_are_found_on_a_slope_in_a_mosaic_and_among_equal_pixels(tmp_path):
    frames = RANDOM.normal(1000, 8, (4, 30, 40)).round() + np.arange(40)
    for x, y, step in (0, 0, 90), (7, 5, -80), (8, 5, 70), (39, 20, 300):
        frames[:, y, x] += step
    mean = frames.mean(0)
    padded = np.pad(mean, 1, constant_values=np.nan)
    around = np.nanmedian([padded[y:y + 30, x:x + 40] for y in range(3) for x in range(3)
                           if (x, y) != (1, 1)], 0)
    off = abs(mean - around) / (1.4826 * np.median(abs(mean - around)))
    path = stack(tmp_path, np.uint16(frames))
    for options, sigma in ([], 6), (["--sigma", 2.5], 2.5):
        assert [(int(row["x"]), int(row["y"]), float(row["value"]), float(row["neighbours"]),
                 row["kind"] == "hot") for row in table("defects", *options, path)] == [
            (x, y, mean[y, x], around[y, x], mean[y, x] > around[y, x])
            for y, x in np.argwhere(off > sigma)]
    path = stack(tmp_path, frames + np.tile([[500, 0], [0, -500]], (15, 20)))
    assert column(table("defects", "--bayer", "RGGB", path), "x") == [0, 7, 8, 39]
    assert column(table("defects", "--bayer", "RGGB", "--region", "5,3,9,9", path), "x") == [7, 8]
    quiet = np.uint8(RANDOM.random((8, 30, 40)) < 0.01)
    quiet[:, 4, 6] = 5
    assert column(table("defects", stack(tmp_path, quiet)), "x") == [6]


@pytest.mark.parametrize("clipped, warns", [(9, False), (11, True)])
def test_a_flat_that_is_saturated_beyond_hot_pixels_draws_a_warning(tmp_path, clipped, warns):
    flats = np.full((3, 100, 100), 3000, np.uint16)
    image = save(tmp_path, flats[0])
    flats[1, 0, :clipped] = 4095
    for flat in flats, flats[1]:
        done = run("stats", "--flat", save(tmp_path, flat, "flat.npy"), image)
        assert done.returncode == 0
        assert (b"the flat field: part of it is saturated" in done.stderr) == warns


def test_a_stack_or_a_folder_as_dark_and_flat_gives_its_mean(tmp_path):
    dark, flat, image = (RANDOM.integers(low, low + 40, (3, 5, 6, 3), np.uint8)
                         for low in (1, 190, 90))
    (tmp_path / "flats").mkdir()
    for index, frame in enumerate(flat):
        Image.fromarray(frame).save(tmp_path / f"flats/{index}.png")
    tifffile.imwrite(tmp_path / "dark.tif", dark, photometric="rgb")
    Image.fromarray(image[0]).save(tmp_path / "image.png")
    common = ["--dark", tmp_path / "dark.tif", "--flat", tmp_path / "flats", tmp_path / "image.png"]
    for options, decode in ([], lambda v: v), (["--linear"], lambda v: np.where(
            v <= 10, v / 255 / 12.92, ((v / 255 + 0.055) / 1.055) ** 2.4)):
        d, f, v = ((decode(each) @ [.2126, .7152, .0722]).mean(0)
                   for each in (dark, flat, image[:1]))
        np.testing.assert_allclose(column(table("profile", *options, *common), "sum"),
                                   ((v - d) * (f - d).mean() / (f - d)).sum(0), rtol=1e-12)
    assert "is an input" in failure("stats", "--force", "-o", tmp_path / "flats/1.png", *common)
    Image.fromarray(flat[0, 1:]).save(tmp_path / "flats/9.png")
    assert "flats: as the flat field: 9.png: it is 6×4, but the first" in failure("stats", *common)


@pytest.mark.parametrize("kind, with_flat", [("u2", True), ("f4", True), ("f4", False),
                                             ("f8", True)])
def test_a_gpu_that_holds_the_frames_themselves_corrects_each_pixel_alike(tmp_path, kind,
                                                                          with_flat):
    image = RANDOM.integers(0, 65536, (1, 37), np.uint16)
    dark, flat = (RANDOM.uniform(low, 20 * low, image.shape).astype(kind) for low in (10, 3000))
    flat[0, 3:5] = dark[0, 3], 0
    dark[0, 20] = 7 if kind == "u2" else np.nan
    for name, pixels in dict(image=image, dark=dark, flat=flat).items():
        np.save(tmp_path / name, pixels)
    words = ["profile", tmp_path / "image.npy", "--dark", tmp_path / "dark.npy",
             *["--flat", tmp_path / "flat.npy"] * with_flat]
    done = subprocess.run([*oclgrind(), CLI, *words, "--device", "gpu"], capture_output=True,
                          env={**os.environ, "TRANSECT_OPENCL": "max-group=4"}, check=True)
    host = run(*words, "--device", "host")
    assert (done.stdout, done.stderr) == (host.stdout, host.stderr)
    light = flat[0].astype(float) - dark[0] if with_flat else np.ones(37)
    wanted = (image[0].astype(float) - dark[0]) * np.nanmean(light) / np.where(light > 0, light,
                                                                               np.nan)
    np.testing.assert_allclose(column(parse(done.stdout), "mean"), wanted, rtol=1e-14)


def test_a_bad_frame_or_a_wrong_target_loses_nothing(tmp_path):
    first, second = stack(tmp_path, STACK), stack(tmp_path, STACK[:2, 1:], "small.tif")
    out = tmp_path / "out.tif"
    table("combine", first, "-o", out)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "small.tif: frame 0: it is 9×5" in failure("combine", first, second, "-o", out)
    (tmp_path / "empty").mkdir()
    assert "empty" in failure("combine", first, tmp_path / "empty", "-o", out)
    (tmp_path / "empty").rmdir()
    assert "is an input" in failure("combine", "--force", first, out, "-o", out)
    assert "--force" in failure("combine", "-o", second, first)
    for options in [], ["-o", tmp_path / "a.png"], ["-o", out, "--roi", "grid:0,0,4,4,2,2"], [
            "-o", out, "--limit", "frmes=1.."], ["-o", out, "--exposures", 1]:
        failure("combine", first, *options, status=2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    for foreign in save(tmp_path, STACK[0]), tmp_path / "a.fits":
        fits.writeto(tmp_path / "a.fits", STACK[0], overwrite=True)
        assert "--force" in failure("combine", "-o", foreign, first)


def test_each_kind_of_warning_is_given_once(tmp_path):
    frames = STACK.copy()
    frames[2, 0, :2] = frames[5, 1, :3] = 65535
    done = run("noise", "--strict", stack(tmp_path, frames))
    assert done.returncode == 1 and done.stderr.count(b"saturated") == 1
    assert b"in 2 of 7 frames, first in number 2: 2 pixels are saturated" in done.stderr
    path = stack(tmp_path, STACK[:6].reshape(3, 2, 6, 9), imagej=True, metadata={"axes": "TCYX"})
    assert b"--plane c=N" in run("defects", path).stderr
    assert (made(tmp_path, "combine", "--plane", "c=1", path) == STACK[1:6:2].mean(0)).all()


def test_a_saved_analysis_mixes_them_with_other_measurements(tmp_path):
    path, saved = stack(tmp_path, STACK), tmp_path / "a.transect"
    assert run("noise", path, "--save-analysis", saved).stdout == run("run", saved,
                                                                      path).stdout != b""
    saved.write_text(json.dumps({"version": 1, "measurements": [
        {"command": "stats"}, {"name": "top", "command": "combine", "by": "max"},
        {"command": "noise"}, {"command": "any"}]}))
    table("run", saved, path, "-o", tmp_path / "out")
    for name in "stats", "noise", "any":
        assert (tmp_path / f"out/{name}.csv").read_bytes() == run(name, path).stdout
    assert (tifffile.imread(tmp_path / "out/top.tif") == STACK.max(0)).all()
    assert (made(tmp_path, "run", saved, "--only", "top", path) == STACK.max(0)).all()
    assert "makes an image" in failure("run", saved, path, "--format", "json", status=2)
    assert "more than once" in failure("run", saved, "-", "-o", tmp_path / "out", input=b"")


def test_frames_may_be_counted_watched_and_logged(tmp_path):
    path, log = stack(tmp_path, STACK), tmp_path / "log.csv"
    for live in [], ["--watch"]:
        assert (made(tmp_path, "combine", *live, "--count", 4, path) == STACK[:4].mean(0)).all()
        table("noise", *live, "--count", 3, "--log", log, path)
    assert [(row["frames"], float(row["mean"]), row["dropped"]) for row in parse(
        log.read_bytes())] == 2 * [("3", pytest.approx(STACK[:3].mean()), "0")]
    assert table("kymograph", "camera:Fake_1", "--count", 3, "-o", tmp_path / "a.tif")[0][
        "height"] == "3"


@pytest.mark.parametrize("count", [1000, 1001])
def test_the_median_of_many_frames_whatever_their_order(tmp_path, count):
    """About every tenth frame is sampled to bracket it, which the periodic pixels mislead."""
    index = np.arange(count)
    pixels = [RANDOM.normal(size=count), RANDOM.integers(0, 3, count), index, -index, 0 * index,
              *(sign * (index % step) + index / 1e4 for step in (2, 10, 11) for sign in (1, -1))]
    frames = np.transpose(pixels)[:, None, :]
    assert (made(tmp_path, "combine", "--by", "median", save(tmp_path, frames)) ==
            np.median(frames, 0)).all()


@pytest.mark.parametrize("command", ["noise", "defects"])
def test_frames_without_a_value_do_not_pass_for_clean_ones(tmp_path, command):
    frame = save(tmp_path, np.full((6, 6), np.nan))
    assert b"no pixel has a value" in run(command, frame, frame).stderr


def test_the_patch_of_a_calibration_can_be_the_region_that_is_combined(tmp_path):
    path, made = save(tmp_path, STACK[0]), tmp_path / "made.npy"
    table("combine", "--roi", "a=rect:1,2,3,4", "--roi", "b=rect:0,0,2,2", "--calibrate", "a=5",
          "--only-roi", "a", "-o", made, path)
    patch = STACK[0, 2:6, 1:4]
    assert np.load(made) == pytest.approx(5 * (patch / patch.mean()))
