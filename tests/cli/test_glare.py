"""Glare against closed forms, a brute-force grouping, and evalglare's answers for real pictures."""
import functools
import math

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from reading import corpus_file
from support import column, failure, parse, run, save, table

DEVICES = pytest.mark.parametrize("device", ["host", "cpu"])
# How far from the centre an angle lands, and the reverse.
LENSES = {
    "equidistant": (lambda angle: angle, lambda r: r),
    "equisolid": (lambda angle: 2 * np.sin(angle / 2), lambda r: 2 * np.arcsin(r / 2)),
    "orthographic": (np.sin, lambda r: np.arcsin(np.where(r <= 1, r, np.nan))),
    "stereographic": (lambda angle: np.tan(angle / 2), lambda r: 2 * np.arctan(r)),
    "perspective": (np.tan, np.arctan),
}
FISHEYE = ["--factor", 1, "--projection", "equidistant"]


@functools.lru_cache(maxsize=1)
def rays(projection, fov, side):
    """Each pixel's unit vector: right, up and ahead."""
    forward, inverse = LENSES[projection]
    x = ((np.arange(side) + 0.5) / side * 2 - 1) * forward(math.radians(fov) / 2)
    x, y = np.meshgrid(x, -x)
    angle, turn = inverse(np.hypot(x, y)), np.arctan2(y, x)
    return np.stack([np.sin(angle) * np.cos(turn), np.sin(angle) * np.sin(turn), np.cos(angle)], -1)


def disc(view, sigma, tau, radius):
    """The pixels within `radius` of a direction, given as in Guth's formula. All in degrees."""
    sigma, tau = math.radians(sigma), math.radians(tau)
    centre = [math.sin(sigma) * math.sin(tau), math.sin(sigma) * math.cos(tau), math.cos(sigma)]
    return view @ centre > math.cos(math.radians(radius))


def room(side=300):
    """A fisheye's view of 200 cd/m², with a lamp of 9000."""
    return np.where(disc(rays("equidistant", 180, side), 30, 45, 6), 9000, 200).astype("f4")


def glare(*arguments):
    [row] = table("glare", *arguments)
    return {name: float(cell or "nan") for name, cell in row.items() if name != "unit"}


def warnings_of(*arguments):
    return table("glare", "--warnings", *arguments)[0]["warnings"]


def picture(folder, header, side=200):
    """A Radiance picture whose samples are all 2.0078125."""
    path = folder / "view.hdr"
    path.write_bytes(f"#?RADIANCE\n{header}\n\n-Y {side} +X {side}\n".encode()
                     + bytes([128, 128, 128, 130]) * side**2)
    return path


@DEVICES
@pytest.mark.parametrize("projection, within", [
    ("equidistant", 1e-5), ("equisolid", 1e-5), ("stereographic", 1e-5),
    ("orthographic", 8 / math.pi / 1000)])  # The share of the pixels that its rim cuts.
def test_a_uniform_hemisphere_gives_pi_times_its_luminance(tmp_path, device, projection, within):
    row = glare("--factor", 1, "--projection", projection, "--device", device,
                save(tmp_path, np.full((1000, 1000), 500, "f4")))
    assert row["illuminance"] == pytest.approx(500 * math.pi, rel=within)
    assert row["background_luminance"] == pytest.approx(500, rel=within)
    assert row["mean_luminance"] == pytest.approx(500, rel=1e-12)
    assert (row["sources"], row["ugr"]) == (0, 0)
    assert row["dgp"] == pytest.approx(5.87e-5 * row["illuminance"] + 0.159)


def view_factor(fov):
    """The illuminance from a square perspective view of 1 cd/m²."""
    sine = math.sin(math.radians(fov / 2))
    return 4 * sine * math.atan(sine)


