"""Many keys or messages in one launch: the host's side of kernels/cuda/batch.cuh."""

import struct
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cipherassay.backends.cpu.batches import as_table
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.kernel import ceil_div
from cipherassay.backends.cuda.memory import ALIGNMENT, DeviceArray, Memory
from cipherassay.keyed import KeyedCipher
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Rows

LAUNCH_BYTES = 1 << 29
"""A batch that needs more of the GPU's memory than this is cut into several launches."""

TABLE_BYTES = 256 * 256
"""The shared memory of kernels/cuda/sbox.cuh."""

BATCH = "24s"
"""`Batch` in a kernel's signature."""


def aligned(size: Any) -> Any:
    """A size, or an array of them, rounded up to the alignment."""
    return ceil_div(size, ALIGNMENT) * ALIGNMENT


def block_size(items: int, wanted: int) -> int:
    """Threads for each block, where an item could occupy `wanted` threads.

    They are few enough to reach every multiprocessor, yet enough to fill the tables quickly.
    """
    each = min(wanted, items * wanted // device.current().multiprocessors)
    return 1024 if each > 512 else 512 if each > 256 else 256


class Keys:
    """Keys on the device. Each is the rows of `parts` that have its number, back to back."""

    def __init__(self, seed_count: int, *parts: NDArray[Any]) -> None:
        self.count, self.seed_count = len(parts[0]), seed_count
        columns = [buffers.view(part).reshape(self.count, -1) for part in parts]
        padding = np.zeros((self.count, -sum(part.shape[1] for part in columns) % ALIGNMENT), np.uint8)
        self.memory = memory.upload(np.concatenate([*columns, padding], axis=1))

    def batch(self, blocks_each: int) -> bytes:
        pitch = self.memory.size // self.count if self.count > 1 else 0
        return struct.pack("QQII", self.memory.address, pitch, self.seed_count, blocks_each)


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
        """These messages at aligned offsets of one device array, and each one's offset and size."""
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
    """Runs of items whose costs in bytes fit one launch. An item that is too large for that stands alone."""
    start, ends = 0, np.cumsum(costs)
    while start < len(costs):
        stop = max(start + 1, int(np.searchsorted(ends, ends[start] - costs[start] + LAUNCH_BYTES, "right")))
        yield range(start, stop)
        start = stop


def keystreams(
    dynamic_keys: Rows,
    length: int,
    key_size: int,
    alone: Callable[[bytes], KeyedCipher],
    together: Callable[[Rows, DeviceArray, int], None],
) -> ByteArray:
    """The start of each key's stream. `together(keys, target, pitch)` enqueues several, `pitch` bytes apart."""
    streams, pitch = np.empty((len(dynamic_keys), length), np.uint8), aligned(length)
    for part in launches(np.full(len(streams), pitch + key_size)) if length else ():
        if len(part) == 1:
            alone(bytes(dynamic_keys[part.start])).keystream(length, out=streams[part.start])
            continue
        target = memory.empty(len(part) * pitch)
        together(dynamic_keys[part.start : part.stop], target, pitch)
        streams[part.start : part.stop] = memory.download(target).reshape(-1, pitch)[:, :length]
    return streams
