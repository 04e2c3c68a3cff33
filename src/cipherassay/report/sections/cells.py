"""Writes the numbers and the sentences that the cells and captions of several tables share."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cipherassay.engine.result import Result
from cipherassay.support.text import counted, listed

CORRECTED = "p is corrected for the number of checks."


def fixed(value: float, digits: int) -> str:
    """Write a number with so many decimals. The only infinite one is the PSNR of a perfect decryption."""
    return "" if math.isnan(value) else "no error" if math.isinf(value) else f"{value:z.{digits}f}".replace("-", "−")


def keys(results: Sequence[Result]) -> str:
    """Say how many keys the results rest on: as a range if that varies, and by scheme if schemes differ."""
    counts = {}
    for scheme in dict.fromkeys(each.scheme for each in results):
        least, most = (end(each.n for each in results if each.scheme == scheme) for end in (min, max))
        counts[scheme] = (f"{least:,} to " if least < most else "") + counted(most, "random key")
    if len(set(counts.values())) == 1:
        return next(iter(counts.values()))
    return ", ".join(f"{text} for {scheme}" for scheme, text in counts.items())


def left_out(results: Iterable[Result]) -> str:
    """Return the sentences of a caption that say which of these results were not measured, and why."""
    schemes = defaultdict(list)
    for each in results:
        if each.left_out:
            schemes[each.left_out.rstrip(".")].append(each.scheme)
    return " ".join(f"Left out for {listed(names)}: {reason}." for reason, names in schemes.items())


def caption(*sentences: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, sentences))


def without_empty_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Return a header and its rows without the columns that have nothing below their heading."""
    kept = (column for column in zip(*rows, strict=True) if any(column[1:]))
    return [list(row) for row in zip(*kept, strict=True)]
