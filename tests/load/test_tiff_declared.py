"""What a TIFF declares about its values and its pixel size."""
import numpy as np
import pytest
import tifffile

import writers as w

X = np.array([1, 20, 100, 199, 255])
GREY = w.noise((5, 7))


def calibrated(array, function, *coefficients, unit="Gray Value", more="", **options):
    lines = "".join(f"c{index}={value!r}\n" for index, value in enumerate(coefficients))
    text = f"ImageJ=1.54f\ncf={function}\n{lines}vunit={unit}\n{more}"
    return w.tiff(array, description=text, metadata=None, **options)


@pytest.mark.parametrize("function, coefficients, expected", [
    (0, (0.5, -0.25), 0.5 - X / 4),
    (1, (1, 2, 3), 1 + 2 * X + 3 * X**2),
    (2, (1, 2, 3, 4e-5), 1 + 2 * X + 3 * X**2 + 4e-5 * X**3),
    (3, (1, 2, 3, 4, 5), np.polyval([5, 4, 3, 2, 1], X)),
    (4, (2, 0.01), 2 * np.exp(X / 100)),
    (5, (3, 0.5), 3 * np.sqrt(X)),
    (6, (2, 3), 2 * np.log(3 * X)),
    (7, (1, 2, 50, 9), 9 - 8 / (1 + (X / 50)**2)),
    (8, (10, 3, 2, 40), 3 * np.maximum(X - 10, 0)**2 * np.exp(-(X - 10) / 40)),
    (9, (1, 2, 10), [np.nan, *(1 + 2 * np.log(X[1:] - 10))]),
    (10, (10, 2, 3, 200), [0, *(3 * np.sqrt((X[1:4] - 10) / (200 - X[1:4]))), 0]),
    (11, (5, 0.02, 1), 5 * np.exp(-X / 50) + 1),
    (12, (1, 9, 100, 30), 1 + 8 * np.exp(-(X - 100)**2 / 1800)),
    (13, (5, 0.02, 1), 6 - 5 * np.exp(-X / 50)),
    (21, (), np.log10(255 / X)),
])
def test_each_imagej_function(reader, function, coefficients, expected):
    data = calibrated(np.uint8([X]), function, *coefficients)
    assert "ImageJ's calibration" in reader.measures(data, expected)["notes"]
    assert reader.warnings == ""


def test_imagej_signed_16_bit_sums_exactly(reader):
    data = calibrated(np.uint16([[31783, 0, 65535]]), 0, -32768.0, 1.0)
    assert reader.measures(data, [-985, -32768, 32767])["full_scale"] == "32767"
    reader.measures(data, [-985, -32768, 32767], "--linear")
    assert reader.gives(data, [[31783, 0, 65535]], "--as-stored")["notes"] == ""
    stored = w.noise((700, 900), "u2")
    reader.path.write_bytes(calibrated(stored, 0, -32768.0, 1.0))
    for device in ("host", "cpu"):
        total = reader.table("stats", "--device", device)[0]["sum"]
        assert total == str((stored.astype(int) - 32768).sum())


def test_imagej_does_not_shift_signed_samples_twice(reader):
    reader.gives(calibrated(np.int16([[-985, 7]]), 0, -32768.0, 1.0), [[-985, 7]])


@pytest.mark.parametrize("orientation, turn", [(3, 2), (6, -1)])
def test_calibration_of_many_bands_that_are_turned(reader, orientation, turn):
    stored = w.noise((701, 900), "u2")
    data = calibrated(stored, 0, 0.5, 0.25, extratags=[(274, "H", 1, orientation)])
    reader.gives(data, np.rot90(0.5 + stored / 4, turn))


def test_imagej_zero_clip_unit_and_inverted_density(reader):
    data = calibrated(np.uint8([X]), 0, -50, 1, unit=r"\u00B5g/m\u00B2", more="zeroclip=true\n")
    assert "values in µg/m²" in reader.gives(data, [np.maximum(X - 50, 0)])["notes"]
    density = np.log10(255 / np.array([254, 235, 155, 56, 0.5]))
    falling = np.tile(np.arange(255, -1, -1, dtype="u2") * 256, (3, 1))
    for shown in (dict(photometric="miniswhite"), dict(photometric="palette", colormap=falling)):
        reader.gives(calibrated(np.uint8([X]), 21, **shown), [density])


def test_what_imagej_does_not_calibrate(reader):
    for data in (calibrated(np.float32([X]), 0, 5, 2), calibrated(np.uint8([X]), 20, unit="K")):
        reader.gives(data, [X])
        assert "calibrat" not in reader.warnings
    for data in (calibrated(np.uint8([X]), 7, 1, 2), calibrated(np.uint8([X]), 99, 1, 2)):
        reader.gives(data, [X])
        assert "unknown or incomplete" in reader.warnings


def gel_tags(encoding, scale):
    return [(33445, "I", 1, encoding), (33446, "2I", 1, scale), (33452, "s", 0, "Counts")]


@pytest.mark.parametrize("encoding, scale, expected", [
    (2, (1, 400), [900, 65535**2 / 400]),
    (2, (7, 7), [360000, 65535**2]),
    (128, (3, 2), [900, 98302.5]),
    (128, (1, 1), [600, 65535]),
])
def test_gel(reader, encoding, scale, expected):
    stored = np.uint16([[600, 65535]])
    data = w.tiff(stored, photometric="miniswhite", extratags=gel_tags(encoding, scale))
    assert "values in Counts" in reader.measures(data, expected)["notes"]
    reader.gives(data, [expected], "--linear")
    reader.gives(data, stored, "--as-stored")


