"""Luminance and colour from each kind of file, against closed forms and published values."""
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageCms

import raw_photos
import writers as w
from reading import corpus_file, corpus_means
from support import BUILD, column, failure, parse, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])
REC709 = [0.2126, 0.7152, 0.0722]
RADIANCE = [0.265074126, 0.670114631, 0.064811243]
RGBE, RGB = [0x80, 0x40, 0xc0, 0x81], np.array([128.5, 64.5, 192.5]) / 128
# The matrix from linear sRGB to XYZ, as IEC 61966-2-1 prints it.
SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], REC709, [0.0193, 0.1192, 0.9505]])
ORANGE = np.full((2, 3, 3), [200, 120, 40], np.uint8)
TIME, F_NUMBER, ISO = 33434, 33437, 34855
WHITE = 120 * 5.6**2 / (400 / 60)


@pytest.fixture
def write(tmp_path):

    def write_file(data, name="picture"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write_file


def luminance(*arguments):
    [row] = table("stats", "--luminance", *arguments)
    assert row["unit"] == "cd/m2"
    return float(row["mean"])


def chromaticity(*arguments):
    [row] = table("stats", "--colour", *arguments)
    return [float(row["cie_x"]), float(row["cie_y"])]


def decoded(samples):
    return ((samples / 255 + 0.055) / 1.055)**2.4


def exif_directory(tags, offset):
    """A little-endian directory that will lie at `offset`. Pairs are rationals."""
    entries = outside = b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, tuple):
            entries += struct.pack("<HHII", tag, 5, 1, offset + 6 + 12 * len(tags) + len(outside))
            outside += struct.pack("<II", *value)
        else:
            entries += struct.pack("<HHII", tag, 3 if value < 65536 else 4, 1, value)
    return struct.pack("<H", len(tags)) + entries + bytes(4) + outside


def photograph(kind, pixels=ORANGE, **changes):
    tags = {TIME: (1, 60), F_NUMBER: (56, 10), ISO: 400}
    tags.update({int(key[1:]): value for key, value in changes.items()})
    if kind == "TIFF":
        # Far into the file, as after a photograph's pixels.
        start = w.tiff_by_hand(*pixels.shape[1::-1], 8, pixels.tobytes(),
                               {258: [8] * 3, 262: [2], 277: [3], 34665: 100000})
        return start.ljust(100000, b"\0") + exif_directory(tags, 100000)
    block = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 34665, 4, 1, 26, 0)
    return w.pillow(pixels, kind, exif=block + exif_directory(tags, 26), lossless=True)


@DEVICES
def test_radiance(write, device):
    path = write(w.hdr("-Y 1 +X 1", RGBE, "EXPOSURE=4\nCOLORCORR=2 1 0.5\n"))
    assert luminance("--device", device, path) == pytest.approx(
        179 * RGB / [2, 1, 0.5] @ RADIANCE / 4, rel=1e-13)
    assert run("stats", "--luminance", path).stderr == b""


@pytest.mark.parametrize("header, kind, expected, tolerance", [
    ("PRIMARIES= 0.6400 0.3300 0.2900 0.6000 0.1500 0.0600 0.3333 0.3333\n", "rgbe",
     179 * RGB @ RADIANCE, 1e-13),
    ("PRIMARIES= 0.64 0.33 0.3 0.6 0.15 0.06 0.3127 0.329\n", "rgbe", 179 * RGB @ REC709, 2e-4),
    ("EXPOSURE=0.5\n", "xyze", 2 * RGB[1], 0),
])
def test_radiances_other_colour_spaces(write, header, kind, expected, tolerance):
    path = write(w.hdr("-Y 1 +X 1", RGBE, header, kind))
    assert luminance(path) == pytest.approx(expected, rel=tolerance)


def test_radiances_white_has_equal_energy_and_damaged_primaries_are_named(write):
    assert chromaticity(write(w.hdr("-Y 1 +X 1", [0x81] * 4))) == pytest.approx([1 / 3] * 2)
    assert "PRIMARIES" in failure("stats", write(w.hdr("-Y 1 +X 1", RGBE, "PRIMARIES= 0.6 0.3\n")))


