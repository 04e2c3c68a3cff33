"""The tests that look for the rule behind a stream. They run on a few blocks, and look further on each of them.

A rule is guessed from the first half of a block and tried on the second. However it was guessed, it then holds on
random data only by chance, so its hits have an exact binomial law. Complexity and rank have exact laws of their own.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.checks.batteries.quick import laws
from cipherassay.checks.batteries.quick.base import BLOCK, QuickTest, near_zero, words
from cipherassay.checks.batteries.quick.laws import Reading
from cipherassay.support.buffers import ByteArray

DEPTHS = {0: 1, 16: 2, 96: 3}  # of the search on the block with each number
_NEAR = 26  # a result within so many bits of zero is a hit


class Hits(NamedTuple):
    """How often a rule held, in trials that each have this chance on random data."""

    hits: int
    trials: int
    chance: float
    fault: str

    @classmethod
    def near_zero(cls, results: NDArray[np.uint32], fault: str, bits: int = _NEAR) -> "Hits":
        return cls(int(np.count_nonzero(near_zero(results, bits))), results.size, 2.0 ** (bits - 32), fault)


class RuleSearch(QuickTest):
    """A test that guesses rules from a block, and counts how often they hold. A subclass implements `search`."""

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        """Try some rules. The depth is 0 on a stream that is shorter than a block, and at most 3."""
        raise NotImplementedError

    def measure(self, data: ByteArray, number: int) -> list[tuple[int, int, Hits]] | None:
        if number not in DEPTHS or (number and data.size < BLOCK):
            return None
        found = self.search(data, DEPTHS[number] if data.size >= BLOCK // 2 else 0)
        return [(number, place, hits) for place, hits in enumerate(found)]

    def judge(self, tally: list[tuple[int, int, Hits]]) -> Reading:
        readings = [laws.at_least(*hits) for *_, hits in sorted(tally)]
        return laws.least(readings) if readings else Reading(1.0, 1.0, "")


@dataclass(frozen=True)
class LinearComplexity(RuleSearch):
    """The shortest LFSR behind one bit position: briefly at every position, and at length at the outer ones."""

    name: str
    width: int

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        every = words(data, self.width)
        brief, long = (1 << 10, 1 << 11, 1 << 13, 1 << 15)[depth], (48_000, 96_000, 160_000, 320_000)[depth]
        outer = (0, 1, self.width - 1) if depth else (0,)
        for bit in range(self.width):
            packed = np.packbits(every[: long if bit in outer else brief] >> bit & 1 > 0, bitorder="little")
            packed = packed[: every.size // 8]
            length, bits = _native.quick_complexity(packed), 8 * packed.size
            # Of the sequences of n bits, (2^(2 l + 1) + 1) / 3 have a complexity of at most l <= n / 2.
            chance = (2.0 ** (2 * length + 1 - bits) + 2.0**-bits) / 3 if 2 * length <= bits else 1.0
            fault = f"bit {bit} of each {self.width}-bit word is linear: an LFSR of {length:,} bits makes it"
            yield Hits(1, 1, chance, fault)


@dataclass(frozen=True)
class Ranks(RuleSearch):
    """Marsaglia's rank test, on one large matrix of every `stride`-th byte. It has 64 more columns than rows."""

    name: str
    what: str
    stride: int

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        rows = (256, 1024, 2048, 3840)[depth]
        width = rows // 8 + 8
        matrix = data[:: self.stride][: rows * width].reshape(rows, width).copy().view(np.uint64)
        lacking = rows - _native.quick_rank(matrix)
        # Such a matrix falls short of full rank by d with a chance below 2^(-64 d).
        yield Hits(1, 1, 2.0 ** (-64 * lacking), f"{self.what} obey linear equations over GF(2)")


