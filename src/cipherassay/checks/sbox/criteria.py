"""Measures an S-box by a table of criteria, beside AES's S-box and random ones."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cipherassay.backends.cuda import aes_keys
from cipherassay.checks.sbox.tables import SboxTables
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import FAIL, PASS, Result
from cipherassay.engine.subjects import SboxSubject
from cipherassay.support.text import listed
from cipherassay.support.trials import Trials

_MOST_DRAWN, _LEAST_DRAWN, _CELLS_DRAWN = 100, 5, 1 << 25
_SECONDS_PER_CELL = 3e-8


class SboxCriterion(NamedTuple):
    title: str
    measure: Callable[[SboxTables], float]
    applies: Callable[[SboxTables], bool] = lambda box: True
    ideal: float = math.nan


def _has_pairs(box: SboxTables) -> bool:
    return box.m > 1


def _square(box: SboxTables) -> bool:
    return box.n == box.m


CRITERIA = {
    "bijective": SboxCriterion("Bijective", lambda box: box.permutes, _square, 1),
    "nonlinearity": SboxCriterion("Nonlinearity, all components", lambda box: box.nonlinearity),
    "bit-nonlinearity": SboxCriterion("Bits' nonlinearity, mean", lambda box: box.bit_nonlinearities.mean()),
    "bit-nonlinearity-min": SboxCriterion("Bits' nonlinearity, min", lambda box: box.bit_nonlinearities.min()),
    "bit-nonlinearity-max": SboxCriterion("Bits' nonlinearity, max", lambda box: box.bit_nonlinearities.max()),
    "sac": SboxCriterion("SAC, mean", lambda box: box.avalanche(box.coordinates).mean(), ideal=0.5),
    "sac-min": SboxCriterion("SAC, min", lambda box: box.avalanche(box.coordinates).min()),
    "sac-max": SboxCriterion("SAC, max", lambda box: box.avalanche(box.coordinates).max()),
    "bic-nonlinearity": SboxCriterion("BIC-NL, mean", lambda box: box.nonlinearities[box.pairs].mean(), _has_pairs),
    "bic-nonlinearity-min": SboxCriterion("BIC-NL, min", lambda box: box.nonlinearities[box.pairs].min(), _has_pairs),
    "bic-sac": SboxCriterion("BIC-SAC, mean", lambda box: box.avalanche(box.pairs).mean(), _has_pairs, 0.5),
    "linear-probability": SboxCriterion("Linear probability", lambda box: 0.5 - box.nonlinearity / box.size),
    "differential-uniformity": SboxCriterion("Differential uniformity", lambda box: box.uniformity),
    "differential-probability": SboxCriterion("Differential probability", lambda box: box.uniformity / box.size),
    "degree": SboxCriterion("Algebraic degree", lambda box: box.degrees.max()),
    "degree-min": SboxCriterion("Least degree of a component", lambda box: box.degrees[1:].min()),
    "fixed-points": SboxCriterion("Fixed points", lambda box: np.sum(box.values == box.inputs), _square),
    "opposite-fixed-points": SboxCriterion(
        "Opposite fixed points", lambda box: np.sum(box.values == box.inputs[::-1]), _square
    ),
}


class SboxCriteria(Check):
    """Measures every criterion. For a sample of S-boxes, a row has their mean and standard deviation."""

    name = part = "sbox"

    def demand(self, subject: SboxSubject) -> Demand:
        return Demand(subject.boxes.size * 2**subject.output_bits * _SECONDS_PER_CELL)

    def steps(self, subject: SboxSubject, plan: Allowance) -> Iterator[Step]:
        for values in subject.boxes:
            yield Step(functools.partial(_rows, SboxTables(values, subject.output_bits)), 1 / len(subject.boxes), True)

    def results(self, subject: SboxSubject, outcomes: list[list[Result]]) -> Iterator[Result]:
        for rows in zip(*outcomes, strict=True):
            values = np.array([row.value for row in rows])
            summed = Result(rows[0].check, float(values.mean()), rows[0].ideal, values.size)
            yield rows[0] if values.size == 1 else replace(summed, sd=float(values.std(ddof=1)))


def baselines(own: SboxSubject, seed: int) -> list[SboxSubject]:
    """Return AES's S-box, and a sample of random ones with the same sizes as the user's."""
    size, bits = own.boxes.shape[1], own.output_bits
    count = max(_LEAST_DRAWN, min(_MOST_DRAWN, _CELLS_DRAWN // (size << bits)))
    drawn = Trials(seed, "sbox", count).integers("values", 2**62, size)
    square = size == 2**bits
    about = f"the mean and standard deviation of {count} random {'permutations' if square else 'functions'}"
    boxes = drawn.argsort(axis=1) if square else drawn % 2**bits
    return [
        SboxSubject(
            name="aes", about="8 bits to 8", boxes=np.array([list(aes_keys.SBOX)]), output_bits=8, baseline=True
        ),
        SboxSubject(name="random", about=about, boxes=boxes, output_bits=bits, baseline=True),
    ]


def _rows(box: SboxTables, _: None) -> list[Result]:
    applying = ((name, each) for name, each in CRITERIA.items() if each.applies(box))
    return [_judged(Result(name, float(each.measure(box)), each.ideal, 1), box) for name, each in applying]


def _judged(row: Result, box: SboxTables) -> Result:
    """Add a verdict to a row that shows a fatal flaw, or a p-value where the row can be compared with chance."""
    match row.check:
        case "bijective" if not box.permutes:
            counts = np.bincount(box.values, minlength=box.size)
            repeated, missing = (listed(map(str, np.flatnonzero(each))) for each in (counts > 1, counts == 0))
            return replace(
                row, verdict=FAIL, summary=f"it is no permutation: it repeats {repeated}, and lacks {missing}"
            )
        case "bijective":
            return replace(row, verdict=PASS)
        case "nonlinearity" if not row.value:
            return replace(row, verdict=FAIL, summary="an XOR of its output bits is affine")
        case "nonlinearity":
            return replace(row, p=box.chance_of_nonlinearity(), summary="it is more linear than a random S-box")
        case "differential-uniformity" if row.value == box.size:
            return replace(row, verdict=FAIL, summary="one input difference always gives the same output difference")
        case "differential-uniformity":
            return replace(
                row, p=box.chance_of_uniformity(), summary="a differential is likelier than in a random S-box"
            )
    return row
