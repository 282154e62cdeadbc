"""Runs transect-cli on a file's bytes, and compares what it measures with an array."""
import itertools
import os
from pathlib import Path

import numpy as np
import pytest

from support import DEVICES, column, failure, parse, run, table

CHANNELS = {
    1: ["luma"],
    2: ["red", "alpha"],
    3: ["red", "green", "blue"],
    4: ["red", "green", "blue", "alpha"]
}


class Reader:
    """The file has no extension, so only its content can tell its format."""

    def __init__(self, folder):
        self.path = folder / "image"
        self.warnings = ""

    def table(self, *arguments):
        done = run(*arguments, self.path)
        self.warnings = done.stderr.decode()
        assert done.returncode == 0, self.warnings
        return parse(done.stdout)

    def info(self, data, *options):
        self.path.write_bytes(data)
        return self.table("info", *options)[0]

    def samples(self, channel, *options):
        """One frame's values, which are its own maximum."""
        copy = self.path.with_name("samples.npy")
        self.table("combine", "--by", "max", "--frame", 0, "--channel", channel, "-o", copy,
                   *options)
        return np.load(copy)

    def gives(self, data, expected, *options, within=0):
        """Checks the size, and every sample of each channel. Returns the info."""
        expected = np.atleast_3d(np.asarray(expected, dtype=float))
        info = self.info(data, *options)
        assert tuple(int(info[key]) for key in ("height", "width", "channels")) == expected.shape
        for index, channel in enumerate(CHANNELS[expected.shape[2]]):
            finite = np.isfinite(expected[..., index])
            values = np.where(finite, expected[..., index], 0)
            rounding = 0 if (values == values.round()).all() else 1e-12
            found = self.samples(channel, *options)
            assert np.array_equal(np.isfinite(found), finite)
            np.testing.assert_allclose(found[finite], values[finite], rtol=rounding, atol=within)
            # A profile is summed in bands as they are read, and so takes another path.
            rows = self.table("profile", "--device", "host", "--channel", channel, *options)
            assert column(rows, "count") == finite.sum(0).tolist()
            error = np.abs(column(rows, "sum") - values.sum(0))
            assert (error <= within * finite.sum(0) + rounding * abs(values).sum(0)).all()
        return info

    def holds(self, data, expected, *options):
        """Checks every sample, on the host and on OpenCL: less `expected` as a dark frame, each
        is 0. Returns the info."""
        info = self.info(data, *options)
        dark = self.path.with_name("expected.npy")
        np.save(dark, expected)
        samples = np.atleast_3d(expected)
        assert int(info["channels"]) == samples.shape[2]
        for index, channel in enumerate(CHANNELS[samples.shape[2]]):
            for device in DEVICES:
                rows = self.table("stats", "--dark", dark, "--channel", channel, "--device", device,
                                  *options)
                assert [column(rows, key) for key in ("min", "max", "count")] == [
                    [0], [0], [np.isfinite(samples[..., index]).sum()]]
        return info

    def measures(self, data, expected, *options):
        """Checks the values of an image of one row, on the host and on OpenCL. Returns the info."""
        self.path.write_bytes(data)
        for device in DEVICES:
            rows = self.table("profile", "--device", device, *options)
            np.testing.assert_allclose(column(rows, "mean"), expected, rtol=1e-12)
        return self.info(data, *options)

    def gives_frames(self, data, frames, *options):
        for index, frame in enumerate(frames):
            info = self.gives(data, frame, "--frame", index, *options)
            assert int(info["frames"]) == len(frames)
        return info

    def refuses(self, data, cause, *options):
        self.path.write_bytes(data)
        message = failure("profile", "--device", "host", *options, self.path)
        assert message.startswith(f"transect-cli: {self.path}: ") and message.count("\n") == 1
        assert cause in message


def displayed(array, orientation):
    """The stored array as an EXIF or TIFF orientation shows it."""
    turned = array.swapaxes(0, 1)
    return [
        array, array[:, ::-1], array[::-1, ::-1], array[::-1], turned, turned[:, ::-1],
        turned[::-1, ::-1], turned[::-1]
    ][orientation - 1]


def check_cuts(folder, data):
    """Cut to any length, the file is an error or gives the same frames."""
    lengths = [str(length) for length in range(len(data) + 1)]
    for length in lengths:
        (folder / length).write_bytes(data[:int(length)])
    done = run("profile", "--device", "host", "--frame", "all", *lengths, cwd=folder)
    assert done.returncode == 1
    frames = {}
    for key, rows in itertools.groupby(parse(done.stdout), lambda row:
                                       (row.pop("file"), row["frame"])):
        frames[key] = list(rows)
    for (length, frame), rows in frames.items():
        assert rows == frames[lengths[-1], frame], f"cut to {length} bytes"
    refused = {
        line.split(": ")[1]
        for line in done.stderr.decode().splitlines() if "warning" not in line
    }
    assert lengths[-1] not in refused
    assert refused | {length for length, _ in frames} == set(lengths)


def corpus_file(name):
    if "TRANSECT_CORPUS" not in os.environ:
        pytest.skip("needs the real files that TRANSECT_CORPUS names")
    return Path(os.environ["TRANSECT_CORPUS"], name)


def corpus_means(path, *options):
    """The mean, and the same weighted from 0 to 2 along x and y, which shows a turn or a mirror."""
    means = []
    for axis in "columns", "rows":
        rows = table("profile", "--axis", axis, *options, path)
        sums = np.nan_to_num(column(rows, "sum")) / sum(column(rows, "count"))
        means.append(sums @ (2 * np.arange(len(sums)) + 1) / len(sums))
    return [sums.sum(), *means]
