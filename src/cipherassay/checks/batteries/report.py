"""The result of a battery whose tests run one at a time."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from cipherassay.checks.batteries import verdicts
from cipherassay.checks.batteries.assessment import Assessment
from cipherassay.checks.batteries.fed import FedBattery
from cipherassay.checks.batteries.runs import ATTEMPTS, EXTREME, FLAG, Run, tail
from cipherassay.engine.result import Result
from cipherassay.errors import BadInput
from cipherassay.stats import significance


class ProgramReport(Assessment):
    """The verdict on some runs of one battery, under one key or many."""

    COLUMNS = ("test", "name", "key", "p", "repeats", "corrected", "grade", "verdict")

    def __init__(self, battery: FedBattery, runs: Iterable[Run]) -> None:
        self.battery, self.runs, self.notes = battery, list(runs), []
        self._extreme = battery.extreme_on_file if all(run.key is None for run in self.runs) else EXTREME
        self.statistics, self.uniformity = self._judged()
        if not self.statistics:
            raise BadInput(f"{battery.title} skips these tests on so little data; give them more")
        self.keys = len({run.key for run in self.runs})

    @property
    def tests(self) -> int:
        """The number of finished tests, added over all keys. One that its program skipped does not count."""
        return len({(run.key, run.test) for run in self.runs if run.statistics})

    @property
    def whole(self) -> bool:
        """Whether every key went through the whole battery."""
        return self.tests == self.keys * self.battery.tests

    @property
    def bytes(self) -> int:
        """All the bytes that were read. Where tests share a file's bytes, each counts once."""
        total, reached = 0, Counter[int | None]()
        for run in sorted(self.runs, key=lambda run: run.offset):
            total += max(0, run.offset + run.bytes - max(run.offset, reached[run.key]))
            reached[run.key] = max(reached[run.key], run.offset + run.bytes)
        return total

    @property
    def shares_data(self) -> bool:
        """Whether some bytes went to more than one test."""
        return sum(run.bytes for run in self.runs) > self.bytes

    @property
    def flagged(self) -> list[Result]:
        return [each for each in self.statistics if tail(each.p) < FLAG or each.verdict != "pass"]

    @property
    def flags_by_chance(self) -> float:
        return 2 * FLAG * len(self.statistics)

    @property
    def false_alarms(self) -> dict[str, float]:
        extreme = 2 * self._extreme * verdicts.MARGIN * ATTEMPTS * len(self.statistics)
        return {"suspect": significance.SUSPECT, "fail": significance.FAIL + extreme}

    def entry(self, row: Result) -> dict[str, Any]:
        return super().entry(row) | {"p": _finite(row.p), "repeats": [_finite(p) for p in row.detail.repeats]}

    def _judged(self) -> tuple[list[Result], list[Result]]:
        return verdicts.judge(self.runs, self._extreme)

    def _headline_bytes(self) -> int:
        if self.verdict != "fail":
            return self.bytes // self.keys
        failed = {(each.detail.key, each.detail.test) for each in self.statistics if each.verdict == "fail"}
        read = Counter[tuple[int | None, int]]()
        for run in self.runs:
            read[run.key, run.test] += run.bytes
        return min((read[job] for job in failed), default=self.bytes)  # the least data that showed it


class GradedReport(ProgramReport):
    """The verdict of a program that grades its own statistics, and reports again each time that the length doubles."""

    graded, shares_data, p = True, False, None

    @property
    def whole(self) -> bool:
        """Whether it ran to the end, or to its first failure."""
        return self.verdict == "fail" or self.bytes >= self.battery.size

    @property
    def bytes(self) -> int:
        """The length at which a key first failed, or else the length that all keys reached."""
        lengths = {run.key: run.size for run in sorted(self.runs, key=lambda run: run.size)}
        return min([run.size for run in self.runs if run.failed] or lengths.values())

    @property
    def flagged(self) -> list[Result]:
        return [each for each in self.statistics if not each.detail.grade.startswith("normal")]

    @property
    def false_alarms(self) -> dict[str, float]:
        """The grades are powers of ten, already corrected for the number of tests in a report."""
        return {"suspect": min(1.0, 1e-3 * self.keys), "fail": 10**-8.5 * len(self.runs)}

    def entry(self, row: Result) -> dict[str, Any]:
        return super().entry(row) | {"corrected": None}

    def _judged(self) -> tuple[list[Result], list[Result]]:
        return verdicts.graded(self.runs), []

    def _headline_bytes(self) -> int:
        return self.bytes


def _finite(p: float) -> float:
    """Replace NaN, which JSON cannot hold, with the worst p-value, 0."""
    return p if math.isfinite(p) else 0.0
