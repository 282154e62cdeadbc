import pytest

from hdf5_files import Hdf5Files
from reading import Reader


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)


@pytest.fixture
def h5(tmp_path):
    return Hdf5Files(tmp_path)
