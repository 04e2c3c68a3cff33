"""The laws of statistics' means. Their tests hold for any number of trials, however few."""

import functools
import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import special

from cipherassay.stats import ideal
from cipherassay.stats.ideal import LEVELS, PEAK, Floats


class Law(Protocol):
    @property
    def mean(self) -> float: ...

    @property
    def sd(self) -> float:
        """The standard deviation of one trial."""

    def p(self, mean: float, n: int) -> float:
        """The two-sided p-value of the mean of `n` trials."""


@dataclass(frozen=True)
class Percentage:
    """The percentage of `size` independent events that occur. Its p-value is the binomial's, exactly."""

    size: int
    chance: float

    @property
    def mean(self) -> float:
        return 100 * self.chance

    @property
    def sd(self) -> float:
        return 100 * math.sqrt(self.chance * (1 - self.chance) / self.size)

    def p(self, mean: float, n: int) -> float:
        total = self.size * n
        count = round(mean * total / 100)
        at_most = special.betainc(total - count, count + 1, 1 - self.chance) if count < total else 1.0
        at_least = special.betainc(count, total - count + 1, self.chance) if count else 1.0
        return min(1.0, 2 * float(min(at_most, at_least)))


@dataclass(frozen=True)
class Moments:
    """A sum of many small terms, as the gamma law with its mean, spread and skewness. Chi-square is one such law."""

    mean: float
    sd: float
    skewness: float = 0.0

    def averaged(self, n: int) -> "Moments":
        return Moments(self.mean, self.sd / math.sqrt(n), self.skewness / math.sqrt(n))

    def scaled(self, factor: float) -> "Moments":
        return Moments(self.mean * factor, self.sd * factor, self.skewness)

    def p(self, mean: float, n: int) -> float:
        law = self.averaged(n)
        z = (mean - law.mean) / law.sd
        if abs(law.skewness) < 1e-3:
            return 2 * float(special.ndtr(-abs(z)))
        shape = 4 / law.skewness**2
        x = max(0.0, shape + 2 * z / law.skewness)
        return min(1.0, 2 * float(min(special.gammainc(shape, x), special.gammaincc(shape, x))))


@dataclass(frozen=True)
class Simulated:
    """A nearly normal law that is known only from `count` draws. Student's t allows for their error."""

    mean: float
    sd: float
    count: int

    def p(self, mean: float, n: int) -> float:
        t = (mean - self.mean) / (self.sd * math.sqrt(1 / n + 1 / self.count))
        return 2 * float(special.stdtr(self.count - 1, -abs(t)))


def chi_square(size: int) -> Moments:
    """The law of Pearson's statistic, for the histogram of `size` random bytes."""
    return _of_histogram(size, "chi-square")


def entropy(size: int) -> Moments:
    """The law of the empirical entropy, in bits, of `size` random bytes."""
    return _of_histogram(size, "entropy")


def uaci(size: int) -> Moments:
    levels = np.arange(LEVELS)
    return _of_terms(100 * np.abs(np.subtract.outer(levels, levels)).reshape(1, -1) / PEAK, np.array([size]))


def squared_error(histogram: Floats) -> Moments:
    """The law of the mean squared error between random bytes and an image with this histogram."""
    levels = np.arange(LEVELS)
    return _of_terms(np.subtract.outer(levels, levels) ** 2.0, histogram)


def _of_terms(values: Floats, counts: Floats) -> Moments:
    """The law of a mean of independent terms, of which `counts[i]` are drawn evenly from the row `values[i]`."""
    centred, size = values - values.mean(axis=1, keepdims=True), float(counts.sum())
    second, third = (float(counts @ each.mean(axis=1)) for each in (centred**2, centred**2 * centred))  # ** 3 is slow
    return Moments(float(counts @ values.mean(axis=1)) / size, math.sqrt(second) / size, third / second**1.5)


@functools.cache
def _of_histogram(size: int, statistic: str) -> Moments:
    """The law of a histogram's entropy or chi-square, each a sum of one term for each of the 256 counts.

    Each count is binomial, which gives the mean exactly. The counts have a fixed total, so the part of a term that is
    linear in its count cancels, and what is left is nearly independent from count to count.
    """
    law, expected = ideal.binomial(size, 1 / LEVELS), size / LEVELS
    offsets = law.values - expected
    terms = special.entr(law.values / size) / math.log(2) if statistic == "entropy" else offsets**2 / expected
    mean = float(law.shares @ terms)
    rest = terms - mean - offsets * (law.shares @ (terms * offsets)) / (law.shares @ offsets**2)
    second, third = (LEVELS * float(law.shares @ rest**order) for order in (2, 3))
    return Moments(LEVELS * mean, math.sqrt(second * LEVELS / PEAK), third / second**1.5)