@DEVICES
@pytest.mark.parametrize("fov", [60, 175])
def test_a_uniform_perspective_gives_its_view_factor_which_tends_to_pi(tmp_path, device, fov):
    row = glare("--factor", 1, "--projection", "perspective", "--fov", fov, "--device", device,
                save(tmp_path, np.full((1000, 1000), 500, "f4")))
    assert row["illuminance"] == pytest.approx(500 * view_factor(fov), rel=1e-5)


@DEVICES
@pytest.mark.parametrize("tau, index", [
    (0, math.exp(33.98 * 0.03 + 21 * 0.009)),
    (-90, math.exp(6.4999 * 0.03 + 21 * 0.009)),
    (180, math.exp(0.00649 * 33.582 + 0.00021 * 33.582**2))])  # tan 33.582° is 1.15 tan 30°.
@pytest.mark.parametrize("projection", LENSES)
def test_one_small_source_gives_its_dgp_and_ugr(tmp_path, device, projection, tau, index):
    fov, whole = (90, view_factor(90)) if projection == "perspective" else (180, math.pi)
    source = disc(rays(projection, fov, 1000), 30, tau, 3)
    options = ["--factor", 1, "--projection", projection, "--fov", fov, "--device", device,
               save(tmp_path, np.where(source, 30000, 100).astype("f4"))]
    solid_angle = 2 * math.pi * (1 - math.cos(math.radians(3)))
    projected = math.pi * math.sin(math.radians(3))**2 * math.cos(math.radians(30))
    illuminance, background = 100 * whole + 29900 * projected, 100 * (whole - projected) / math.pi
    total = 30000**2 * solid_angle / index**2
    found, row = glare("--sources", *options), glare(*options)
    assert found["luminance"] == pytest.approx(30000)
    assert [found["solid_angle"], found["position_index"], row["illuminance"],
            row["background_luminance"]] == pytest.approx(
                [solid_angle, index, illuminance, background], rel=0.01)
    assert row["dgp"] == pytest.approx(5.87e-5 * illuminance + 0.159 + 0.092 * math.log10(
        1 + total / illuminance**1.87), abs=0.0005)
    assert row["ugr"] == pytest.approx(8 * math.log10(total / 4 / background), abs=0.05)


@pytest.mark.parametrize("projection", LENSES)
@pytest.mark.parametrize("side", [24, 131, 700])
def test_pixels_within_a_tenth_of_a_radian_are_one_source(tmp_path, projection, side):
    random = np.random.default_rng(side)
    fov = 140 if projection == "perspective" else 180
    view = rays(projection, fov, side)
    bright = random.random((side, side)) < 300 / side**2
    for x, y, width, height in random.integers(0, [side, side, 25, 5], (20, 4)):
        bright[y:y + height, x:x + width] = True
    bright &= view[..., 2] > 0.45
    count, labels = connected_components(view[bright] @ view[bright].T >= math.cos(0.1))
    # Each group has its own luminance, which a wrong join would mix and a wrong split repeat.
    pixels = np.zeros((side, side))
    pixels[bright] = 3000 + 10 * labels
    rows = table("glare", "--sources", "--factor", 1, "--projection", projection, "--fov", fov,
                 save(tmp_path, pixels))
    assert count > 10
    assert sorted(column(rows, "luminance")) == pytest.approx(3000 + 10 * np.arange(count))
    light = np.multiply(column(rows, "luminance"), column(rows, "solid_angle"))
    assert np.all(np.diff(light) <= 1e-6 * light[1:])


@DEVICES
def test_a_peak_leaves_its_source_and_an_emptied_source_goes(tmp_path, device):
    pixels = np.full((400, 400), 100, "f4")
    pixels[100:140, 100:140] = 4000
    pixels[118:122, 118:122] = 50000
    pixels[300, 250] = 1e30
    pixels[200, 200] = 2000
    rows = table("glare", "--sources", "--factor", 1, "--projection", "equisolid", "--device",
                 device, save(tmp_path, pixels))
    assert column(rows, "luminance") == pytest.approx([1e30, 4000, 50000])
    assert column(rows, "solid_angle") == pytest.approx(np.array([1, 1584, 16]) * 8 / 400**2)
    assert column(rows, "x") + column(rows, "y") == pytest.approx(
        [250, 119.5, 119.5, 300, 119.5, 119.5])


