"""NeXus's conventions, and the files of an Eiger detector, written by h5py."""
import h5py
import numpy as np
import pytest

import writers as w
from support import column, run, table

FRAMES = w.noise((3, 5, 6), "u2")


def group(parent, name, nexus_class, **attributes):
    made = parent.create_group(name)
    made.attrs.update(NX_class=np.bytes_(nexus_class), **attributes)
    return made


def field(parent, name, value, units):
    parent[name] = value
    parent[name].attrs["units"] = units


def plot(file, entry="entry", **attributes):
    data = group(group(file, entry, "NXentry"), "plot", "NXdata", **attributes)
    data["counts"], data["errors"] = FRAMES, FRAMES // 2
    return data


@pytest.mark.parametrize("old", [None, 1, "1"])
def test_the_signal(h5, old):
    with h5.create() as file:
        if old:
            plot(file)["counts"].attrs["signal"] = old
        else:
            plot(file, signal="counts")
    h5.holds(FRAMES, devices=["host"])
    h5.holds(FRAMES // 2, "--dataset", "entry/plot/errors", devices=["host"])


def test_the_default_among_entries(h5):
    with h5.create() as file:
        plot(file, "first", signal="errors")
        plot(file, "second", signal="counts")
    h5.refuses("choose one with --dataset: /first/plot/errors, /second/plot/counts")
    with h5py.File(h5.path, "a") as file:
        file.attrs["default"], file["second"].attrs["default"] = "second", "plot"
    h5.holds(FRAMES, devices=["host"])
    h5.holds(FRAMES // 2, "--dataset", "first", devices=["host"])
    with h5py.File(h5.path, "a") as file:
        del file["second/plot/counts"]
    h5.refuses("there is no counts")
    with h5py.File(h5.path, "a") as file:
        del file["second"]
    h5.refuses("its NeXus default cannot be read: there is no /second")


@pytest.mark.parametrize("old", [False, True])
def test_axes_give_times_and_the_pixel_size(h5, old):
    with h5.create() as file:
        data = plot(file, signal="counts")
        owner = data["counts"] if old else data
        owner.attrs["axes"] = "delay:v:u" if old else ["delay", "v", "u"]
        field(data, "delay", np.float32([0, 0.1, 250]), "ms")
        field(data, "v", np.arange(6) * 0.2, "mm")
        field(data, "u", np.arange(6) * 0.1 - 7, "mm")
    rows = table("stats", "--frame", "all", h5.path)
    assert (column(rows, "t"), column(rows, "time_s")) == ([0, 1, 2], [0, 0.0001, 0.25])
    assert h5.scale() == (pytest.approx(0.1, rel=1e-12), 0.2, "mm")
    with h5py.File(h5.path, "a") as file:
        file["entry/plot/u"][3] = 0
    assert "pixel size not used: it is not the same" in table("info", h5.path)[0]["notes"]
    with h5py.File(h5.path, "a") as file:
        del file["entry/plot/delay"]
        field(file["entry/plot"], "delay", [0, 1], "s")
    h5.refuses("its axis delay has 2 values for 3 places")
    h5.holds(FRAMES, "--as-stored", devices=["host"])


def test_more_axes_than_the_signal_has(h5):
    with h5.create() as file:
        plot(file, signal="counts", axes=["t", "z", "y", "x"])
    h5.refuses("it names 4 axes (t,z,y,x) for a dataset that has 3")


def test_the_offset_comes_before_the_factor(h5):
    with h5.create() as file:
        data = plot(file, signal="counts")
        data["counts_offset"], data["counts_scaling_factor"] = -100, 0.5
    h5.holds((FRAMES - 100.0) * 0.5)


def test_an_offset_for_each_frame_is_refused_unless_it_is_an_axis(h5):
    with h5.create() as file:
        plot(file, signal="counts")["offset"] = [1, 2, 3]
    h5.refuses("its offset is not a single number")
    h5.holds(FRAMES, "--as-stored", devices=["host"])
    with h5py.File(h5.path, "a") as file:
        file["entry/plot"].attrs["axes"] = ["offset", ".", "."]
    h5.holds(FRAMES, devices=["host"])


def eiger(h5, dtype="u4", is_virtual=False):
    """Writes a master file and its data files, and returns the frames, stored and as meant."""
    stored = np.random.default_rng(3).poisson(20, (5, 9, 70)).astype(dtype)
    stored[:, 4], stored[3, 0, 0], stored[0, 8, :2] = np.iinfo(dtype).max, np.iinfo(dtype).max, 900
    mask = np.zeros((9, 70), "u4")
    mask[4], mask[1, 66], mask[2, 3], mask[7, 7] = 1, 16, 256, 1 << 31
    layout = h5py.VirtualLayout(stored.shape, dtype)
    with h5.create() as file:
        entry = group(file, "entry", "NXentry")
        entry["definition"] = "NXmx"
        data = group(entry, "data", "NXdata")
        for part, first in enumerate([0, 2, 4], 1):
            name, frames = f"data_{part:06}", stored[first:first + 2]
            with h5.create(f"run_{name}.h5") as other:
                other.create_dataset("entry/data/data", data=frames, chunks=(1, 9, 70),
                                     compression=32008,
                                     compression_opts=(0, 2)).attrs["image_nr_low"] = first + 1
            data[name] = h5py.ExternalLink(f"run_{name}.h5", "/entry/data/data")
            layout[first:first + 2] = h5py.VirtualSource(".", f"/entry/data/{name}", frames.shape)
        if is_virtual:
            data.create_virtual_dataset("data", layout)
            data.attrs["signal"] = "data"
        detector = group(group(entry, "instrument", "NXinstrument"), "detector", "NXdetector")
        detector["description"] = np.bytes_("Dectris EIGER2 Si 16M")
        field(detector, "x_pixel_size", np.float32(75e-6), "m")
        field(detector, "y_pixel_size", np.float32(75e-6), "m")
        field(detector, "frame_time", np.float32(0.01), "s")
        prefix = "" if is_virtual else "detectorSpecific/"
        detector.create_dataset(prefix + "pixel_mask", data=mask, compression="gzip")
        detector["saturation_value" if is_virtual else prefix +
                 "countrate_correction_count_cutoff"] = 900
    gaps = stored == np.iinfo(dtype).max
    return stored, np.where(gaps | (mask & 0xffff != 0), np.nan, stored)


@pytest.mark.parametrize("dtype, is_virtual", [("u4", False), ("u2", True)])
def test_an_eiger_master_file(h5, dtype, is_virtual):
    stored, meant = eiger(h5, dtype, is_virtual)
    h5.holds(meant)
    h5.holds(stored, "--as-stored", devices=["host"])
    h5.holds(stored, "--no-data", "none", devices=["host"])
    rows = table("stats", "--frame", "all", h5.path)
    assert column(rows, "time_s") == [0, 0.01, 0.02, 0.03, 0.04]
    warnings = [run("stats", "--frame", frame, h5.path).stderr for frame in (0, 1)]
    assert b"2 pixels are saturated" in warnings[0] and warnings[1] == b""
    assert h5.scale() == (75e-6, 75e-6, "m")
    h5.path.with_name("run_data_000002.h5").unlink()
    h5.refuses("run_data_000002.h5, which it refers to, is missing", "--frame", 2)


def test_an_eigers_folder_has_each_frame_once(h5):
    _, meant = eiger(h5)
    master = h5.path.rename(h5.path.with_name("run_master.h5"))
    with h5py.File(master, "a") as file:
        file["entry/data/data_offset"] = -10
    with h5.create("lone_data_000001.h5") as file:
        file["data"] = FRAMES
    rows = table("stats", "--frame", "all", master.parent)
    assert column(rows, "sum") == [*FRAMES.sum((1, 2)), *np.nansum(meant - 10, (1, 2))]


def test_every_pixel_mask_counts_and_only_by_its_low_bits(h5):
    places = np.arange(FRAMES.size).reshape(FRAMES.shape)
    dead, shadowed = places[0] % 7 == 0, places % 11 == 0
    with h5.create() as file:
        data = plot(file, signal="counts")
        detector = group(file["entry"], "camera", "NXdetector")
        detector["data"], detector["pixel_mask_applied"] = data["counts"], False
        detector["pixel_mask"] = np.where(dead, 2, 1 << 31).astype("i8")
        detector["pixel_mask_2"] = np.where(shadowed, 256, -1 << 31).astype("i4")
    h5.holds(np.where(dead | shadowed, np.nan, FRAMES))


def test_an_eiger_data_file_alone(h5):
    stored, _ = eiger(h5)
    h5.path = h5.path.with_name("run_data_000002.h5")
    h5.holds(np.where(stored == 2**32 - 1, np.nan, stored)[2:4])


def test_an_eiger_master_file_that_contradicts_itself(h5):
    stored, meant = eiger(h5)
    with h5.create("run_data_000003.h5") as file:
        file["entry/data/data"] = stored[:, 1:]
    h5.refuses("the frames of data_000003 differ from the first")
    with h5py.File(h5.path, "a") as file:
        del file["entry/data/data_000002"]
    h5.refuses("there is no data_000002")
    first = "--dataset", "entry/data/data_000001"
    h5.holds(meant[:2], *first, devices=["host"])
    with h5py.File(h5.path, "a") as file:
        file["entry/instrument/detector/pixel_mask"] = np.zeros((70, 9), "u4")
    h5.refuses("its pixel mask does not have the shape of its frames (70×9)", *first)


def test_a_detector_speaks_only_for_its_own_data(h5):
    masks = np.arange(FRAMES.size).reshape(FRAMES.shape) % 7 == 0
    with h5.create() as file:
        data = plot(file, signal="counts")
        detector = group(file["entry"], "camera", "NXdetector")
        detector["data"], detector["pixel_mask"] = h5py.SoftLink(data["counts"].name), masks
    h5.holds(np.where(masks, np.nan, FRAMES))
    h5.holds(FRAMES // 2, "--dataset", "entry/plot/errors", devices=["host"])


def test_a_missing_link_is_not_passed_over(h5):
    with h5.create() as file:
        file["dark"], file["frames"] = FRAMES[0], h5py.ExternalLink("frames.h5", "/data")
    h5.refuses("/frames: the file frames.h5, which it refers to, is missing; --dataset /dark")


def test_the_header(h5):
    eiger(h5)
    header = {row["key"]: row["value"] for row in table("info", "--header", h5.path)}
    assert header["/entry/definition"] == "NXmx" and header["/entry/data@NX_class"] == "NXdata"
    assert header["/entry/instrument/detector/frame_time"] == "0.01"
    assert header["/entry/instrument/detector/frame_time@units"] == "s"
