"""A 64-bit linear congruential generator. Bit k of its words has a period of only 2^(k+1)."""

import functools

import numpy as np
from numpy.typing import NDArray

from cipherassay.keyed import KeyedCipher
from cipherassay.support.buffers import ByteArray

# Knuth's constants for MMIX.
_MULTIPLIER, _INCREMENT, _MODULUS = 6364136223846793005, 1442695040888963407, 2**64
_STRIDE = 1 << 15


class CpuLcg(KeyedCipher):
    """The generator's words as a keystream. Word 0 is the key, and each word is the whole state."""

    def __init__(self, key: bytes) -> None:
        self._seed = int.from_bytes(key, "little")

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        multipliers, increments = _jumps()
        first, skip = divmod(offset, 8)
        starts = range(first, first + (skip + target.size + 7) // 8, _STRIDE)
        words = np.array([_state(self._seed, start) for start in starts], "<u8")[:, None] * multipliers
        words += increments
        stream = words.ravel().view(np.uint8)[skip : skip + target.size]
        np.bitwise_xor(stream, 0 if source is None else source, out=target)


def _state(seed: int, steps: int) -> int:
    """The state after n steps, a^n seed + c (a^n - 1) / (a - 1). Working modulo (a - 1) 2^64 keeps it exact."""
    power = pow(_MULTIPLIER, steps, (_MULTIPLIER - 1) * _MODULUS)
    return (power * seed + (power - 1) // (_MULTIPLIER - 1) * _INCREMENT) % _MODULUS


@functools.cache
def _jumps() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The multiplier and the increment of 0 to _STRIDE - 1 steps."""
    factors = np.full(_STRIDE, _MULTIPLIER, np.uint64)
    factors[0] = 1
    powers = np.cumprod(factors).astype(np.uint64)
    return powers, (np.cumsum(powers) - powers) * np.uint64(_INCREMENT)
