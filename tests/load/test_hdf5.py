"""HDF5 datasets, written by h5py. Bitshuffle and LZ4 come from their authors' own plugins."""
import gzip
import subprocess
import sys

import h5py
import numpy as np
import pytest

import writers as w
from support import column, failure, parse, run, table

LZ4, BITSHUFFLE = 32004, 32008
FILTERS = {
    "gzip": dict(compression="gzip", shuffle=True, fletcher32=True),
    "lzf": dict(compression="lzf", shuffle=True, fletcher32=True),
    "lz4": dict(compression=LZ4),
    "lz4 in blocks": dict(compression=LZ4, compression_opts=(100, )),
    "bitshuffle": dict(compression=BITSHUFFLE, compression_opts=(0, 0)),
    "bitshuffle and lz4": dict(compression=BITSHUFFLE, compression_opts=(0, 2)),
    "bitshuffle in blocks": dict(compression=BITSHUFFLE, compression_opts=(24, 2)),
}


def counts(shape, dtype):
    """Mostly small, so that it compresses, with values that use every bit here and there."""
    random = np.random.default_rng(7)
    return np.where(random.random(shape) < 0.03, w.noise(shape, dtype), random.poisson(
        0.3, shape).astype(dtype)).astype(dtype)


@pytest.mark.parametrize("dtype",
                         "u1 i1 <u2 >u2 >i2 <u4 >u4 <i4 >i8 <u8 <f2 >f2 >f4 >f8 g ?".split())
def test_every_type(h5, dtype):
    pixels = w.noise((3, 7)) > 99 if dtype == "?" else w.noise((3, 7), dtype)
    with h5.create() as file:
        file["any/where"] = pixels
        file["a list"] = [1, 2, 3]
    h5.holds([pixels])


@pytest.mark.parametrize("options", FILTERS.values(), ids=FILTERS)
@pytest.mark.parametrize("dtype, chunks", [("u1", (2, 9, 11)), (">u2", (1, 67, 71)),
                                           ("u4", (1, 67, 71)), ("f8", (1, 1, 5))])
def test_filters(h5, options, dtype, chunks):
    frames = counts((2, 67, 71) if chunks[1] > 1 else (2, 3, 7), dtype)
    with h5.create() as file:
        file.create_dataset("frames", data=frames, chunks=chunks, **options)
    h5.holds(frames, devices=["host"])


@pytest.mark.parametrize("name", ["lz4 in blocks", "bitshuffle and lz4"])
@pytest.mark.parametrize("chunks", [(701, 803), (64, 803)])
def test_large_chunks_and_many_bands(h5, reader, name, chunks):
    pixels = counts((701, 803), "u2")
    with h5.create() as file:
        file.create_dataset("image", data=pixels, chunks=chunks, **FILTERS[name])
    reader.gives(h5.path.read_bytes(), pixels)


@pytest.mark.parametrize("name", ["lzf", "lz4", "bitshuffle", "bitshuffle and lz4"])
def test_a_short_chunk_is_an_error(h5, name):
    with h5.create() as file:
        options = {**FILTERS[name], "fletcher32": False}
        small = file.create_dataset("small", data=counts((20, 40), "u2"), chunks=(20, 40),
                                    **options)
        image = file.create_dataset("image", (2, 40, 40), "u2", chunks=(1, 40, 40), **options)
        mask, chunk = small.id.read_direct_chunk((0, 0))
        image.id.write_direct_chunk((0, 0, 0), chunk, mask)
        image.id.write_direct_chunk((1, 0, 0), (3200).to_bytes(8, "big") + chunk[8:-9], mask)
    for frame in 0, 1:
        h5.refuses("a compressed chunk is damaged", "--dataset", "image", "--frame", frame)


def test_an_unknown_filter_is_named(h5):
    with h5.create() as file:
        image = file.create_dataset("image", (2, 2), "u1", chunks=(2, 2), compression=32015,
                                    allow_unknown_filter=True)
        image.id.write_direct_chunk((0, 0), b"1234")
    h5.refuses("filter 32015 (Zstandard)")


@pytest.mark.parametrize("channels", [3, 4])
def test_colour(h5, reader, channels):
    frames = w.noise((2, 5, 6, channels), "u2")
    with h5.create() as file:
        file["frames"] = frames
    reader.gives_frames(h5.path.read_bytes(), frames)


def test_the_choice_among_images(h5):
    pixels = w.noise((2, 4, 5), "u2")
    with h5.create() as file:
        file["a/raw"], file["b/dark"], file["list"] = pixels[0], pixels[1], [1, 2]
        file["same"], file["alias"] = file["a/raw"], h5py.SoftLink("/b/dark")
        file["round"] = h5py.SoftLink("/round")
        file["spectrum"] = np.ones((2, 2), complex)
    h5.refuses("it holds 2 images; choose one with --dataset: /a/raw, /alias\n")
    for wanted in "b/dark", "/b/", "alias":
        h5.holds(pixels[1:], "--dataset", wanted, devices=["host"])
    h5.refuses("there is no /b/flat; --dataset takes /a/raw, /alias", "--dataset", "b/flat")
    h5.refuses("/list is no image", "--dataset", "list")
    h5.refuses("/spectrum is no image, which has real numbers", "--dataset", "spectrum")
    h5.refuses("leads round in a circle", "--dataset", "round")
    with h5.create() as file:
        file["list"] = [1, 2]
    h5.refuses("it holds no image")
    with h5.create() as file:
        for i in range(30):
            file[f"frame{i:02}"] = pixels[0]
    h5.refuses("/frame06, /frame07 and 22 more")


