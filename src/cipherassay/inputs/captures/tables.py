"""Chooses the columns of a table, so that times, indexes and labels are never tested as data."""

import csv
import itertools
import re
import statistics
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.inputs.captures import unpacking
from cipherassay.inputs.captures.decoded import Unreadable
from cipherassay.support.text import listed

LONGEST_HEADER, MOST_COLUMNS = 50, 300
ERROR_CELL = rb"#(?:[A-Z/0]{3,9}[!?]|N/A)"
"""The pattern of a spreadsheet's error values, such as #DIV/0!. They are not comments."""
_COMMENT = rb'(?m)(?!%s)(?:^#.*|#[^"\n]*$)' % ERROR_CELL
_CELLS_AT_ONCE = 1 << 16


class TextTable(NamedTuple):
    separator: str
    names: list[str]
    """The names of the columns. They are empty if no line gives them."""
    header: int
    """The number of lines before the first row."""
    example: list[str]

    @classmethod
    def of(cls, opening: list[str], body: list[str], column: str) -> Self:
        """Find the layout from a text's first lines, and from some later ones that are sure to be rows."""
        separator = next((mark for mark in "\t;,| :=" if sum(mark in line for line in body) > 0.9 * len(body)), ",")

        def split(line: str) -> list[str]:
            return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]

        rows = list(map(split, body))
        count = statistics.mode(map(len, rows))
        rows = [row for row in rows if len(row) == count]
        letters = "g-wyz" if re.search("(?i)[a-df]", "".join(body)) else "a-df-z"  # those that no number here has
        word = re.compile(rf"(?i)^$|[{letters}]|[^\W\da-z_]")  # the last finds letters of other scripts
        full = [row for row in rows if all(row)] or rows
        numeric = [place for place, cells in enumerate(zip(*full, strict=True)) if not any(map(word.search, cells))]
        numbered = [[str(first + place) for place in range(count)] for first in (0, 1) if count > 3]
        names, header = [""] * count, 0
        for number, line in enumerate(opening, 1):
            cells = split(line.lstrip("#% ").rstrip(" "))
            if len(cells) == count and any(cells):
                worded = [bool(word.search(cells[place])) for place in numeric]
                is_names = all(worded) if any(names) else any(worded)  # after the names, only units are no data
                if not (numeric and is_names) and [re.sub(r"^\D+", "", cell) for cell in cells] not in numbered:
                    break
                names = names if column and column in names else cells
            header = number
        return cls(separator, names, header, rows[0])

    def cells(self, chunks: Iterator[bytes], columns: slice) -> Iterator[bytes]:
        """Yield the text of some columns, row by row. A column may start late or end early, but may have no gap."""
        import pandas as pd

        if len(self.names) > MOST_COLUMNS:
            raise Unreadable(
                f"has {len(self.names):,} columns; --column chooses among at most {MOST_COLUMNS:,}, or all"
            )
        gaps = _GapFinder()
        try:
            for frame in pd.read_csv(
                unpacking.joined(re.sub(_COMMENT, b"", chunk) if b"#" in chunk else chunk for chunk in chunks),
                sep=r"\s+" if self.separator == " " else self.separator,
                names=range(len(self.names)),
                skiprows=self.header,
                skipinitialspace=True,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                chunksize=1 + _CELLS_AT_ONCE // len(self.names),
            ):
                if not isinstance(frame.index, pd.RangeIndex):  # pandas takes cells that are left over for an index
                    raise Unreadable(f"has rows of more than {len(self.names)} columns; give all rows the same ones")
                rows = frame.to_numpy()
                gaps.check(rows != "", columns, frame.index.to_numpy() + self.header + 1)
                yield "".join(f"{' '.join(row)}\n" for row in rows[:, columns].tolist()).encode()
        except pd.errors.ParserError as error:
            raise Unreadable(f"is not one table throughout ({' '.join(str(error).split())})") from None


class _GapFinder:
    """Refuses an empty cell that has data above and below it in its column. Blank lines do not count."""

    def __init__(self) -> None:
        self._started: set[int] = set()
        self._ended_in_line: dict[int, int] = {}

    def check(self, filled: NDArray[np.bool_], columns: slice, lines: NDArray[Any]) -> None:
        """Check the next rows, given which of their cells are filled and the number of each one's line."""
        written = filled.any(axis=1)
        filled, lines = filled[written], lines[written]
        for place in range(columns.start, columns.stop):
            column = filled[:, place]
            reading = place in self._started and place not in self._ended_in_line
            for row in np.flatnonzero(np.diff(column, prepend=reading)):
                if not column[row]:
                    self._ended_in_line[place] = lines[row]
                elif place in self._ended_in_line:
                    raise gap("an empty cell", self._ended_in_line[place])
                else:
                    self._started.add(place)


def gap(found: str, line: int) -> Unreadable:
    """Make the error for a missing value. Skipping it would test other data than the generator gave."""
    return Unreadable(f"has {found} in line {line}, where data should be; fill the gap, or remove the row")


def chosen(column: str, names: Sequence[str], example: Sequence[str]) -> slice:
    """Return the columns that `--column` means: a name, a number from 1, a span such as 2-17 or 2-, or all."""
    for named in (column.__eq__, lambda name: name.casefold() == column.casefold()):
        if len(places := [place for place, name in enumerate(names) if named(name)]) == 1:
            return slice(places[0], places[0] + 1)
    if span := re.fullmatch(r"([0-9]{1,9})(-([0-9]{0,9}))?", "1-" if column == "all" else column):
        first, last = int(span[1]), int(span[3] or len(names)) if span[2] else int(span[1])
        if 1 <= first <= last <= len(names):
            return slice(first - 1, last)
    raise Unreadable(f"has no single column {column!r}; its columns are {_listed(names, example)}")


def require_alike(rows: Sequence[Sequence[str]], names: Sequence[str], example: Sequence[str]) -> None:
    """Refuse a table unless its columns are all of a kind: equally varied, none in order, and none named apart."""
    columns = list(zip(*rows, strict=False))
    if len(columns) < 2:
        return
    sizes = [len(zlib.compress(" ".join(column).encode())) for column in columns]
    turns = list(map(_turns, columns))
    named_apart = len({re.sub(r"\d", "", name) for name in names if name}) > 1
    if named_apart or min(sizes) + 16 < 0.8 * max(sizes) or 8 * min(turns) + 6 < np.quantile(turns, 0.9):
        raise Unreadable(
            f"has columns that differ, as times, indexes and labels do from data: {_listed(names, example)}; "
            "choose the data with --column NAME, --column 2, --column 2-17 or --column all"
        )


def _turns(column: Sequence[str]) -> int:
    """Count the steps that go against a column's trend. A time or an index has almost none."""
    steps = list(itertools.pairwise((len(cell.partition(".")[0]), cell) for cell in column))
    return min(sum(one < other for one, other in steps), sum(one > other for one, other in steps))


def _listed(names: Sequence[str], example: Sequence[str]) -> str:
    columns = enumerate(zip(names, example, strict=True), 1)
    return listed(f"{f'{number} {name[:30]}'.strip()} (as in {cell[:20]!r})" for number, (name, cell) in columns)
