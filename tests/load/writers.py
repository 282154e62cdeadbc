"""Image files as bytes: through the usual libraries, or by hand where those cannot write them."""
import io
import struct
import zlib

import numpy as np
import png as pypng
import tifffile
from PIL import Image


def noise(shape, dtype=np.uint8, top=None, seed=1):
    """Random values over the type's whole range, or from 0 to `top`."""
    random = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        return (100 * random.standard_normal(shape)).astype(dtype)
    limits = np.iinfo(dtype)
    low, high = (max(limits.min, -2**40), min(limits.max, 2**40)) if top is None else (0, top)
    return random.integers(low, high, shape, endpoint=True).astype(dtype)


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def pillow(image, kind, **options):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    return written(lambda file: image.save(file, kind, **options))


def decoded(data, mode=None):
    """Pillow's reading of a file."""
    image = Image.open(io.BytesIO(data))
    return np.array(image.convert(mode) if mode else image)


def indexed(indices, palette):
    image = Image.fromarray(indices, "P")
    image.putpalette(palette.tobytes())
    return image


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags.tobytes()


def npy(array, **options):
    return written(lambda file: np.lib.format.write_array(file, array, **options))


def png(array, bits, **options):
    height, width = array.shape[:2]
    channels = array.size // (height * width)
    writer = pypng.Writer(width, height, bitdepth=bits, alpha=channels % 2 == 0,
                          greyscale=channels < 3 and "palette" not in options, **options)
    return written(lambda file: writer.write(file, array.reshape(height, -1).tolist()))


def png_chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png_by_hand(width, height, rows, bits=8, colour=0, chunks=b"", interlace=False):
    header = struct.pack(">IIBBBBB", width, height, bits, colour, 0, 0, interlace)
    return (b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + chunks +
            png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b""))


