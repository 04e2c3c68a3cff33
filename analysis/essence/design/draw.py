"""The table of ESSENCE with one generator."""

from pathlib import Path

from cipherassay.report.exhibits import Exhibits
from cipherassay.report.records import Measurement

HEADINGS = {
    "scheme": "Cipher",
    "statistics": "Statistics",
    "failed": "Failed",
    "first_failure": "First to fail",
    "equal_pairs": "Pairs of equal words",
}


def draw(exhibits: Exhibits, outcomes: list[Path]) -> None:
    if found := Measurement.load(outcomes, portable=True):
        caption = (
            "SmallCrush on ESSENCE, and on two readings of ESSENCE with one generator: without the xorshift term, and "
            "with an xorshift that returns its input. Threads then often give the same word; the last column counts "
            f"such pairs among {found.frame.words.max():,} words."
        )
        table = found.frame[list(HEADINGS)].rename(columns=HEADINGS)
        exhibits.add_from(found, "generators", table, "With one generator", caption)
