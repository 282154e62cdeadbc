"""Writes HDF5 files with h5py, and compares each pixel that transect-cli finds in them."""
import h5py
import numpy as np

from support import DEVICES, column, failure, table


class Hdf5Files:

    def __init__(self, folder):
        self.path = folder / "main.h5"
        # The plugins that wrote the chunks must not be the ones that read them.
        self.environment = {"HDF5_PLUGIN_PATH": str(folder / "no plugins")}

    def create(self, name=None, **options):
        return h5py.File(self.path.with_name(name or self.path.name), "w", **options)

    def holds(self, expected, *options, frames="all", devices=DEVICES, within=0):
        """NaN stands for no data. Each row is a region, so its profile lists its pixels."""
        expected = np.asarray(expected, dtype=float)
        _, height, width = expected.shape
        regions = [f"--roi=rect:0,{y},{width},1" for y in range(height)]
        for device in devices:
            rows = table("profile", "--device", device, "--frame", frames, *regions, *options,
                         self.path, env=self.environment)
            np.testing.assert_allclose(column(rows, "mean"), expected.ravel(), rtol=0, atol=within)
            assert column(rows, "count") == np.isfinite(expected).ravel().tolist()

    def scale(self):
        info = table("info", self.path)[0]
        return float(info["pixel_width"]), float(info["pixel_height"]), info["unit"]

    def refuses(self, cause, *options):
        message = failure("profile", "--device", "host", *options, self.path, env=self.environment)
        assert message.startswith(f"transect-cli: {self.path}: ") and message.count("\n") == 1
        assert cause in message
