"""The tables from which an S-box's criteria are read, and the chance that a random S-box has worse ones."""

import functools
import itertools
import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]


class SboxTables:
    """An S-box from n bits to m. A component is the XOR of the output bits in a mask, and a coordinate is one bit."""

    def __init__(self, values: Integers, output_bits: int) -> None:
        self.values, self.size, self.n, self.m = values, values.size, values.size.bit_length() - 1, output_bits
        self.inputs = np.arange(self.size)
        self.coordinates = [1 << bit for bit in range(self.m)]
        self.pairs = [one | other for one, other in itertools.combinations(self.coordinates, 2)]
        self.permutes = self.n == self.m and np.unique(values).size == self.size

    @functools.cached_property
    def nonlinearities(self) -> Integers:
        """For each mask, its component's distance from the nearest affine function, by the Walsh transform."""
        masked = self.values.astype(np.uint16)[:, None] & np.arange(2**self.m, dtype=np.uint16)
        spectra = 1 - 2 * (np.bitwise_count(masked) & 1).astype(np.int16)
        for bit in range(self.n):
            low, high = spectra.reshape(-1, 2, 1 << bit, 2**self.m).swapaxes(0, 1)
            low[:], high[:] = low + high, low - high
        return np.asarray((self.size - np.abs(spectra).max(axis=0)) // 2, np.int64)

    @property
    def bit_nonlinearities(self) -> Integers:
        return self.nonlinearities[self.coordinates]

    @property
    def nonlinearity(self) -> int:
        return int(self.nonlinearities[1:].min())

    @functools.cached_property
    def uniformity(self) -> int:
        """The most inputs that share one output difference, for any input difference but 0."""
        return max(int(np.bincount(self._differences(step)).max()) for step in range(1, self.size))

    @functools.cached_property
    def degrees(self) -> Integers:
        """For each mask, its component's algebraic degree, by the Möbius transform."""
        terms = self.values.astype(np.uint16)
        for bit in range(self.n):
            low, high = terms.reshape(-1, 2, 1 << bit).swapaxes(0, 1)
            high ^= low
        present = np.bitwise_count(terms[:, None] & np.arange(2**self.m, dtype=np.uint16)) & 1
        return np.asarray((present * np.bitwise_count(self.inputs)[:, None]).max(axis=0), np.int64)

    def avalanche(self, masks: list[int]) -> NDArray[np.float64]:
        """Return, for each input bit and each mask, the share of inputs at which flipping it flips the component."""
        differences = np.array([self._differences(1 << bit) for bit in range(self.n)])
        return np.asarray((np.bitwise_count(differences[..., None] & np.array(masks)) & 1).mean(axis=1))

    def chance_of_nonlinearity(self) -> float:
        """Bound the chance that a random S-box is as near to affine, by adding over all pairs of masks."""
        size, half = self.size, self.size // 2
        if self.permutes:  # two balanced functions that differ at 2k inputs
            ways = sum(math.comb(half, k) ** 2 for k in range(self.nonlinearity // 2 + 1)) / math.comb(size, half)
        else:
            ways = sum(math.comb(size, k) for k in range(self.nonlinearity + 1)) / 2**size
        return float(min(1.0, 2 * size * 2**self.m * ways))

    def chance_of_uniformity(self) -> float:
        """Bound the chance that a random S-box has as likely a differential, by adding over all sets of pairs."""
        pairs = self.uniformity // 2
        choices = math.prod(self.size - 1 - 2 * each if self.permutes else 2**self.m for each in range(pairs))
        return float(min(self.size * 2**self.m * math.comb(self.size // 2, pairs), choices) / choices)

    def _differences(self, step: int) -> Integers:
        return np.asarray(self.values ^ self.values[self.inputs ^ step])
