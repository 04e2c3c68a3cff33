"""Reads other papers' numbers from a CSV file: one in each row, or one under each heading that names a check."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from cipherassay.errors import BadInput, unknown
from cipherassay.support import parsing

MOST_VALUES = 1000

_HEADINGS = {
    **dict.fromkeys(("cite", "citation", "citation-key", "cite-key", "key", "ref", "reference", "source"), "cite"),
    **dict.fromkeys(("scheme", "name", "method", "algorithm"), "scheme"),
    **dict.fromkeys(("input", "image"), "input"),
    **dict.fromkeys(("check", "metric"), "check"),
    **{name: name for name in ("channel", "value")},
    **dict.fromkeys(("year", "note", "notes", "remark", "remarks", "comment", "comments"), "remarks"),
}
_CHANNELS = {word: name for name in ("red", "green", "blue") for word in (name, name[0])}
_CHANNELS |= dict.fromkeys(("", "all", "grey", "gray"), "all")
_NUMBER = re.compile(r"[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,2})?", re.ASCII)
_KEY = re.compile(r"(?:\\cite\w*\{|\[?@|\[)?([\w:./+-]{1,80})[]}]?", re.ASCII)
_SUMMARIES = ("total", "sum", "mean", "average")
_MISSING = ("", "-", "–", "—", "n/a", "na")


class Quoted(NamedTuple):
    cite: str
    scheme: str
    check: str
    input: str
    channel: str
    value: float
    rounding: float
    """Half a unit of the last digit that was printed."""
    text: str


def read(path: Path, checks: Collection[str]) -> list[Quoted]:
    """Read the file. Its columns may be separated by commas, semicolons or tabs, and a title may stand above them."""
    text = parsing.text_file(path)
    for separator in ",;\t":
        try:
            rows = [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(text, ""), delimiter=separator)]
        except csv.Error as error:
            raise BadInput(f"{path} is no CSV file: {error}") from None
        for start, row in enumerate(rows):
            if len(row) > 1 and "cite" in (headings := [_HEADINGS.get(name := _plain(cell), name) for cell in row]):
                return _table(path, headings, rows, start + 1, checks)
    raise BadInput(f"{path} has no column named cite; begin it with a line like cite,scheme,image,entropy,npcr")


def _table(path: Path, headings: list[str], rows: list[list[str]], first: int, checks: Collection[str]) -> list[Quoted]:
    for heading in filter(None, headings):
        if heading not in (*_HEADINGS.values(), *checks):
            raise unknown(f"column of {path}:", heading, [*dict.fromkeys(_HEADINGS.values()), *checks])
        if headings.count(heading) > 1 and heading != "remarks":
            raise BadInput(f"{path} has two columns for {heading}")
    found: dict[tuple[str, ...], Quoted] = {}
    for number, row in enumerate(rows[first:], first + 1):
        try:
            if any(cell and not heading for cell, heading in zip(row, headings + [""] * len(row), strict=False)):
                raise BadInput("a cell has no heading; a decimal comma needs semicolons between the columns")
            for each in _values(dict(zip(headings, row, strict=False)), checks):
                if found.setdefault(each[:5], each) != each:
                    raise BadInput(f"{each.cite} already has another {each.check} for this image and channel")
        except BadInput as error:
            raise BadInput(f"{path}, line {number}: {error}") from None
    if not 0 < len(found) <= MOST_VALUES:
        raise BadInput(f"{path} quotes {len(found):,} values, and it takes 1 to {MOST_VALUES:,}")
    return list(found.values())


def _values(cells: Mapping[str, str], checks: Collection[str]) -> Iterator[Quoted]:
    listed = [
        (_plain(cells.get("check", "")), cells.get("value", "")),
        *((name, cells.get(name, "")) for name in checks),
    ]
    for check, text in ((check, text) for check, text in listed if text.lower() not in _MISSING):
        if not (key := _KEY.fullmatch(cite := cells.get("cite", ""))):
            raise BadInput(f"each value needs a citation key such as wu2013, and {cite[:80]!r} is none")
        if cite.lower() in _SUMMARIES:
            raise BadInput(f"{cite} seems to sum up the rows above, and is no citation key; remove its row")
        if check not in checks:
            raise unknown("check", cells.get("check", ""), checks)
        if (channel := cells.get("channel", "").lower()) not in _CHANNELS:
            raise unknown("channel", channel, ("all", "red", "green", "blue"))
        number = _number(text)
        if check in ("npcr", "uaci", "baci") and number <= 1 and "%" not in text:
            raise BadInput(f"{check} is in percent, and {text} may be a fraction; write it with a % sign")
        rounding, name = 10.0 ** int(number.as_tuple().exponent) / 2, cells.get("scheme", "")
        yield Quoted(
            key[1], name, check, cells.get("input", ""), _CHANNELS[channel], float(number), rounding, f"{number:f}"
        )


def _number(text: str) -> Decimal:
    cleaned = text.lower().replace("−", "-").removesuffix("%").strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cleaned):
        raise BadInput(f"the comma of {text} may mark decimals or thousands; write a point, or nothing")
    if not _NUMBER.fullmatch(cleaned := cleaned.replace(",", ".")):
        raise BadInput(f"{text[:80]!r} is not a number")
    return Decimal(cleaned)


def _plain(heading: str) -> str:
    """Write a heading such as 'NPCR (%)' or 'Local entropy' as a check's name."""
    return "-".join(re.findall("[a-z0-9]+", re.sub(r"\(.*\)", "", heading.lower())))
