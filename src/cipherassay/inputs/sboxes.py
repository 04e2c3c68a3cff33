"""Reads an S-box as people type or save it: a table, a literal in code, rows of LaTeX, or an array."""

import contextlib
import io
import itertools
import math
import pickle
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay.errors import BadInput
from cipherassay.inputs.captures import forms
from cipherassay.inputs.captures.decoded import Unreadable
from cipherassay.support import files, parsing
from cipherassay.support.text import listed

LEAST_BITS, MOST_BITS, LARGEST_FILE = 3, 12, 1 << 20
_SIZES = [2**bits for bits in range(LEAST_BITS, MOST_BITS + 1)]

_FLOAT = r"\d+\.\d*(?:e[+-]\d+)?"
_NUMBER = rf"-?(?:{_FLOAT}|(?:0x)?[0-9a-f]+[hul]?)(?![\w.])"
_LITERAL = re.compile(rf"""[\[{{(](?:[\s,;:'"\[\]{{}}()]|{_NUMBER})*""")
_CLEANING = (
    (r"(?s)/\*.*?(?:\*/|\Z)", " "),
    (r"(?:#|//|(?<!\\)%|\.\.\.).*|\(byte\)|\bb(?=.\\x)", " "),
    (r"\\x(?=[0-9a-f]{2})|\b\d{1,2}'h", " 0x"),
    (r"(?s)\A.*?\\begin\{(?:tabular[x*]?|array)\}(?:\{(?:[^{}]|\{[^{}]*\})*\})*|\\end\{(?:tabular|array).*", " "),
    (r"\\(?:cline|cmidrule|rowcolor|cellcolor|diagbox)(?:\{[^{}]*\})+|\\multi(?:column|row)(?:\{[^{}]*\}){2}", " "),
    (r"(?m)^[-+=|:_ ]+$|[-=]>|→", " "),
)
_LOADMAT = """
import io, pickle, sys, scipy.io
pickle.dump(scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=sys.argv[1:]), sys.stdout.buffer)
"""


class Sbox(NamedTuple):
    values: NDArray[np.int64]
    form: str
    """How it was read, in words."""


def read(path: Path) -> Sbox:
    """Read the one S-box in a file. `-` is standard input."""
    with files.reading(path) as file:
        content = file.read(LARGEST_FILE + 1)
    try:
        if len(content) > LARGEST_FILE:
            raise Unreadable(f"is larger than {parsing.format_size(LARGEST_FILE)}; save the S-box by itself")
        return _checked(_of_content(content))
    except Unreadable as error:
        raise BadInput(f"{path} {error}") from None


def _of_content(content: bytes) -> Sbox:
    if content.startswith(forms.NPY):
        return _of_array(forms.npy(io.BytesIO(content)), "a .npy array")
    if content.startswith(b"MATLAB "):
        from scipy.io import whosmat

        with forms.refusing_damage("a .mat file (of version 7 or less)"):
            listing = whosmat(io.BytesIO(content))
            names = [name for name, shape, kind in listing if math.prod(shape) in _SIZES and kind != "char"]
            arrays = _mat_variables(content, names)
            return _only({name: _of_array(arrays[name], f"the variable {name}") for name in names})
    if len(content) in _SIZES and sorted(content) == list(range(len(content))):
        return Sbox(np.array(list(content)), "raw bytes")
    try:
        text = parsing.decoded_text(content).lower()
    except UnicodeDecodeError:
        raise Unreadable("is not text in UTF-8 or UTF-16, a .npy or a .mat file; save a sheet as CSV") from None
    return _of_text("\n".join(text.splitlines()))


def _mat_variables(content: bytes, names: list[str]) -> Any:
    """Read variables of a .mat file in a child process, since a damaged file can crash SciPy's reader."""
    child = subprocess.run([sys.executable, "-P", "-c", _LOADMAT, *names], input=content, capture_output=True)
    if child.returncode:
        raise Unreadable("is a .mat file whose arrays are damaged; save it again")
    return pickle.loads(child.stdout)


def _of_array(array: NDArray[Any], title: str) -> Sbox:
    if array.dtype.kind not in "uif" or not ((abs(array) < 2**32) & (array == np.floor(array))).all():
        raise Unreadable(f"holds {title} whose items are not small whole numbers")
    return Sbox(np.array(array, np.int64).ravel(), f"{title}, row by row")


def _of_text(text: str) -> Sbox:
    for pattern, replacement in _CLEANING:
        text = re.sub(pattern, replacement, text)
    if "&" in text and "\\\\" in text:  # LaTeX's rows end with two backslashes, wherever its lines do
        text = re.sub(r"\\\\(?:\[[^\]]{0,9}\])?", "\n", text.replace("\n", " "))
    text = re.sub(r"(?<!\w)\\[a-z]+|\$", " ", text)
    literals, line, counted = {}, 1, 0
    for match in _LITERAL.finditer(text):
        literal = match[0][: max(match[0].rfind("]"), match[0].rfind("}")) + 1 or match[0].rfind(")") + 1]
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        if len(re.findall(r"\w+", literal)) >= _SIZES[0]:
            place = f"line {line}"
            literals[f"{place} again" if place in literals else place] = literal
    if len(literals) < 2:
        return _of_table(next(iter(literals.values()), text))
    boxes = {place: _of_table(literal) for place, literal in literals.items()}
    return _only({place: box for place, box in boxes.items() if box.values.size in _SIZES})


