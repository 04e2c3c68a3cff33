"""Converts batches to the shapes that the native loops take."""

import numpy as np
from numpy.typing import NDArray

from cipherassay.backends.cpu import threads
from cipherassay.errors import BadInput
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Rows


def packed(rows: Rows) -> tuple[ByteArray, NDArray[np.uint64]]:
    """Return all items back to back, and their bounds: item i is `data[bounds[i] : bounds[i + 1]]`."""
    if (table := as_table(rows)) is not None:
        return table.reshape(-1), np.arange(len(table) + 1, dtype=np.uint64) * np.uint64(table.shape[1])
    items = [row if isinstance(row, bytes) else buffers.view(row).data for row in rows]
    return np.frombuffer(b"".join(items), np.uint8), np.cumsum([0, *map(len, items)], dtype=np.uint64)


def as_table(rows: Rows) -> ByteArray | None:
    """View a two-dimensional array as contiguous rows of bytes. Return None for any other batch."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return buffers.view(np.ascontiguousarray(rows)).reshape(len(rows), rows.shape[1] * rows.itemsize)
    return None


def dynamic_key_rows(dynamic_keys: Rows) -> ByteArray:
    if (table := as_table(dynamic_keys)) is not None and table.shape[1] == 64:
        return table
    data, bounds = packed(dynamic_keys)
    if (np.diff(bounds) != 64).any():
        raise BadInput("every dynamic key must have 64 bytes")
    return data.reshape(-1, 64)


def batch_threads(keys: int, seed_words: int, size: int = 0) -> int:
    """Choose the number of threads for setting up this many keys, and then working on `size` bytes in all."""
    rc4_bytes = keys * (1024 + 8 * seed_words)  # the key schedules count for about 1024
    return threads(size + 8 * rc4_bytes)  # a byte of RC4 takes at least as long as eight in a kernel
