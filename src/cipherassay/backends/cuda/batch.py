"""Many keys or messages in one launch: the host's side of kernels/cuda/batch.cuh."""

import functools
import struct
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay.backends.cpu.batches import as_table, batch_threads, dynamic_key_rows
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.memory import ALIGNMENT, DeviceArray, Memory
from cipherassay.errors import BadInput
from cipherassay.support.buffers import ByteArray, Rows

LAUNCH_BYTES = 1 << 29
"""A batch that needs more of the GPU's memory than this is cut into several launches."""

STAGED_BYTES = 32 << 20
"""Keys for keystreams are set up and uploaded so many bytes at a time, through memory that is allocated once."""

TABLE_BYTES = 256 * 256
"""The shared memory of kernels/cuda/sbox.cuh."""

BATCH = "24s"
"""The code of the struct `Batch` in a kernel's signature."""

_HOST_TYPES = {bytes, bytearray, memoryview, np.ndarray}


def aligned(size: Any) -> Any:
    """Round a size, or an array of them, up to the alignment."""
    return ceil_div(size, ALIGNMENT) * ALIGNMENT


def block_size(items: int, wanted: int) -> int:
    """The number of threads for each block, where an item could occupy `wanted` threads.

    They are few enough to reach every multiprocessor, yet enough to fill the tables quickly.
    """
    each = min(wanted, items * wanted // device.current().multiprocessors)
    return 1024 if each > 512 else 512 if each > 256 else 256


def on_host(rows: Rows) -> bool:
    """Whether no part of a batch is on the GPU."""
    if isinstance(rows, np.ndarray):
        return True
    if memory.on_device(rows):
        return False
    return set(map(type, rows)) <= _HOST_TYPES or not any(map(memory.on_device, rows))


class Keys(NamedTuple):
    """Keys on the device, back to back."""

    memory: DeviceArray
    number: int
    seed_count: int

    def batch(self, blocks_each: int) -> bytes:
        pitch = self.memory.size // self.number if self.number > 1 else 0
        return struct.pack("QQII", self.memory.address, pitch, self.seed_count, blocks_each)


class KeyLayout(NamedTuple):
    """How dynamic keys become a kernel's keys. `fill(dynamic_keys, rows, threads)` writes `size` bytes for each."""

    size: int
    seed_count: int
    fill: Callable[[ByteArray, NDArray[np.uint64], int], None]

    def upload(self, dynamic_keys: Rows) -> Keys:
        room = np.empty(len(dynamic_keys) * self.size, np.uint8)
        self._set_up(dynamic_keys, room)
        return Keys(memory.upload(room), len(dynamic_keys), self.seed_count)

    def in_turns(self, dynamic_keys: Rows, launch: Callable[[Keys, int], None]) -> None:
        """Call `launch(keys, first)` on runs of keys. Their memory is reused, so it must enqueue all their work."""
        step = max(1, STAGED_BYTES // self.size)
        with device.current() as gpu:
            for first in range(0, len(dynamic_keys), step):
                part = dynamic_keys[first : first + step]
                if (size := len(part) * self.size) > STAGED_BYTES:
                    launch(self.upload(part), first)
                    continue
                pinned, resident, uploaded = _staging()
                uploaded.synchronize()
                self._set_up(part, pinned[:size])
                memory.copy(pinned[:size], resident[:size])
                uploaded.record(gpu.stream)
                launch(Keys(resident[:size], len(part), self.seed_count), first)

    def _set_up(self, dynamic_keys: Rows, room: ByteArray) -> None:
        rows = room.view(np.uint64).reshape(len(dynamic_keys), self.size // 8)
        self.fill(dynamic_key_rows(dynamic_keys), rows, batch_threads(*rows.shape))


@functools.cache
def _staging() -> tuple[ByteArray, DeviceArray, Any]:
    """Allocate room for keys on the host and on the GPU, and an event that marks the last copy between them."""
    return memory.pinned(STAGED_BYTES), memory.empty(STAGED_BYTES), device.current().event()


class Messages:
    """A batch of messages, each on the host or on the device."""

    def __init__(self, rows: Rows) -> None:
        self._table: Memory | None = None
        self._items: list[Memory] = []
        if len(rows) and (as_table(rows) is not None or (memory.on_device(rows) and np.ndim(rows) == 2)):  # type: ignore[arg-type]
            self._table = memory.view(rows, "the batch")  # type: ignore[arg-type]
            self.sizes = np.full(len(rows), self._table.size // len(rows))
        else:
            self._items = [memory.view(row, "a message") for row in rows]
            self.sizes = np.array([item.size for item in self._items], np.int64)

    def __getitem__(self, index: int) -> Memory:
        if self._table is None:
            return self._items[index]
        return self._table[index * self.sizes[0] : (index + 1) * self.sizes[0]]

    def place(self, part: range) -> tuple[DeviceArray, DeviceArray]:
        """Gather these messages at aligned offsets of one device array. Return it, and each one's offset and size."""
        sizes = self.sizes[part.start : part.stop]
        ends = np.cumsum(aligned(sizes))
        offsets = ends - aligned(sizes)
        spans = memory.upload(np.stack([offsets, sizes], axis=1).astype(np.uint64))
        if self._table is not None:
            width = int(sizes[0])
            rows = self._table[part.start * width : part.stop * width]
            if not isinstance(rows, DeviceArray):
                rows = rows.reshape(len(part), width)
                padded = np.pad(rows, ((0, 0), (0, -width % ALIGNMENT))) if width % ALIGNMENT else rows
                return memory.upload(padded), spans
            if rows.aligned and width % ALIGNMENT == 0:
                return rows, spans
        items = [(int(offset), self[index]) for offset, index in zip(offsets, part, strict=True)]
        gathered = np.empty(ends[-1], np.uint8)
        on_host = [(offset, item) for offset, item in items if not isinstance(item, DeviceArray)]
        for offset, item in on_host:
            gathered[offset : offset + item.size] = item
        data = memory.upload(gathered) if on_host else memory.empty(gathered.size)
        for offset, other in items:
            if isinstance(other, DeviceArray):
                memory.copy(other, data[offset : offset + other.size])
        return data, spans


def launches(costs: NDArray[Any]) -> Iterator[range]:
    """Split items into runs whose costs in bytes fit one launch. An item that is too large for that stands alone."""
    start, ends = 0, np.cumsum(costs)
    while start < len(costs):
        stop = max(start + 1, int(np.searchsorted(ends, ends[start] - costs[start] + LAUNCH_BYTES, "right")))
        yield range(start, stop)
        start = stop


def stream_pitch(count: int, length: int, target: DeviceArray) -> int:
    """The distance between the starts of `count` keystreams in `target`."""
    pitch: int = aligned(length)
    if not target.aligned or target.size < count * pitch:
        raise BadInput(f"{count} keystreams need {count * pitch} aligned bytes on the GPU, not {target!r}")
    return pitch


def keystream_rows(kernel: Kernel, keys: NDArray[Any], length: int, target: DeviceArray, blocks_each: int) -> None:
    """Enqueue `kernel(keys, target, pitch, length)`, with a row of thread blocks for each row of `keys`."""
    pitch = stream_pitch(len(keys), length, target)
    step = memory.SMALL // keys[0].nbytes  # far below the 65,535 rows that a grid may have
    for first in range(0, len(keys), step):
        part = keys[first : first + step]
        kernel.launch(blocks_each, memory.upload(part), target[first * pitch :], pitch, length, rows=len(part))