def pages(*options):

    def write(file):
        with tifffile.TiffWriter(file) as writer:
            for page in options:
                writer.write(GREY, metadata=None, **page)

    return w.written(write)


def test_gel_tags_in_a_second_directory_and_a_scale_over_zero(reader):
    reader.gives_frames(pages({}, dict(extratags=gel_tags(2, (1, 4)))), [GREY**2.0 / 4])
    reader.refuses(pages(dict(extratags=gel_tags(2, (1, 0)))), "scale of its gel values")


def ramp(colour, count=256, step=257, gamma=1):
    return (np.outer(colour, np.linspace(0, 1, count)**gamma).round() * step).astype("u2")


@pytest.mark.parametrize("dtype, colormap", [
    ("u1", ramp((0, 255, 0))),
    ("u1", ramp((255, 140, 13), step=256)),
    ("u1", ramp((0, 90, 200), step=1)),
    ("u1", ramp((255, 0, 255), gamma=0.5)),
    ("u2", ramp((65535, 65535, 65535), 65536, 1)),
    ("u2", ramp((255, 140, 13), 65536)),
])
def test_a_palette_of_one_ramp_is_for_display(reader, dtype, colormap):
    indices = w.noise((1, 50), dtype)
    data = w.tiff(indices, photometric="palette", colormap=colormap)
    assert "for display not applied" in reader.measures(data, indices[0])["notes"]


@pytest.mark.parametrize("colormap", [
    ramp((0, 255, 0))[:, ::-1],
    ramp((255, 0, 0), gamma=0.5) + ramp((0, 255, 0), gamma=2),
    ramp((255, 0, 0), gamma=1e-9),
], ids=["falling", "changing hue", "two colours"])
def test_any_other_palette_is_looked_up(reader, colormap):
    reader.gives(w.tiff(GREY, photometric="palette", colormap=colormap), (colormap.T >> 8)[GREY])


def pixel_size(info):
    return info["pixel_width"], info["pixel_height"], info["unit"]


def imagej(unit, resolution, resolution_unit="NONE"):
    return w.tiff(GREY, description=f"ImageJ=1.51s\nunit={unit}\n", metadata=None,
                  resolution=(resolution, resolution), resolutionunit=resolution_unit)


def test_micro_manager_counts_pixels_a_centimetre(reader):
    info = reader.info(imagej("um", (15384615, 1000), "CENTIMETER"))
    assert (float(info["pixel_height"]), info["unit"]) == (pytest.approx(0.65), "um")
    assert pixel_size(reader.info(imagej("um", (500, 1), "CENTIMETER"))) == ("20", "20", "um")
    overflowed = (2**32 - 1, 1)
    for data in (imagej("um", overflowed, "CENTIMETER"), imagej("cm", overflowed, "CENTIMETER"),
                 w.tiff(GREY, resolution=(overflowed, overflowed), resolutionunit="CENTIMETER")):
        assert pixel_size(reader.info(data)) == ("", "", "")


def test_imagej_units_that_are_no_lengths(reader):
    assert pixel_size(reader.info(imagej(r"\u00B0", (4, 1)))) == ("0.25", "0.25", "deg")
    assert "pixel size not used: its unit" in reader.info(imagej("1/nm", (4, 1)))["notes"]


def ome(*images):
    return ('<?xml version="1.0" encoding="UTF-8"?><OME UUID="urn:uuid:1" '
            'xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">' +
            "".join(f"<Image>{image}</Image>" for image in images) + "</OME>")


def described(text):
    return w.tiff_by_hand(7, 5, 8, GREY.tobytes(), {270: text.encode("latin-1")})


@pytest.mark.parametrize("pixels", [
    '<Pixels PhysicalSizeX="0.5" PhysicalSizeXUnit="&#x00B5;m"/>',
    '<Pixels PhysicalSizeX="0.5" PhysicalSizeXUnit="µm"/>',
    "<Pixels\r\n\tID='a>b' PhysicalSizeX = '0.5'/>",
    '<!-- <Pixels PhysicalSizeX="9"/> --><o:Pixels xmlns:o="urn:o" PhysicalSizeX="5E-1"/>',
])
def test_ome_however_it_is_written(reader, pixels):
    assert pixel_size(reader.info(described(ome(pixels)))) == ("0.5", "0.5", "um")


def test_each_ome_image_has_its_own_pixel_size(reader):
    text = ome(
        '<Pixels PhysicalSizeX="9"><TiffData><UUID>urn:uuid:2</UUID></TiffData></Pixels>',
        '<Pixels PhysicalSizeX="2"><TiffData IFD="2"><UUID>urn:uuid:1</UUID></TiffData></Pixels>',
        '<Pixels PhysicalSizeX="0.5"><TiffData IFD="0" PlaneCount="2"/></Pixels>',
        '<Pixels><TiffData IFD="3"/></Pixels>')
    data = pages(dict(description=text), {}, {}, {})
    widths = [reader.info(data, "--frame", frame)["pixel_width"] for frame in range(4)]
    assert widths == ["0.5", "0.5", "2", ""]


@pytest.mark.parametrize("text, cause", [
    (ome('<Pixels PhysicalSizeX="1"/>', '<Pixels PhysicalSizeX="2"/>'), "images differ"),
    (ome('<Pixels PhysicalSizeX="1" PhysicalSizeXUnit="nm" PhysicalSizeY="1"/>'), "units"),
    (ome('<Pixels PhysicalSizeX="1,5"/>'), "not a number"),
    (ome('<Pixels PhysicalSizeX="1">'), "malformed"),
], ids=range(4))
def test_an_ome_pixel_size_that_cannot_be_used_is_noted(reader, text, cause):
    info = reader.info(described(text))
    assert pixel_size(info) == ("", "", "") and cause in info["notes"]
