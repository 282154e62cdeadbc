import numpy as np
import pytest

import writers as w

NAN = np.nan
MATRIX = np.array([[10.5, -20.25, 1234.5], [0.001, 7, 3e-07], [13, 2500, 200]])
CLEAN = w.text(MATRIX)
COMMAS = w.text(MATRIX, ";").replace(".", ",")
SAVED_AS = {
    "clean":
    CLEAN,
    "semicolons":
    w.text(MATRIX, ";"),
    "tabs":
    w.text(MATRIX, "\t"),
    "aligned":
    "  " + w.text(MATRIX, "  \t "),
    "padded":
    w.text(MATRIX, " , "),
    "decimal commas":
    COMMAS,
    "decimal commas and tabs":
    COMMAS.replace(";", "\t"),
    "decimal commas and spaces":
    COMMAS.replace(";", " "),
    "decimal commas in quotes":
    "".join('"' + line.replace(";", '","') + '"\n' for line in COMMAS.split()),
    "thousands":
    COMMAS.replace("1234", "1.234").replace("2500", "2\u00a0500"),
    "typographic minus":
    CLEAN.replace("-", "\u2212"),
    "crlf":
    CLEAN.replace("\n", "\r\n"),
    "cr":
    CLEAN.replace("\n", "\r"),
    "no last line break":
    CLEAN.rstrip(),
    "empty rows":
    "\n,,\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "titles":
    'sep=,\nBeam 3; exposure 1,5 ms\n"Width",3\nPixel size,3.45,um\n\nA,B,C\n' + CLEAN,
    "comments and a footer":
    "# 1,2,3\n" + CLEAN + "End of data\n",
    "imagej results":
    " \tX0\tX1\tX2\n" + "".join(f"{y}\t{line}"
                                for y, line in enumerate(w.text(MATRIX, "\t").splitlines(True), 1)),
    "row labels":
    "".join(f"Y{y},{line}" for y, line in enumerate(CLEAN.splitlines(True))),
    "pandas":
    ",0,1,2\n" + "".join(f"{y},{line}" for y, line in enumerate(CLEAN.splitlines(True))),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_same_as_a_clean_file(reader, form):
    assert reader.gives(SAVED_AS[form].encode(), MATRIX)["format"] == "text"
    assert reader.warnings == ""


@pytest.mark.parametrize("encoding, mark", [
    ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("cp1252", ""),
])
def test_encodings(reader, encoding, mark):
    reader.gives((mark + COMMAS).encode(encoding), MATRIX)
    info = reader.gives((mark + "Größe in µm\r\n" + COMMAS).encode(encoding), MATRIX)
    assert info["notes"] == "1 line of text above skipped; decimal commas"


def test_utf_16_that_is_cut_off(reader):
    reader.refuses("1,2\n".encode("utf-16")[:-1], "UTF-16 text, but is cut off")


@pytest.mark.parametrize("text, expected, sample", [
    ("7", [[7]], "u8"),
    ("1,5\n2,5\n", [[1, 5], [2, 5]], "u8"),
    ("1,234\n5,678\n", [[1, 234], [5, 678]], "u16"),
    ("1.234\t5.678\n", [[1.234, 5.678]], "f64"),
    ("1,234;5,678\n", [[1.234, 5.678]], "f64"),
    ("1,234\t0,500\n", [[1.234, 0.5]], "f64"),
    ("1,234\t1,000,000\n", [[1234, 1000000]], "f32"),
    ("-1\n0.5\n", [[-1], [0.5]], "f32"),
    ("4000000001 1\n", [[4000000001, 1]], "f64"),
    (",2,\n4,,6\n", [[NAN, 2, NAN], [4, NAN, 6]], "f32"),
    ("#N/A\tNaN\t1\n-inf\tNA\t2\n", [[NAN, NAN, 1], [NAN, NAN, 2]], "f32"),
])
def test_values_and_the_smallest_sample(reader, text, expected, sample):
    assert reader.gives(text.encode(), expected)["sample"] == sample


@pytest.mark.parametrize("text, cause", [
    ("1,234\t987\n", "line 1: '1,234' is ambiguous"),
    ("1.234;987\n", "line 1: '1.234' is ambiguous"),
    ("1.5;2\n3;4,5\n", "'4,5' in line 2 a decimal comma"),
    ("1,2,3\n4,5\n", "line 2 has 2 cells where another has 3"),
    ("1,2,3\n4,5,", "may be cut off"),
    ("1,2,3\n4,5e", "line 2, cell 2: '5e'"),
    ("1,2,3\n4,x,6\n7,8,9\n", "line 2, cell 2: 'x' is not a number"),
    ("1,2O,3\n4,5,6\n", "line 1, cell 2: '2O'"),
    ("1O,2\n4,5\n", "line 1, cell 1: '1O'"),
    ("1,2,3\n4,5,1e999\n", "'1e999'"),
    ("1,2,3\nSum,2,3\n", "'Sum'"),
    ("1,2\nFrame 2\n3,4\n", "line 2"),
    ("Dear reader,\nthis is a letter.\n", "without rows of numbers"),
])
def test_what_is_ambiguous_or_wrong_is_named(reader, text, cause):
    reader.refuses(text.encode(), cause)


@pytest.mark.parametrize("text, expected, warning", [
    ("1,2\n,\n3,4\n", [[1, 2], [3, 4]], "rows of empty cells"),
    ("9007199254740993\n", [[2**53]], "rounded"),
])
def test_a_guess_draws_a_warning(reader, text, expected, warning):
    reader.gives(text.encode(), expected)
    assert warning in reader.warnings
