"""How numbers stand in the cells and captions of all tables."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cipherassay.engine.result import Result
from cipherassay.support.text import counted, listed


def fixed(value: float, digits: int) -> str:
    return "" if math.isnan(value) else "no error" if math.isinf(value) else f"{value:z.{digits}f}".replace("-", "−")


def count(results: Sequence[Result], noun: str) -> str:
    """Say how many keys or trials the results rest on, for each scheme if the numbers differ."""
    counts = {result.scheme: result.n for result in results}
    if len(set(counts.values())) == 1:
        return counted(min(counts.values()), noun)
    return ", ".join(f"{counted(n, noun)} for {name}" for name, n in counts.items())


def correction(results: Sequence[Result]) -> str:
    """Return the sentence of a caption that explains p, if any result has one."""
    return "" if all(math.isnan(each.p) for each in results) else "p is corrected for the number of checks."


def left_out(results: Iterable[Result]) -> str:
    """Return the sentences of a caption that say which of these results were not measured, and why."""
    schemes = defaultdict(list)
    for each in results:
        if each.left_out:
            schemes[each.left_out.rstrip(".")].append(each.scheme)
    return " ".join(f"Left out for {listed(names)}: {reason}." for reason, names in schemes.items())


def caption(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def without_empty_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Return a header and its rows without the columns that have nothing below their heading."""
    kept = (column for column in zip(*rows, strict=True) if any(column[1:]))
    return [list(row) for row in zip(*kept, strict=True)]
