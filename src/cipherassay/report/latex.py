"""Text, tables and floats as LaTeX that needs only the packages booktabs and graphicx."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Self

from cipherassay.report import spelling
from cipherassay.support.text import printable

Cells = Sequence[Sequence[str]]
"""A header, and then the rows."""

FONT = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}"
INDENT, BLANK = "\N{EM SPACE}", "\N{FIGURE SPACE}"
"""Spaces for cells: one that sets a row below another, and one as wide as a digit."""

_EXPORTWORD = r"""% \exportword prints a name in its own script if the font has that, or else in Latin letters.
\providecommand{\exportword}[3]{\ifdefined\Umathcode\iffontchar\font#1 #2\else#3\fi\else#3\fi}%
"""
_LONG_WORD = 20
_BREAK_AFTER = re.compile(r"(\\_|\{\]\})(?=.)")
_NUMERIC = re.compile(r"[-+−<>≥≤≈ ]*\d(?!\d*-[a-z])|[A-F][\dA-F]$")  # a number or hex byte, unlike "16-byte key"
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"×": r"$\times$", "−": "$-$", "±": r"$\pm$", "≥": r"$\geq$", "≤": r"$\leq$", "≈": r"$\approx$", "µ": r"$\mu$"}
    | {letter: rf"$\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)}
    | {"²": r"\protect\raisebox{.8ex}{\fontsize{7}{7}\selectfont 2}"}  # a superscript would be smaller
    | {"†": r"$\dagger$", INDENT: r"\quad{}", BLANK: r"\hphantom{0}", "\xa0": "~"}
)
# pdflatex stops at any character but these, since a template need load no fonts beyond Computer Modern.
_UNSETTABLE = re.compile(
    rf"((?:[^\0-\x7f\xa0-\u017e–—\u2018\u2019“”…•←→€™‰ȘșȚț{re.escape(''.join(map(chr, _ESCAPES)))}]"
    "|[«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])+)"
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
    """Return text that LaTeX prints as it is. What holds the result must pass through `with_definitions`."""
    if isinstance(text, Cited):
        return text.latex
    pieces = _UNSETTABLE.split(unicodedata.normalize("NFC", printable(text)))
    pieces[::2] = [piece.translate(_ESCAPES) for piece in pieces[::2]]
    pieces[1::2] = [rf"\exportword{{{ord(w[0])}}}{{{w}}}{{{spelled(w).translate(_ESCAPES)}}}" for w in pieces[1::2]]
    return "".join(pieces)


def spelled(text: str) -> str:
    """Return text as pdflatex shows it, with Latin letters in place of the characters that it cannot set."""
    return _UNSETTABLE.sub(lambda word: "".join(map(spelling.latin, word[0])), text)


def with_definitions(source: str) -> str:
    """Put before the contents of a file the definition that its names need, if any."""
    return _EXPORTWORD + source if r"\exportword" in source else source


def caption(text: str, label: str) -> str:
    """Return a caption in which a long name can break. It is upright, since IEEE's small capitals are below 7 pt."""
    breakable = " ".join(
        _BREAK_AFTER.sub(r"\1\\allowbreak{}", escaped(word)) if len(spelled(word)) > _LONG_WORD else escaped(word)
        for word in text.split(" ")
    )
    return rf"\caption{{\textup{{{breakable}}}}}\label{{{label}}}"


def is_numeric(cells: Iterable[str]) -> bool:
    """Say whether a column is set flush right."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(_NUMERIC.match(cell)) and len(cell) < 24 for cell in filled) > len(filled)


def tabular(cells: Cells, environment: str = "tabular") -> str:
    """Return a table for the booktabs package. A cell may have several lines, and a row of one cell is a title."""
    header, *rows = cells
    filled = [row for row in rows if len(row) == len(header)]
    sides = ["r" if is_numeric(row[index] for row in filled) else "l" for index in range(len(header))]
    lines = [rf"\begin{{{environment}}}{{{''.join(sides)}}}", r"\toprule", _row(header, sides, "b")]
    lines.append(r"\midrule\endhead" if environment == "longtable" else r"\midrule")
    for number, row in enumerate(rows):
        if len(row) == len(header):
            lines.append(_row(row, sides, "t"))
        else:
            lines += [r"\addlinespace"] if number else []
            lines.append(rf"\multicolumn{{{len(header)}}}{{l}}{{\itshape {_cell(row[0], 'l', 't')}}} \\")
    return "\n".join([*lines, r"\bottomrule", rf"\end{{{environment}}}", ""])


def _row(row: Sequence[str], sides: Sequence[str], anchor: str) -> str:
    return " & ".join(_cell(cell, side, anchor) for cell, side in zip(row, sides, strict=True)) + r" \\"


def _cell(text: str, side: str, anchor: str) -> str:
    if "\n" not in text:
        return escaped(text)
    stacked = r"\\".join(map(escaped, text.split("\n")))
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"
