"""What holds whatever the format: cut-off files, lying headers, pipes, stacks and strangers."""
import os
import resource
import struct
import subprocess

import numpy as np
import pytest

import writers as w
from reading import check_cuts
from specimens import specimens
from support import CLI, column, failure, parse, run, table

# Text has no end that could be missed, and a dump no header.
SPECIMENS = {
    name: data
    for name, data in specimens().items() if not name.startswith(("text/", "raw/"))
}
PROFILE = ["profile", "--device", "host"]


def capped(*arguments, memory=2**30):
    """Runs with little address space, and one second of processor time."""

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (1, 1))

    if b"__asan_init" in CLI.read_bytes():
        pytest.skip("AddressSanitizer needs more address space than that")
    return run(*arguments, preexec_fn=limit, env={"TRANSECT_THREADS": "2"})


@pytest.mark.parametrize("name", SPECIMENS)
def test_cut_at_any_length_is_an_error_or_the_same_image(tmp_path, name):
    check_cuts(tmp_path, SPECIMENS[name])


def lying_headers(side):
    filler = bytes(20)
    short = min(side, 65500)
    jpeg = w.pillow(np.zeros((8, 8), "u1"), "JPEG").replace(b"\x08\0\x08\0\x08",
                                                            struct.pack(">BHH", 8, short, short))
    return {
        "png": w.png_by_hand(side, side, filler),
        "jpeg": jpeg,
        "arithmetic jpeg": jpeg.replace(b"\xff\xc0", b"\xff\xc9"),
        "bmp": w.bmp(side, side, 24, filler),
        "run-length bmp": w.bmp(side, side, 8, b"\0\1", w.noise((2, 3)), 1),
        "tga": w.tga(short, short, 3, 8, filler),
        "run-length tga": w.tga(short, short, 11, 8, filler),
        "gif": w.gif(short, short, w.gif_frame(np.uint8([[1]]))),
        "hdr": w.hdr(f"-Y {side} +X {side}", filler),
        "pgm": f"P5 {side} {side} 255\n".encode() + filler,
        "text pgm": f"P2 {side} {side} 255\n1 2 3\n".encode(),
        "pfm": f"Pf {side} {side} -1\n".encode() + filler,
        "npy": w.npy(np.zeros((2, 2))).replace(b"(2, 2), }" + b" " * 10,
                                               f"({side}, {side}), }}".ljust(19).encode()),
        "fits": w.fits_by_hand(16, (side, side), filler),
        "tiff": w.tiff_by_hand(side, side, 16, filler),
        "zstd tiff": w.tiff_by_hand(side, side, 16, filler, {259: [50000]}),
        "tiff of many strips": w.tiff_by_hand(side, side, 16, filler, {259: [5], 278: 1}),
    }


@pytest.mark.parametrize("side", [100000, 60000])
@pytest.mark.parametrize("name", lying_headers(1))
def test_lying_header_is_refused_before_memory_is_taken(tmp_path, name, side):
    (tmp_path / "liar").write_bytes(lying_headers(side)[name])
    done = capped(*PROFILE, tmp_path / "liar")
    assert (done.returncode, done.stdout) == (1, b"")
    assert any(cause in done.stderr for cause in (b"too large", b"cut off", b"made without"))


def stack_headers(side, frames):
    shape = f"({frames}, {side}, {side}), }}".ljust(25).encode()
    npy = w.npy(np.zeros((2, 2), "<u2"))[:-8].replace(b"(2, 2), }".ljust(25), shape)
    tags = {270: f"ImageJ=1.53t\nimages={frames}\n".encode(), 279: 2 * side * side}
    return {
        "npy": npy,
        "tiff": w.tiff_by_hand(side, side, 16, b"", tags),
        "fits": w.fits_by_hand(16, (frames, side, side), b"")
    }


@pytest.mark.parametrize("name", stack_headers(1, 1))
def test_20_gb_stack_needs_the_memory_of_a_few_frames(tmp_path, name):
    side, frames = 1024, 10000
    with open(tmp_path / "stack", "wb") as file:
        file.write(stack_headers(side, frames)[name])
        file.seek(2 * side * (side * frames - 1), os.SEEK_CUR)
        file.write(b"\1\1" * side)
    done = capped(*PROFILE, "--frame", frames - 1, tmp_path / "stack", memory=2**28)
    assert column(parse(done.stdout), "sum") == [257] * side, done.stderr


@pytest.mark.parametrize("name", [
    "fits/rice", "gzip/fits", "jpeg/baseline", "png/deep", "tiff/imagej", "webp/animated",
    "exr/grey",
])
def test_pipe_gives_what_the_file_gives(tmp_path, name):
    (tmp_path / "file").write_bytes(SPECIMENS[name])
    expected = table(*PROFILE, "--frame", "all", tmp_path / "file")
    assert table(*PROFILE, "--frame", "all", "-", input=SPECIMENS[name]) == expected
    with open(tmp_path / "file", "rb") as file:
        assert table(*PROFILE, "--frame", "all", "-", stdin=file) == expected


def test_long_pipe_goes_through_a_temporary_file(tmp_path):
    with subprocess.Popen(["sh", "-c", "head -c 300000000 /dev/zero; printf AB"],
                          stdout=subprocess.PIPE) as source:
        rows = table(*PROFILE, "--raw", "2x1:u8:300000000", "-", stdin=source.stdout,
                     env={"TMPDIR": str(tmp_path)})
    assert column(rows, "sum") == [65, 66]
    assert list(tmp_path.iterdir()) == []


def test_content_decides_and_not_the_name(tmp_path):
    (tmp_path / "image.fits").write_bytes(SPECIMENS["png/deep"])
    assert table("info", tmp_path / "image.fits")[0]["format"] == "png"


@pytest.mark.parametrize("data, message", [
    (b"\0\0\0\x18ftypheic" + bytes(20), "this is a HEIC photo; save it as PNG or TIFF"),
    (bytes(128) + b"DICM", "DICOM"),
    (b"PK\x03\x04" + bytes(20), "save the sheet as CSV"),
    (b"version https://git-lfs\nsize 12\n", "git lfs pull"),
    (bytes(range(3, 99)), "--raw"),
    (b"", "empty"),
])
def test_format_that_is_not_read_is_named(reader, data, message):
    reader.refuses(data, message)


def test_what_is_no_file_is_named(tmp_path):
    assert "no images in this folder" in failure("info", tmp_path)
    assert "no such file" in failure("info", tmp_path / "missing")
