"""`normal --check`, and maps with x in alpha."""
import numpy as np
import pytest
from PIL import Image

from support import failure, parse, run, save, table

both_devices = pytest.mark.parametrize("device", ["host", "cpu"])


def encoded(dx, dy_up):
    normals = np.dstack([-dx, -dy_up, np.ones_like(dx)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return np.round((normals + 1) * 127.5).astype(np.uint8)


def bumps():
    """The map, green up, of the heights 3 sin(x / 5) sin(y / 7), where y points up."""
    y, x = np.mgrid[70:0:-1, :50]
    return encoded(3 / 5 * np.cos(x / 5) * np.sin(y / 7), 3 / 7 * np.sin(x / 5) * np.cos(y / 7))


@both_devices
def test_green_is_told_by_the_curl(tmp_path, device):
    up = bumps()
    down = up.copy()
    down[..., 1] = 255 - up[..., 1]
    ridges = encoded(np.tile(np.sin(np.arange(50) / 3), (70, 1)), np.zeros((70, 50)))
    noise = encoded(*np.random.default_rng(1).normal(0, 0.2, (2, 70, 50)))
    for pixels, green in (up, "up"), (down, "down"), (ridges, ""), (noise, ""):
        done = run("normal", "--check", "--device", device, save(tmp_path, pixels))
        assert parse(done.stdout)[0]["green"] == green
        assert (b"give --green down" in done.stderr) == (green == "down")


@both_devices
def test_bad_texels_are_counted(tmp_path, device):
    pixels = bumps()
    pixels[31, :3] = 128, 128, 0
    pixels[32, :5] = 128, 128, 200
    pixels[63, :2] = 128
    for options, expected in ([], ("7", "3")), (["--region", "2,0,9,70"], ("3", "1")):
        [row] = table("normal", "--check", *options, "--device", device, save(tmp_path, pixels))
        assert (row["off_length"], row["facing_away"]) == expected


@both_devices
@pytest.mark.parametrize("texel", [(255, 102, 102, 166), (255, 102, 255, 166), (102, 166)])
def test_x_in_alpha(tmp_path, device, texel):
    path = tmp_path / "a.png"
    Image.fromarray(np.full((40, 40, len(texel)), texel, np.uint8)).save(path)
    done = run("normal", "--x-in-alpha", "--device", device, path)
    x, y = 166 / 127.5 - 1, 102 / 127.5 - 1
    [row] = parse(done.stdout)
    assert float(row["tilt_deg"]) == pytest.approx(np.degrees(np.arcsin(np.hypot(x, y))))
    assert (float(row["nx"]), float(row["ny"])) == pytest.approx((x, y))
    assert b"warning" not in done.stderr
    assert (b"--x-in-alpha" in run("normal", "--device", device, path).stderr) == (len(texel) == 4)


def test_what_cannot_be_checked_or_unpacked(tmp_path):
    path = save(tmp_path, bumps())
    assert "no alpha" in failure("normal", "--x-in-alpha", path)
    assert "read as heights" in failure("normal", "--check", "--as", "height", path)
    assert "leave out --axis" in failure("normal", "--check", "--axis", "rows", path, status=2)