def packed(array, bits, align=1):
    """Rows of samples of any width, from the highest bit down, each padded to `align` bytes."""
    rows = []
    for row in array.reshape(len(array), -1).tolist():
        digits = "".join(format(value % 2**bits, f"0{bits}b") for value in row)
        digits += "0" * (-len(digits) % (8 * align))
        rows.append(int(digits, 2).to_bytes(len(digits) // 8, "big"))
    return b"".join(rows)


def pnm(array, maxval, text=False):
    kind = (2 if array.ndim == 2 else 3) + (0 if text else 3)
    header = f"P{kind}\n# a comment\n{array.shape[1]} {array.shape[0]}\n{maxval}\n".encode()
    if text:
        return header + " ".join(map(str, array.ravel())).encode() + b"\n"
    return header + array.astype(">u2" if maxval > 255 else "u1").tobytes()


def pfm(array, order="<", scale=1):
    header = f"P{'f' if array.ndim == 2 else 'F'}\n{array.shape[1]} {array.shape[0]}\n"
    header += f"{-scale if order == '<' else scale}\n"
    return header.encode() + array[::-1].astype(order + "f4").tobytes()


def bmp(width, height, bits, pixels, palette=None, compression=0, masks=(), header_bytes=40):
    colours = b"" if palette is None else b"".join(
        bytes([*colour[::-1], 0][:3 if header_bytes == 12 else 4]) for colour in palette.tolist())
    if header_bytes == 12:
        header = struct.pack("<IHHHH", 12, width, height, 1, bits)
    else:
        header = struct.pack(f"<IiiHHI12xI4x{len(masks)}I", header_bytes, width, height, 1, bits,
                             compression,
                             len(colours) // 4, *masks).ljust(header_bytes, b"\0")
    start = 14 + len(header) + len(colours)
    return b"BM" + struct.pack("<I4xI", start + len(pixels), start) + header + colours + pixels


def tga(width, height, kind, bits, pixels, descriptor=0x20, palette=b"", first_colour=0):
    return struct.pack("<BBBHHB4xHHBB", 0, bool(palette), kind, first_colour,
                       len(palette) // 3, 24 * bool(palette), width, height, bits,
                       descriptor) + palette + pixels


def hdr(resolution, pixels, header="", kind="rgbe"):
    text = f"#?RADIANCE\n{header}FORMAT=32-bit_rle_{kind}\n\n{resolution}\n"
    return text.encode() + bytes(pixels)


def gif_frame(indices, left=0, top=0, disposal=0, transparent=None, codes=None):
    """One frame of 7-bit indices. Clearing before each keeps every LZW code one byte long."""
    codes = codes or bytes(code for index in indices.ravel() for code in (128, index)) + b"\x81"
    blocks = b"".join(
        bytes([len(codes[at:at + 255])]) + codes[at:at + 255] for at in range(0, len(codes), 255))
    flags = disposal << 2 | (transparent is not None)
    return (struct.pack("<3sB2xBx", b"!\xf9\x04", flags, transparent or 0) +
            struct.pack("<cHHHHBB", b",", left, top, *indices.shape[::-1], 0, 7) + blocks + b"\0")


def gif(width, height, *frames):
    """A GIF whose colour n is the grey n, on a background of 99."""
    greys = bytes(index for index in range(128) for _ in range(3))
    return b"GIF89a" + struct.pack("<HHBBx", width, height, 0x86,
                                   99) + greys + b"".join(frames) + b";"


def tiff(array, **options):
    return written(lambda file: tifffile.imwrite(file, array, **options))


def tiff_by_hand(width, height, bits, pixels, tags=None, order="<", following=0):
    """One directory, then one strip. `tags` maps numbers to an integer, a list of them or bytes."""
    usual = {256: width, 257: height, 258: [bits], 262: [1], 273: 0, 279: len(pixels)}
    tags = {**usual, **(tags or {})}
    start = 8 + 2 + 12 * len(tags) + 4
    fields = {}
    for tag, value in tags.items():
        if isinstance(value, bytes):
            fields[tag] = 2, len(value) + 1, value + b"\0"
        elif isinstance(value, list):
            fields[tag] = 3, len(value), struct.pack(f"{order}{len(value)}H", *value)
        else:
            fields[tag] = 4, 1, struct.pack(order + "I", value)
    outside = sum(len(data) for _, _, data in fields.values() if len(data) > 4)
    fields[273] = 4, 1, struct.pack(order + "I", start + outside)
    entries = values = b""
    for tag, (kind, count, data) in sorted(fields.items()):
        if len(data) > 4:
            data, values = struct.pack(order + "I", start + len(values)), values + data
        entries += struct.pack(order + "HHI4s", tag, kind, count, data)
    return ((b"II" if order == "<" else b"MM") + struct.pack(order + "HIH", 42, 8, len(tags)) +
            entries + struct.pack(order + "I", following) + values + pixels)


def fits(*units):
    from astropy.io import fits as astropy_fits
    return written(astropy_fits.HDUList(list(units)).writeto)


def tiled_fits(array, codec="RICE_1", tile_shape=None, **options):
    import astropy
    from astropy.io.fits import CompImageHDU, PrimaryHDU
    if tile_shape and astropy.utils.minversion(astropy, "5.3"):
        options["tile_shape"] = tile_shape
    elif tile_shape:
        options["tile_size"] = tile_shape[::-1]
    return fits(PrimaryHDU(), CompImageHDU(array, compression_type=codec, **options))


def fits_by_hand(bitpix, shape, data, **keywords):
    cards = {
        "SIMPLE": "T",
        "BITPIX": bitpix,
        "NAXIS": len(shape),
        **{f"NAXIS{axis}": size
           for axis, size in enumerate(shape[::-1], 1)},
        **keywords
    }
    header = "".join(f"{key:8}= {value:>20}".ljust(80) for key, value in cards.items()) + "END"
    return header.ljust(2880).encode() + data + bytes(-len(data) % 2880)


def text(array, delimiter=","):
    return "".join(delimiter.join(map(repr, row)) + "\n" for row in array.tolist())


def exr_by_hand(plane):
    """Uncompressed halves in the channel Y, for where the build's write-exr is not at hand."""
    height, width = plane.shape
    window, one = struct.pack("<4i", 0, 0, width - 1, height - 1), struct.pack("<f", 1)
    attributes = [("channels", "chlist", b"Y\0" + struct.pack("<4i", 1, 0, 1, 1) + b"\0"),
                  ("compression", "compression", b"\0"), ("dataWindow", "box2i", window),
                  ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", one), ("screenWindowWidth", "float", one)]
    head = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    rows = [struct.pack("<2i", y, 2 * width) + plane[y].astype("<f2").tobytes()
            for y in range(height)]
    offsets = len(head) + 8 * height + len(rows[0]) * np.arange(height, dtype="<i8")
    return head + offsets.tobytes() + b"".join(rows)
