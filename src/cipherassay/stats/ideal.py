"""The laws of each experiment under an ideal random function. Every one is computed here, and none is quoted."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats: TypeAlias = NDArray[np.float64]

LEVELS = 256
PEAK = LEVELS - 1


@dataclass(frozen=True, eq=False)
class Distribution:
    """Values in increasing order and their weights: the probabilities of a law, or the counts of a sample."""

    values: Floats
    weights: Floats

    @classmethod
    def of(cls, values: ArrayLike, weights: ArrayLike = 1) -> "Distribution":
        """Tally `values`. Those that agree to ten decimals are one value, and those that are NaN are left out."""
        values, weights = (array.ravel() for array in np.broadcast_arrays(np.asarray(values, float), weights))
        kept = ~np.isnan(values) & (weights > 0)
        distinct, index = np.unique(values[kept].round(10), return_inverse=True)
        return cls(distinct, np.bincount(index, weights[kept], distinct.size).astype(float))

    def __or__(self, other: "Distribution") -> "Distribution":
        """Pool two samples into one."""
        return self.of(np.r_[self.values, other.values], np.r_[self.weights, other.weights])

    def __add__(self, other: "Distribution") -> "Distribution":
        """The law of the sum of two independent variables."""
        return self.of(np.add.outer(self.values, other.values), np.outer(self.shares, other.shares))

    def map(self, function: Callable[[Floats], Any]) -> "Distribution":
        return self.of(function(self.values), self.weights)

    @property
    def count(self) -> int:
        return round(float(self.weights.sum()))

    @property
    def shares(self) -> Floats:
        return self.weights / float(self.weights.sum())

    @property
    def mean(self) -> float:
        """The mean, rounded so that a symmetric law's is exactly 0."""
        return round(float(np.sum(self.shares * self.values)), 12) + 0.0 if self.values.size else math.nan

    @property
    def sd(self) -> float:
        """The standard deviation. That of a sample has Bessel's correction."""
        return math.sqrt(self.moment(2) * (self.count / (self.count - 1) if self.count > 1 else 1))

    @property
    def min(self) -> float:
        return float(self.values[0]) if self.values.size else math.nan

    @property
    def max(self) -> float:
        return float(self.values[-1]) if self.values.size else math.nan

    def moment(self, order: int) -> float:
        """The central moment."""
        return float(np.sum(self.shares * (self.values - self.mean) ** order)) if self.values.size else math.nan

    def between(self, low: float = -math.inf, high: float = math.inf) -> float:
        """The probability of a value from `low` to `high`, both included."""
        return min(1.0, float(self.shares[(low <= self.values) & (self.values <= high)].sum()))

    def expected_extremes(self, n: int) -> tuple[float, float]:
        """The mean of the least, and of the greatest, of `n` draws."""
        at_most = np.r_[0, np.cumsum(self.shares)].clip(0, 1)
        return float(-np.diff((1 - at_most) ** n) @ self.values), float(np.diff(at_most**n) @ self.values)

    def binned(self, edges: ArrayLike) -> Floats:
        """The probability of each bin of a histogram."""
        return np.histogram(self.values, np.asarray(edges), weights=self.shares)[0].astype(float)


def merged(parts: Iterable[Mapping[str, Distribution]]) -> dict[str, Distribution]:
    """Pool the samples that have the same name."""
    samples: dict[str, Distribution] = {}
    for part in parts:
        for name, sample in part.items():
            samples[name] = samples[name] | sample if name in samples else sample
    return samples


def uniform(size: int) -> Distribution:
    return Distribution(np.arange(size, dtype=float), np.full(size, 1 / size))


def binomial(n: int, p: float) -> Distribution:
    reach = 40 * math.sqrt(n * p * (1 - p)) + 200  # beyond it, probabilities are too small for a float
    k = np.arange(max(0, int(n * p - reach)), min(n, int(n * p + reach)) + 1)
    ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    return Distribution.of(k, np.exp(ways + special.xlogy(k, p) + special.xlog1py(n - k, -p)))


def normal(mean: float, sd: float) -> Distribution:
    """The normal law, on a grid fine enough to draw and to take moments from."""
    z = np.linspace(-10, 10, 20001)
    density = np.exp(-z * z / 2)
    return Distribution.of(mean + sd * z, density / density.sum())


def differing_bits(bits: int) -> Distribution:
    """The law of the percentage of bits in which two random strings differ."""
    return binomial(bits, 1 / 2).map(lambda count: 100 * count / bits)


def equal_bytes(size: int) -> Distribution:
    """The law of the number of places at which two random strings of `size` bytes agree."""
    return binomial(size, 1 / LEVELS)


