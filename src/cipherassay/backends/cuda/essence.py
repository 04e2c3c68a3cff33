"""ESSENCE on the GPU. The work is done by kernels/cuda/essence*.cu, and the key set-up by the CPU backend."""

import functools
import struct

from cipherassay import _native
from cipherassay.backends.cpu import essence as cpu
from cipherassay.backends.cuda import batch, memory
from cipherassay.backends.cuda.batch import BATCH, TABLE_BYTES, KeyLayout, Keys
from cipherassay.backends.cuda.kernel import WARP, Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.support.buffers import Rows

_TILE = 8 * WARP
_WINDOW = "32s"
_RUN, _RADIX = 4, 256  # as in essence.cu

_TUNED = Kernel("essence", "essence", f"{BATCH}{_WINDOW}PPPQI", threads=1024, shared=TABLE_BYTES)
_JUMP_TABLES = Kernel("essence", "essence_jump_tables", "PP", threads=32 * 16)
_PLAIN = Kernel("essence_plain", "essence_plain", f"P{_WINDOW}PPI", threads=512)


@functools.cache
def _layout(lanes: int, pboxes: int) -> KeyLayout:
    """The layout of the kernels' `EssenceKey`."""
    size = 256 + 2 * 16 * WARP + 16 * lanes
    return KeyLayout(size, lanes, lambda keys, *out: _native.essence_device_keys(keys, lanes, pboxes, *out))


def _jump(steps: int) -> bytes:
    return (cpu.jump_polynomial(steps) if steps >= 128 else 1 << steps).to_bytes(16, "little")


@functools.lru_cache(32)
def _jump_tables(segment_steps: int, segments: int) -> DeviceArray:
    """Make the tables that jump a lane ahead to each of so many segments. They do not depend on the key."""
    distances = [*range(1, min(_RADIX, segments)), *range(_RADIX, segments, _RADIX)]
    jumps = memory.upload(b"".join(_jump(distance * segment_steps) for distance in distances))
    tables = memory.empty(len(distances) * _JUMP_TABLES.threads * 16)
    _JUMP_TABLES.launch(len(distances), jumps, tables)
    return tables


def _window(lanes: int, offset: int, size: int) -> tuple[bytes, int]:
    """Pack the kernels' `Window`, and count the groups of lanes that take part in it."""
    step, group = divmod(offset // _TILE, lanes // WARP)
    groups = min(lanes // WARP, ceil_div(size, _TILE))
    return _jump(step) + struct.pack("QII", size, group, groups), groups


def _round_up(steps: int) -> int:
    """Round up to whole runs and to five significant bits, so that messages of like size share jump tables."""
    unit = max(_RUN, (1 << steps.bit_length()) >> 5)
    return ceil_div(steps, unit) * unit


def _launch(keys: Keys, source: DeviceArray | None, target: DeviceArray, pitch: int, size: int, offset: int) -> None:
    window, groups = _window(keys.seed_count, offset, size)
    steps = ceil_div(size, 8 * keys.seed_count)
    warps = _TUNED.resident_blocks * _TUNED.threads // WARP
    segment_steps = _round_up(ceil_div(steps, max(1, warps // (keys.number * groups))))
    segments = ceil_div(steps, segment_steps)
    wanted = segments * groups * WARP
    threads = min(_TUNED.threads, batch.block_size(keys.number, wanted))
    blocks = ceil_div(wanted, threads)
    jumps = _jump_tables(segment_steps, segments) if segments > 1 else None
    arguments = keys.batch(blocks), window, jumps, source, target, pitch, segment_steps
    _TUNED.launch(keys.number * blocks, *arguments, threads=threads)


class CudaEssence(CudaCipher):
    granule = _TILE

    def __init__(self, dynamic_key: bytes, lanes: int, pboxes: int) -> None:
        self._keys = _layout(lanes, pboxes).upload([dynamic_key])

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        _launch(self._keys, source, target, 0, target.size, offset)

    @classmethod
    def enqueue_many(cls, dynamic_keys: Rows, length: int, target: DeviceArray, lanes: int, pboxes: int) -> None:
        """Enqueue the kernels that write the first `length` bytes of each key's keystream."""
        pitch = batch.stream_pitch(len(dynamic_keys), length, target)
        reached = min(lanes, ceil_div(length, _TILE) * WARP)  # a lane's seeds do not depend on later lanes
        _layout(reached, pboxes).in_turns(
            dynamic_keys, lambda keys, first: _launch(keys, None, target[first * pitch :], pitch, length, 0)
        )


class PlainEssence(CudaEssence):
    """ESSENCE by a kernel like the paper's, with a thread for each lane. It is the baseline of the benchmark."""

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        lanes = self._keys.seed_count
        window, groups = _window(lanes, offset, target.size)
        _PLAIN.launch(ceil_div(groups * WARP, _PLAIN.threads), self._keys.memory, window, source, target, lanes)
