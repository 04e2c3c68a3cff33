"""Tables and floats that go into a journal unedited. Nothing is scaled: a table that is too wide or too long is split.

Widths are estimated for Computer Modern at 8 pt, which is wider than the Times of most templates.
"""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from cipherassay.support.text import printable

Cells = Sequence[Sequence[str]]
"""A header, and then the rows."""

COLUMN, PAGE, SPREAD = 250, 344, 510
"""In points: a column of IEEEtran or of Elsevier, the text of Springer's one-column page, and both columns."""
FONT = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}"

_LINES = 41  # of text in a float, which leaves room for a caption
_RULES = 4  # the lines that a heading takes, with its rules
_GAP = 6  # points between columns
_HEADING = 45  # a heading of this width or less is never broken
_WRAPS = (200, 130, 90, 65)  # the widths at which text is broken, from the first choice to the last
_WIDTHS = dict.fromkeys("ijlft.,:;()[]'!| ", 2.9) | dict.fromkeys("mwMW%±≥≤−×<>+=&#@", 7.2)
_NUMERIC = re.compile(r"[-+−<>≥≤≈ ]*\d(?!\d*-[a-z])")  # a number, unlike "16-byte key"
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"×": r"$\times$", "−": "$-$", "±": r"$\pm$", "≥": r"$\geq$", "≤": r"$\leq$", "≈": r"$\approx$", "µ": r"$\mu$"}
    | {letter: rf"$\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)}
    | {"²": r"\texttwosuperior{}", "†": r"\dag{}"}
)
# pdflatex stops at any character but these, since a template need load no fonts beyond Computer Modern.
_UNSETTABLE = re.compile(
    rf"[^\0-\x7f\xa0-\u017e–—\u2018\u2019“”…•←→€™‰ȘșȚț{re.escape(''.join(map(chr, _ESCAPES)))}]"
    "|[«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]"
)


class Cited(str):
    """A cell such as 'Name [key] (quoted)', whose key LaTeX gets as a citation."""

    latex: str

    @classmethod
    def of(cls, before: str, key: str, after: str) -> Self:
        """`key` must hold nothing that is special to LaTeX in a citation."""
        cell = cls(printable(f"{before} [{key}] {after}").strip())
        cell.latex = rf"{escaped(before)} \cite{{{key}}} {escaped(after)}".strip()
        return cell


def escaped(text: str) -> str:
    """Return text that LaTeX prints as it is."""
    return text.latex if isinstance(text, Cited) else _settable(printable(text)).translate(_ESCAPES)


def _settable(text: str) -> str:
    """Replace each character that pdflatex cannot set: by its letter without accents, or else by its code point."""

    def replaced(found: re.Match[str]) -> str:
        bare = unicodedata.normalize("NFD", found[0])[0]
        return f"[U+{ord(found[0]):04X}]" if _UNSETTABLE.match(bare) or not bare.isalpha() else bare

    return _UNSETTABLE.sub(replaced, unicodedata.normalize("NFC", text))


def is_numeric(cells: Iterable[str]) -> bool:
    """Say whether a column is set flush right."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(_NUMERIC.match(cell)) and len(cell) < 24 for cell in filled) > len(filled)


def tabular(cells: Cells, environment: str = "tabular") -> str:
    """Return a table for the booktabs package. A cell may have several lines."""
    sides = ["r" if is_numeric(column[1:]) else "l" for column in zip(*cells, strict=True)]
    anchors = ["b", *"t" * (len(cells) - 1)]
    lines = [
        " & ".join(map(_cell, row, sides, anchor * len(row))) + r" \\"
        for row, anchor in zip(cells, anchors, strict=True)
    ]
    rule = r"\midrule\endhead" if environment == "longtable" else r"\midrule"
    body = [r"\toprule", lines[0], rule, *lines[1:], r"\bottomrule"]
    return "\n".join([rf"\begin{{{environment}}}{{{''.join(sides)}}}", *body, rf"\end{{{environment}}}", ""])


def parts(cells: Cells, labels: int, room: float = PAGE) -> list[Cells]:
    """Fit a table into a width: by wrapping its text, or else in parts that each repeat the first `labels` columns."""
    tries = (_wrapped(cells, most) for most in _WRAPS)
    cells = next((each for each in tries if width(each) <= room), _wrapped(cells, _WRAPS[1]))
    widths = [width([[cell] for cell in column]) for column in zip(*cells, strict=True)]
    groups, room = [list(range(labels))], room - sum(widths[:labels])
    for index in range(labels, len(widths)):
        if sum(widths[each] for each in groups[-1][labels:]) + widths[index] > room and groups[-1][labels:]:
            groups.append(list(range(labels)))
        groups[-1].append(index)
    return [[[row[index] for index in group] for row in cells] for group in groups]


def pages(tables: Iterable[Cells]) -> Iterator[list[Cells]]:
    """Share some tables out among floats that fit a page's height. A long table is cut into equal pieces."""
    page, used = list[Cells](), 0
    for header, *rows in tables:
        heights = [1 + max(cell.count("\n") for cell in row) for row in rows]
        step = math.ceil(len(rows) / math.ceil((sum(heights) + 1) / _LINES)) or 1
        for first in range(0, max(1, len(rows)), step):
            needed = sum(heights[first : first + step]) + _RULES
            if page and used + needed > _LINES + _RULES:
                yield page
                page, used = [], 0
            page.append([header, *rows[first : first + step]])
            used += needed
    yield page


def width(cells: Cells) -> float:
    lines = ([line for cell in column for line in cell.split("\n")] for column in zip(*cells, strict=True))
    return sum(_GAP + max(map(_text_width, column)) for column in lines)


def without_repeats(cells: Cells, labels: int) -> Cells:
    """Blank each of the first `labels` columns wherever it only repeats the row above."""
    return [
        [
            "" if index < labels and [*row[: index + 1]] == [*above[: index + 1]] else cell
            for index, cell in enumerate(row)
        ]
        for row, above in zip(cells, [(), (), *cells[1:]], strict=False)
    ]


def _cell(text: str, side: str, anchor: str) -> str:
    if "\n" not in text:
        return escaped(text)
    stacked = r"\\".join(map(escaped, text.split("\n")))
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _wrapped(cells: Cells, most: float) -> Cells:
    """Break text at a width, and each heading at the width of what stands below it. Numbers stay whole."""
    columns = []
    for heading, *texts in zip(*cells, strict=True):
        body = texts if is_numeric(texts) else [_broken(text, most) for text in texts]
        below = width([[cell] for cell in ("", *body)]) - _GAP
        columns.append([_broken(heading, min(most, max(below, _HEADING))), *body])
    return list(zip(*columns, strict=True))


def _broken(text: str, most: float) -> str:
    """Break a cell between words, and inside one that no column could hold."""
    if isinstance(text, Cited) or _text_width(text) <= most:
        return text
    lines = [""]
    for word in text.split():
        if lines[-1] and _text_width(f"{lines[-1]} {word}") > most:
            lines.append("")
        for letter in f" {word}" if lines[-1] else word:
            if _text_width(lines[-1] + letter) > max(most, _WRAPS[1]):
                lines.append("")
            lines[-1] += letter
    return "\n".join(lines)


@functools.lru_cache(maxsize=1 << 14)
def _text_width(text: str) -> float:
    return sum(
        _WIDTHS.get(each, 6.3 if each.isupper() else 4.25 if each.isdigit() else 4.4) for each in _settable(text)
    )
