"""Whatever a user's file or key holds, its reader gives a value or one clear error."""

import io
import math
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from strategies import noise, value_or_one_line

from cipherassay.checks.metrics import given_key
from cipherassay.errors import BadInput
from cipherassay.inputs import answers, images, quoted
from cipherassay.report import style_file
from cipherassay.schemes import secrets

CHECKS = ("entropy", "npcr")
SECRETS = secrets.declared({"x0": (0.1, 0.9), "skip": range(500, 1000, 2)}, "Mine")


def edited(original: str, *pieces: str):
    """A valid text, in which a few short spans are replaced by these pieces or by any text."""

    def apply(edits):
        text = original
        for at, length, piece in edits:
            text = text[:at] + piece + text[at + length :]
        return text

    piece = st.sampled_from([*pieces, *'\n\r\0,;="%#', "", "1e999", "nan", "-", "٣", "9" * 5000]) | st.text(max_size=4)
    return st.lists(st.tuples(st.integers(0, len(original)), st.integers(0, 6), piece), max_size=4).map(apply)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "BMP", "PPM", "TIFF"])
@given(
    edits=st.lists(st.tuples(st.integers(0, 255), st.integers(0, 255)), max_size=4), cut=st.none() | st.integers(0, 800)
)
def test_a_damaged_image(tmp_path, form, edits, cut):
    Image.frombytes("RGB", (16, 16), noise(768)).save(saved := io.BytesIO(), form)
    content = bytearray(saved.getvalue())
    for at, value in edits:
        content[at] = value
    (file := tmp_path / "image").write_bytes(content[:cut])
    if (found := value_or_one_line(lambda: images.load(file))) is not None:
        assert found.planes.dtype == np.uint8 and found.planes.ndim == 3 and len(found.planes) in (1, 3)
    assert found is not None or edits or cut is not None


@given(edited('cite,scheme,image,channel,entropy,npcr\nwu13,"Wu",lena,r,"7.997","99.6%"\n', "check", "value", "1,234"))
def test_an_edited_file_of_quoted_values(tmp_path, text):
    (file := tmp_path / "quoted.csv").write_text(text, "utf-8")
    for each in value_or_one_line(lambda: quoted.read(file, CHECKS)) or ():
        assert each.check in CHECKS and math.isfinite(each.value) and each.rounding > 0


def test_a_row_of_totals_is_no_paper(tmp_path):
    (file := tmp_path / "quoted.csv").write_text("cite,entropy\nwu13,7.9\nTotal,7.9\n")
    with pytest.raises(BadInput, match="line 3: Total seems to sum up"):
        quoted.read(file, CHECKS)


def test_names_of_images_match_however_their_accents_are_stored():
    assert images.stem("Le\u0301na.PNG") == images.stem("léna")


@given(edited("[L = 2]\nLen = 8\nKey = 0001\nMsg = d3\nMD = 2896\n\nLen = 0\nMsg = 00\nMD = e3b0\n", "FAIL", "Tag"))
def test_an_edited_file_of_known_answers(tmp_path, text):
    (file := tmp_path / "answers.rsp").write_text(text, "utf-8")
    for each in value_or_one_line(lambda: answers.read(file)) or ():
        assert 1 <= each.line <= len(text.splitlines()) and all(isinstance(field, bytes | None) for field in each[1:])


@given(edited('font.family: serif\nfigure.figsize: 3.5, 2.5\naxes.facecolor: "#eeeeee"\n', ":", "cycler("))
def test_an_edited_style(tmp_path, text):
    (file := tmp_path / "mine.mplstyle").write_text(text, "utf-8")
    assert (value_or_one_line(lambda: style_file.read(file)) or {}).keys() <= matplotlib.rcParams.keys()


def test_a_librarys_complaint_about_an_image_takes_one_line(tmp_path):
    (file := tmp_path / "image.ppm").write_bytes(b"P6\n16 +6\n255\n" + noise(768))
    assert value_or_one_line(lambda: images.load(file)) is None


@given(edited("x0=0.3,skip=700", "x0=", "0x2bc", "inf"))
def test_an_edited_key_of_numbers(text):
    if key := value_or_one_line(lambda: given_key.parsed(text, SimpleNamespace(name="Mine", secrets=SECRETS))):
        assert 0.1 <= key["x0"] <= 0.9 and key["skip"] in range(500, 1000, 2)


@given(edited("00 01 02 ff", "0x", "ab"))
def test_an_edited_key_of_bytes(text):
    key = value_or_one_line(lambda: given_key.parsed(text, SimpleNamespace(name="Mine", secrets=(), key_size=4)))
    assert key is None or len(key) == 4