@pytest.mark.parametrize("order", ["tczyx", "yxct", "zyxc"])
def test_labelled_axes(h5, order):
    sizes = dict(t=3, c=2, z=4, y=5, x=6)
    data = w.noise([sizes[name] for name in order], "u2")
    with h5.create() as file:
        file["data"] = data
        for axis, name in enumerate(order):
            file["data"].dims[axis].label = name
    others = [name for name in order if name not in "yx"]
    frames = data.transpose([order.index(name) for name in [*others, "y", "x"]])
    h5.holds(frames.reshape(-1, 5, 6), devices=["host"])
    rows = table("stats", "--frame", "all", h5.path)
    assert [tuple(int(row[name]) for name in others)
            for row in rows] == list(np.ndindex(frames.shape[:-2]))


def test_dimension_scales_and_packed_values(h5):
    data = np.arange(60, dtype="i2").reshape(2, 5, 6)
    with h5.create() as file:
        file["height"] = data
        file["height"].attrs.update(scale_factor=np.float32(0.1), add_offset=-2, units="nm",
                                    _FillValue=np.int16(7))
        for axis, (name, values, unit) in enumerate([("time", [1, 3], "minutes since 2020-01-01"),
                                                     ("y", np.arange(5) * -0.5, "um"),
                                                     ("x", np.arange(6) * 0.25, "um")]):
            file[name] = values
            file[name].attrs["units"] = unit
            file[name].make_scale()
            file["height"].dims[axis].attach_scale(file[name])
    h5.holds(np.where(data == 7, np.nan, data * 0.1 - 2), within=1e-12)
    h5.holds(data, "--as-stored", devices=["host"])
    assert column(table("stats", "--frame", "all", h5.path), "time_s") == [60, 180]
    assert h5.scale() == (0.25, 0.5, "um")


def test_what_was_never_written_is_not_zero(h5):
    with h5.create() as file:
        for name, fill in ("plain", None), ("filled", 5):
            frames = file.create_dataset(name, (3, 4, 5), "u2", chunks=(1, 2, 3), fillvalue=fill)
            frames[0], frames[1, :2] = 9, 8
        file.create_dataset("empty", (4, 5), "u2")
        file.create_dataset("none", (0, 4, 5), "u2")
    for name, rest in ("plain", np.nan), ("filled", 5):
        h5.holds([np.repeat([[8], [8], [rest], [rest]], 5, 1)], "--dataset", name, frames="1")
        h5.refuses(f"frame 2 of /{name} has not been written", "--dataset", name, "--frame", 2)
    assert b"never written" in run("stats", "--dataset", "plain", "--frame", 1, h5.path).stderr
    h5.refuses("has not been written", "--dataset", "empty")
    h5.refuses("has 0 frames", "--dataset", "none")


def test_a_cut_off_file(h5):
    with h5.create() as file:
        file["image"] = w.noise((40, 50), "u2")
    data = h5.path.read_bytes()
    for length in 9, 100, 1500, len(data) - 1:
        h5.path.write_bytes(data[:length])
        h5.refuses("the HDF5 file is " + ("cut off" if length > 9 else ""))


def test_piped_packed_and_behind_a_user_block(h5):
    pixels = w.noise((4, 5), "u2")
    with h5.create(userblock_size=512) as file:
        file["image"] = pixels
    h5.holds([pixels], devices=["host"])
    done = run("profile", "--device", "host", "-", input=h5.path.read_bytes())
    assert column(parse(done.stdout), "sum") == pixels.sum(0).tolist()
    h5.path.write_bytes(gzip.compress(h5.path.read_bytes()))
    h5.holds([pixels], devices=["host"])


WRITER = """
import sys, h5py, numpy as np
file = h5py.File(sys.argv[1], "w", libver="earliest" if sys.argv[2] == "old" else "latest")
frames = file.create_dataset("frames", (0, 40, 50), "u2", maxshape=(None, 40, 50),
                             chunks=(1, 40, 50))
if sys.argv[2] == "swmr":
    file.swmr_mode = True
for count, line in enumerate(sys.stdin, 1):
    frames.resize(count, 0)
    frames[-1] = count
    file.flush()
    print(flush=True)
"""


