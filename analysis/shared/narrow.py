"""Word operations at any width up to 64 bits, for models of the schemes that are small enough to attack in full."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Words: TypeAlias = NDArray[np.uint64]


def mask(width: int) -> np.uint64:
    return np.uint64(2**width - 1)


def rotl(x: Words, count: ArrayLike, width: int) -> Words:
    left = np.asarray(count, np.uint64)
    return (x << left | x >> (np.uint64(width) - left) % np.uint64(width)) & mask(width)


def scaled(shift: int, width: int) -> np.uint64:
    """Scale a shift of a 64-bit word to this width."""
    return np.uint64(round(shift * width / 64))


def colliding_pairs(values: NDArray[np.unsignedinteger]) -> int:
    """Count the pairs of equal values. This may sort the values in place."""
    if values.size and values.max() < values.size:  # with so many repeats, counting is much faster than sorting
        counts = np.bincount(values.astype(np.intp))
        return int(counts @ (counts - 1)) // 2
    values.sort()
    repeats = np.flatnonzero(values[1:] == values[:-1])
    run_ends = np.flatnonzero(np.diff(repeats, append=-1) != 1)
    runs = np.diff(run_ends, prepend=-1)  # a run of r repeats is r + 1 equal values
    return int((runs * (runs + 1) // 2).sum())
