"""The table of wrong tags."""

from pathlib import Path

from analysis.dkema.barrier.measure import COLUMNS
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.records import Measurement


def draw(exhibits: Exhibits, counts: list[Path]) -> None:
    if found := Measurement.load(counts):
        caption = (
            "Wrong tags from our kernel in the style of Algorithm 4, without and with a barrier after the "
            "S-box is loaded. Each key is used for two launches; the second is like a benchmark that keeps its key."
        )
        exhibits.add_from(found, "barrier", found.frame.rename(columns=COLUMNS), "The missing barrier", caption)
