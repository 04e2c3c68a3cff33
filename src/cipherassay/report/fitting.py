"""Fits a table into a journal's page. Nothing is scaled: its text is wrapped, and what is still too large is split.

Widths are in points, estimated for Computer Modern at 8 pt, which is wider than the Times of most templates.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from cipherassay.report import latex
from cipherassay.report.latex import Cells, Cited

COLUMN, PAGE, SPREAD = 222, 344, 465
"""The least widths in IEEEtran, elsarticle and llncs: of a column, of a one-column page, and of two columns."""
WIDEST_COLUMN = 252

_LINES, _CAPTION_LINE = 50, 70  # the lines of rows and of caption that fill a float; the characters in one of those
_RULES = 4  # the lines that a heading takes, with its rules
_GAP = 6  # between columns
_HEADING = 45  # a heading of this width or less is never broken
_WRAPS = (200, 165, 130, 90, 65)  # the widths at which text is broken, from the first choice to the last
_WORD = 90  # a word of this width or less is never broken
_WIDTHS = (
    dict.fromkeys("ijlft.,:;()[]'!|- \xa0", 2.9)
    | dict.fromkeys("mwMW%±≥≤≈−×<>+=&#@", 7.2)
    | dict.fromkeys(f"0123456789*{latex.BLANK}", 4.25)
    | {latex.INDENT: 8.5}
)
_MARK = re.compile(r" ?\*+$")


def parts(cells: Cells, room: float = PAGE, *, grouped: bool = False) -> list[Cells]:
    """Fit a table into a width: by wrapping its text, or else in as few parts as can be, which repeat the rows' names.

    The first column of a `grouped` table becomes titles, each of which is a row of one cell above its group.
    """
    titles = [row[0] if grouped else "" for row in cells[1:]]
    columns = [_marks_aligned(column) for column in zip(*cells, strict=True)][grouped:]
    tries = (_split([_wrapped(column, most) for column in columns], room) for most in _WRAPS)
    return [_titled(list(zip(*part, strict=True)), titles) for part in min(tries, key=len)]


def pages(tables: Iterable[Cells], caption: str = "") -> Iterator[list[Cells]]:
    """Share some tables out among floats that fit a page's height, with this caption."""
    most = max(_LINES / 2, _LINES - len(caption) / _CAPTION_LINE)
    page, used = list[Cells](), 0.0
    for header, *rows in tables:
        for piece in _pieces(rows, most):
            if page and used + _height(piece) > most:
                yield page
                page, used = [], 0
            page.append([header, *piece])
            used += _height(piece) + _RULES
    yield page


def width(table: Cells) -> float:
    titles = [_GAP + _text_width(row[0]) for row in table if len(row) == 1]
    columns = zip(*(row for row in table if len(row) > 1), strict=True)
    return max([sum(map(_column_width, columns)), *titles])


def _marks_aligned(column: Sequence[str]) -> Sequence[str]:
    """Pad the numbers that have no stars, so that their digits stand below those of numbers that have."""
    marks = [found[0] if (found := _MARK.search(cell)) else "" for cell in column]
    if not (any(marks) and latex.is_numeric(column[1:])):
        return column
    blank = max(marks, key=len).replace("*", latex.BLANK).replace(" ", "\xa0")
    return [cell and cell + blank[len(mark) :] for cell, mark in zip(column, marks, strict=True)]


def _wrapped(column: Sequence[str], most: float) -> Sequence[str]:
    """Break a column's text at a width, and its heading at about the width of what is below. Numbers stay whole."""
    heading, *texts = column
    body = texts if latex.is_numeric(texts) else [_broken(text, most) for text in texts]
    room = max(_column_width(body) - _GAP, _HEADING, _text_width(heading) / 3)
    return [_broken(heading, min(most, room)), *body]


def _split(columns: Sequence[Sequence[str]], room: float) -> list[list[Sequence[str]]]:
    """Share columns out among parts of a width. Each part starts with the first column."""
    names, *others = columns
    groups = [[names]]
    for column in others:
        if len(groups[-1]) > 1 and sum(map(_column_width, [*groups[-1], column])) > room:
            groups.append([names])
        groups[-1].append(column)
    return groups


def _titled(table: Cells, titles: Sequence[str]) -> Cells:
    """Put each group of rows below its title. Rows that have nothing in this part of the table are dropped."""
    header, *rows = table
    filled = (pair for pair in zip(titles, rows, strict=True) if any(pair[1][1:]))
    lines = [header]
    for title, group in itertools.groupby(filled, lambda pair: pair[0]):
        lines += [[_broken(title, max(width(table), _WRAPS[0]) - 2 * _GAP)]] if title else []
        lines += [row for _, row in group]
    return lines


def _pieces(rows: Cells, most: float) -> Iterator[Cells]:
    """Cut rows into pieces of `most` lines: between groups, and into equal pieces where one group is too long."""
    starts = sorted({0, *(place for place, row in enumerate(rows) if len(row) == 1)})
    piece: Cells = []
    for start, end in itertools.pairwise([*starts, len(rows)]):
        group = rows[start:end]
        title, body = (group[:1], group[1:]) if group and len(group[0]) == 1 else ([], group)
        count = max(1, math.ceil(_height(body) / (most - _height(title))))
        for number in range(count):
            cut = [*title, *body[number * len(body) // count : (number + 1) * len(body) // count]]
            if piece and _height([*piece, *cut]) > most:
                yield piece
                piece = []
            piece = [*piece, *cut]
    yield piece


def _broken(text: str, most: float) -> str:
    """Break a cell between words. One that no column could hold is broken after punctuation, or else anywhere."""
    if isinstance(text, Cited) or _text_width(text) <= most:
        return text
    pieces = [text]
    for boundary, longest in (("(?= )", 0), ("(?<=[-_/.])", max(most, _WORD)), ("", max(most, _WORD))):
        pieces = [
            cut for each in pieces for cut in (re.split(boundary, each) if _text_width(each) > longest else [each])
        ]
    lines = [""]
    for piece in filter(None, pieces):
        if lines[-1] and _text_width(lines[-1] + piece) > most:
            lines.append("")
        lines[-1] = (lines[-1] + piece).lstrip(" ")
    return "\n".join(lines)


def _height(rows: Cells) -> float:
    """Count lines of text. A title has half a line above it."""
    return sum(max(cell.count("\n") for cell in row) + (1.5 if len(row) == 1 else 1) for row in rows)


def _column_width(column: Iterable[str]) -> float:
    return _GAP + max(map(_text_width, column), default=0)


@functools.lru_cache(maxsize=1 << 14)
def _text_width(text: str) -> float:
    lines = latex.spelled(text).split("\n")
    return max(sum(_WIDTHS.get(each, 6.3 if each.isupper() else 4.4) for each in line) for line in lines)
