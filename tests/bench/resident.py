#!/usr/bin/env python3
"""Reductions of an image that is already on its device: Transect against its peers.

Usage: resident.py gpu|cpu|normal [PATH/TO/resident]

`to_host_ms` is measured the same way on both sides: one call, until its numbers are in host memory.
`device_ms` is our kernels' event time, and a peer's time per call with 20 queued back to back.
Times are medians, every answer is checked, and a peer that is not installed is left out aloud.
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
BUILT = Path(__file__).resolve().parents[2] / "build/tests/bench/resident"
QUEUED = 20


def median_ms(call):
    call()
    times, began = [], time.perf_counter()
    while len(times) < 3 or (len(times) < 41 and time.perf_counter() - began < 0.5):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


# A peer takes the image and the region's slices, and gives (launch, wait, fetch). Sums are kept in
# 32 bits, the quickest type that is right at these sizes.
def accumulator(image):
    return "float32" if image.dtype.kind == "f" else "int32"


def with_jax(image, where):
    import jax
    import jax.numpy as jnp
    held, kind = jnp.asarray(image), accumulator(image)
    work = jax.jit(lambda a: unit_mean(jnp, a.astype("float32")) if image.ndim == 3 else
                   jnp.concatenate([a[where].sum(0, dtype=kind), a[where].sum(1, dtype=kind)]))
    return lambda: work(held), jax.block_until_ready, np.asarray


def with_cupy(image, where):
    import cupy
    held, kind = cupy.asarray(image)[where], accumulator(image)
    return (lambda: unit_mean(cupy, held.astype("float32")) if image.ndim == 3 else
            cupy.concatenate([held.sum(0, dtype=kind), held.sum(1, dtype=kind)]),
            lambda _: cupy.cuda.Device().synchronize(), cupy.asnumpy)


def with_torch(image, where):
    import torch
    held, kind = torch.from_numpy(image).cuda()[where], getattr(torch, accumulator(image))
    return (lambda: unit_mean(torch, held.float()) if image.ndim == 3 else
            torch.cat([held.sum(0, dtype=kind), held.sum(1, dtype=kind)]),
            lambda _: torch.cuda.synchronize(), lambda sums: sums.cpu().numpy())


def opencv_sums(cv2, held, image):
    kind = cv2.CV_32S if image.dtype == np.uint8 else cv2.CV_32F
    return [cv2.reduce(held, axis, cv2.REDUCE_SUM, dtype=kind) for axis in (0, 1)]


def with_opencv_umat(image, where):
    import cv2
    if image.ndim == 3:
        raise ImportError("it has no way to normalise each texel")
    if not cv2.ocl.haveOpenCL() or not cv2.ocl.Device.getDefault().type() & 4:
        raise ImportError("its OpenCL is not on a GPU")
    rows, columns = (part.indices(size)[:2] for part, size in zip(where, image.shape))
    held = cv2.UMat(cv2.UMat(image), rows, columns)
    return (lambda: opencv_sums(cv2, held, image), lambda _: cv2.ocl.finish(),
            lambda sums: np.concatenate([part.get().ravel() for part in sums]))


def with_opencv(image, where):
    import cv2
    return (lambda: opencv_sums(cv2, image[where], image), None,
            lambda sums: np.concatenate([part.ravel() for part in sums]))


def with_numpy(image, where):
    return lambda: [image[where].sum(axis, accumulator(image)) for axis in (0, 1)], None, np.hstack


def with_numpy_64_bit(image, where):
    """As exact as Transect's sums, which the others' of floats are not."""
    kind = "float64" if image.dtype.kind == "f" else "int64"
    return lambda: [image[where].sum(axis, kind) for axis in (0, 1)], None, np.hstack


def unit_mean(library, texels):
    texels = texels * (2 / 255) - 1
    return (texels / library.sqrt((texels * texels).sum(2))[..., None]).mean((0, 1))


def time_peer(peer, image, where, truth):
    launch, wait, fetch = peer(image, where)
    np.testing.assert_allclose(fetch(launch()), truth, rtol=1e-3, atol=1e-3)
    to_host = median_ms(lambda: fetch(launch()))
    if wait is None:
        return to_host, to_host
    return to_host, median_ms(lambda: wait([launch() for _ in range(QUEUED)][-1])) / QUEUED


def time_ours(program, device, path, region, truth):
    command = "normal" if len(truth) == 3 else "profile"
    answer = json.loads(subprocess.check_output(
        [program, command, "--device", device, "--region", ",".join(map(str, region)), path]))
    rows = answer["rows"]
    got = ([rows[0][part] * rows[0]["length"] for part in ("nx", "ny", "nz")]
           if command == "normal" else [row["sum"] for row in rows])
    np.testing.assert_allclose(got, truth[:len(got)], rtol=1e-9, atol=1e-9)
    return answer["timing"]["wall_ms"], answer["timing"]["kernel_ms"]


def compare(program, devices, peers, image, region):
    x, y, width, height = region
    where = (slice(y, y + height), slice(x, x + width))
    truth = (np.mean([unit_mean(np, band.astype(float)) for band in np.split(image, 64)], 0)
             if image.ndim == 3 else np.hstack([image[where].sum(axis, float) for axis in (0, 1)]))
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, image)
        ours = {device: time_ours(program, device, file.name, region, truth) for device in devices}
    work = f"{image.dtype} {'x'.join(map(str, image.shape[1::-1]))}"
    for peer in peers:
        name = peer.__name__.removeprefix("with_")
        try:
            theirs = time_peer(peer, image, where, truth)
        except ImportError as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
            continue
        for device, own in ours.items():
            figures = (f"{own[i]:.4f},{theirs[i]:.4f},{theirs[i] / own[i]:.2f}" for i in (0, 1))
            print(work, device, name, *figures, sep=",", flush=True)


def main(kind, program=BUILT):
    random = np.random.default_rng(1)
    on_gpu = [with_jax, with_cupy, with_torch, with_opencv_umat]
    print("work,device,peer,to_host_ms,peer_to_host_ms,ratio,device_ms,peer_device_ms,device_ratio")
    if kind == "normal":
        texels = random.integers(64, 192, (8192, 8192, 3), np.uint8)
        texels[..., 2] = texels[..., 2] // 2 + 160
        compare(program, ["gpu"], on_gpu, texels, (0, 0, 8192, 8192))
        return
    noise = random.integers(0, 65536, (16384, 16384), np.uint16)
    for image in (noise.astype(np.uint8), noise, noise.astype(np.float32) / 65536):
        if kind == "cpu":
            on_cpu = [with_opencv, with_numpy, with_numpy_64_bit]
            compare(program, ["cpu", "host"], on_cpu, image, (0, 0, 16384, 16384))
            continue
        compare(program, ["gpu"], on_gpu, image, (0, 0, 16384, 16384))
        compare(program, ["gpu"], on_gpu, image[:4096, :4096].copy(), (0, 0, 4096, 4096))
        compare(program, ["gpu"], on_gpu, image[:9001, :16383].copy(), (3, 5, 16377, 8993))


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("gpu", "cpu", "normal"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
