#!/usr/bin/env python3
"""Every operation beside the read ceiling and the fastest peer, in one run.

Usage: operations.py SIDE DEVICE[,DEVICE] [PATH/TO/transect-cli]

Transect's figures are those of `transect-cli bench`, which checks each answer. A GPU is set against
JAX, CuPy and PyTorch, and a CPU against those of JAX, PyTorch, OpenCV and NumPy that have the
operation. Peers get noise of the same size and types, already on their device, and work in 32 bits.
Their answers are checked against NumPy's in 64 bits, on a small image. `ms` is the time on the
device, which for a peer on a GPU is that of a call with 20 queued back to back. `wall_ms` runs
until the numbers are in host memory and, for Transect's operations, in their tables too.
"""
import csv
import io
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
BUILT = Path(__file__).resolve().parents[2] / "build/transect-cli"
QUEUED = 20
LUMA = (0.2126, 0.7152, 0.0722)


def make_inputs(side):
    random = np.random.default_rng(1)
    grey = random.integers(655, 64880, (side, side), np.uint16)
    encoded = np.arange(256) / 255
    place = np.arange(side, dtype="f4") - side / 2
    return dict(
        grey=grey, rgb=random.integers(0, 256, (side, side, 3), np.uint8),
        texels=random.integers(64, 192, (side, side, 3), np.uint8) | np.uint8([0, 0, 192]),
        circle=np.hypot(place, place[:, None]) < side / 2, dx=place + 0.387,
        dy=place[:, None] - 0.291, dark=np.roll(grey, 1, 0).astype("f4") / 100,
        gain=0.8 + np.roll(grey, 2, 0).astype("f4") / 2e5,
        light=np.where(encoded <= 0.04045, encoded / 12.92,
                       ((encoded + 0.055) / 1.055) ** 2.4).astype("f4"))


