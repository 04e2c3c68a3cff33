"""ESSENCE on narrower words, and the simplest distinguisher that needs no secret: counting equal words.

A parity that is even with probability 1/2 + e/2 makes two words equal more often by the factor 1 + e^2, and the S-box
changes no equality. ESSENCE has e = 1/16.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from analysis.essence.attacks.essence_bias import GROUP, SELECTORS, XORSHIFTS
from analysis.shared import narrow
from cipherassay.backends.cpu import essence

EXCESS = 1 / SELECTORS**2

Words: TypeAlias = NDArray[np.unsignedinteger]
Share: TypeAlias = Callable[[Words], Words]


def keystream(dynamic_key: bytes, width: int, steps: int, lanes: int, pboxes: int) -> Words:
    return np.concatenate(list(itertools.islice(outputs(dynamic_key, width, lanes, pboxes), steps)))


def outputs(
    dynamic_key: bytes, width: int, lanes: int, pboxes: int, step: int = 0, own_share: Share | None = None
) -> Iterator[Words]:
    """Each step's words, from `step` on. With a `width` of 64 this is `essence`.

    The generators keep their 128 bits, and r is cut to `width`. `own_share` takes the place of r ^ xorshift(r).
    """
    tables = essence.tables([dynamic_key], lanes)
    (x, y), sbox = essence.jump(tables.states[0], step), tables.sbox[0]
    kind, (first, second, third) = np.dtype("<u4" if width <= 32 else "<u8"), XORSHIFTS[width]
    lane, full = np.arange(lanes), kind.type(narrow.mask(width))
    partners = (lane - lane % GROUP + tables.pboxes[0][:, lane % GROUP]).ravel()  # by P-box, then by lane
    while True:
        r = (x + y).astype(kind) & full
        a = partners.take((x & SELECTORS - 1).view(np.int64) * lanes + lane)
        b = partners.take(((y & SELECTORS - 1).view(np.int64) + pboxes - SELECTORS) * lanes + lane)
        s = r ^ r >> first
        s ^= s << second & full
        mixed = (own_share(r) if own_share else r ^ s ^ s >> third) ^ r.take(a) ^ r.take(b)
        yield sbox.take(mixed.view(np.uint8)).view(kind) & full
        u = x ^ y
        x, y = narrow.rotl(x, 24, 64) ^ u ^ u << 16, narrow.rotl(u, 37, 64)


def expected_pairs(words: float, width: int) -> float:
    """The equal pairs among so many ideal words. Pairs are pairwise independent, so this is their variance too."""
    return words * (words - 1) / 2 * 2.0**-width


def words_needed(width: int, z: float) -> float:
    """How many words lift the count of equal pairs by z standard deviations."""
    return math.sqrt(2.0 ** (width + 1)) * z / EXCESS