def test_openexr(tmp_path):
    # With these primaries the channels are X, Y and Z.
    words = [BUILD / "tests/load/write-exr", tmp_path / "a.exr", "part", "main", *"0011",
             *(word for name in "RGB" for word in ("channel", name, "2")),
             "primaries", *"100100", "0.333333333", "0.333333333"]
    subprocess.run(words, input=np.float32([3, 2, 5]).tobytes(), check=True)
    assert "give a meter's reading" in failure("stats", "--luminance", words[1])
    subprocess.run([*words, "white", "50"], input=np.float32([3, 2, 5]).tobytes(), check=True)
    assert luminance(words[1]) == pytest.approx(100, rel=1e-6)
    assert chromaticity(words[1]) == pytest.approx([0.3, 0.2], rel=1e-6)


def test_logluv(write):
    # Each byte of the one pixel is a literal run. Its Y is 2^((0x4100 + 0.5) / 256 − 64).
    pixel = b"\x01\x41\x01\x00\x01\x50\x01\xc0"
    tags = {258: [16] * 3, 259: [34676], 262: [32845], 277: [3], 339: [2] * 3}
    assert "declares none" in failure("stats", "--luminance",
                                      write(w.tiff_by_hand(1, 1, 16, pixel, tags)))
    data = w.tiff_by_hand(1, 1, 16, pixel, {**tags, 37439: 1000}).ljust(1000, b"\0")
    data = data.replace(struct.pack("<HH", 37439, 4), struct.pack("<HH", 37439, 12))
    assert luminance(write(data + struct.pack("<d", 12.5))) == pytest.approx(
        12.5 * 2**(256.5 / 256), rel=1e-6)


@pytest.mark.parametrize("kind, device", [("JPEG", "host"), ("WEBP", "host"), ("TIFF", "host"),
                                          ("PNG", "host"), ("PNG", "cpu")])
def test_a_photographs_exposure_gives_an_estimate(write, kind, device):
    data = photograph(kind)
    pixel = ORANGE[0, 0] if kind == "TIFF" else w.decoded(data)[0, 0]
    done = run("stats", "--luminance", "--device", device, write(data))
    assert column(parse(done.stdout), "mean") == pytest.approx([WHITE * decoded(pixel) @ REC709])
    assert b"is an estimate" in done.stderr


