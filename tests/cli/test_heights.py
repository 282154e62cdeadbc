"""A height map's slope follows the size of its pixels."""
import numpy as np
import pytest
import tifffile

from support import failure, parse, run, save, table

RAMP = np.tile(np.linspace(0, 25.55, 512), (8, 1))


@pytest.mark.parametrize("device", ["host", "cpu"])
@pytest.mark.parametrize("options, slope", [
    ("", 0.05), ("--scale 0.5um", 0.1), ("--scale 0.5um --height-scale 1um", 0.1),
    ("--scale 500nm --height-scale 0.002mm", 0.2), ("--scale 0.5um --height-scale 10nm", 0.001),
    ("--scale 0.5um --height-scale 3", 0.15)])
def test_the_tilt_is_of_heights_over_lengths(tmp_path, device, options, slope):
    done = run("normal", *options.split(), "--device", device, save(tmp_path, RAMP))
    assert float(parse(done.stdout)[0]["tilt_deg"]) == pytest.approx(np.degrees(np.arctan(slope)))
    assert (b"does not say how high" in done.stderr) == (options == "--scale 0.5um")


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_each_axis_has_its_own_pixel_size(tmp_path, device):
    y, x = np.mgrid[:9, :9]
    path = tmp_path / "heights.tif"
    tifffile.imwrite(path, (x - y).astype(np.float32), imagej=True, resolution=(2, 0.5),
                     metadata={"unit": "um"})
    [row] = table("normal", "--height-scale", "1um", "--device", device, path)
    wanted = np.array([-2, -0.5, 1]) / np.sqrt(5.25)
    assert [float(row[name]) for name in ("nx", "ny", "nz")] == pytest.approx(wanted, abs=1e-6)


def test_a_height_in_a_unit_needs_pixels_in_one(tmp_path):
    path = save(tmp_path, RAMP)
    assert "give --scale" in failure("normal", "--height-scale", "10nm", path)
    assert "cannot be matched" in failure("normal", "--height-scale=10nm", "--scale=1deg", path)
