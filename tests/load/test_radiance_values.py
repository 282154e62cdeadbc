"""The values of a Radiance picture, as Radiance itself decodes them."""
import pytest

import writers as w

GREY = [0x80, 0x80, 0x80, 0x81]  # 128.5 / 128


def picture(header="", pixel=GREY, kind="rgbe"):
    return w.hdr("-Y 1 +X 1", pixel, header, kind)


def test_a_mantissa_is_the_middle_of_its_step_but_exponent_0_is_black(reader):
    reader.measures(w.hdr("-Y 1 +X 2", GREY + [9, 9, 9, 0]), [1.00390625, 0])


@pytest.mark.parametrize("header", [
    "EXPOSURE=0.25\n",
    "EXPOSURE= 5e-01\r\nEXPOSURE=0.5 \n",
    "input.hdr:\n\tEXPOSURE=7\n\tCOLORCORR=2 2 2\nEXPOSURE=0.25\n",
])
def test_exposure_is_divided_out(reader, header):
    assert "EXPOSURE of 0.25 divided out" in reader.measures(picture(header), [4.015625])["notes"]
    reader.measures(picture(header), [1.00390625], "--as-stored")


def test_colour_correction_is_divided_out(reader):
    data = picture("COLORCORR=2 1 0.5\nEXPOSURE=3\nCOLORCORR= 1 5 1\n")
    info = reader.gives(data, [[[1.00390625 / divisor for divisor in (6, 15, 1.5)]]])
    assert "COLORCORR divided out" in info["notes"]


def test_xyze_gives_y(reader):
    pixel = [0x40, 0x80, 0xc0, 0x81]
    assert reader.measures(picture("", pixel, "xyze"), [1.00390625])["channels"] == "1"
    reader.measures(picture("EXPOSURE=2\nCOLORCORR=3 4 5\n", pixel, "xyze"), [1.00390625 / 8])


@pytest.mark.parametrize("line", ["EXPOSURE=0", "EXPOSURE=-1", "EXPOSURE=1,5", "COLORCORR=1 1"])
def test_a_factor_that_cannot_be_divided_out_is_named(reader, line):
    reader.refuses(picture(line + "\n"), line.split("=")[0] + " is not a positive number")
