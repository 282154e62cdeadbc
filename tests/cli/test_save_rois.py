"""--save-rois. That every outline keeps its pixels is checked in tests/unit/test_region_save.c."""
import struct
import zipfile

import numpy as np
import pytest

from support import failure, save, table

SHAPES = ["--roi", "box=rect:2,3,10,5", "--roi", "Öl=circle:20.5,20.5,8",
          "--roi", "wedge=polygon:1,1,30,4,9,33", "--roi", "ring=annulus:20,20,4,9"]


@pytest.fixture
def image(tmp_path):
    return save(tmp_path, np.random.default_rng(1).integers(200, size=(40, 50), dtype=np.uint8))


def test_a_set_has_the_names_and_the_pixels(image, tmp_path):
    path = tmp_path / "RoiSet.zip"
    rows = table("stats", *SHAPES, "--save-rois", path, image)
    assert table("stats", "--rois", path, image) == rows
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["box.roi", "Öl.roi", "wedge.roi", "ring.roi"]
        files = [archive.read(name) for name in archive.namelist()]
    # ImageJ's types are 1 for a rectangle or a composite, 2 for an oval and 8 for a traced border.
    assert [data[6] for data in files] == [1, 2, 8, 1]
    assert struct.unpack(">4h", files[0][8:16]) == (3, 2, 8, 12)
    first = path.read_bytes()
    table("stats", *SHAPES, "--save-rois", path, image)
    assert path.read_bytes() == first


def test_a_lone_rectangle(image, tmp_path):
    table("profile", "--region", "45,3,10,5", "--save-rois", tmp_path / "a.ROI", image)
    row, = table("stats", "--rois", tmp_path / "a.ROI", image)
    assert (row["roi"], row["count"]) == ("1", "25")


def test_nothing_is_lost(image, tmp_path):
    path = tmp_path / "drawn.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("cell.roi", b"Iout\0\xe4\1\0" + struct.pack(">4h", 0, 0, 5, 5) + bytes(48))
    drawn = path.read_bytes()
    assert "--force" in failure("stats", *SHAPES, "--save-rois", path, image)
    assert "an input" in failure("stats", "--rois", path, "--save-rois", path, "--force", image)
    assert "--roi" in failure("stats", "--save-rois", path, image, status=2)
    assert ".zip" in failure("stats", *SHAPES, "--save-rois", image, image, status=2)
    assert "its own" in failure("stats", *SHAPES, "--save-rois", path, "-o", path, image, status=2)
    assert path.read_bytes() == drawn
    table("stats", *SHAPES, "--save-rois", path, "--force", image)
    assert len(table("stats", "--rois", path, image)) == 4