def test_integers_with_a_factor_and_an_offset_give_the_same(tmp_path):
    counts = ((room() - 100) / 4).astype("u2")
    assert glare("--projection", "equidistant", "--factor", 4, "--offset", 100,
                 save(tmp_path, counts, "counts.npy")) == pytest.approx(
                     glare(*FISHEYE, save(tmp_path, room())))


def test_one_colour_of_a_mosaic_stands_for_the_whole_view(tmp_path):
    image = save(tmp_path, room(600))
    for channel in "red", "green":
        assert glare(*FISHEYE, "--bayer", "RGGB", "--channel", channel, image) == pytest.approx(
            glare(*FISHEYE, image), rel=0.01)


@pytest.mark.parametrize("projection", ["equidistant", "stereographic"])
def test_a_circle_places_the_view_and_leaves_out_the_rest(tmp_path, projection):
    pixels = np.full((330, 500), 1e5)
    inside = np.hypot(*np.mgrid[-20:310, -90:410] - 149.5) <= 150
    pixels[inside] = 400
    row = glare("--factor", 1, "--projection", projection, "--fov", 120, "--circle",
                "239.5,169.5,150", save(tmp_path, pixels))
    assert (row["sources"], row["illuminance"]) == (0, pytest.approx(300 * math.pi, rel=1e-3))


@pytest.mark.parametrize("header, options, share", [
    ("VIEW= -vta -vh 180 -vv 180", [], 1),
    ("VIEW= -vtv -vp 1 -2 3 -vh 30\nVIEW= -vts -vh 180\nVIEW=-vv 180 -vd 0 1 0", [], 1),
    ("VIEW= -vta -vh 180 -vv 180 -vs 0.5", [], 0.5),
    ("VIEW= -vta -vh 180 -vv 180 -vs -0.5 -vl 0.5", [], 0.25),
    ("VIEW= -vth -vh 60 -vv 40", [], 4 * 0.5 * math.sin(math.radians(20)) / math.pi),
    ("VIEW= -vth -vh 170 -vv 170", ["--fov", 60], 1 / math.pi),
    ("VIEW= -vta -vh 60 -vv 60", ["--projection", "orthographic"], 1 / math.pi),
    ("VIEW= -vtv -vh 60 -vv 40", ["--projection", "equisolid"], 1),
    ("VIEW= -vp 0 0 0", [], view_factor(45) / math.pi)])
def test_the_view_line_gives_what_the_options_do_not(tmp_path, header, options, share):
    row = glare(*options, picture(tmp_path, header))
    assert row["illuminance"] == pytest.approx(179 * 2.0078125 * math.pi * share, rel=1e-3)


def test_a_lifted_view_looks_up(tmp_path):
    """The line of sight is then at the bottom, so the light's centre is above it."""
    row = glare("--sources", "--threshold", 101, picture(tmp_path, "VIEW= -vh 2 -vv 2 -vl 10"))
    sigma = math.degrees(math.atan(20 * math.tan(math.radians(1))))
    assert row["position_index"] == pytest.approx(
        math.exp(33.98 * sigma / 1e3 + 21 * sigma**2 / 1e5), rel=1e-3)


@pytest.mark.parametrize("header, options, advice", [
    ("\tVIEW= -vta -vh 180 -vv 180", [], "give --projection"),
    ("VIEW= -vtc -vh 180 -vv 90", [], "give --projection"),
    ("VIEW= -vtl -vh 3 -vv 3", ["--fov", 90], "give --projection"),
    ("SOFTWARE=none", ["--projection", "perspective"], "--fov DEG"),
    ("VIEW= -vtv -vh 180 -vv 180", [], "give --fov"),
    ("VIEW= -vta -vh wide", [], "give --fov"),
    ("VIEW= -vta -vh 180 -vv 0", [], "give --fov"),
    ("VIEW= -vtv", ["--fov", 180], "give --projection")])
