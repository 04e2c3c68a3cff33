"""ESSENCE on narrower words, and the distinguisher that needs no secret: counting equal words.

A parity that is even with probability 1/2 + e/2 makes two words equal more often by the factor 1 + e^2, and the S-box
changes no equality. ESSENCE has e = 1/16.
"""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.essence.attacks.essence_bias import GROUP, SELECTORS
from analysis.shared import narrow
from cipherassay.backends.cpu import essence

EXCESS = 1 / SELECTORS**2

XORSHIFTS = {16: (7, 9, 8), 24: (5, 8, 12), 32: (13, 17, 5), 64: (12, 25, 27)}
"""Shifts to the right, left and right for which 1 + xorshift is invertible, as it is in ESSENCE."""


def keystream(dynamic_key: bytes, width: int, steps: int, lanes: int, pboxes: int) -> NDArray[np.unsignedinteger]:
    """The generators keep their 128 bits; r is cut to `width` bits. With 64 this is `essence`."""
    tables = essence.tables([dynamic_key], lanes)
    (x, y), sbox = tables.states[0], tables.sbox[0]
    full, (first, second, third) = narrow.mask(width), XORSHIFTS[width]
    lane = np.arange(lanes)
    partners = (lane - lane % GROUP + tables.pboxes[0][:, lane % GROUP]).ravel()  # by P-box, then by lane
    words = np.empty((steps, lanes), "<u4" if width <= 32 else "<u8")
    for step in words:
        r = x + y & full
        a = partners[(x % SELECTORS).view(np.int64) * lanes + lane]
        b = partners[(y % SELECTORS + (pboxes - SELECTORS)).view(np.int64) * lanes + lane]
        s = r ^ r >> first
        s ^= s << second & full
        step[:] = r ^ s ^ s >> third ^ r[a] ^ r[b]
        step[:] = sbox.take(step.view(np.uint8)).view(step.dtype) & full
        u = x ^ y
        x, y = narrow.rotl(x, 24, 64) ^ u ^ u << 16, narrow.rotl(u, 37, 64)
    return words.ravel()


def expected_pairs(words: float, width: int) -> float:
    """The equal pairs among so many ideal words. Pairs are pairwise independent, so this is their variance too."""
    return words * (words - 1) / 2 * 2.0**-width


def words_needed(width: int, z: float) -> float:
    """How many words lift the count of equal pairs by z standard deviations."""
    return math.sqrt(2.0 ** (width + 1)) * z / EXCESS