@pytest.mark.parametrize("mode", ["old", "latest", "swmr"])
def test_a_file_that_is_being_written(h5, mode):
    with subprocess.Popen([sys.executable, "-c", WRITER, h5.path, mode], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as writer:
        for count in 1, 2:
            writer.stdin.write(b"\n")
            writer.stdout.readline()
            if mode == "latest":
                return h5.refuses("its writer has not closed it")
            rows = table("stats", "--device", "host", "--frame", "all", h5.path)
            assert column(rows, "mean") == [1, 2][:count]
        cut = h5.path.with_name("cut")
        cut.write_bytes(h5.path.read_bytes()[:-100])
        assert "cut off" in failure("stats", "--frame", 1, cut)


def virtual(h5, frames, **options):
    """Two modules side by side with a gap between them, in a file for each pair of frames."""
    layout = h5py.VirtualLayout((4, 5, 13), "u2")
    for pair in 0, 1:
        with h5.create(f"part%{pair}.h5") as file:
            for name, left in ("left", 0), ("right", 7):
                place = np.s_[2 * pair:2 * pair + 2, :, left:left + 6]
                file.create_dataset(name, data=frames[place], **options)
                source = h5py.VirtualSource(f"part%%{pair}.h5", name, (2, 5, 6))
                layout[place] = source if left else source[:, :, 0:6]
    with h5.create() as file:
        file.create_virtual_dataset("frames", layout, fillvalue=3)


def test_a_virtual_dataset(h5):
    frames = counts((4, 5, 13), "u2")
    frames[..., 6] = 3
    virtual(h5, frames, **FILTERS["bitshuffle and lz4"])
    h5.holds(np.where(np.arange(13) == 6, np.nan, frames))
    h5.holds(frames, "--as-stored", devices=["host"])
    assert run("stats", "--frame", 0, h5.path).stderr == b""


def test_a_virtual_dataset_without_its_source(h5):
    frames = counts((4, 5, 13), "u2")
    virtual(h5, frames)
    part = h5.path.with_name("part%1.h5")
    data = part.read_bytes()
    part.write_bytes(data[:-1])
    h5.refuses("in part%1.h5: the HDF5 file is cut off", "--frame", 2)
    with h5.create(part.name) as file:
        file["left"] = frames[:1, :, :6]
    h5.refuses("there is no right", "--frame", 2)
    h5.refuses("it ends before the part that is declared", "--frame", 3)
    with h5.create(part.name) as file:
        file["left"], file["right"] = frames[:2, :, :6], frames[:1, :, :6]
    h5.refuses("does not have the shape that is declared", "--frame", 2)
    part.unlink()
    elsewhere = h5.path.with_name("another run")
    elsewhere.mkdir()
    (elsewhere / part.name).write_bytes(data)
    assert "part%1.h5, which it refers to, is missing" in failure("stats", "--frame", 2, h5.path,
                                                                  cwd=elsewhere)
    h5.holds([np.where(np.arange(13) == 6, np.nan, frames[1])], frames="1", devices=["host"])


def test_a_virtual_dataset_of_long_texts(h5):
    layout = h5py.VirtualLayout((3, ), "S900")
    layout[::2] = h5py.VirtualSource(".", "names", (2, ))
    with h5.create() as file:
        file["frames"] = np.ones((2, 3))
        file["names"] = np.array([b"left", b"right"], "S900")
        file.create_virtual_dataset("spaced", layout)
    header = {row["key"]: row["value"] for row in table("info", "--header", h5.path)}
    assert header["/spaced"] == "left,,right"


def test_virtual_datasets_in_a_circle(h5):
    layout = h5py.VirtualLayout((2, 3), "u2")
    layout[:] = h5py.VirtualSource(".", "frames", (2, 3))
    with h5.create() as file:
        file.create_virtual_dataset("frames", layout)
    h5.refuses("lead round in a circle")


@pytest.mark.parametrize("numbered", [False, True])
def test_virtual_datasets_without_an_end(h5, numbered):
    """Two writers take turns, or each pair of frames has a numbered file."""
    frames = w.noise((6 if numbered else 5, 2, 5), "u2")
    parts = np.split(frames, 3) if numbered else [frames[0::2], frames[1::2]]
    for i, part in enumerate(parts):
        with h5.create(f"part{i}.h5") as file:
            file.create_dataset("data", data=part, maxshape=(None, 2, 5))

    def endless(start, step, block):
        space = h5py.h5s.create_simple((0, 2, 5), (h5py.h5s.UNLIMITED, 2, 5))
        space.select_hyperslab((start, 0, 0), (h5py.h5s.UNLIMITED, 1, 1), (step, 1, 1),
                               (block, 2, 5))
        return space

    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    if numbered:
        creation.set_virtual(endless(0, 2, 2), b"part%b.h5", b"data",
                             h5py.h5s.create_simple((2, 2, 5)))
    for i in range(0 if numbered else 2):
        creation.set_virtual(endless(i, 2, 1), b"part%d.h5" % i, b"data", endless(0, 1, 1))
    with h5.create() as file:
        h5py.h5d.create(file.id, b"frames", h5py.h5t.NATIVE_UINT16, endless(0, 1, 1), creation)
    h5.holds(frames, devices=["host"])
