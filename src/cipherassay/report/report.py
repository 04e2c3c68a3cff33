"""`Report` holds a run's results and gives its verdict, and a `Layout` shows it as one command does."""

import json
import math
import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cipherassay.engine.result import FAIL, Finding, Result, Severity, worst
from cipherassay.engine.subjects import Subject
from cipherassay.report import folder
from cipherassay.support import files, formats
from cipherassay.support.text import printable

if TYPE_CHECKING:
    import pandas as pd

    from cipherassay.engine.workers import Workers

COLUMNS = ("scheme", "check", "input", "channel", "value", "sd", "n", "ideal", "p", "verdict")


class Conclusion(NamedTuple):
    """A verdict on one subject, with the lines that say what it rests on."""

    verdict: str
    name: str
    about: str
    lines: Sequence[str]
    proviso: str = ""
    """Words that follow the verdict, such as ', with nist skipped'."""

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name} ({self.about}): {self.verdict}{self.proviso}", *self.lines])


class Layout(ABC):
    """How one command shows a report: its wording, its documented fields and columns, and its files.

    A layout never judges. Verdicts, notes and the care for a user's files are the same for all commands.
    """

    command: str
    names: tuple[str, ...] = ()
    """Glob patterns of all the files that it may write into a folder."""
    columns: tuple[str, ...] = COLUMNS
    style: Path | None = None
    """A user's Matplotlib style."""
    workers: "Workers | None" = None
    """Workers that may draw its figures."""

    @staticmethod
    def exported(tables: Iterable[str], figures: Iterable[str]) -> tuple[str, ...]:
        """Return the `names` of an export whose tables and figures have these stems."""
        return (
            *(folder.PAGE, "all.tex", "results.csv"),
            *(f"tables/{stem}.{suffix}" for stem in tables for suffix in ("csv", "tex")),
            *(f"figures/{stem}.{suffix}" for stem in figures for suffix in ("png", "pdf")),
        )

    @abstractmethod
    def text(self, report: "Report") -> str:
        """Return what a terminal shows."""

    @abstractmethod
    def fields(self, report: "Report") -> dict[str, Any]:
        """Return the command's own fields of the JSON."""

    def notes(self, report: "Report") -> list[str]:
        """Return what was cut or left out, and then what the checks noted."""
        named = len(report.subjects) > 1
        noted = (f"{each.name}: {note}" if named else note for each in report.own for note in report.remarks(each))
        return [*report.left_out, *noted]

    def json_text(self, report: "Report") -> str:
        return json.dumps(report.as_json(), indent=1)

    def rows(self, report: "Report") -> list[dict[str, Any]]:
        """Return the rows of the DataFrame. By default, each result that was measured gives the usual `COLUMNS`."""
        return [as_row(result) for result in report.results if not math.isnan(result.value) or result.verdict == FAIL]

    def fill(self, report: "Report", out: Path) -> None:
        """Write the command's files into an empty folder."""
        raise NotImplementedError

    def write_rows(self, report: "Report", out: Path) -> None:
        """Write the rows to results.csv, under the layout's `columns`."""
        files.write_rows(out / "results.csv", self.columns, (row.values() for row in self.rows(report)))

    def claim(self, out: Path, reads: Sequence[Path] = ()) -> None:
        """Raise `BadInput` before any work if a file in `out` is in the way. `reads` are the command's own inputs."""
        folder.claim(out, self.command, self.names, reads)

    def write(self, report: "Report", out: Path) -> list[Path]:
        """Replace the command's earlier files in `out`, all at once. Returns the files that a user should open."""
        self.claim(out)
        with folder.replacing(out, self.command) as stage:
            self.fill(report, stage)
        return [out / folder.PAGE]

    def page(self, report: "Report") -> str:
        """Return the page that the command would write."""
        with tempfile.TemporaryDirectory() as scratch:
            return self.write(report, Path(scratch))[0].read_text(encoding="utf-8")


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """The results of `evaluate`, `measure`, `audit`, `battery` or `reproduce`. Printing it gives a summary.

    For example, after `report = cipherassay.evaluate("aes-ctr")`, `report.verdict` is "pass", `report.table` has a row
    for each check, and `report.write("evaluation")` saves the tables, the figures and a page.
    """

    layout: Layout
    subjects: Sequence[Subject]
    results: Sequence[Result]
    seed: int = 0
    left_out: Sequence[str] = ()
    """Whole sentences on what was cut or left out, and why."""
    skipped: Sequence[str] = ()
    """The parts that the user chose to skip."""

    @property
    def own(self) -> list[Any]:
        """The subjects other than baselines."""
        return [subject for subject in self.subjects if not subject.baseline]

    def of(self, subject: Subject, part: str = "") -> list[Result]:
        """Return one subject's results: all of them, or those of one part."""
        return [each for each in self.results if each.scheme == subject.name and (not part or each.part == part)]

    def verdict_of(self, subject: Subject) -> str:
        return worst(result.verdict for result in self.of(subject))

    @property
    def verdict(self) -> str:
        """`pass`, `suspect`, `fail` or `incomplete`. Baselines do not count."""
        return worst(map(self.verdict_of, self.own))

    @property
    def failed(self) -> bool:
        return self.verdict == FAIL

    @property
    def findings(self) -> list[Finding]:
        """The confirmed flaws: the gravest first, and among those the attacks before the statistics."""
        found = (finding for subject in self.own for result in self.of(subject) for finding in result.findings)
        return sorted(found, key=lambda finding: (list(Severity).index(finding.severity), finding.bias is None))

    def remarks(self, subject: Subject) -> list[str]:
        """Return what the checks noted of one subject, though it changes no verdict."""
        return list(dict.fromkeys(note for result in self.of(subject) for note in result.notes))

    @property
    def notes(self) -> list[str]:
        """What a reader should know, though it changes no verdict."""
        return self.layout.notes(self)

    @property
    def table(self) -> "pd.DataFrame":
        """The results as a DataFrame, with the columns that the command's manual lists."""
        import pandas as pd

        rows = self.layout.rows(self)
        frame = pd.DataFrame(rows, columns=None if rows else list(self.layout.columns))
        return frame.astype({name: float for name in ("value", "sd", "ideal", "p") if name in frame})

    def as_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        shared = {"format": formats.CURRENT, "verdict": self.verdict, "notes": self.notes, "skipped": [*self.skipped]}
        return shared | self.layout.fields(self)

    def write(self, out: str | os.PathLike[str]) -> Path:
        """Save the command's files in a folder, as `--out` does, and return the page."""
        return self.layout.write(self, Path(out))[0]

    def _repr_html_(self) -> str:
        """Show the verdict, the tables and the figures in a notebook."""
        from cipherassay.report import html

        return html.fragment(self.layout.page(self))

    def __repr__(self) -> str:
        return printable(self.layout.text(self))


def as_row(result: Result) -> dict[str, Any]:
    """Return a result's `COLUMNS` as plain numbers and text, with None where there is no number."""
    row = {column: getattr(result, column) for column in COLUMNS}
    for column, value in row.items():
        if isinstance(value, float):
            row[column] = float(f"{value:.12g}") if math.isfinite(value) else None
    return row