def test_an_unknown_projection_says_what_to_supply(tmp_path, header, options, advice):
    message = failure("glare", *options, picture(tmp_path, header))
    assert "view.hdr" in message and advice in message


def test_a_file_without_a_luminance_says_what_to_supply(tmp_path):
    assert "--factor" in failure("glare", "--projection", "equidistant", save(tmp_path, room()))


@pytest.mark.parametrize("options", [
    ["--fov", 0], ["--projection", "orthographic", "--fov", 181], ["--threshold", 0],
    ["--threshold", "5x"], ["--threshold", 900, "--task", "circle:9,9,3"], ["--task", "desk"],
    ["--task", "points:9,3"], ["--unit", "fL"]])
def test_wrong_usage(tmp_path, options):
    assert options[-2] in failure("glare", *FISHEYE, *options, save(tmp_path, room()), status=2)


# The mean luminance is 248.2 cd/m², so the lamp is 36.3 times as bright.
@pytest.mark.parametrize("threshold, found", [
    (8999, [9000]), (9000, []), (36, [9000]), (37, []), ("37cd/m2", [248.2])])
def test_a_threshold_is_a_luminance_or_a_multiple_of_the_mean(tmp_path, threshold, found):
    rows = table("glare", *FISHEYE, "--sources", "--threshold", threshold, save(tmp_path, room()))
    assert column(rows, "luminance") == pytest.approx(found, rel=0.01)


@pytest.mark.parametrize("task", [["--task", "rect:140,200,20,20"],
                                  ["--roi", "desk=rect:140,200,20,20", "--task", "desk"]])
def test_a_task_sets_the_threshold_and_the_whole_view_is_measured(tmp_path, task):
    pixels = room()
    pixels[200:220, 140:150], pixels[150, 50], pixels[150, 100] = 100, 751, 750
    image = save(tmp_path, pixels)
    assert column(table("glare", *FISHEYE, "--sources", *task, image), "luminance") == (
        pytest.approx([9000, 751]))
    assert glare(*FISHEYE, *task, image) == glare(*FISHEYE, "--threshold", 750, image)


def test_a_black_task_is_refused(tmp_path):
    assert "black" in failure("glare", *FISHEYE, "--task", "circle:9,9,3",
                              save(tmp_path, 0 * room()))


def test_other_regions_share_out_the_light(tmp_path):
    image = save(tmp_path, room())
    rows = table("glare", *FISHEYE, "--roi", "left=rect:0,0,150,300", "--roi", "desk=circle:9,9,3",
                 "--roi", "right=rect:150,0,150,300", "--task", "desk", image)
    assert [(row["roi"], row["sources"]) for row in rows] == [("left", "0"), ("right", "1")]
    assert column(rows, "illuminance") == pytest.approx(
        [100 * math.pi, glare(*FISHEYE, image)["illuminance"] - 100 * math.pi], rel=1e-4)


@pytest.mark.parametrize("task", [[], ["--task", "wall"]])
def test_a_calibrated_view_is_measured_whole_and_survives_saving(tmp_path, task):
    image, saved = save(tmp_path, room() / 8, "dim.npy"), tmp_path / "glare.transect"
    done = run("glare", "--projection", "equidistant", "--roi", "wall=circle:90,150,9",
               "--calibrate", "wall=200", *task, "--save-analysis", saved, image)
    assert parse(done.stdout) == table("glare", *FISHEYE, save(tmp_path, room()))
    assert run("run", saved, image).stdout == done.stdout


