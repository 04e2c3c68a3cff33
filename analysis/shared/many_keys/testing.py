"""Tests a large sample against its ideal law, and saves the outcome in one line."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from cipherassay.report import records
from cipherassay.stats import significance
from cipherassay.stats.ideal import Distribution
from cipherassay.support import files

COMMAND = "cipherassay reproduce {paper}.many_keys --set {paper}.many_keys={keys}"
FEW = 1000
"""The papers' own number of keys. The first so many are also tested alone, to show what they would have missed."""


class Line(NamedTuple):
    """One sample of one statistic. A test that does not apply has NaN."""

    scheme: str
    experiment: str
    statistic: str
    keys: int
    mean: float
    sd: float
    min: float
    max: float
    ideal_mean: float
    ideal_sd: float
    p_mean: float
    p_sd: float
    p_min: float = math.nan
    p_max: float = math.nan
    p_shape: float = math.nan


def against_law(
    head: tuple[str, str, str, int], sample: Distribution, law: Distribution, cells: int = significance.MOST_CELLS
) -> Line:
    """`head` is the line's first four fields. The extremes are there for rare weak keys, which move no mean."""
    p = [significance.p_measured(statistic, sample, law) for statistic in ("mean", "sd", "min", "max")]
    return Line(*head, *_described(sample, law), p[0], p[1], p[2], p[3], significance.p_fit(sample, law, cells))


def against_simulation(head: tuple[str, str, str, int], sample: Distribution, simulated: Distribution) -> Line:
    """For an ideal law that is itself a sample, with errors as large as ours."""
    p = significance.p_same_mean(sample, simulated), significance.p_same_spread(sample, simulated)
    return Line(*head, *_described(sample, simulated), *p)


def save(path: Path, lines: Iterable[Line], **provenance: Any) -> None:
    """Ten figures hide the last bit of a logarithm, which varies by machine."""
    rows = ([float(f"{cell:.10g}") if isinstance(cell, float) else cell for cell in line] for line in lines)
    files.write_rows(path, Line._fields, rows)
    records.stamp(path, **provenance)


def _described(sample: Distribution, law: Distribution) -> tuple[float, float, float, float, float, float]:
    return sample.mean, sample.sd, sample.min, sample.max, law.mean, law.sd
