"""CHECKSUM and DATASUM, as Astropy writes them."""
import numpy as np
import pytest
from astropy.io import fits

import writers as w
from support import run

IMAGE = w.noise((21, 30), "i2")
BLOCK = 2880


def summed(*units):
    return w.written(lambda file: fits.HDUList(list(units)).writeto(file, checksum=True))


def flipped_at(data, offset):
    changed = bytearray(data)
    changed[offset] ^= 1
    return bytes(changed)


def plain():
    return summed(fits.PrimaryHDU(IMAGE, fits.Header({"OBJECT": "Vega"})))


def test_sums_that_hold_pass_in_silence(reader):
    for data in (plain(), plain()[:BLOCK + IMAGE.nbytes],
                 summed(fits.PrimaryHDU(), fits.CompImageHDU(IMAGE))):
        reader.gives(data, IMAGE[::-1])
        assert reader.warnings == ""


def test_changed_pixels_are_refused_in_their_own_unit_only(reader):
    reader.refuses(flipped_at(plain(), BLOCK + 99), "do not match their DATASUM")
    data = flipped_at(summed(fits.PrimaryHDU(IMAGE), fits.ImageHDU(IMAGE)), 3 * BLOCK)
    reader.gives(data, IMAGE[::-1])
    reader.refuses(data, "DATASUM", "--frame", 1)
    tiled = summed(fits.PrimaryHDU(), fits.CompImageHDU(IMAGE))
    reader.refuses(flipped_at(tiled, len(tiled) - BLOCK + 500), "DATASUM")


def test_an_edited_header_draws_a_warning(reader):
    reader.gives(plain().replace(b"Vega", b"Mira"), IMAGE[::-1])
    assert "the header was changed" in reader.warnings


def test_without_a_datasum_either_part_may_have_changed(reader):
    unit = fits.PrimaryHDU(IMAGE)
    unit.add_checksum(override_datasum=True)
    data = w.fits(unit)
    assert b"DATASUM" not in data
    reader.info(data)
    assert reader.warnings == ""
    reader.info(flipped_at(data, BLOCK))
    assert "the header or the pixels were changed" in reader.warnings


@pytest.mark.parametrize("checksum, datasum", [("' '", "' '"), ("'0000000000000000'", "'0'")])
def test_placeholders_are_no_sums(reader, checksum, datasum):
    reader.gives(w.fits_by_hand(8, (1, 1), b"\7", CHECKSUM=checksum, DATASUM=datasum), [[7]])
    assert reader.warnings == ""


def test_a_large_cube_is_verified_only_when_it_is_read_through(reader):
    data = flipped_at(summed(fits.PrimaryHDU(np.ones((130, 512, 512), "u1"))), BLOCK)
    assert "not verified" in reader.info(data, "--frame", 129)["notes"]
    done = run("stats", "--frame", "all", reader.path)
    assert done.returncode == 1 and b"DATASUM" in done.stderr
