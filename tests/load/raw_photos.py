"""Cameras' raw photos as bytes. LibRaw writes none, so tifffile lays them out as cameras do."""
import io
import struct

import numpy as np
import tifffile

THUMBNAIL = np.full((4, 6, 3), 99, np.uint8)
DNG_VERSION = (50706, "B", 4, (1, 4, 0, 0))
EXIF_PLACEHOLDER = (34664, "I", 1, 0)  # tifffile refuses to write the real tag


def rationals(tag, values, kind="I"):
    parts = [part for value in values for part in (round(value * 10000), 10000)]
    return tag, "2" + kind, len(values), parts


def mosaic_tags(pattern):
    side = round(len(pattern)**0.5)
    return [(33421, "H", 2, (side, side)), (33422, "B", len(pattern), [*map("RGB".index, pattern)])]


def lossless_jpeg(plane, bits, components=1):
    """ITU-T T.81's process 14, predicting from the left, with codes of five bits each."""
    samples = plane.astype(int).reshape(len(plane), -1, components)
    differences = np.diff(samples, axis=1, prepend=0)
    differences[:, 0] = np.diff(samples[:, 0], axis=0, prepend=2**(bits - 1))
    digits = ""
    for value in differences.ravel().tolist():
        size = abs(value).bit_length()
        digits += f"{size:05b}" + (f"{(value - (value < 0)) % 2**size:0{size}b}" if size else "")
    digits += "1" * (-len(digits) % 8)

    def segment(marker, body):
        return struct.pack(">BBH", 255, marker, len(body) + 2) + body

    each = range(components)
    return (b"\xff\xd8" + segment(0xc4, bytes([0, 0, 0, 0, 0, 17, *[0] * 11, *range(17)])) +
            segment(0xc3, struct.pack(">BHHB", bits, *samples.shape) +
                    b"".join(bytes([i, 0x11, 0]) for i in each)) +
            segment(0xda, bytes([components, *(n for i in each for n in (i, 0)), 1, 0, 0])) +
            int(digits, 2).to_bytes(len(digits) // 8, "big").replace(b"\xff", b"\xff\0") +
            b"\xff\xd9")


def under_thumbnail(planes, first_tags, raw_tags, overwrite=None, **options):
    """`overwrite` gives the raw directories values that tifffile would not write itself."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file, byteorder=options.pop("byteorder", "<")) as writer:
        writer.write(THUMBNAIL, subfiletype=1, subifds=len(planes), extratags=first_tags,
                     metadata=None)
        for plane in planes:
            writer.write(plane, extratags=raw_tags, metadata=None,
                         **{"photometric": "cfa", **options})
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        for page in tiff.pages[0].pages:
            for name, value in (overwrite or {}).items():
                page.tags[name].overwrite(value)
    return file.getvalue()


def dng(*planes, pattern="RGGB", tags=(), first_tags=(), **options):
    first = [DNG_VERSION, (271, "s", 0, "Test"), (272, "s", 0, "Camera"), *first_tags]
    if not pattern:
        options["photometric"] = "rgb" if planes[0].ndim == 3 else "minisblack"
        options["overwrite"] = {"PhotometricInterpretation": 34892}
    return under_thumbnail(planes, first, [*(mosaic_tags(pattern) if pattern else []), *tags],
                           **options)


def compressed_dng(plane, side=16):
    """In tiles of lossless JPEG, as Adobe's converter writes it."""
    tiles = [lossless_jpeg(plane[y:y + side, x:x + side], 16, 2)
             for y in range(0, plane.shape[0], side) for x in range(0, plane.shape[1], side)]
    return dng(iter(tiles), shape=plane.shape, dtype="u2", tile=(side, side), compression="zlib",
               overwrite={"Compression": 7})


def native(plane, make, model):
    """Uncompressed, as a NEF or an ARW may be."""
    return under_thumbnail([plane], [(271, "s", 0, make), (272, "s", 0, model)],
                           mosaic_tags("RGGB"))


def cr2(plane):
    """A preview's directory, then one whose only image is lossless JPEG."""
    def directory(tags, following):
        entries = b"".join(struct.pack("<HHII", *tag) for tag in tags)
        return struct.pack("<H", len(tags)) + entries + struct.pack("<I", following)

    names, pixels = b"Canon\0Canon EOS 5D\0", lossless_jpeg(plane, 12, 2)
    preview = [(256, 4, 1, 6), (257, 4, 1, 4), (258, 3, 1, 8), (259, 3, 1, 1), (262, 3, 1, 1),
               (271, 2, 6, 256), (272, 2, 13, 262), (273, 4, 1, 288), (279, 4, 1, 24)]
    head = b"II*\0\x10\0\0\0CR\2\0" + struct.pack("<I", 160) + directory(preview, 160)
    raw = directory([(259, 3, 1, 6), (273, 4, 1, 320), (279, 4, 1, len(pixels))], 0)
    return ((head.ljust(160, b"\0") + raw).ljust(256, b"\0") + names).ljust(320, b"\0") + pixels


def with_exif(data, **ratios):
    """Points a little-endian photo's placeholder for EXIF at a new directory of rationals."""
    numbers = {"time": 33434, "f_number": 33437, "shutter_value": 37377, "aperture_value": 37378}
    start = len(data) + 2 + 12 * len(ratios) + 4
    entries = b"".join(struct.pack("<HHII", numbers[name], 5, 1, start + 8 * i)
                       for i, name in enumerate(ratios))
    pointed = data.replace(struct.pack("<HHII", 34664, 4, 1, 0),
                           struct.pack("<HHII", 34665, 4, 1, len(data)))
    return (pointed + struct.pack("<H", len(ratios)) + entries + bytes(4) +
            b"".join(struct.pack("<II", *ratio) for ratio in ratios.values()))
