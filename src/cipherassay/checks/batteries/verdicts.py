"""From p-values to `pass`, `suspect` or `fail`, with a known rate of false alarms. docs/batteries.md gives the rule."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from cipherassay.checks.batteries.catalog import ATTEMPTS
from cipherassay.checks.batteries.journal import Run, Statistic
from cipherassay.stats.significance import fisher, verdict_of

FLAG = 1e-3
"""TestU01 flags a p-value this close to 0 or 1. Such a test is repeated."""
EXTREME = 1e-10
"""A p-value this close to 0 or 1 fails at once, as in TestU01's paper."""
LEAST_KEYS = 10
VERDICTS = ("pass", "suspect", "fail")

# Counts, and statistics whose law TestU01 only approximates: their p-values are not uniform even on random data.
_NOT_UNIFORM = re.compile(
    "BirthdaySpacings|Collision|MultinomialBitsOver, rescaled|ClosePairsBitMatch|ClosePairs NJumps|LongestHeadRun"
    "|LinearComp|LempelZiv|Fourier1"
)


@dataclass(frozen=True)
class Judged:
    """One statistic on one key, or the uniformity of one statistic across keys."""

    test: int
    name: str
    key: int | None
    p: float
    repeats: tuple[float, ...] = ()
    corrected: float = 1.0
    verdict: str = "pass"
    grade: str = ""


def tail(p: float) -> float:
    """The distance from 0 or 1, since too good a fit is as wrong as too bad a one. NaN comes of degenerate data."""
    return max(0.0, min(p, 1 - p)) if math.isfinite(p) else 0.0


def needs_repeat(attempts: Sequence[Run]) -> bool:
    """Whether a statistic was flagged in every attempt so far, and nothing has failed outright."""
    tails = [[tail(each.p) for each in series] for series in _series(attempts)]
    return any(max(each) < FLAG for each in tails) and not any(min(each) < EXTREME for each in tails)


def combined(values: Sequence[float]) -> float:
    """Fisher's combination of two-sided p-values: the chance of so small a product."""
    return fisher([2 * tail(p) for p in values])


def judge(runs: Iterable[Run]) -> tuple[list[Judged], list[Judged]]:
    """Every statistic; and, given enough keys, the uniformity of each continuous one across them."""
    attempts: dict[tuple[int, int | None], list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.key or 0, run.test, run.attempt)):
        attempts[run.test, run.key].append(run)
    series = [(*job, place, each) for job, group in attempts.items() for place, each in enumerate(_series(group))]
    across: dict[tuple[int, int, str], list[float]] = defaultdict(list)
    for test, _, place, (first, *_) in series:
        if not _NOT_UNIFORM.match(first.name):
            across[test, place, first.name].append(first.p)
    across = {statistic: values for statistic, values in across.items() if len(values) >= LEAST_KEYS}

    # Bonferroni's correction holds however the statistics depend on each other. Each has a chance at every attempt.
    chances = ATTEMPTS * len(series) + len(across)
    statistics = []
    for test, key, _, each in series:
        values = [statistic.p for statistic in each]
        corrected = min(1.0, chances * combined(values))
        verdict = "fail" if min(map(tail, values)) < EXTREME else verdict_of(corrected)
        statistics.append(Judged(test, each[0].name, key, values[0], (*values[1:],), corrected, verdict, each[0].grade))
    uniformity = []
    for (test, _, name), values in across.items():
        corrected = min(1.0, chances * (p := _uniformity(values)))
        uniformity.append(Judged(test, name, None, p, (), corrected, verdict_of(corrected)))
    return statistics, uniformity


def graded(reports: Iterable[Run]) -> list[Judged]:
    """PractRand's own grades, in its last report on each key. More data has settled those of earlier ones."""
    last = {run.key: run for run in sorted(reports, key=lambda run: run.size)}
    return [
        Judged(run.test, name, key, p, verdict=_verdict_of_grade(grade), grade=grade)
        for key, run in last.items()
        for name, p, grade in run.statistics
    ]


def worst(verdicts: Iterable[str]) -> str:
    return max(filter(None, verdicts), key=VERDICTS.index, default="pass")


def _series(attempts: Sequence[Run]) -> list[list[Statistic]]:
    """Each statistic of a test over its attempts. One that was cut short reports fewer, or another in their place."""
    found: dict[tuple[int, str], list[Statistic]] = defaultdict(list)
    for run in attempts:
        for place, statistic in enumerate(run.statistics):
            found[place, statistic.name].append(_calibrated(statistic))
    return list(found.values())


def _calibrated(statistic: Statistic) -> Statistic:
    """Rabbit's first test takes the collisions of overlapping windows for a Poisson count, and so flags good data.

    Each collision brings the next with a chance of 1/2. Such clumps have a mean of 2 and a mean square of 6, so the
    count's variance is three times its mean.
    """
    if statistic.name != "MultinomialBitsOver":
        return statistic
    p, normal = statistic.p, NormalDist()
    return Statistic(f"{statistic.name}, rescaled", normal.cdf(normal.inv_cdf(p) / math.sqrt(3)) if 0 < p < 1 else p)


def _verdict_of_grade(grade: str) -> str:
    if grade.startswith("FAIL"):
        return "fail"
    return "suspect" if grade.lower() in ("suspicious", "very suspicious") else "pass"


def _uniformity(values: Sequence[float]) -> float:
    from scipy.stats import kstest

    return float(kstest([p if math.isfinite(p) else 0.0 for p in values], "uniform").pvalue)
