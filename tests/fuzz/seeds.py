"""Writes the inputs from which the fuzzer starts, into a folder for each parser in main.c.

Usage: seeds.py FOLDER, with tests/load on PYTHONPATH
"""
import sys
import zlib
from pathlib import Path

from astropy.io import fits
from PIL import ImageCms

import chunk_seeds
import container_seeds
import region_seeds
import writers as w
from specimens import specimens

COMPAT = Path(__file__).resolve().parents[1] / "compat"

OPTIONS = """\
stats --luminance --colour --factor -2.5 --offset 3 --unit cd/m2 --vignetting -0.3,0.1 \
 --circle 3,2,9 --corners 0,0,6,1,6,4,0,4 --roi p=points:9,1
stats --roi a=circle:3,2,2 --roi g=grid:0,0,6,4,2,2,0.5 --limit a:mean=1..2.5 --limit count=..9 \
 --percentiles 5,50 --background a --frame 1:-1:2 --valid 0,1e3 --scale 3.45um --delimiter tab
stats --region=0,0,3,3 --summary --bits 8 --saturation 99 --plane c=1,z=2 --no-data -1
normal --as height --height-scale 10nm --scale 2um --strict
normal --only-roi 1 --rois r.zip --dark d.tif --minus b.tif --pin p.csv --mask alpha
profile --line 0,0,5,4,6,0 --width 3 --raw 4x4:u16le:8 --exclude polygon:0,0,4,0,2,3 --linear
profile --radial 3,2 --bayer rggb --channel red --exposure 5ms --camera-size 7x5 --camera-gain 2
histogram --bins 5 --range 0,99 --map ember --contours 10,100
peaks --axis rows --dips --prominence 0.1 --roi a=rect:0,0,7,5 --add-peak a=2 --remove-peak 3
measure --line 0,2,6,2 --scale 2x3um
cursors --between 1,4.5
spectrum --periods
spot --at 3,2 --above 20
spots --above 20 --min-area 2
beam --widths --roi b=rect:0,0,2,1 --roi a=ellipse:3,2,3,2,10 --background b
m2 --wavelength 633nm --z 1,2,3,4,5 --scale 3um
mtf --find --curve
glare --projection equisolid --fov 170 --factor 9 --threshold 500 --task circle:1,2,1 --sources
uniformity --only-roi a --roi a=annulus:3,2,1,3
combine --by hdr --exposures 1,1/2,4ms
defects --sigma 4"""

PLANES = 'Beam;;\r\nD x (µm);z_mm;note;d_y_um\r\n"1.234,5";1;a;3\r\n;;;\r\n#N/A;2,5;;-3e2\r\n'
LOG = b"file,mean,time,dropped\na.tif,1,2026-03-01T12:00:00.250000Z,0\n"
TABLES = {
    "columns": [b"z_mm,d_x_um,d_y_um\n1,2.5,3\n# note\n2,,4\n", b"z_mm d_x_um d_y_um\n1 2 3\n",
                PLANES.encode(), PLANES.encode("utf-16")],
    "pin": [b"x,sum,mean,count\n0,18446744073709551615,0.5,2\n1,-3,,0\n",
            b'roi;distance;mean;unit\r\n"a;b";0,5;1e3;cd/m2\r\n"a;b";1;2;cd/m2\r\n'],
    "log": [LOG, LOG[:-1], LOG[:-9], LOG[:22], b"\xef\xbb\xbf" + LOG.replace(b"\n", b"\r\n")],
    "output": [b"file,frame,roi,any,pass\n", b'{\n"columns": ["x", "sum", "mean", "count"]'],
    "camera": [b"\6\2" + padding + name + b"\0\xff\x12\x80" for padding in (b"\0", b"\3")
               for name in b"Mono8 Mono14 Mono10p Mono12p Mono10Packed BayerGR12Packed Mono10Mipi "
               b"BayerBG12Mipi YUV422_8 YUV422_8_UYVY RGB8".split()],
}


def tagged(tags):
    return w.tiff_by_hand(4, 3, 16, bytes(range(24)), {339: [2], **tags})


def with_metadata():
    """What files declare beside their pixels has parsers of its own, which the specimens miss."""
    grey = w.noise((3, 4))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile[:24] + bytes(12) + profile[36:]  # without its date, so that runs repeat
    keys = 1, 1, 0, 2, 1024, 0, 1, 1, 3076, 0, 1, 9001
    axes = fits.Header({"CTYPE1": "WAVE", "CUNIT1": "nm", "CRVAL1": 4.5, "CDELT1": 2, "CRPIX1": 1,
                        "CD2_2": 3, "WAT2_001": "units=mm", "EXPTIME": 2, "BUNIT": "adu"})
    summed = fits.PrimaryHDU(grey, axes)
    summed.add_checksum(when="then")
    texts = (w.png_chunk(b"tEXt", b"a\0b") + w.png_chunk(b"zTXt", b"c\0\0" + zlib.compress(b"d")) +
             w.png_chunk(b"iTXt", b"e\0\0\0en\0f\0g") + w.png_chunk(b"gAMA", b"\0\0\xb1\x8f") +
             w.png_chunk(b"cICP", b"\1\x0d\0\1") + w.png_chunk(b"sBIT", b"\6"))
    return {
        "fits/axes": w.fits(summed),
        "hdr/view": w.hdr("-Y 1 +X 1", [9, 8, 7, 128], "VIEW= -vta -vh 180 -vv 90 -vs 0.1\n"
                          "EXPOSURE=2\nCOLORCORR=1 0.9 1.2\n"
                          "PRIMARIES=0.64 0.33 0.29 0.6 0.15 0.06 0.33 0.33\n"),
        "jpeg/profile": w.pillow(w.noise((3, 4, 3)), "JPEG", icc_profile=profile),
        "png/texts": w.png_by_hand(1, 1, b"\0\7", chunks=texts),
        "tiff/fei": tagged({34682: b"[Scan]\r\nPixelWidth=2e-9\r\nPixelHeight=2e-9\r\n[Image]\r\n"
                            b"ResolutionX=4\r\nResolutionY=2\r\nDatabarHeight=1\r\n"}),
        "tiff/zeiss": tagged({34118: b"0\r\n0\r\n0\r\n5e-9\r\nImage Pixel Size = 5.0 nm\r\n"
                              b"Store resolution = 4 * 3\r\n"}),
        "tiff/pilatus": tagged({270: b"# Detector: PILATUS\r\n# Pixel_size 172e-6 m x 172e-6 m\r\n"
                                b"# Count_cutoff 999 counts\r\n"}),
        "tiff/gdal": tagged({42113: b"-9999", 42112: b'<GDALMetadata><Item sample="0" role="scale">'
                             b'2</Item><Item sample="0" role="unittype">m</Item></GDALMetadata>'}),
        "tiff/geo": w.tiff(grey, extratags=[(33550, "d", 3, (2, 2, 0)), (34735, "H", 12, keys)]),
    }


def write(folder: Path) -> None:
    seeds = {**specimens(), **with_metadata()}
    for number, line in enumerate(OPTIONS.splitlines()):
        seeds[f"options/{number}"] = "\n".join(["args", *line.split()]).encode()
    for name, inputs in TABLES.items():
        for number, data in enumerate(inputs):
            seeds[f"{name}/{number}"] = name.upper().encode() + data
    for path in COMPAT.glob("analyses/*.transect"):
        seeds[f"analysis/{path.stem}"] = path.read_bytes()
    for name, data in seeds.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    region_seeds.write(folder)
    chunk_seeds.write(folder)
    container_seeds.write(folder)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
