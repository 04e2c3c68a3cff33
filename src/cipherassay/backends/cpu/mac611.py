"""MAC611 on the CPU. The work is done by kernels/cpu/mac611*."""

import numpy as np

from cipherassay import _native
from cipherassay.backends.cpu import threads
from cipherassay.backends.cpu.batches import as_table
from cipherassay.backends.pieces import InBlocks
from cipherassay.keyed import Incremental, KeyedMac
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

CHUNK = 7 * 1024  # the bytes under one subkey
TAG = 8


class CpuMac611(KeyedMac):
    tag_size = TAG

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key = _native.Mac611Key(key, nonce)

    def start(self) -> Incremental:
        return InBlocks(CHUNK, 0, self._absorb, self._conclude)

    def tag(self, message: Data) -> bytes:
        return self._conclude(0, buffers.view(message), 0)

    def tag_many(self, messages: Rows) -> ByteArray:
        if (table := as_table(messages)) is None:
            return super().tag_many(messages)
        tags = np.empty((len(table), TAG), np.uint8)
        self._key.tag_many(table, tags, threads(table.size + 32 * tags.size))  # Noekeon weighs like 256 bytes
        return tags

    def _absorb(self, h: int, data: ByteArray, position: int) -> int:
        """Extend the hash h over `data`, which starts at `position` of the message, a multiple of `CHUNK`."""
        return self._key.absorb(h, data, position // CHUNK, threads(data.size))

    def _conclude(self, h: int, rest: ByteArray, position: int) -> bytes:
        return self.finish(self._absorb(h, rest, position), position + rest.size)

    def finish(self, h: int, length: int) -> bytes:
        return self._key.finish(h, length).to_bytes(TAG, "little")
