"""ESSENCE on the CPU. The work is done by kernels/cpu/essence*."""

import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.backends.cpu import threads
from cipherassay.backends.cpu.batches import batch_threads, dynamic_key_rows
from cipherassay.errors import BadInput
from cipherassay.keyed import KeyedCipher
from cipherassay.support.buffers import ByteArray, Rows


class Tables(NamedTuple):
    """The key set-up, for n dynamic keys."""

    pboxes: ByteArray  # (n, 32, 32)
    sbox: ByteArray  # (n, 256)
    states: NDArray[np.uint64]  # (n, 2, lanes): every lane's x, then every lane's y


def tables(dynamic_keys: Rows, lanes: int) -> Tables:
    n = len(dynamic_keys)
    result = Tables(np.empty((n, 32, 32), np.uint8), np.empty((n, 256), np.uint8), np.empty((n, 2, lanes), np.uint64))
    _native.essence_tables(dynamic_key_rows(dynamic_keys), *result, batch_threads(n, 2 * lanes))
    return result


def jump(states: NDArray[np.uint64], steps: int) -> NDArray[np.uint64]:
    """Advance states of shape (..., 2, lanes) by this many steps, in a copy."""
    result, lanes = np.array(states, np.uint64, order="C"), states.shape[-1]
    # Jumping a lane takes about as long as making 128 bytes of keystream.
    _native.essence_jump(result.reshape(-1, 2, lanes), steps, threads(128 * lanes))
    return result


def jump_polynomial(steps: int) -> int:
    """The polynomial of a jump: the state after `steps` steps is the XOR, over its set bits i, of those after i."""
    return int.from_bytes(_native.essence_jump_polynomial_le(steps), "little")


class CpuEssence(KeyedCipher):
    def __init__(self, dynamic_key: bytes, lanes: int, pboxes: int) -> None:
        self._key = _native.EssenceKey(dynamic_key, lanes, pboxes)
        self._lanes = lanes

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        if target.size:  # an empty span may start at 2^64, which is no word
            self._key.apply_keystream(source, target, offset, threads(target.size))

    def lane(self, lane: int, count: int, first_step: int = 0) -> NDArray[np.uint64]:
        """Return one lane's output in `count` steps, which is the keystream's words `lane + step * lanes`."""
        lane, count, first_step = map(operator.index, (lane, count, first_step))
        if not 0 <= lane < self._lanes:
            raise BadInput(f"the lane must be from 0 to {self._lanes - 1}, not {lane}")
        if count < 0 or not 0 <= first_step < 2**64 - count:
            raise BadInput(f"steps are numbered from 0 and stay below 2^64, but {count} from {first_step} do not")
        words = np.empty(count, np.uint64)
        self._key.lane_words(lane, first_step, words, threads(8 * words.nbytes))  # the whole group has to move
        return words

    @classmethod
    def batch(cls, dynamic_keys: Rows, length: int, lanes: int, pboxes: int) -> ByteArray:
        """Make the first `length` bytes of each key's keystream."""
        streams = np.empty((len(dynamic_keys), length), np.uint8)
        workers = batch_threads(len(streams), 2 * min(lanes, length // 8), streams.size)
        _native.essence_keystream_batch(dynamic_key_rows(dynamic_keys), lanes, pboxes, streams, workers)
        return streams