def _only(boxes: Mapping[str, Sbox]) -> Sbox:
    """Return the one S-box among a file's arrays. Its inverse may follow it."""
    match list(boxes.values()):
        case [box]:
            return box
        case [box, other] if np.array_equal(np.argsort(box.values), other.values - other.values.min()):
            return box._replace(form=f"{box.form}; the first of two tables, of which the second is its inverse")
        case []:
            raise Unreadable(f"holds no array of {_SIZES[0]}, {_SIZES[1]}, ... or {_SIZES[-1]:,} numbers")
    raise Unreadable(f"holds several tables ({listed(boxes)}); save the S-box by itself")


def _of_table(text: str) -> Sbox:
    """Read rows of numbers. Titles before them, captions after them, and words that start a row are passed over."""
    rows, ended = list[list[str]](), ""
    for line in text.split("\n"):
        cells = re.findall(r"""[^\s,;:&|=\[\]{}()"'*`]+""", line)
        words = [place for place, cell in enumerate(cells) if not re.fullmatch(_NUMBER, cell)]
        if 2 * len(words) >= len(cells):
            ended = ended or (" ".join(cells) if rows else "")
        elif ended or (words and words[-1] > 2):
            raise Unreadable(f"has {(ended or cells[words[-1]])[:40]!r} among its numbers; keep only the S-box in it")
        else:
            rows.append(cells[max(words, default=-1) + 1 :])
    whole = _parsed([cell for row in rows for cell in row])
    if whole.values.size in _SIZES and np.array_equal(np.sort(whole.values), np.arange(whole.values.size)):
        return whole
    cells, headers = _without_headers(rows)
    return (box := _parsed(cells))._replace(form=box.form + (f", without {headers}" if headers else ""))


def _without_headers(rows: list[list[str]]) -> tuple[list[str], str]:
    """Return a table's cells without its row and column numbers, and words that say which were removed."""
    cells = [cell for row in rows for cell in row]
    for inputs, outputs in ((0, 1), (1, 0)):
        if len(cells) % 2 == 0 and _counts(cells[inputs::2]):
            return cells[outputs::2], "the inputs beside them"
        if len(rows) % 2 == 0 and _counts([cell for row in rows[inputs::2] for cell in row]):
            return [
                cell for row in rows[outputs::2] for cell in row
            ], f"the inputs {'below' if inputs else 'above'} them"
    dropped = []
    if len(rows) > 1 and (_counts(rows[0]) or _counts(rows[0][1:])):
        rows, dropped = rows[1:], ["the header row"]
    if rows and all(len(row) > 1 for row in rows) and _counts([row[0] for row in rows], len(rows[0]) - 1):
        rows, dropped = [row[1:] for row in rows], [*dropped, "the header column"]
    return [cell for row in rows for cell in row], listed(dropped)


def _counts(labels: Sequence[str], stride: int = 1) -> bool:
    """Say whether labels rise from 0 or 1 in steps of 1 or of the stride, in any usual base."""
    for base in (2, 10, 16):
        try:
            numbers = [int(label.removesuffix(".0").strip(".")[:16], base) for label in labels]
        except ValueError:
            continue
        steps = {other - one for one, other in itertools.pairwise(numbers)}
        if len(numbers) > 3 and numbers[0] in (0, 1) and steps in ({1}, {stride}):
            return True
    return False


def _parsed(cells: list[str]) -> Sbox:
    """Read numbers in the one base that fits them all. Where some have 0x, the others are decimal."""
    digits = "".join(cells)
    if cells and min(map(len, cells)) > MOST_BITS and re.fullmatch("[0-9a-f]+", digits):  # hex without separators
        width = next((width for width in (1, 2) if len(digits) <= width * 16**width), 3)
        cells = [f"0x{digits[at : at + width]}" for at in range(0, len(digits), width)]
    cells, base = [cell.rstrip("ul") for cell in cells], 10
    if cells and all(re.fullmatch("(0b)?[01]{3,}|0b[01]{1,2}", cell) for cell in cells):
        base = 2
    elif any(re.fullmatch("[0-9a-f]*[a-fh][0-9a-f]*", cell) for cell in cells):
        base = 16
    values = [_number(cell, base) for cell in cells]
    notation = "binary" if base == 2 else "hex" if base == 16 or any("x" in cell for cell in cells) else "decimal"
    return Sbox(np.array(values, np.int64), f"{notation} numbers, row by row")


def _number(cell: str, base: int) -> int:
    with contextlib.suppress(ValueError):
        value = float(cell) if "." in cell else int(cell.rstrip("h"), 16 if "x" in cell else base)
        if abs(value) < 2**32 and value == int(value):
            return int(value)
    raise Unreadable(f"holds {cell[:40]}, which is not a small whole number")


def _checked(box: Sbox) -> Sbox:
    values, size = box.values, box.values.size
    if size not in _SIZES:
        raise Unreadable(
            f"holds {size:,} numbers ({box.form}), but an S-box of {LEAST_BITS} to {MOST_BITS} bits has "
            f"{_SIZES[0]}, {_SIZES[1]}, ... or {_SIZES[-1]:,}; is one missing, or a header among them?"
        )
    if np.array_equal(np.sort(values), np.arange(1, size + 1)):
        return Sbox(values - 1, f"{box.form}, each less 1, since they run from 1 to {size}")
    if size == 256 and -128 <= values.min() < -64 and values.max() < 128:
        return Sbox(values % 256, f"{box.form}, as signed bytes")
    wide = np.count_nonzero(values >= size) >= size // 4  # a few values past the inputs' range are slips
    bound = 2**MOST_BITS if wide else size
    if (wrong := np.flatnonzero((values < 0) | (values >= bound))).size:
        raise Unreadable(f"holds {values[wrong[0]]} for the input {wrong[0]}, where only 0 to {bound - 1} fit")
    return box