def icc_profile(gamma=None, padding=0):
    """Little CMS's sRGB profile, with a gamma in place of the curve that its channels share."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    if gamma:
        curve = profile.index(b"para")
        power = struct.pack(">HHi", 0, 0, round(gamma * 65536))
        profile = profile[:curve + 8] + power + profile[curve + 16:]
    return profile + bytes(padding)


@pytest.mark.parametrize("kind", ["TIFF", "JPEG", "WEBP", "PNG"])
def test_the_curve_of_an_icc_profile_is_undone(write, kind):
    exif = Image.Exif()
    exif.update({TIME: 1 / 64, F_NUMBER: 4.0, ISO: 100})

    def picture(profile):
        return write(w.pillow(ORANGE, kind, exif=exif, icc_profile=profile, lossless=True))

    pixel = w.decoded(picture(icc_profile()).read_bytes())[0, 0]
    for gamma, light in (None, decoded(pixel)), (1, pixel / 255), (1.75, (pixel / 255)**1.75):
        # The padding makes a JPEG split the profile.
        assert luminance(picture(icc_profile(gamma, 70000))) == pytest.approx(
            120 * 16 * 64 / 100 * light @ REC709, rel=1e-9)
    srgb = icc_profile()
    assert b"not sRGB" not in run("stats", "--colour", picture(srgb)).stderr
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    assert b"not sRGB" in run("stats", "--colour", picture(swapped)).stderr
    for unusable in srgb[:100], icc_profile(-1):
        assert "cannot be made linear" in failure("stats", "--luminance", picture(unusable))
        assert table("stats", picture(unusable))


def test_a_high_iso_is_in_another_tag_and_a_missing_setting_is_named(write):
    assert luminance(write(photograph("PNG", t34855=65535, t34866=102400))) == pytest.approx(
        WHITE / 256 * decoded(ORANGE[0, 0]) @ REC709)
    assert luminance(write(photograph("PNG", t34855=65535, t34865=204800))) == pytest.approx(
        WHITE / 512 * decoded(ORANGE[0, 0]) @ REC709)
    manual_lens = write(photograph("PNG", t33437=(0, 0)))
    assert "no f-number; give a meter's reading" in failure("stats", "--luminance", manual_lens)
    assert luminance("--factor", 80, manual_lens) == pytest.approx(
        80 * decoded(ORANGE[0, 0]) @ REC709)
    assert "only one of the two" in failure("stats", "--luminance", "--factor", 2, "--minus",
                                            manual_lens, write(photograph("PNG"), "other"))


def test_a_calibration_and_a_ratio_hold_across_exposures(write):
    metered = write(photograph("PNG"))
    shorter = write(photograph("PNG", t33434=(1, 240)), "shorter")
    done = run("stats", "--luminance", "--roi", "a=rect:0,0,2,2", "--calibrate", "a=150", metered,
               shorter)
    assert (column(parse(done.stdout), "mean"), done.stderr) == (pytest.approx([150, 600]), b"")
    assert column(table("stats", "--luminance", "--over", metered, shorter),
                  "mean") == pytest.approx([4])
    assert luminance("--minus", metered, shorter) == pytest.approx(3 * luminance(metered))


CAMERA_FROM_XYZ = np.array([[0.7, -0.1, -0.08], [-0.45, 1.2, 0.25], [-0.06, 0.14, 0.65]])


def raw_photo(plane, pattern="RGGB"):
    first = [raw_photos.rationals(50721, CAMERA_FROM_XYZ.ravel(), "i"), (50778, "H", 1, 21),
             raw_photos.rationals(50728, [0.9, 1, 0.3]), (TIME, "2I", 1, (1, 60)),
             (F_NUMBER, "2I", 1, (56, 10)), (ISO, "H", 1, 400)]
    return raw_photos.dng(plane, pattern=pattern, first_tags=first,
                          tags=[(50714, "H", 1, 512), (50717, "H", 1, 60512)])


def seen_by_camera(xyz, pattern, shape=(33, 35)):
    """The camera's green is at its white in daylight of Y = 1."""
    camera = CAMERA_FROM_XYZ @ xyz / (CAMERA_FROM_XYZ[1] @ SRGB_TO_XYZ.sum(1))
    cell = np.reshape([camera["RGB".index(site)] for site in pattern], (2, 2))
    return np.round(512 + 60000 * np.tile(cell, shape)[:shape[0], :shape[1]]).astype("u2")


@pytest.mark.parametrize("pattern, device", [("RGGB", "host"), ("GBRG", "cpu")])
def test_a_raw_photo_gives_the_lights_own_colour(write, pattern, device):
    lamp = 0.3 * np.array([1.0985, 1, 0.35585])  # CIE illuminant A
    path = write(raw_photo(seen_by_camera(lamp, pattern), pattern))
    [row] = table("stats", "--luminance", "--colour", "--device", device, path)
    assert (row["count"], row["min"]) == ("1155", row["max"])
    assert float(row["mean"]) == pytest.approx(0.3 * WHITE, rel=1e-3)
    assert [float(row["cie_x"]), float(row["cie_y"])] == pytest.approx([0.44757, 0.40745], abs=2e-4)
    assert "needs --luminance" in failure("stats", "--colour", path)


