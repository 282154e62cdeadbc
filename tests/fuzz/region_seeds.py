"""The region files and outlines from which the fuzzer starts."""
import struct
import zipfile
from pathlib import Path

OUTLINES = ["rect:-3,4,50,6", "circle:40,30,12.5", "annulus:90,9,4,20", "ellipse:40,30,50,3,33",
            "polygon:-5,0,120,9.5,30,80,60,-7", "grid:0,0,90,60,3,2,0.5", "points:13,4,0.2"]
POLYGON, RECT, OVAL, LINE, FREEHAND, TRACED = 0, 1, 2, 3, 7, 8
SPLINE, SUBPIXEL = 1, 128
POINTS = struct.pack(">8h8f", *2 * [0, 70, 70, 9, 0, 0, 50, 40])
STEPS = struct.pack(">17f", 0, 5, 5, 3, 90, -9, 99, 70, 10, 50, 2, 0, 30, 9, 9, 4, 4)


def roi(kind: int, body: bytes = b"", options: int = 0, subtype: int = 0,
        diameter: int = 0) -> bytes:
    second = 64 + len(body)
    header = struct.pack(">4sHBx5h4f2xI8x2H2H4xI", b"Iout", 228, kind, 2, 3, 52, 73,
                         4 * (body == POINTS), 4.5, 3, 60, 40.5, 17 * (body == STEPS), subtype,
                         options, 0x3f00, diameter, second)
    return header + body + struct.pack(">16x2I40x", second + 64, 2) + "aü".encode("utf-16-be")


def write(folder: Path) -> None:
    rois = [roi(RECT, diameter=20), roi(RECT, STEPS), roi(OVAL, options=SUBPIXEL), roi(LINE),
            roi(POLYGON, POINTS, SPLINE | SUBPIXEL), roi(TRACED, POINTS, SPLINE),
            roi(FREEHAND, POINTS, SPLINE), roi(FREEHAND, POINTS, subtype=3),
            roi(FREEHAND, POINTS, subtype=5)]
    for name in "roi", "zip", "outline":
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(OUTLINES):
        (folder / "outline" / str(number)).write_text("roi=" + text)
    with zipfile.ZipFile(folder / "zip" / "set", "w") as archive:
        for number, data in enumerate(rois):
            (folder / "roi" / str(number)).write_bytes(data)
            archive.writestr(zipfile.ZipInfo(f"{number}/a-{number % 3}.roi"), data,
                             zipfile.ZIP_DEFLATED if number % 2 else zipfile.ZIP_STORED)
