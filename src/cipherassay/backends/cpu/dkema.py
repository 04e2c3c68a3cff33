"""DKEMA on the CPU. The work is done by kernels/cpu/dkema*."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.backends.cpu import threads
from cipherassay.backends.cpu.batches import as_table, batch_threads, dynamic_key_rows, packed
from cipherassay.backends.pieces import InBlocks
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
        return InBlocks(self.tag_size, np.zeros(self.tag_size, np.uint8), self._absorb, self._conclude)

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
        """Return what these blocks add to Sum when they stand at `first_block` in a message."""
        zeros = np.zeros(self.tag_size, np.uint8)
        return self._absorb(zeros, buffers.view(blocks), first_block * self.tag_size).tobytes()

    def _absorb(self, total: ByteArray, blocks: ByteArray, position: int) -> ByteArray:
        self._key.absorb(blocks, position // self.tag_size, total, threads(blocks.size))
        return total

    def _conclude(self, total: ByteArray, rest: ByteArray, position: int) -> bytes:
        blocks = position // self.tag_size + bool(rest.size)
        return self._key.finish(self._absorb(total.copy(), rest, position), blocks)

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
