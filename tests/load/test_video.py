"""Video, made by the ffmpeg program. Lossless files are checked against what went in, and lossy
ones against ffmpeg's own decoding of the whole file in order."""
import random
import struct

import numpy as np
import pytest

import writers as w
from reading import displayed
from support import column, failure, parse, run, table
from videos import MOVING, encode, ffmpeg


def luma_by_ffmpeg(path):
    data = ffmpeg("-i", path, "-vf", "extractplanes=y", "-fps_mode", "passthrough", "-f",
                  "rawvideo", "-")
    return np.frombuffer(data, np.uint8).reshape(-1, *MOVING.shape[1:])


def check_frames(path, expected, *options):
    """With the expected frames' mean as a dark, what is left depends on where each pixel is."""
    np.save(dark := path.with_name("expected.npy"), expected.mean(0))
    rows = table("stats", "--frame", "all", "--dark", dark, *options, path)
    left = (expected - expected.mean(0)).reshape(len(expected), -1)
    for name, oracle in ("min", np.min), ("max", np.max), ("sum", np.sum):
        assert column(rows, name) == pytest.approx(oracle(left, 1), abs=1e-6)


@pytest.mark.parametrize("name, options, pixels, kind, top", [
    ("a.mkv", "-c:v ffv1 -level 3", "gray16le", "<u2", 65535),
    ("a.mov", "-c:v png", "gray16be", ">u2", 65535),
    ("a.avi", "-c:v ffv1", "gray12le", "<u2", 4095),
    ("a.avi", "-c:v rawvideo", "gray", "u1", 255),
    ("a.mp4", "-c:v libx264 -qp 0", "gray", "u1", 255)])
def test_lossless_grey_is_exact(tmp_path, name, options, pixels, kind, top):
    frames = np.random.default_rng(1).integers(0, top + 1, (3, 10, 14)).astype(kind)
    path = encode(tmp_path / name, frames, options, pixels)
    check_frames(path, frames)
    info, = table("info", path)
    assert (info["format"], info["frames"], info["full_scale"]) == ("video", "3", str(top))


def test_rgb_and_palettes_are_exact_and_yuv_gives_its_stored_luma(tmp_path):
    rgb = w.noise((2, 6, 8, 3), "u1")
    for name, options in ("a.mkv", "-c:v ffv1 -pix_fmt bgr0"), ("a.mov", "-c:v utvideo"):
        path = encode(tmp_path / name, rgb, options, "rgb24")
        check_frames(path, rgb[..., 0], "--channel", "red")
    check_frames(path, rgb[..., 2], "--channel", "blue")
    check_frames(encode(tmp_path / "a.mov", rgb[..., 0], "-c:v qtrle"), rgb[..., 0])
    packed = np.full((2, 6, 8, 2), 128, np.uint8)
    packed[..., 1] = [16, 235, 16, 16, 16, 16, 100, 16]
    path = encode(tmp_path / "a.avi", packed, "-c:v rawvideo", "uyvy422")
    check_frames(path, packed[..., 1])
    done = run("profile", "--linear", path)
    assert column(parse(done.stdout), "mean")[:2] == [0, 1] and b"6 pixels are satur" in done.stderr
    assert "holds YUV" in failure("stats", "--channel", "green", path)
    path = encode(tmp_path / "a.mkv", packed[..., 1], "-c:v ffv1 -color_range pc -color_trc linear")
    assert column(table("profile", "--linear", path),
                  "mean")[:2] == pytest.approx([16 / 255, 235 / 255])


@pytest.mark.parametrize("name, options", [
    ("a.mp4", "-c:v libx264 -x264-params keyint=8:bframes=3:b-adapt=0:open-gop=1:scenecut=0"),
    ("a.avi", "-c:v libx264 -x264-params keyint=8:bframes=2:b-adapt=0"),
    ("a.avi", "-c:v mpeg4 -bf 2 -g 9"), ("a.webm", "-c:v libvpx-vp9 -g 10 -cpu-used 8"),
    ("a.mkv", "-c:v libx265 -x265-params keyint=8:min-keyint=8:log-level=none:pools=none"),
    ("edited.mp4", "-c:v libx264 -g 10 -bf 2")])
def test_frame_n_is_frame_n_however_it_is_reached(tmp_path, name, options):
    path = encode(tmp_path / name, MOVING, options + " -pix_fmt yuv420p")
    if name == "edited.mp4":
        # Cut without decoding, it keeps frames from before its start, which an edit list hides.
        ffmpeg("-ss", 0.2, "-i", path, "-c", "copy", path := tmp_path / "cut.mp4")
    expected = luma_by_ffmpeg(path).sum(1)
    assert len(expected) == (35 if name == "edited.mp4" else 40)
    for text, chosen in [("all", slice(None)), ("::-1", slice(None, None, -1)),
                         ("3::7", slice(3, None, 7)), ("23:", slice(23, None))]:
        rows = table("profile", "--frame", text, path)
        assert column(rows, "sum") == expected[chosen].ravel().tolist()
        assert column(rows, "time_s")[::48] == (np.arange(len(expected))[chosen] / 25).tolist()


def test_a_crop_on_the_left_is_exact(tmp_path):
    path = encode(tmp_path / "a.mp4", MOVING[:2],
                  "-c:v libx264 -qp 0 -bsf:v h264_metadata=crop_left=6:crop_top=2")
    check_frames(path, MOVING[:2, 2:, 6:])


