"""Images for the window tests to open."""
import numpy as np
from PIL import Image


def noise(path, shape=(48, 80), seed=1):
    """Save random 16-bit grey, or 8-bit colour if the shape has channels, and return it."""
    kind = np.uint16 if len(shape) == 2 else np.uint8
    pixels = np.random.default_rng(seed).integers(np.iinfo(kind).max, size=shape, dtype=kind)
    return save(path, pixels)


def save(path, pixels):
    Image.fromarray(pixels.astype(np.int32) if pixels.dtype == np.uint16 else pixels).save(path)
    return pixels
