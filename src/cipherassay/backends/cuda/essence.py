"""ESSENCE on the GPU. The work is done by kernels/cuda/essence*.cu, and the key set-up by the CPU backend."""

import functools
import struct

import numpy as np

from cipherassay.backends.cpu import essence as cpu
from cipherassay.backends.cuda import batch, memory
from cipherassay.backends.cuda.batch import BATCH, TABLE_BYTES, Keys
from cipherassay.backends.cuda.kernel import WARP, Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.buffers import ByteArray, Rows

_TILE = 8 * WARP
_WINDOW = "32s"
_LEAST_STEPS = 8
_WAVES = 1

_TUNED = Kernel("essence", "essence", f"{BATCH}{_WINDOW}PQPPQ", threads=1024, shared=TABLE_BYTES)
_PLAIN = Kernel("essence_plain", "essence_plain", f"P{_WINDOW}PPI", threads=512)


def _keys(dynamic_keys: Rows, lanes: int, pboxes: int) -> Keys:
    """In the layout of `EssenceKey`."""
    tables = cpu.tables(dynamic_keys, lanes)
    choices = tables.pboxes[:, :16], tables.pboxes[:, pboxes - 16 : pboxes]
    return Keys(lanes, tables.sbox, *choices, np.stack([tables.states[:, 0], tables.states[:, 1]], axis=-1))


def _jump(steps: int) -> bytes:
    return (cpu.jump_polynomial(steps) if steps >= 128 else 1 << steps).to_bytes(16, "little")


@functools.lru_cache(64)
def _jumps(segment_steps: int, segments: int) -> DeviceArray:
    """The jump to each segment. It does not depend on the key."""
    return memory.upload(b"".join(_jump(segment * segment_steps) for segment in range(segments)))


def _window(lanes: int, offset: int, size: int) -> tuple[bytes, int]:
    """The kernels' `Window`, and how many groups of lanes take part in it."""
    step, group = divmod(offset // _TILE, lanes // WARP)
    groups = min(lanes // WARP, ceil_div(size, _TILE))
    return _jump(step) + struct.pack("QII", size, group, groups), groups


def _launch(keys: Keys, source: DeviceArray | None, target: DeviceArray, pitch: int, size: int, offset: int) -> None:
    window, groups = _window(keys.seed_count, offset, size)
    steps = ceil_div(size, 8 * keys.seed_count)
    # A jump costs as much as some 50 steps, so take just enough segments to fill the GPU.
    most = max(1, _WAVES * _TUNED.resident_blocks * (_TUNED.threads // WARP) // (keys.count * groups))
    segment_steps = max(_LEAST_STEPS, ceil_div(steps, most))
    segments = ceil_div(steps, segment_steps)
    wanted = segments * groups * WARP
    threads = min(_TUNED.threads, batch.block_size(keys.count, wanted))
    blocks = ceil_div(wanted, threads)
    jumps = _jumps(segment_steps, segments) if segments > 1 else None
    arguments = keys.batch(blocks), window, jumps, segment_steps, source, target, pitch
    _TUNED.launch(keys.count * blocks, *arguments, threads=threads)


class Essence(CudaCipher):
    granule = _TILE

    def __init__(self, dynamic_key: bytes, lanes: int, pboxes: int) -> None:
        self._keys = _keys([dynamic_key], lanes, pboxes)

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        _launch(self._keys, source, target, 0, target.size, offset)

    @classmethod
    def batch(cls, dynamic_keys: Rows, length: int, lanes: int, pboxes: int) -> ByteArray:
        """The start of each key's keystream."""

        def together(keys: Rows, target: DeviceArray, pitch: int) -> None:
            _launch(_keys(keys, lanes, pboxes), None, target, pitch, length, 0)

        key_size = 256 + 32 * WARP + 16 * lanes
        return batch.keystreams(dynamic_keys, length, key_size, lambda key: cls(key, lanes, pboxes), together)


class PlainEssence(Essence):
    """By a kernel that is arranged like the paper's, with a thread for each lane: the baseline of the benchmark."""

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        lanes = self._keys.seed_count
        window, groups = _window(lanes, offset, target.size)
        _PLAIN.launch(ceil_div(groups * WARP, _PLAIN.threads), self._keys.memory, window, source, target, lanes)
