"""Small pieces of wording that messages, tables and pages share."""

import itertools
import math
import re
from collections.abc import Collection, Container, Iterable, Sequence

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Write control characters as escapes, so that a user's text cannot steer a terminal or LaTeX."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def listed(words: Iterable[str], most: int = 6) -> str:
    """Join distinct words as in 'a, b and c'. Those beyond the first `most` are only counted."""
    names = list(dict.fromkeys(words))
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in '1 key' and '1,000 keys'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def numbered(name: str, taken: Container[str]) -> str:
    """Return the name or, if it is taken, the first of 'name (2)', 'name (3)' and so on that is free."""
    others = (f"{name} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], others) if each not in taken)


def aligned(lines: Sequence[Sequence[str]], right: Collection[str] = ()) -> str:
    """Lay cells out in columns. Those whose first cell is in `right` are flush right."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pads = [str.rjust if title in right else str.ljust for title in lines[0]]
    padded = ((pad(cell, width) for pad, cell, width in zip(pads, line, widths, strict=True)) for line in lines)
    return "\n".join("  ".join(line).rstrip() for line in padded)


def p_equals(p: float) -> str:
    """Write 'p = 0.03' or 'p < 1e-300'."""
    return f"p = {shown_p(p)}".replace("= <", "<")


def shown_p(p: float | None, figures: int = 2) -> str:
    """Write a p-value. One that would round to 1 shows its distance from 1, and a missing one is empty."""
    if p is None or math.isnan(p):
        return ""
    if p < 1e-300:
        return "< 1e-300"
    return f"1 - {1 - p:.2g}" if 1 - 10**-figures / 2 <= p < 1 else f"{p:.{figures}g}"