def distinct_bytes(size: int) -> Distribution:
    """The law of the number of different values among `size` random bytes."""
    seen = np.arange(LEVELS + 1)
    chance = (seen == 0).astype(float)
    for _ in range(size):
        new = chance * (1 - seen / LEVELS)
        chance = chance - new + np.roll(new, 1)
    return Distribution.of(seen, chance)


@functools.cache
def byte_entropy(size: int) -> Distribution:
    """The law of the empirical entropy, in bits, of up to 256 random bytes.

    It depends only on how many byte values occur twice, three times and so on, so these profiles are enumerated. Were
    the counts independent Poisson variables, each step would be binomial; keeping the profiles whose counts add up to
    `size` gives the true law. Profiles rarer than `negligible` are dropped, which loses under 10^-5 of the probability.
    """
    negligible = 1e-11
    poisson = np.array([(size / LEVELS) ** count / math.factorial(count) for count in range(min(size, 16) + 1)])
    free, left = np.array([LEVELS]), np.array([size])  # byte values and bytes that the profile has not yet placed
    total, chance = np.zeros(1), np.ones(1)  # the sum of count * log2(count), and the profile's probability
    for count in range(poisson.size - 1, 1, -1):
        step = _binomial_table(poisson[count] / poisson[: count + 1].sum())
        likely = [np.flatnonzero((chance * step[free, m] > negligible) & (m * count <= left)) for m in _reach(step)]
        old, m = np.concatenate(likely), np.repeat(_reach(step), [found.size for found in likely])
        chance, total = chance[old] * step[free[old], m], total[old] + m * count * math.log2(count)
        free, left = free[old] - m, left[old] - m * count
    chance = chance * _binomial_table(poisson[1] / poisson[:2].sum())[free, left]  # the rest occur once each
    return Distribution.of(math.log2(size) - total / size, chance / chance.sum())


def _binomial_table(p: float) -> Floats:
    """The probability of m successes in n trials, at [n, m]."""
    n, m = np.ogrid[: LEVELS + 1, : LEVELS + 1]
    return np.asarray(special.comb(n, m) * p**m * (1 - p) ** np.maximum(n - m, 0))


def _reach(table: Floats) -> range:
    return range(int(np.flatnonzero(table[LEVELS] > 1e-15)[-1]) + 1)


def correlation(pairs: int) -> Distribution:
    """The law of Pearson's r for independent pairs. The mean and variance are exact, and the shape is the limit."""
    return normal(0, 1 / math.sqrt(pairs - 1))


def chi_square(cells: int) -> Distribution:
    """The law of Pearson's statistic, for a well-filled histogram with equally likely cells."""
    freedom = cells - 1
    x = np.linspace(0, freedom + 40 * math.sqrt(freedom), 20001)[1:]
    density = special.softmax((freedom / 2 - 1) * np.log(x) - x / 2)
    return Distribution.of(x, density)


def squared_error(histogram: ArrayLike) -> Distribution:
    """The law of the mean squared error between random bytes and an image with this histogram.

    Its mean is the image's variance + (its mean - 127.5)^2 + (256^2 - 1) / 12.
    """
    counts = np.asarray(histogram, float)
    errors = np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS)) ** 2.0
    return normal(counts @ errors.mean(axis=1) / counts.sum(), math.sqrt(counts @ errors.var(axis=1)) / counts.sum())


def psnr(mean_squared_error: ArrayLike) -> Floats:
    """Convert a mean squared error to PSNR in decibels. It is NaN where there is no error."""
    error = np.asarray(mean_squared_error, float)
    return np.asarray(10 * np.log10(PEAK**2 / np.where(error > 0, error, np.nan)))


def contrast_for(decibels: float) -> float:
    """The distance from mid-grey, as a root mean square, that an image needs for random bytes to give this PSNR."""
    return math.sqrt(PEAK**2 / 10 ** (decibels / 10) - uniform(LEVELS).moment(2))


def npcr(size: int) -> Distribution:
    """The law of the percentage of `size` bytes at which two random images differ."""
    return equal_bytes(size).map(lambda equal: 100 - 100 * equal / size)


def uaci(size: int) -> Distribution:
    """The law of the mean absolute difference of two random images, as a percentage of 255."""
    one = (uniform(LEVELS) + uniform(LEVELS).map(np.negative)).map(lambda difference: 100 * abs(difference) / PEAK)
    return normal(one.mean, one.sd / math.sqrt(size))


def npcr_critical(size: int, alpha: float) -> float:
    """The least NPCR that passes Wu, Noonan and Agaian's one-sided test at level `alpha`."""
    law = npcr(size)
    return law.mean + law.sd * float(special.ndtri(alpha))


def uaci_critical(size: int, alpha: float) -> tuple[float, float]:
    """The range of UACI that passes Wu, Noonan and Agaian's two-sided test at level `alpha`."""
    law = uaci(size)
    margin = -law.sd * float(special.ndtri(alpha / 2))
    return law.mean - margin, law.mean + margin
