"""DKEMA on the CPU. The work is done by kernels/cpu/dkema*."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.backends.cpu import threads
from cipherassay.backends.cpu.batches import as_table, batch_threads, dynamic_key_rows, packed
from cipherassay.keyed import Incremental, KeyedCipher, KeyedMac
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

LISTING_WORDS, LISTING_SEEDS = 4, 64


class EquationTables(NamedTuple):
    """The key set-up of the equations, for n dynamic keys."""

    sboxes: ByteArray  # (n, 2, 256): S1 and S2
    seeds: NDArray[np.uint64]  # (n, seeds)


def tables(dynamic_keys: Rows, seeds: int) -> EquationTables:
    n = len(dynamic_keys)
    result = EquationTables(np.empty((n, 2, 256), np.uint8), np.empty((n, seeds), np.uint64))
    _native.dkema_tables(dynamic_key_rows(dynamic_keys), *result, batch_threads(n, seeds))
    return result


class CpuDkema(KeyedMac):
    """DKEMA's MAC under one key, as either the paper's equations or its listing define it."""

    def __init__(self, dynamic_key: bytes, words: int, seeds: int, listing: bool = False) -> None:
        self._key = _native.DkemaKey(dynamic_key, words, seeds, listing)
        self.tag_size = 8 * words

    def start(self) -> Incremental:
        return _RunningSum(self._key, self.tag_size)

    def tag(self, message: Data) -> bytes:
        data = buffers.view(message)
        return self._key.tag(data, threads(data.size))

    def tag_many(self, messages: Rows) -> ByteArray:
        table = as_table(messages)
        if table is None:
            data, bounds = packed(messages)
            if len(np.unique(np.diff(bounds))) != 1:
                return super().tag_many(messages)
            table = data.reshape(len(messages), int(bounds[1]))
        tags = np.empty((len(table), self.tag_size), np.uint8)
        self._key.tag_many(table, tags, threads(table.size + tags.size))
        return tags

    def partial_sum(self, blocks: Data, first_block: int) -> bytes:
        """What these blocks add to Sum when they stand at `first_block` in a message."""
        data, total = buffers.view(blocks), np.zeros(self.tag_size, np.uint8)
        self._key.absorb(data, first_block, total, threads(data.size))
        return total.tobytes()

    @classmethod
    def batch(cls, dynamic_keys: Rows, messages: Rows, words: int, seeds: int, listing: bool = False) -> ByteArray:
        """Tag each message under its own key."""
        data, bounds = packed(messages)
        tags = np.empty((len(dynamic_keys), 8 * words), np.uint8)
        workers = batch_threads(len(tags), seeds, data.size)
        _native.dkema_tag_batch(dynamic_key_rows(dynamic_keys), data, bounds, words, seeds, listing, tags, workers)
        return tags


class CpuDkemaStream(KeyedCipher):
    def __init__(self, dynamic_key: bytes, words: int, seeds: int) -> None:
        self._key = _native.DkemaKey(dynamic_key, words, seeds, False)

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        if target.size:  # an empty span may start at 2^64, which is no word
            self._key.apply_keystream(source, target, offset, threads(target.size))

    @classmethod
    def batch(cls, dynamic_keys: Rows, length: int, words: int, seeds: int) -> ByteArray:
        """Make the first `length` bytes of each key's keystream."""
        streams = np.empty((len(dynamic_keys), length), np.uint8)
        workers = batch_threads(len(streams), seeds, streams.size)
        _native.dkema_keystream_batch(dynamic_key_rows(dynamic_keys), words, seeds, streams, workers)
        return streams


class _RunningSum:
    """The Sum of the whole blocks so far, and the bytes after them."""

    def __init__(self, key: _native.DkemaKey, block_size: int) -> None:
        self._key = key
        self._sum = np.zeros(block_size, np.uint8)
        self._blocks = 0
        self._rest = b""

    def update(self, data: Data, /) -> None:
        piece, size = buffers.view(data), self._sum.size
        if self._rest:
            missing = size - len(self._rest)
            self._rest, piece = self._rest + piece[:missing].tobytes(), piece[missing:]
            if len(self._rest) < size:
                return
            self._absorb(buffers.view(self._rest))
        whole = piece.size - piece.size % size
        self._absorb(piece[:whole])
        self._rest = piece[whole:].tobytes()

    def finalize(self) -> bytes:
        total = self._sum.copy()
        self._key.absorb(buffers.view(self._rest), self._blocks, total, 1)
        return self._key.finish(total, self._blocks + bool(self._rest))

    def _absorb(self, blocks: ByteArray) -> None:
        self._key.absorb(blocks, self._blocks, self._sum, threads(blocks.size))
        self._blocks += blocks.size // self._sum.size
