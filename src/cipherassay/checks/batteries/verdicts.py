"""From p-values to `pass`, `suspect` or `fail`, with a known rate of false alarms.

docs/battery-methods.md has the rule.
"""

import functools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from cipherassay.checks.batteries import calibration
from cipherassay.checks.batteries.calibration import FLAG, label
from cipherassay.checks.batteries.catalog import ATTEMPTS
from cipherassay.checks.batteries.journal import Run, Statistic
from cipherassay.stats.significance import fisher, verdict_of

EXTREME = 1e-10
"""A p-value this close to 0 or 1 fails at once, as in TestU01's paper."""
MARGIN = 10
"""Where a statistic was not calibrated, its program's p-values are trusted only to within this factor."""
_HEAVY_TAIL, _ALL_ZEROS = 0.5, 6e-9
LEAST_KEYS = 10
VERDICTS = ("pass", "suspect", "fail")

# Their p-values come in steps whose size depends on the data's length, so no calibration makes them uniform.
_COUNTS = re.compile(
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


def extreme(run: Run) -> float:
    """A p-value this close to 0 or 1 fails at once.

    dieharder prints only eight decimals. A file may have no data left for a repeat, so there all zeros must do.
    """
    return _ALL_ZEROS if run.battery == "dieharder" and run.key is None else EXTREME


def needs_repeat(attempts: Sequence[Run]) -> bool:
    """Whether a statistic was flagged in every attempt so far, and nothing has failed outright."""
    tails = [[tail(each.p) for each in series] for series in _series(attempts)]
    return any(max(each) < FLAG for each in tails) and not any(min(each) < EXTREME for each in tails)


def combined(values: Sequence[float]) -> float:
    """Fisher's combination of two-sided p-values: the chance of so small a product."""
    return fisher([2 * tail(p) for p in values])


def judge(runs: Iterable[Run]) -> tuple[list[Judged], list[Judged]]:
    """Every statistic; and, given enough keys, the uniformity across them of each that is known to be uniform."""
    attempts: dict[tuple[int, int | None], list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.key or 0, run.test, run.attempt)):
        attempts[run.test, run.key].append(run)
    series = [(group[0], place, each) for group in attempts.values() for place, each in enumerate(_series(group))]
    across: dict[tuple[str, int, int, int, str], list[float]] = defaultdict(list)
    for run, place, (first, *_) in series:
        if not _COUNTS.match(first.name):
            across[run.battery, run.size, run.test, place, first.name].append(first.p)
    spreads = [
        (test, name, calibration.uniformity(values, calibration.known(battery, size, label(test, place, name))))
        for (battery, size, test, place, name), values in across.items()
        if len(values) >= LEAST_KEYS
    ]
    tested = [(test, name, p) for test, name, p in spreads if p is not None]

    # Bonferroni's correction holds however the statistics depend on each other. Each has a chance at every attempt.
    chances = ATTEMPTS * len(series) + len(tested)
    statistics = []
    for run, place, each in series:
        values, name, grade = [statistic.p for statistic in each], each[0].name, each[0].grade
        power, margin = _caution(run.battery, run.size, label(run.test, place, name))
        corrected = min(1.0, chances * margin * combined(values) ** power)
        verdict = "fail" if min(map(tail, values)) ** power < extreme(run) else verdict_of(corrected)
        statistics.append(Judged(run.test, name, run.key, values[0], (*values[1:],), corrected, verdict, grade))
    corrections = ((test, name, p, min(1.0, chances * p)) for test, name, p in tested)
    return statistics, [
        Judged(test, name, None, p, (), least, verdict_of(least)) for test, name, p, least in corrections
    ]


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
            found[place, statistic.name].append(rescaled(statistic))
    return list(found.values())


def rescaled(statistic: Statistic) -> Statistic:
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


@functools.cache
def _caution(battery: str, size: int, statistic: str) -> tuple[float, float]:
    """Good data is taken to give a p-value below x with a chance of at most margin * x^power. Returns both."""
    power = _HEAVY_TAIL if calibration.flags_too_often(battery, statistic) else 1.0
    samples = min((each.samples for each in calibration.known(battery, size, statistic)), default=0)
    return power, 1.0 if samples >= calibration.ENOUGH_FOR_TAILS else MARGIN
