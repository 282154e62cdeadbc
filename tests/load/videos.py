"""Makes videos with the ffmpeg program."""
import subprocess

import numpy as np

# A slope that drifts, so that a codec has motion to predict and no two frames are alike.
MOVING = np.uint8([(np.add.outer(np.arange(32), 3 * np.arange(48)) + 4 * index) % 200 + 20 +
                   (np.arange(48) == index) * 30 for index in range(40)])


def ffmpeg(*arguments, data=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], input=data,
                          stdout=subprocess.PIPE, check=True, timeout=60).stdout


def encode(path, frames, options, pixels="gray"):
    ffmpeg("-f", "rawvideo", "-pix_fmt", pixels, "-s", f"{frames.shape[2]}x{frames.shape[1]}", "-r",
           25, "-i", "-", "-threads", 1, *options.split(), path, data=frames.tobytes())
    return path
