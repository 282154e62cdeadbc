"""`info --header` lists what each format's own library wrote."""
import numpy as np
import pytest
import tifffile
from astropy.io import fits
from PIL import Image, PngImagePlugin

from support import table

PIXELS = np.arange(12, dtype=np.uint8).reshape(3, 4)


def header(path, *options):
    return {(row["key"], row["value"]) for row in table("info", "--header", *options, path)}


@pytest.mark.parametrize("options", [{}, {"bigtiff": True, "byteorder": ">"}])
def test_tiff(tmp_path, options):
    with tifffile.TiffWriter(tmp_path / "a", **options) as file:
        file.write(PIXELS, description="first", resolution=(2.5, 4), metadata=None, extratags=[
            (34682, "s", 0, "[Beam]\r\nHV=5000\r\n[Scan]\r\nPixelWidth=1e-9\r\n"),
            (65000, "h", 2, (7, -1)), (65001, "B", 100, bytes(100))])
        file.write(PIXELS, description="second", metadata=None)
    assert header(tmp_path / "a") >= {
        ("ImageWidth", "4"), ("ImageDescription", "first"), ("XResolution", "2.5"),
        ("FEI.Beam.HV", "5000"), ("Tag65000", "7 -1"), ("Tag65001", "(100 bytes)")}
    assert ("ImageDescription", "second") in header(tmp_path / "a", "--frame", "1")


def test_fits(tmp_path):
    long = "it's long, " * 20 + "and ends"
    first = fits.PrimaryHDU(header=fits.Header({"OBSERVER": "O'Neil", "NOTE": long, "NONE": None}))
    first.header["HIERARCH ESO DET GAIN"] = 1.5
    first.header["HISTORY"] = "flat = fielded"
    second = fits.ImageHDU(PIXELS, fits.Header({"CCD-TEMP": -30}))
    fits.HDUList([first, second]).writeto(tmp_path / "a")
    assert header(tmp_path / "a") >= {
        ("OBSERVER", "O'Neil"), ("NOTE", long), ("NONE", ""), ("ESO DET GAIN", "1.5"),
        ("HISTORY", "flat = fielded"), ("CCD-TEMP", "-30")}


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_exif(tmp_path, name):
    exif = Image.Exif()
    exif[271] = "Maker"
    exif[34665] = {33434: 0.25}
    Image.fromarray(PIXELS).save(tmp_path / name, exif=exif.tobytes())
    assert header(tmp_path / name) >= {("Make", "Maker"), ("ExposureTime", "0.25")}


def test_png(tmp_path):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Plain", "5 µm")
    texts.add_text("Packed", "z" * 5000, zip=True)
    texts.add_itxt("Wide", "λ", "el", "Κλειδί")
    texts.add_itxt("Both", "λ" * 99, zip=True)
    Image.fromarray(PIXELS).save(tmp_path / "a.png", pnginfo=texts, dpi=(254, 127))
    assert header(tmp_path / "a.png") >= {("Plain", "5 µm"), ("Packed", "z" * 5000), ("Wide", "λ"),
                                          ("Both", "λ" * 99), ("pHYs", "10000 5000 1")}


@pytest.mark.parametrize("name, options, row", [
    ("a.gif", {"comment": b"a note"}, ("Comment", "a note")),
    ("a.jpg", {"dpi": (72, 96)}, ("JFIF.Density", "72 96")),
    ("a.tga", {"id_section": b"a note"}, ("ImageID", "a note")),
    ("a.bmp", {"dpi": (254, 254)}, ("XPelsPerMeter", "10000"))])
def test_small_formats(tmp_path, name, options, row):
    Image.fromarray(PIXELS).save(tmp_path / name, **options)
    assert row in header(tmp_path / name)


@pytest.mark.parametrize("data, rows", [
    (b"P5\n# gain 2\n1 1\n255\n#", {("Comment", "gain 2")}),
    (b"#?RADIANCE\npfilt\nEXPOSURE=2\n\n-Y 1 +X 1\n\x80\x80\x80\x80",
     {("Comment", "pfilt"), ("EXPOSURE", "2")}),
    (b"# gain: 2\n# dark\n5,9\n3,1\n", {("gain", "2"), ("Comment", "dark")}),
    (b"ncols 2\nnrows 1\ncellsize 5\n7 8\n", {("ncols", "2"), ("nrows", "1"), ("cellsize", "5")}),
    (b"5,9\n3,1\n", set())])
def test_headers_of_text(tmp_path, data, rows):
    (tmp_path / "a").write_bytes(data)
    assert header(tmp_path / "a") == rows
