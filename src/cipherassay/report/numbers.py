"""Turns a table's cells into plain numbers for its CSV file. A spread, a mark or a second number gets a column."""

import re
from collections.abc import Sequence

from cipherassay.report.latex import INDENT

_NUMBER = r"[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf)"
_FORMS = [
    re.compile(form.replace("#", _NUMBER))
    for form in (
        r"(?P<chance>≈)?(?P<value>#)(?: ± (?P<sd>#))? ?(?P<mark>\*+)?",
        r"(?P<value>#) \((?P<ideal>#)\)",
        r"(?P<value>\d+) × (?P<height>\d+)",
        r"(?:≥ )?(?P<value>#)(?: to (?P<upper>#))?",
        r"(?P<value>\d+)/(?P<of>\d+)(?: \((?P<uniformity>#)\))?(?: (?P<mark>\*))?",
    )
]
"""The forms in which the sections write numbers. Each group but `value` gets a column, headed with its name."""
SD, P = f"{INDENT}± SD", f"{INDENT}p"
"""The labels of rows that belong to the row above."""
_STACKED = {SD: " sd", P: " p"}
_WORDS = {"yes": "1", "no": "0", "< 1e-300": "0"}


def table(cells: Sequence[Sequence[str]]) -> list[list[str]]:
    """Return the header and the rows, with each column of written numbers turned into one or more of plain ones."""
    columns: list[Sequence[str]] = []
    for title, *texts in zip(*_unstacked(cells), strict=True):
        read = list(map(_read, texts))
        if None in read:
            columns.append([title, *(text.removeprefix(INDENT) for text in texts)])
            continue
        for name in dict.fromkeys(["value", *(name for fields in read for name in fields or ())]):
            heading = title.removesuffix(" ± sd") + ("" if name == "value" else f" {name}")
            columns.append([heading, *((fields or {}).get(name, "") for fields in read)])
    return [list(row) for row in zip(*columns, strict=True)]


def _unstacked(cells: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """Move the rows that hold the spreads or p-values of the row above into columns beside it."""
    header, rows = cells[0], list[dict[str, Sequence[str]]]()
    for row in cells[1:]:
        if rows and len(row) > 2 and row[1] in _STACKED:
            rows[-1][_STACKED[row[1]]] = row
        else:
            rows.append({"": row})
    suffixes = dict.fromkeys(suffix for row in rows for suffix in row)
    places = [(index, suffix) for index in range(len(header)) for suffix in suffixes if index > 1 or not suffix]
    lines = [[row[suffix][index] if suffix in row else "" for index, suffix in places] for row in rows]
    return [[header[index] + suffix for index, suffix in places], *lines] if rows else cells


def _read(text: str) -> dict[str, str] | None:
    """Return the numbers in one cell by name, or None if it is text."""
    if not text.strip("-"):
        return {}
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", _WORDS.get(text, text)).replace("−", "-").replace("no error", "inf")
    plain = re.sub(rf"^1 - ({_NUMBER})", lambda near: f"{1 - float(near[1]):.15g}", plain)
    found = next(filter(None, (form.fullmatch(plain) for form in _FORMS)), None)
    return {name: value for name, value in found.groupdict().items() if value} if found else None
