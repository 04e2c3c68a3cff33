"""Random access to a keystream that can only be made from its start."""

from collections.abc import Callable

import numpy as np

from cipherassay.keyed import KEYSTREAM_END, KeyedCipher
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data

LONGEST_STREAM = 1 << 30
"""The longest keystream of a cipher that cannot seek. To reach an offset, all before it is made in memory."""


class KeptPrefix(KeyedCipher):
    """Caches the keystream from `make(length)`. The cache at least doubles each time, so reading takes linear time."""

    def __init__(self, make: Callable[[int], Data], end: int = KEYSTREAM_END) -> None:
        self._make, self.end = make, end
        self._kept: ByteArray = np.empty(0, np.uint8)

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        if (needed := offset + target.size) > self._kept.size:
            self._kept = buffers.view(self._make(max(needed, min(2 * self._kept.size, self.end))))
        np.bitwise_xor(self._kept[offset:needed], 0 if source is None else source, out=target)