class Arrays:
    """The operations, for any library with NumPy's interface. Each gives a list of arrays."""
    real, whole = "float32", "int32"
    to_host = staticmethod(np.asarray)
    wait = None

    def __init__(self, library=np):
        self.np = library

    def hold(self, array):
        return self.np.asarray(array)

    def prepare(self, work):
        return work

    def cast(self, array, kind):
        return array.astype(kind)

    def sums(self, values, kind=None):
        return [values.sum(axis, dtype=kind) for axis in (0, 1)]

    def bincount(self, bins, weights, length):
        return self.np.bincount(bins.ravel(), None if weights is None else weights.ravel(), length)

    def ordered(self, grey):
        return grey

    def profile(self, held):
        return self.sums(held.grey, self.whole)

    def masked(self, held):
        return self.sums(self.ordered(held.grey) * held.circle, self.whole)

    def luma(self, held):
        return [sum(weight * self.cast(sums[:, i], self.real) for i, weight in enumerate(LUMA))
                for sums in self.sums(held.rgb, self.whole)]

    def linear(self, held):
        return self.sums(sum(weight * held.light[self.index(held.rgb[..., i])]
                             for i, weight in enumerate(LUMA)))

    def index(self, samples):
        return samples

    def corrected(self, held):
        return self.sums((self.cast(held.grey, self.real) - held.dark) * held.gain)

    def spread(self, held):
        values, grey = self.cast(held.grey, self.real), self.ordered(held.grey)
        return self.profile(held) + self.sums(values * values) + [
            extreme(grey, axis) for extreme in (self.np.amin, self.np.amax) for axis in (0, 1)]

    def stats(self, held):
        values, grey = self.cast(held.grey, self.real), self.ordered(held.grey)
        return [values.mean(), (values * values).mean(), grey.argmin(), grey.argmax()]

    def uniformity(self, held):
        values = self.cast(held.grey, self.real)
        return self.profile(held) + [(values * values).mean()]

    def counts(self, held):
        return [self.bincount(self.ordered(held.grey) // 256, None, 256)]

    def histogram(self, held):
        grey = self.ordered(held.grey)
        low = grey.min()
        return [self.bincount((grey - low) // ((grey.max() - low) // 256 + 1), None, 256)]

    def any(self, held):
        return [self.ordered(held.grey).max() > 65000]

    def select(self, held):
        return [self.np.packbits((held.grey > 32767).ravel())]

    def radial(self, held):
        rings = self.cast(self.np.sqrt(held.dx * held.dx + held.dy * held.dy) + 0.5, self.whole)
        return [self.bincount(rings, weights, len(held.dx))
                for weights in (None, self.cast(held.grey, self.real))]

    def unit_mean(self, x, y, z):
        shrink = 1 / self.np.sqrt(x * x + y * y + z * z)
        return [(part * shrink).mean() for part in (x, y, z)]

    def normal_map(self, held):
        return self.unit_mean(*(self.cast(held.texels[..., i], self.real) - 127.5
                                for i in range(3)))

    def normal_height(self, held):
        z = self.cast(held.grey, self.real)
        return self.unit_mean((z[1:-1, :-2] - z[1:-1, 2:]) / 514,
                              (z[2:, 1:-1] - z[:-2, 1:-1]) / 514, 1)

    def moments(self, held):
        """Above a flat background and with no test for hot pixels, so less than Transect does."""
        dx, dy, half = held.dx, held.dy, len(held.dx) / 2
        inside = (abs(0.995 * dx + 0.0998 * dy) <= half) & (abs(0.995 * dy - 0.0998 * dx) <= half)
        weights = (self.cast(held.grey, self.real) - 675) * inside
        columns, rows = self.sums(weights)
        by_x, down = (weights * dx).sum(1), dy[:, 0]
        return [rows.sum(), (weights * weights).sum(), by_x.sum(), (rows * down).sum(),
                (columns * dx * dx).sum(), (rows * down * down).sum(), (by_x * down).sum()]

    def glare(self, held):
        dx, dy = held.dx, held.dy
        angle = self.np.sqrt(dx * dx + dy * dy) * (1.97 / len(dx))
        solid, cosine = self.np.sin(angle) / angle, self.np.cos(angle)
        flux = self.cast(held.grey, self.real) * solid
        columns, rows = self.sums(flux)
        return [solid.sum(), (solid * cosine).sum(), rows.sum(), (flux * cosine).sum(),
                (columns * (dx + len(dx))).sum(), (rows * (dy[:, 0] + len(dx))).sum()]


class NumPy(Arrays):
    pass


class Truth(Arrays):
    real, whole = "float64", "int64"


class CuPy(Arrays):
    def __init__(self):
        import cupy
        super().__init__(cupy)
        self.to_host, self.wait = cupy.asnumpy, lambda _: cupy.cuda.Device().synchronize()


class JAX(Arrays):
    def __init__(self, platform):
        import jax
        super().__init__(jax.numpy)
        self.jax, self.device = jax, jax.devices(platform)[0]
        self.wait = jax.block_until_ready if platform == "gpu" else None

    def hold(self, array):
        return self.jax.device_put(array, self.device)

    def prepare(self, work):
        compiled = self.jax.jit(lambda arrays: work(SimpleNamespace(**arrays)))
        return lambda held: compiled(vars(held))

    def bincount(self, bins, weights, length):
        return self.np.bincount(bins.ravel().astype(self.whole),
                                None if weights is None else weights.ravel(), length=length)


class PyTorch(Arrays):
    select = None

    def __init__(self, platform):
        import torch
        super().__init__(torch)
        self.real, self.whole = torch.float32, torch.int32
        self.device = "cuda" if platform == "gpu" else "cpu"
        self.to_host = lambda array: array.cpu().numpy()
        self.wait = (lambda _: torch.cuda.synchronize()) if platform == "gpu" else None

    def hold(self, array):
        return self.np.from_numpy(array).to(self.device)

    def cast(self, array, kind):
        return array.to(kind)

    def ordered(self, grey):
        """PyTorch has no arithmetic on unsigned 16-bit values."""
        return grey.to(self.whole)

    index = ordered


class OpenCV(Arrays):
    """Only where it has calls of its own."""
    spread = radial = normal_map = moments = glare = select = None

    def __init__(self):
        import cv2
        super().__init__()
        self.cv = cv2

    def sums(self, values, kind=None):
        depth = self.cv.CV_32S if values.dtype == np.uint8 else self.cv.CV_32F
        return [self.cv.reduce(values, axis, self.cv.REDUCE_SUM, dtype=depth).squeeze()
                for axis in (0, 1)]

    def masked(self, held):
        return self.sums(self.cv.copyTo(held.grey, held.circle.view("u1")))

    def linear(self, held):
        return [sums @ LUMA for sums in self.sums(self.cv.LUT(held.rgb, held.light))]

    def corrected(self, held):
        above = self.cv.subtract(held.grey, held.dark, dtype=self.cv.CV_32F)
        return self.sums(self.cv.multiply(above, held.gain))

    def mean_and_square(self, held):
        mean, sd = (part.item() for part in self.cv.meanStdDev(held.grey))
        return [mean, mean * mean + sd * sd]

    def stats(self, held):
        places = self.cv.minMaxLoc(held.grey)[2:]
        return self.mean_and_square(held) + [y * len(held.dx) + x for x, y in places]

    def uniformity(self, held):
        return self.profile(held) + self.mean_and_square(held)[1:]

    def counts(self, held, low=0, width=256):
        return [self.cv.calcHist([held.grey], [0], None, [256], [low, low + 256 * width]).ravel()]

    def histogram(self, held):
        low, high = self.cv.minMaxLoc(held.grey)[:2]
        return self.counts(held, low, (high - low) // 256 + 1)

    def any(self, held):
        return [self.cv.norm(held.grey, self.cv.NORM_INF) > 65000]

    def normal_height(self, held):
        x, y = (self.cv.Sobel(held.grey, self.cv.CV_32F, *order, ksize=1, scale=scale)[1:-1, 1:-1]
                for order, scale in (((1, 0), -1 / 514), ((0, 1), 1 / 514)))
        shrink = self.cv.pow(x * x + y * y + 1, -0.5)
        return [self.cv.mean(part)[0] for part in (x * shrink, y * shrink, shrink)]


def median_ms(call):
    """A call that takes over a tenth of a second is timed once, after the one that warms it up."""
    call()
    times, began = [], time.perf_counter()
    while len(times) < 41 and (not times or time.perf_counter() - began < 0.1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def fetch(peer, parts):
    return [peer.to_host(part) for part in parts]


def check(peer, work, small, truth):
    for got, wanted in zip(fetch(peer, work(small)), truth, strict=True):
        np.testing.assert_allclose(np.asarray(got, float), np.asarray(wanted, float), rtol=1e-3,
                                   atol=1e-6)


def time_peer(peer, names, inputs, small_inputs):
    held, small = (SimpleNamespace(**{key: peer.hold(array) for key, array in each.items()})
                   for each in (inputs, small_inputs))
    for name in names:
        method = name.replace("-", "_")
        if getattr(peer, method, None) is None:
            continue
        work = peer.prepare(getattr(peer, method))
        try:
            check(peer, work, small, getattr(Truth(), method)(SimpleNamespace(**small_inputs)))
        except Exception as error:
            print(f"{type(peer).__name__}'s {name} is left out:", *str(error).split(),
                  file=sys.stderr)
            continue
        ms = wall_ms = median_ms(lambda: fetch(peer, work(held)))
        if peer.wait and wall_ms < 5:
            ms = median_ms(lambda: peer.wait([work(held) for _ in range(QUEUED)])) / QUEUED
        yield name, ms, wall_ms


def time_peers(platform, names, side):
    peers = [(JAX, platform), (PyTorch, platform),
             *([(CuPy,)] if platform == "gpu" else [(OpenCV,), (NumPy,)])]
    inputs, small_inputs, times = make_inputs(side), make_inputs(256), {}
    for kind, *arguments in peers:
        try:
            peer = kind(*arguments)
        except ImportError as error:
            print(f"{kind.__name__} is left out: {error}", file=sys.stderr)
            continue
        for name, ms, wall_ms in time_peer(peer, names, inputs, small_inputs):
            print(platform, kind.__name__, name, f"{ms:.4g} {wall_ms:.4g}", file=sys.stderr)
            times.setdefault(name, []).append((ms, wall_ms, kind.__name__))
    return times


def main(side, devices, program=BUILT):
    rows = [row for experiment in ("reductions", "profiles", "passes")
            for row in csv.DictReader(io.StringIO(subprocess.check_output(
                [program, "bench", experiment, "--size", side, "--device", devices], text=True)))
            if row["variant"] != "read-ceiling"]
    names = list(dict.fromkeys(row["variant"] for row in rows))
    print("operation,device,ms,ceiling_percent,peer,peer_ms,ratio,wall_ms,peer_wall_ms,wall_ratio")
    for platform in ("gpu", "cpu"):
        ours = [row for row in rows if row["device"].startswith("gpu") == (platform == "gpu")]
        times = time_peers(platform, names, int(side)) if ours else {}
        for row in ours:
            ms, wall_ms = float(row["kernel_ms"]), float(row["wall_ms"])
            peer_ms, _, peer = min(times[row["variant"]])
            peer_wall_ms = min(each[1] for each in times[row["variant"]])
            print(row["variant"], row["device"], f"{ms:.4g}",
                  f"{100 * float(row['ceiling_share']):.0f}", peer, f"{peer_ms:.4g}",
                  f"{peer_ms / ms:.1f}", f"{wall_ms:.4g}", f"{peer_wall_ms:.4g}",
                  f"{peer_wall_ms / wall_ms:.1f}", sep=",", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
