"""Small files of every kind that is read. They are cut short by the tests, and seed the fuzzer."""
import gzip

import numpy as np
from astropy.io import fits
from PIL import Image

import raw_photos
import writers as w

OME = ('<?xml version="1.0"?><OME><Image><Pixels PhysicalSizeX="0.5" PhysicalSizeXUnit="nm" '
       'PhysicalSizeY="0.25" PhysicalSizeYUnit="nm"/></Image></OME>')
SPREADSHEET = 'Title;;\r\n;A;B\r\n1;"1.234,5";\r\n;;\r\n2;-3e2;NaN\r\n'


def specimens():
    """{"format/name": bytes}"""
    grey, deep, colour = w.noise((6, 9)), w.noise((6, 9), "u2"), w.noise((6, 9, 3))
    real, stack = w.noise((6, 9), "f4"), w.noise((3, 4, 5), "u2")
    indices, palette = w.noise((6, 9), top=15), w.noise((16, 3))
    hyperstack = w.noise((2, 2, 2, 5))
    photo = w.noise((17, 18, 3))
    inks = Image.fromarray(w.noise((6, 9, 4)), "CMYK")
    planar_row = [2, 2, 0, 8, 136, 7, 8, *range(8), 132, 1, 132, 2, 136, 129]
    runs = bytes([2, 1, 0, 3, 4, 5, 6, 0, 0, 0, 0, 2, 1, 0, 4, 9, 0, 1])
    return {
        "bmp/colour": w.pillow(colour, "BMP"),
        "bmp/palette": w.bmp(9, 6, 4, w.packed(indices, 4, 4), palette),
        "bmp/fields": w.bmp(2, -2, 16, bytes(range(8)), compression=3, masks=(0xf800, 0x7e0, 0x1f)),
        "bmp/runs": w.bmp(5, 2, 8, runs, palette, compression=1),
        "camera-raw/dng": raw_photos.dng(w.noise((22, 22), top=200)),
        "exr/grey": w.exr_by_hand(real),
        "fits/unsigned": w.fits(fits.PrimaryHDU(deep)),
        "fits/scaled": w.fits_by_hand(32, (2, 2, 2), bytes(range(32)), BSCALE=0.5, BLANK=66051),
        "fits/mosaic": w.fits(fits.PrimaryHDU(deep, fits.Header({"BAYERPAT": "GRBG",
                                                                 "XBAYROFF": 1}))),
        "fits/rice": w.tiled_fits(deep),
        "fits/hcompress": w.tiled_fits(w.noise((9, 12), "i2", top=15), "HCOMPRESS_1"),
        "fits/plio": w.tiled_fits(indices.astype("i2"), "PLIO_1"),
        "fits/dithered": w.tiled_fits(real, "GZIP_2", quantize_method=1, dither_seed=5),
        "gif/still": w.pillow(w.indexed(indices, palette), "GIF"),
        "gif/animated": w.gif(9, 6, w.gif_frame(indices, disposal=2),
                              w.gif_frame(indices[:2, :3], 1, 2, 3, transparent=4)),
        "gzip/fits": gzip.compress(w.fits(fits.PrimaryHDU(real)), mtime=0),
        "hdr/flat": w.hdr("+X 1 -Y 4", [9, 8, 7, 128, 1, 1, 1, 2, 4, 5, 6, 130]),
        "hdr/planar": w.hdr("-Y 2 +X 8", planar_row * 2),
        "jpeg/baseline": w.pillow(photo, "JPEG", exif=w.exif(6)),
        "jpeg/progressive": w.pillow(photo, "JPEG", progressive=True),
        "jpeg/cmyk": w.pillow(inks, "JPEG"),
        "npy/stack": w.npy(stack),
        "npy/axes": w.npy(np.asfortranarray(hyperstack)),
        "npy/wide": w.npy(deep.astype("i8")),
        "npy/fortran": w.npy(np.asfortranarray(colour.astype(">f2"))),
        "pfm/grey": w.pfm(real),
        "pfm/colour": w.pfm(colour[:2], ">"),
        "png/deep": w.png(deep, 16, interlace=True, transparent=7),
        "png/palette": w.png(indices, 4, palette=[(*entry, 9) for entry in palette.tolist()]),
        "png/colour": w.pillow(colour, "PNG", exif=w.exif(5)),
        "pnm/binary": w.pnm(deep // 16, 4095),
        "pnm/colour": w.pnm(colour, 255) * 2,
        "pnm/text": w.pnm(deep, 65535, text=True),
        "pnm/bitmap": b"P4 9 6\n" + w.packed(grey % 2, 1),
        "pnm/text-bitmap": b"P1 3 2\n101\n0 1 1\n",
        "raw/dump": b"3x2:i16be:12\0" + grey.tobytes(),
        "text/commas": w.text(real).encode(),
        "text/spreadsheet": SPREADSHEET.encode("utf-16"),
        "text/positions": b"y/x (mm),0,0.5,1\n0,9,4,7\n2,5,,0\n4,1,8,3\n",
        "text/units": b",0um,2um,4um\n0um,9,4,7\n3um,5,5,0\n",
        "text/points": b"x_um y_um v\n0 0 5\n1 0 6\n2 0 1\n\n0 1 7\n1 1 8\n2 1 3\n",
        "text/frames": b"1,2\n3,4\n\n5,6\n7,8\n\n9,1\n#N/A,3\n",
        "text/esri": b"ncols 2\nnrows 2\ncellsize 5\nNODATA_value -1\n1 -1\n2.5 4\n",
        "text/spaces": b"# note\n 1  2.5\t3\n4 inf 6\nend\n",
        "tga/grey": w.pillow(grey, "TGA"),
        "tga/runs": w.pillow(colour, "TGA", compression="tga_rle"),
        "tga/palette": w.pillow(w.indexed(indices, palette), "TGA"),
        "tiff/strips": w.tiff(deep, rowsperstrip=2, byteorder=">"),
        "tiff/tiles": w.tiff(photo.transpose(2, 0, 1), tile=(16, 16), photometric="rgb",
                             planarconfig="separate", compression="zlib", bigtiff=True),
        "tiff/predictor": w.tiff(colour, compression="zlib", predictor=2),
        "tiff/lzw": w.pillow(colour, "TIFF", compression="tiff_lzw"),
        "tiff/jpeg": w.pillow(photo, "TIFF", compression="jpeg"),
        "tiff/fax": w.pillow(grey > 99, "TIFF", compression="group4"),
        "tiff/cmyk": w.pillow(inks, "TIFF"),
        "tiff/ycbcr": w.pillow(Image.fromarray(colour, "YCbCr"), "TIFF"),
        "tiff/packed": w.tiff_by_hand(9, 6, 12, w.packed(deep, 12), {262: [0], 274: [6]}),
        "tiff/palette": w.tiff_by_hand(9, 6, 4, w.packed(indices, 4),
                                       {262: [3], 320: w.noise(48, "u2").tolist()}),
        "tiff/imagej": w.tiff(stack, imagej=True, resolution=(2, 4), metadata={"unit": "um"}),
        "tiff/hyperstack": w.tiff(hyperstack, imagej=True,
                                  metadata={"axes": "TCYX", "finterval": 0.5, "tunit": "ms"}),
        "tiff/ome-axes": w.tiff(hyperstack, ome=True, metadata={
            "axes": "CTYX", "UUID": "0", "Plane": {"DeltaT": [0, 1, 2, 4]}}),
        "tiff/calibrated": w.tiff(deep, imagej=True,
                                  metadata={"cf": 5, "c0": 2, "c1": 0.5, "vunit": "\\u00B5g"}),
        "tiff/gel": w.tiff(deep, extratags=[(33445, "I", 1, 2), (33446, "2I", 1, (1, 400))]),
        "tiff/one-directory": w.tiff(stack, photometric="minisblack", truncate=True),
        "tiff/ome": w.tiff(real, description=OME, metadata=None),
        "webp/lossy": w.pillow(w.noise((6, 9, 4)), "WEBP", exif=w.exif(6)),
        "webp/animated": w.pillow(colour[:3], "WEBP", lossless=True, save_all=True,
                                  append_images=[Image.fromarray(colour[3:])]),
    }
