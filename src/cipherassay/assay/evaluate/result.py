"""What an evaluation found, and its verdict in a few lines."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from cipherassay.assay.evaluate.plan import TITLES, Allowance
from cipherassay.assay.evaluate.rows import COLUMNS, ResultRow
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.checks.batteries.verdicts import worst
from cipherassay.checks.speed.timings import Timing
from cipherassay.report import speeds
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size

if TYPE_CHECKING:
    import pandas as pd

CAVEAT = "Passing these checks does not prove that a scheme is secure."
_MOST_NAMED = 6


class Conclusion(NamedTuple):
    name: str
    about: str
    word: str
    lines: list[str]


@dataclass(repr=False)
class Outcomes:
    settings: Settings
    subjects: list[Participant]
    images: dict[str, ByteArray]
    allowances: dict[str, Allowance]
    notes: list[str] = field(default_factory=list)
    entries: list[ResultRow] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    measured: dict[tuple[str, ...], list[Any]] = field(default_factory=dict)
    """The steps' outcomes, by part, scheme and image."""

    @property
    def own(self) -> list[Participant]:
        return [subject for subject in self.subjects if not subject.baseline]

    @property
    def findings(self) -> list[dict[str, Any]]:
        audits = ((each.name, audit) for each in self.own for audit in self.measured.get(("audit", each.name), []))
        return [finding | {"scheme": name} for name, audit in audits for finding in audit["findings"]]

    def of(self, subject: Participant) -> list[ResultRow]:
        return [entry for entry in self.entries if entry.scheme == subject.name]

    def conclusions(self) -> list[Conclusion]:
        return [
            Conclusion(each.name, f"{each.kind}, {each.sizes}", self._verdict(each), list(self._lines(each)))
            for each in self.own
        ]

    def _verdict(self, subject: Participant) -> str:
        verdicts = [entry.verdict for entry in self.of(subject) if entry.verdict]
        return worst(verdicts) if verdicts else "not judged"

    def _lines(self, subject: Participant) -> Iterator[str]:
        entries = self.of(subject)
        if statistics := [each for each in entries if each.verdict and each.check not in (*TITLES, "audit")]:
            passed = sum(each.verdict == "pass" for each in statistics)
            labels = {"fail": "Failed", "suspect": "Suspect"}
            bad = (f" {labels[word]}: {names}." for word in labels if (names := _named(statistics, word)))
            yield f"Statistics: {passed} of {len(statistics)} checks pass.{''.join(bad)}"
        if excused := _named([each for each in entries if each.excused and not math.isnan(each.p)], ""):
            yield f"Far from ideal only when a nonce is repeated, which is no failure: {excused}."
        if ran := [
            f"{TITLES[each.check]}: {each.verdict}." for each in entries if each.check in TITLES and each.verdict
        ]:
            yield " ".join(ran)
        for audit in self.measured.get(("audit", subject.name), []):
            probes = ", ".join(dict.fromkeys(finding["probe"] for finding in audit["findings"]))
            yield f"Audit: {audit['headline']}{f' ({probes})' if probes else ''} in {audit['queries']:,} queries."
            yield from (note for note in audit["notes"] if note != subject.warning)
        if own := [row for row in self.timings if row.scheme == subject.name]:
            yield self._speed(own[-1])
        if subject.warning:
            yield subject.warning

    def _speed(self, row: Timing) -> str:
        cycles = "" if row.cycles_per_byte is None else f" ({speeds.figures(row.cycles_per_byte)} cycles per byte)"
        beside = [each for each in self.timings if each.bytes == row.bytes and each is not row]
        others = "".join(f"; {each.scheme} {speeds.figures(1e3 * each.gb_per_s)} MB/s" for each in beside)
        place = f"at {format_size(row.bytes)} on {'the GPU' if row.backend == 'cuda' else 'one core'}"
        return f"Speed {place}: {speeds.figures(1e3 * row.gb_per_s)} MB/s{cycles}{others}."


class Evaluation:
    """What `cipherassay.evaluate` returns. Printing it gives the verdict."""

    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        self.findings = outcomes.findings
        """The audit's, as `cipherassay audit --json` gives them, each with its `scheme`."""
        self.notes = outcomes.notes
        """What was cut or left out."""
        self.failed = any(each.word == "fail" for each in outcomes.conclusions())
        """Whether a check of an evaluated scheme failed. Baselines do not count."""

    @functools.cached_property
    def table(self) -> "pd.DataFrame":
        """The rows of results.csv."""
        import pandas as pd

        frame = pd.DataFrame([entry.cells() for entry in self._outcomes.entries], columns=list(COLUMNS))
        return frame.astype(dict.fromkeys(("value", "sd", "ideal", "p"), float))

    def as_json(self) -> dict[str, Any]:
        rows = [entry.cells() for entry in self._outcomes.entries]
        return {"results": rows, "findings": self.findings, "notes": self.notes}

    def __repr__(self) -> str:
        lines = []
        for each in self._outcomes.conclusions():
            lines += [f"{each.name} ({each.about}): {each.word}", *(f"  {line}" for line in each.lines)]
        return "\n".join([*lines, *self.notes, CAVEAT])


def _named(entries: list[ResultRow], verdict: str) -> str:
    names = list(dict.fromkeys(entry.check for entry in entries if entry.verdict == verdict))
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
