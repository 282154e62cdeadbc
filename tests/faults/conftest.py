import sys

import numpy as np
import pytest

from support import ROOT, save

sys.path.append(str(ROOT / "tests/load"))


@pytest.fixture
def beam(tmp_path):
    """An image on which every command has something to say."""
    y, x = np.mgrid[:24, :32]
    return save(tmp_path, np.uint16(100 + 9000 * np.exp(-((x - 15)**2 + (y - 11)**2) / 9)))