@DEVICES
def test_masked_and_missing_pixels_add_no_light_and_draw_a_warning(tmp_path, device):
    pixels = room()
    whole = [*FISHEYE, "--device", device, save(tmp_path, pixels, "whole.npy")]
    pixels[:, 150:] = np.nan
    assert warnings_of(*whole) == ""
    for options in ([*whole, "--exclude", "rect:150,0,150,300"],
                    [*whole[:-1], save(tmp_path, pixels)]):
        row = glare(*options)
        assert [row["illuminance"], row["mean_luminance"], row["sources"]] == pytest.approx(
            [100 * math.pi, 200, 0], rel=1e-4)
        assert "masked or without data" in warnings_of(*options)
        assert "cover only 50 %" in warnings_of(*options)


def test_undefined_ratings_are_empty(tmp_path):
    sky = glare(*FISHEYE, save(tmp_path, np.full((50, 50), 30000.0)))
    assert (sky["background_luminance"], sky["dgp"], math.isnan(sky["ugr"])) == (0, 1, True)
    nothing = glare(*FISHEYE, save(tmp_path, np.full((50, 50), np.nan)))
    assert np.isnan(list(nothing.values())).all()


def test_clipping_in_view_draws_a_warning(tmp_path):
    pixels = room().astype("u2")
    pixels[0, 0] = 65535
    options = [*FISHEYE, save(tmp_path, pixels)]
    assert "saturated" not in warnings_of(*options)
    clipped = [*options, "--saturation", 9000]
    assert f"{(pixels == 9000).sum()} pixels are saturated and a source" in warnings_of(*clipped)
    assert "may hide a source" in warnings_of(*clipped, "--threshold", 10000)


@DEVICES
@pytest.mark.parametrize("name, light, count, dgp, ugr, within", [
    ("testimage", [6124.937, 1729.701, 551.287], 3, 0.530615, 26.2905, 0.1),
    ("trans_fish", [118.346, 29.5413, 37.6706], 0, 0.165947, 0, 0),
    ("mixtex_fish", [92.7254, 29.6142, 26.4495], 5, 0.180249, 10.7213, 0.4),
    ("dielectric_fish", [109.011, 31.5683, 34.6994], 0, 0.165399, 0, 0),
    ("glass_fish", [32.2623, 8.79382, 10.2694], 0, 0.160894, 0, 0),
    ("pinterp", [267.409, 413.814, 64.6219], 2, 0.319565, 29.5145, 0.1)])
def test_ratings_agree_with_evalglare(device, name, light, count, dgp, ugr, within):
    view = ["--projection", "perspective", "--fov", 60] * (name == "pinterp")
    row = glare(*view, "--device", device, corpus_file(f"radiance/{name}.hdr"))
    assert list(row.values()) == [*(pytest.approx(value, rel=0.005) for value in light), count,
                                  pytest.approx(dgp, abs=0.002), pytest.approx(ugr, abs=within)]


@pytest.mark.parametrize("name, view, sources", [
    ("testimage", [], [(229.21, 331.30, 1.815035, 3901.19, 2.5455),
                       (153.50, 580.00, 0.0000752, 2041.71, 4.6696),
                       (153.00, 624.01, 0.0000355, 2034.24, 5.9892)]),
    ("pinterp", ["--projection", "perspective", "--fov", 60],
     [(34.33, 61.18, 0.0080016, 5484.03, 1.2563), (34.74, 62.37, 0.0003565, 69893.9, 1.2518)])])
def test_sources_agree_with_evalglare(name, view, sources):
    rows = table("glare", "--sources", *view, corpus_file(f"radiance/{name}.hdr"))
    for key, wanted, within in zip(["x", "y", "solid_angle", "luminance", "position_index"],
                                   zip(*sources), [0.0003, 0.0003, 0.005, 0.005, 0.015]):
        assert column(rows, key) == pytest.approx(wanted, rel=within)
