"""The rows of results.csv, and their verdicts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cipherassay.stats.significance import verdict_of

COLUMNS = ("scheme", "check", "input", "channel", "value", "sd", "n", "ideal", "p", "verdict")


@dataclass(frozen=True)
class ResultRow:
    scheme: str
    check: str
    input: str = ""
    channel: str = "all"
    value: float = math.nan
    sd: float = math.nan
    n: int = 0
    ideal: float = math.nan
    p: float = math.nan
    verdict: str = ""
    excused: bool = False
    """It repeats a nonce, so sound schemes may depart from the ideal. If this one does, it gets no verdict."""

    def cells(self) -> dict[str, str | float | None]:
        """Plain numbers, and None where there is none."""
        values = {column: getattr(self, column) for column in COLUMNS}
        return {
            column: (float(f"{value:.12g}") if math.isfinite(value) else None) if isinstance(value, float) else value
            for column, value in values.items()
        }


def judged(entries: Sequence[ResultRow]) -> list[ResultRow]:
    """One scheme's rows with Bonferroni's correction, which holds however the checks depend on each other."""
    count, rows = sum(not math.isnan(entry.p) for entry in entries), []
    for entry in entries:
        if not math.isnan(entry.p):
            verdict = verdict_of(p := min(1.0, count * entry.p))
            entry = replace(entry, p=p, verdict="" if entry.excused and verdict != "pass" else verdict)
        rows.append(entry)
    return rows