class LaggedSums(RuleSearch):
    """Looks for a word that is the sum, the difference or the XOR of two earlier ones, give or take a carry."""

    name = "sums of earlier words"
    _CARRY = 3  # bits

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        first, second = np.array_split(words(data, 32), 2)
        longest = min(first.size // 2, (1 << 13, 1 << 17, 1 << 18, 1 << 19)[depth])
        # Two neighbours cover both halves of a 64-bit word. The others are for a generator that skips some words.
        targets = [(longest, longest), (longest + 1, longest), *((256 + 37 * i, 256) for i in range(8))]
        rules = {rule for target, reach in targets for rule in self._guesses(first[target - reach : target + 1])}
        for one, other, name in sorted(rules):
            start = max(one, other)
            own, left, right = (second[start - lag :][:2048] for lag in (0, one, other))
            fault = f"a 32-bit word is the {name} of those {one:,} and {other:,} places before it"
            yield Hits.near_zero(own - _OPERATIONS[name][0](left, right), fault, self._CARRY)

    def _guesses(self, window: NDArray[np.uint32]) -> Iterator[tuple[int, int, str]]:
        """Yield the rules that give the window's last word, as two lags and an operation."""
        target, earlier = window[-1], window[-2::-1]
        keyed = np.sort(earlier.astype(np.uint64) << 32 | np.arange(1, window.size, dtype=np.uint64))
        ordered, lags = (keyed >> 32).astype(np.uint32), keyed.astype(np.uint32)
        for name, (_, solve) in _OPERATIONS.items():
            wanted = solve(target, ordered)
            places = np.searchsorted(ordered, wanted - np.uint32(2)) % ordered.size
            for found in np.flatnonzero(near_zero(ordered[places] - wanted, self._CARRY))[:64]:
                yield int(lags[places[found]]), int(lags[found]), name


_OPERATIONS = {
    "sum": (np.add, np.subtract),
    "difference": (np.subtract, np.add),
    "XOR": (np.bitwise_xor, np.bitwise_xor),
}
"""Each operation, and the one that gives its left operand from its result and its right operand."""


class Echoes(RuleSearch):
    """Looks for a lag after which close words are close again, as they are behind a small multiplier with a carry."""

    name = "echoes of close words"
    _PAIRS = 16

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        first, second = np.array_split(words(data, 32), 2)
        count, longest = min(first.size // 4, 1 << 15 + depth), min(first.size // 4, 1 << 13 + 2 * depth)
        later = sliding_window_view(first[1:], longest)
        one, other = self._closest(first[:count])
        lag = 1 + int(np.argmax(near_zero(later[one] - later[other], _NEAR).sum(axis=0, dtype=np.uint8)))
        # The words that choose the pairs must be others than those that are compared.
        runs = second[: 2 * lag * math.ceil(count / lag)].reshape(-1, 2, lag)
        one, other = self._closest(runs[:, 0].ravel())
        echoes = runs[:, 1].ravel()
        fault = f"a 32-bit word all but decides the one {lag:,} places after it"
        yield Hits.near_zero(echoes[one] - echoes[other], fault)

    def _closest(self, values: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """Return the places of the closest pairs of values."""
        keyed = np.sort(values.astype(np.uint64) << 32 | np.arange(values.size, dtype=np.uint64))
        distances = np.diff(keyed >> 32)
        best = np.flatnonzero(distances <= np.partition(distances, self._PAIRS)[self._PAIRS])[: self._PAIRS]
        return keyed[best].astype(np.uint32), keyed[best + 1].astype(np.uint32)


class DifferenceSearch(RuleSearch):
    """Takes repeated differences of words that lie far apart. They vanish if a polynomial modulo 2^n made the words."""

    name = "differences of distant words"

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        every = words(data, 32)
        for order in (2, 8, 16, 24):
            step = 1 << (every.size // (order + 1)).bit_length() - 1
            rows = every[: (order + 1) * step].reshape(order + 1, step)[:, :1024]
            fault = f"32-bit words that lie {step:,} apart follow a polynomial, as a congruential generator's do"
            yield Hits.near_zero(np.diff(rows, order, axis=0), fault)


@dataclass(frozen=True)
class Congruences(RuleSearch):
    """Finds small multiples of successive words whose sum is always near zero, by lattice reduction.

    They exist for the top bits of every linear congruential generator, and so for those with a carry.
    """

    name: str
    what: str
    place: slice
    exact: int = 32
    """How many of a word's top bits the congruence must explain."""
    order: str = "<"

    def search(self, data: ByteArray, depth: int) -> Iterator[Hits]:
        first, second = np.array_split(words(data, 64), 2)
        size = (10, 18, 24, 32)[depth]
        known, fresh = (
            half.view(f"{self.order}u4")[self.place][: count * size].reshape(count, size)
            for half, count in ((first, size), (second, 128))
        )
        tops, one = known.T >> 32 - self.exact, np.eye(size)
        basis = np.block([[2.0**self.exact * one, 0 * one], [tops, one]])
        _native.quick_reduce(basis)
        multiples = basis[0, size:].astype(np.int64).astype(np.uint32)
        if (multiples % (1 << _NEAR)).any():  # or else the sum would not be uniform
            fault = f"{self.what} obey a linear congruence, as those of a congruential or carry generator do"
            yield Hits.near_zero(fresh @ multiples, fault)