def test_a_raw_photo_keeps_its_clipping_and_needs_a_raw_dark(write, tmp_path):
    plane = seen_by_camera(np.array([0.2, 0.2, 0.2]), "RGGB")
    dark = write(raw_photo(plane // 2 + 256), "dark")
    path = write(raw_photo(plane))
    assert luminance("--dark", dark, path) == pytest.approx(0.1 * WHITE, rel=1e-3)
    plane[4, 7] = 60512
    path, patch = write(raw_photo(plane)), ["--roi", "a=rect:0,0,10,10", "--calibrate", "a=9"]
    assert "with 4 of its 100 pixels" in failure("stats", "--luminance", *patch, path)
    assert "black is not at 0" in failure("stats", *patch, path)
    counts = save(tmp_path, plane)
    assert "must both be raw" in failure("stats", "--luminance", "--dark", counts, path)


# The CIE's illuminants A, D50, D65 and D75, and the green of sRGB.
LIGHTS = [(0.44757, 0.40745, 2856), (0.34567, 0.35850, 5003), (0.31271, 0.32902, 6504),
          (0.29902, 0.31485, 7504), (0.3, 0.6, np.nan)]


@DEVICES
def test_the_colours_of_known_lights(tmp_path, device):
    x, y, kelvin = np.transpose(LIGHTS)
    xyz = np.array([x / y, np.ones(5), (1 - x - y) / y])
    options = ["--colour", "--roi", "g=grid:0,0,5,1,5,1", "--device", device,
               save(tmp_path, np.linalg.solve(SRGB_TO_XYZ, xyz).T[None].copy())]
    rows = table("stats", *options)
    u, v = np.array([4 * xyz[0], 9 * xyz[1]]) / ([1, 15, 3] @ xyz)
    for name, expected in zip(["cie_x", "cie_y", "cie_u", "cie_v"], [x, y, u, v]):
        assert column(rows, name) == pytest.approx(expected, abs=1e-4)
    assert column(rows, "cct_k") == pytest.approx(kelvin, rel=2e-3, nan_ok=True)
    assert column(table("stats", "--summary", *options), "delta_uv") == pytest.approx(
        [np.hypot(u - u[:, None], v - v[:, None]).max()], abs=1e-4)


def test_colour_is_of_the_mean_of_linear_values(write):
    pixels = np.uint8([[[200, 120, 40], [30, 90, 250]]])
    xyz = SRGB_TO_XYZ @ decoded(pixels[0]).mean(0)
    path = write(w.pillow(pixels, "PNG"))
    assert chromaticity("--factor=-2", "--offset", 9, path) == pytest.approx(
        xyz[:2] / xyz.sum(), abs=1e-4)
    assert b"not sRGB" in run("stats", "--colour", write(photograph("JPEG", t40961=65535))).stderr
    grey = write(w.pillow(pixels[..., 0], "PNG"))
    assert "red, green and blue" in failure("stats", "--colour", grey)


@pytest.mark.parametrize("chunk", [
    w.png_chunk(b"cICP", bytes([12, 13, 0, 1])),
    w.png_chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)),
], ids=["cICP", "cHRM"])
def test_a_pngs_primaries_give_its_colour_and_luminance_but_not_its_luma(write, chunk):
    path = write(w.png_by_hand(1, 1, b"\0\xff\0\0", colour=2, chunks=chunk))
    assert chromaticity(path) == pytest.approx([0.68, 0.32])
    assert luminance("--factor", 100, path) == pytest.approx(22.897, abs=1e-3)  # Display P3's red
    assert column(table("stats", path), "mean") == pytest.approx([0.2126 * 255])


def test_a_unit_that_the_file_declares_lasts_until_a_factor_changes_it(write):
    path = write(w.tiff(np.uint16([[3, 5]]), imagej=True,
                        metadata={"cf": 0, "c0": 1, "c1": 2, "vunit": "HU"}))
    assert [(row["mean"], row["unit"]) for row in table("stats", path)] == [("9", "HU")]
    assert "unit" not in table("stats", "--factor", 2, path)[0]
    assert "unit" not in table("any", path)[0]


@pytest.mark.parametrize("name, means, brightest", [
    ("testimage", [1301.907, 944.032, 1158.666], 37142.5),
    ("trans_fish", [24.0812, 26.5098, 18.7494], 1082.39),
    ("mixtex_fish", [35.5892, 26.6716, 27.7613], 15811.7),
    ("dielectric_fish", [29.3188, 32.1703, 19.0026], 1085.19),
    ("glass_fish", [7.51584, 6.03004, 7.47702], 359.493),
    ("pinterp", [410.926, 289.248, 294.758], 101244),
])
def test_real_radiance_pictures_agree_with_radiance(name, means, brightest):
    path = corpus_file(f"radiance/{name}.hdr")
    assert corpus_means(path, "--luminance") == pytest.approx(means, rel=1e-4)
    [row] = table("stats", "--luminance", path)
    assert float(row["max"]) == pytest.approx(brightest, rel=1e-4)


def test_a_real_openexr_file_and_a_real_raw_photo_without_an_exposure():
    assert luminance(corpus_file("exr/Tree_crop.exr")) == pytest.approx(1254.267, rel=2e-4)
    assert "gives no luminance" in failure("stats", "--luminance",
                                           corpus_file("raw/colorchart_crop.dng"))
