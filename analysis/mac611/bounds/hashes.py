"""The hashes of reference/mac611.py in a small field, under every key at once."""

import functools
import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cipherassay.support.buffers import ByteArray

Family = Literal["polynomial", "sum", "xpoly"]
Arithmetic = Literal["binary", "addition", "xor"]
"""How hashes are summed and compared: in GF(2^n), modulo p, or by XOR although the field is GF(p)."""

_MODULI = {4: 0b111, 8: 0b1011, 32: 0b100101}  # irreducible over GF(2)


class Field:
    """GF(size), as tables to be indexed by elements."""

    def __init__(self, size: int) -> None:
        a, b = np.indices((size, size))
        if size in _MODULI:
            total, product = a ^ b, np.zeros_like(a)
            for bit in reversed(range(size.bit_length() - 1)):
                product = 2 * product ^ a * (b >> bit & 1)
                product ^= _MODULI[size] * (product >= size)
        else:
            total, product = (a + b) % size, a * b % size
        self.add, self.multiply = total.astype(np.uint8), product.astype(np.uint8)
        self.negative = self.add.argmin(axis=1).astype(np.uint8)

    def with_roots(self, roots: range) -> ByteArray:
        """Return the coefficients, highest first, of the polynomial that has these roots."""
        coefficients = np.ones(1, np.uint8)
        for root in roots:
            scaled = self.multiply[coefficients, self.negative[root]]
            coefficients = self.add[np.pad(coefficients, (0, 1)), np.pad(scaled, (1, 0))]
        return coefficients


_field = functools.cache(Field)


@dataclass(frozen=True)
class SmallHash:
    """A family of hashes of `chunks` chunks, each of `length` blocks and with a key of its own."""

    family: Family
    arithmetic: Arithmetic
    size: int
    length: int
    chunks: int = 1
    zero_key: bool = True

    @property
    def field(self) -> Field:
        return _field(self.size)

    @property
    def keys(self) -> range:
        """The values that one chunk's key can take."""
        return range(0 if self.zero_key else 1, self.size)

    def __call__(self, messages: ByteArray) -> ByteArray:
        """Hash each message (a row) under each tuple of keys (a column), in the order of `itertools.product`."""
        k, h = np.array(self.keys, np.uint8), np.zeros((len(messages), 1, 1), np.uint8)
        for chunk in np.split(messages, self.chunks, axis=1):
            part = h if self.family == "xpoly" else np.zeros(1, np.uint8)
            for block in chunk.T:
                part = self.field.multiply[self.field.add[part, block[:, None, None]], k]
            h = (self._sum(h, part) if self.family == "sum" else part).reshape(len(messages), -1, 1)
        return h[..., 0]

    def hits(self, messages: ByteArray, others: ByteArray) -> int:
        """Count the most keys under which one pair has one difference. For XPoly, which is only AU, only 0 counts."""
        ours, theirs = self(messages), self(others)
        differences = self._sum(ours, theirs if self.arithmetic == "xor" else self.field.negative[theirs])
        targets = 1 if self.family == "xpoly" else int(differences.max()) + 1
        return max(int((differences == target).sum(axis=1).max()) for target in range(targets))

    def every_pair(self) -> tuple[ByteArray, ByteArray]:
        """Return each nonzero message against zero.

        That covers every pair, since the hashes are linear in their field.
        """
        if self.arithmetic == "xor":
            raise ValueError("under XOR, a pair of messages modulo p does not reduce to its difference")
        messages = np.array(list(itertools.product(range(self.size), repeat=self.length * self.chunks)), np.uint8)
        return messages[1:], messages[:1]

    def chosen_pair(self) -> tuple[ByteArray, ByteArray]:
        """Return the pair of messages that collides under the most keys, as far as we know."""
        message = np.zeros((1, self.length * self.chunks), np.uint8)
        if self.arithmetic == "xor":
            # Negating a message takes each chunk's hash h to p − h, which is nearly h with every bit flipped.
            message[:, self.length - 1 :: self.length] = 1
            return message, self.field.negative[message]
        # The first chunk hashes to one value under `length` keys. In XPoly, the next block then cancels that value.
        used = self.length + 1 if self.family == "xpoly" else self.length
        message[:, :used] = self.field.with_roots(range(1, self.length + 1))[:used]
        return message, np.zeros_like(message)

    def _sum(self, a: ByteArray, b: ByteArray) -> ByteArray:
        return a ^ b if self.arithmetic == "xor" else self.field.add[a, b]
