"""What an evaluation and a measurement share: statistics beside baselines, and beside values that others published."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cipherassay.engine.result import FAIL, INCOMPLETE, PASS, SUSPECT, Result
from cipherassay.engine.workers import Workers
from cipherassay.inputs.quoted import Quoted
from cipherassay.report import quotes
from cipherassay.report.report import Layout, Report
from cipherassay.stats import significance
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import listed

if TYPE_CHECKING:
    from cipherassay.report.export import Sections

METHOD = (
    "Each p is the chance that an ideal function departs as far from the ideal, multiplied by the number of the "
    f"scheme's checks, so most are 1. A check is suspect below {significance.SUSPECT:g}, and fails below "
    f"{significance.FAIL:g}."
)


@dataclass(frozen=True)
class StatisticsLayout(Layout):
    window: str = "uniform"
    """The name of SSIM's window."""
    style: Path | None = None
    quoted: Sequence[Quoted] = ()
    images: Mapping[str, ByteArray] = field(default_factory=dict)
    """The plain images, by their labels."""
    workers: Workers | None = None

    def fields(self, report: Report) -> dict[str, Any]:
        quoted = [each.as_json() for each in quotes.compared(report, self.quoted)]
        return {"results": self.rows(report), "quoted": quoted, "seed": report.seed}

    def notes_on_quoted(self, report: Report) -> Iterator[str]:
        return quotes.notes(quotes.compared(report, self.quoted))

    def first_sections(self, report: Report) -> "Sections":
        from cipherassay.report.sections import general, image_figures, images

        tables = images.items(report, self.images, self.window, quotes.compared(report, self.quoted))
        return {"Overview": general.overview(report), "Images": [*tables, *image_figures.items(report)]}


def tally(title: str, results: list[Result]) -> Iterator[str]:
    """Yield a line that counts the results that pass, and names the others."""
    if judged := [each for each in results if each.verdict and not each.left_out]:
        labels = {FAIL: "Failed", SUSPECT: "Suspect", INCOMPLETE: "Too few trials to fail"}
        named = {label: listed(each.check for each in judged if each.verdict == word) for word, label in labels.items()}
        others = "".join(f" {label}: {names}." for label, names in named.items() if names)
        yield f"{title}: {sum(each.verdict == PASS for each in judged)} of {len(judged)} checks pass.{others}"
