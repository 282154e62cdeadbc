"""Seeds for fuzz_chunks.c, compressed by the filters' own plugins."""
import io
from pathlib import Path

import h5py
import numpy as np

FILTERS = [(32004, (40, )), (32008, (16, 0)), (32008, (16, 2))]


def write(folder: Path) -> None:
    (folder / "chunk").mkdir(parents=True, exist_ok=True)
    with h5py.File(io.BytesIO(), "w") as file:
        for kind, (number, options) in enumerate(FILTERS):
            for size in 1, 2, 4, 8:
                name = f"{kind}-{size}"
                data = (np.arange(61) // 9).astype(f"u{size}")
                dataset = file.create_dataset(name, data=data, chunks=data.shape,
                                              compression=number, compression_opts=options)
                (folder / "chunk" / name).write_bytes(
                    b"CHUNK" + bytes([kind, size, 16]) + data.nbytes.to_bytes(3, "big") +
                    dataset.id.read_direct_chunk((0, ))[1])