def test_a_variable_rate_keeps_each_frame_and_its_time(tmp_path):
    path = encode(tmp_path / "a.mkv", MOVING[:9], "-vf setpts=N*N -fps_mode passthrough -c:v ffv1")
    rows = table("profile", "--axis", "frames", path)
    assert column(rows, "sum") == MOVING[:9].sum((1, 2)).tolist()
    assert column(rows, "time_s") == [index * index / 25 for index in range(9)]
    assert b"unevenly" in run("kymograph", path, "-o", tmp_path / "a.npy").stderr
    assert (np.load(tmp_path / "a.npy") == MOVING[:9].mean(1)).all()
    (tmp_path / "notes.txt").write_text("1 2\n")
    assert column(table("info", tmp_path), "frames") == [1]
    (tmp_path / "a.npy").unlink()
    assert column(table("info", tmp_path), "frames") == [9]


def test_the_display_matrix_turns_and_mirrors(tmp_path):
    path = encode(tmp_path / "a.mov", MOVING[:1], "-c:v png")
    data = path.read_bytes()
    at = data.index(b"tkhd") + 44
    # (a, b, c, d) of ISO 14496-12, for the orientations 2 to 8 of EXIF, and then a slant.
    for orientation, (a, b, c, d) in enumerate([
            (-1, 0, 0, 1), (-1, 0, 0, -1), (1, 0, 0, -1), (0, 1, 1, 0), (0, 1, -1, 0),
            (0, -1, -1, 0), (0, -1, 1, 0), (1, 1, -1, 1)], 2):
        path.write_bytes(data[:at] + struct.pack(">5i", *(each << 16 for each in (a, b, 0, c, d))) +
                         data[at + 20:])
        if orientation <= 8:
            check_frames(path, displayed(MOVING[0], orientation)[None])
        if orientation == 6:
            turned = ffmpeg("-i", path, "-f", "rawvideo", "-")
            assert turned == displayed(MOVING[0], 6).tobytes()
    assert "right angle" in failure("stats", path)
    check_frames(path, MOVING[:1], "--as-stored")


@pytest.mark.parametrize("name, options", [
    ("a.mp4", "-c:v libx264 -movflags faststart"), ("a.mov", "-c:v mjpeg"), ("a.avi", "-c:v ffv1"),
    ("a.mkv", "-c:v ffv1"), ("live.mkv", "-c:v ffv1 -live 1")])
def test_a_cut_off_file_is_an_error(tmp_path, name, options):
    data = encode(tmp_path / name, MOVING[:6], options).read_bytes()
    assert table("info", tmp_path / name)[0]["frames"] == "6"
    lengths = {*random.Random(1).sample(range(12, len(data)), 40), len(data) - 1,
               max(data.find(b"mdat") - 4, 12)}
    for length in lengths:
        (tmp_path / str(length)).write_bytes(data[:length])
    assert failure("stats", *lengths, cwd=tmp_path).count("\n") == len(lengths)


def test_a_damaged_frame_fails_and_leaves_the_others_their_numbers(tmp_path):
    frames = w.noise((6, 32, 48), "u1")
    path = encode(tmp_path / "a.avi", frames, "-c:v ffv1 -level 3 -g 2")
    data = bytearray(path.read_bytes())
    start = data.index(b"movi")
    for _ in range(3):
        start = data.index(b"00dc", start + 4)
    data[start + 300] ^= 1
    path.write_bytes(data)
    done = run("stats", "--frame", "all", path)
    assert done.returncode == 1 and done.stderr.count(b"is damaged") == 2
    rows = parse(done.stdout)
    assert column(rows, "frame") == [0, 1, 4, 5]
    assert column(rows, "sum") == frames.sum((1, 2))[[0, 1, 4, 5]].tolist()
    # Matroska's demuxer skips to the next cluster, which would renumber all that follow.
    data = encode(path := tmp_path / "a.mkv", frames,
                  "-c:v ffv1 -cluster_size_limit 1").read_bytes()
    for after in 0, len(data) // 2:
        start = data.index(b"\x1f\x43\xb6\x75", after)
        path.write_bytes(data[:start] + bytes(40) + data[start + 40:])
        assert "is damaged" in failure("stats", path)


def test_no_other_file_is_opened(tmp_path):
    """A playlist and a reference movie both name a sound video beside them."""
    data = encode(tmp_path / "real.mov", MOVING[:2], "-c:v png").read_bytes()
    for name, text in [("list.mp4", "ffconcat version 1.0\nfile real.mov\n"),
                       ("list.mkv", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.mov\n")]:
        (tmp_path / name).write_text(text)
        assert "known format" in failure("stats", tmp_path / name)
    path = b"/" + bytes(tmp_path / "real.mov")
    alias = (bytes(10) + b"\0" * 28 + bytes(12) + b"\x08real.mov".ljust(64, b"\0") + bytes(16) +
             struct.pack(">hh", 1, 1) + bytes(16) + struct.pack(">hh", 2,
                                                                len(path) + len(path) % 2) +
             path + bytes(len(path) % 2) + struct.pack(">hh", -1, 0))
    at = data.index(b"url ", data.index(b"dref")) - 4
    referring = bytearray(data[:at] + struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias +
                          data[at + 12:])
    for box in b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref":
        at = referring.index(box, data.index(b"moov")) - 4
        struct.pack_into(">I", referring, at,
                         struct.unpack_from(">I", referring, at)[0] + len(alias))
    (tmp_path / "refers.mov").write_bytes(referring)
    assert ffmpeg("-enable_drefs", 1, "-i", tmp_path / "refers.mov", "-f", "rawvideo",
                  "-") == MOVING[:2].tobytes()
    assert "another file" in failure("stats", tmp_path / "refers.mov")
