"""The one form that every battery's result takes."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from cipherassay.checks.batteries import practrand, verdicts
from cipherassay.checks.batteries.catalog import ATTEMPTS, Battery
from cipherassay.checks.batteries.journal import Run
from cipherassay.checks.batteries.verdicts import Judged
from cipherassay.errors import BadInput
from cipherassay.stats import significance
from cipherassay.support.parsing import format_size


class Report:
    """The verdict on some runs of one battery, under one key or many. It speaks of these runs and no others."""

    def __init__(self, battery: Battery, runs: Iterable[Run]) -> None:
        self.battery, self.runs = battery, list(runs)
        self.graded = battery.program == "practrand"
        self.statistics, self.uniformity = (
            (verdicts.graded(self.runs), []) if self.graded else verdicts.judge(self.runs)
        )
        self.verdict = verdicts.worst(each.verdict for each in self.statistics + self.uniformity)
        if not self.statistics:
            raise BadInput(f"{battery.title} skips these tests on so little data; give them more")
        self.keys = len({run.key for run in self.runs})

    @property
    def tests(self) -> int:
        """Tests finished, counting each key's."""
        return len({(run.key, run.test) for run in self.runs})

    @property
    def whole(self) -> bool:
        """Whether every key went through the whole battery. PractRand ends at its first failure."""
        if self.graded:
            return self.verdict == "fail" or self.bytes >= self.battery.size
        return self.tests == self.keys * self.battery.tests

    @property
    def bytes(self) -> int:
        """For PractRand, the length at which a key first failed, or else that all reached. Otherwise all bytes read."""
        if not self.graded:
            return sum(run.bytes for run in self.runs)
        reached = {run.key: run.size for run in sorted(self.runs, key=lambda run: run.size)}
        failures = [run.size for run in self.runs if practrand.failed(run.statistics)]
        return min(failures or reached.values())

    @property
    def flagged(self) -> list[Judged]:
        """What the battery's program would draw attention to."""
        if self.graded:
            return [each for each in self.statistics if not each.grade.startswith("normal")]
        return [each for each in self.statistics if verdicts.tail(each.p) < verdicts.FLAG or each.verdict != "pass"]

    @property
    def worst(self) -> Judged:
        return min(self.statistics, key=lambda statistic: statistic.corrected)

    @property
    def flags_by_chance(self) -> float:
        return 2 * verdicts.FLAG * len(self.statistics)

    @property
    def p(self) -> float | None:
        """The least corrected p-value. PractRand's p-values are too rough to give one."""
        return None if self.graded else min(each.corrected for each in self.statistics + self.uniformity)

    @property
    def false_alarms(self) -> dict[str, float]:
        """Upper limits on the chance that random data gets each verdict."""
        if self.graded:  # its grades are powers of ten, corrected for the number of tests in a report
            return {"suspect": 1e-3 * self.keys, "fail": 10**-8.5 * len(self.runs)}
        extreme = 2 * verdicts.EXTREME * ATTEMPTS * len(self.statistics)
        return {"suspect": significance.SUSPECT, "fail": significance.FAIL + extreme}

    @property
    def headline(self) -> str:
        """'clean up to 64 GiB', or 'fails at 1 MiB'."""
        if self.graded:
            length = self.bytes
        elif self.verdict == "fail":  # the least data that showed it
            failed = {(each.key, each.test) for each in self.statistics if each.verdict == "fail"}
            read = Counter[tuple[int | None, int]]()
            for run in self.runs:
                read[run.key, run.test] += run.bytes
            length = min((read[job] for job in failed), default=self.bytes)
        else:
            length = self.bytes // self.keys
        words = {"pass": "clean up to", "suspect": "suspect at", "fail": "fails at"}[self.verdict]
        return f"{words} {format_size(length)}"

    def as_json(self) -> dict[str, Any]:
        return {
            "battery": self.battery.name,
            "verdict": self.verdict,
            "summary": self.headline,
            "bytes": self.bytes,
            "keys": self.keys,
            "tests": self.tests,
            "whole": self.whole,
            "false_alarms": self.false_alarms,
            "statistics": [self._entry(each) for each in self.statistics],
            "uniformity": [self._entry(each) for each in self.uniformity],
        }

    def _entry(self, judged: Judged) -> dict[str, Any]:
        return vars(judged) | {
            "p": _finite(judged.p),
            "repeats": [_finite(p) for p in judged.repeats],
            "corrected": None if self.graded else judged.corrected,
        }


def _finite(p: float) -> float:
    """JSON has no NaN, which counts as the worst p-value."""
    return p if math.isfinite(p) else 0.0
