"""Beams whose widths follow from Gaussian optics."""
import numpy as np

LIGHT_MM = 633e-6
Z = np.array([60, 80, 100, 120, 140, 400, 420, 440, 460, 480.0])


def diameter_um(z, m2, waist_um, z0):
    return np.hypot(waist_um, 1000 * (z - z0) * 4 * m2 * LIGHT_MM / (np.pi * waist_um / 1000))


def spot(d_x, d_y, x=127.5, y=127.5):
    rows, columns = np.indices((256, 256))
    return 100 + 5000 * np.exp(-8 * (((columns - x) / d_x) ** 2 + ((rows - y) / d_y) ** 2))
