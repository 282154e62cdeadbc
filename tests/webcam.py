"""The simulated webcam of tests/faults/mock_webcam.c."""
import numpy as np

from support import BUILD


def plug_in(folder, fourcc, lines, width):
    """Makes it send these rows of bytes, each with padding after it, until `folder`/frame is
    removed. Returns the environment in which a program has it as video0."""
    padded = np.pad(np.array(lines, np.uint8), [(0, 0), (0, 3)], constant_values=77)
    padded.tofile(folder / "new")
    (folder / "new").rename(folder / "frame")
    return {"WEBCAM": f"{fourcc} {width} {len(padded)} {padded.shape[1]}",
            "WEBCAM_FRAME": str(folder / "frame"),
            "LD_PRELOAD": str(BUILD / "tests/faults/libmock-webcam.so")}
