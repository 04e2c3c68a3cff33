"""Views of callers' memory as bytes."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Buffer

from cipherassay.errors import BadInput

ByteArray: TypeAlias = NDArray[np.uint8]

Data: TypeAlias = Buffer | NDArray[Any]
"""Anything with the buffer protocol. On the cuda backend, also anything with `__cuda_array_interface__`."""

Rows: TypeAlias = Sequence[Data] | ByteArray
"""A batch: a list of buffers, or a uint8 array with one item in each row."""

_SHORT_ROW = 4096


def _memory(data: Data, what: str) -> memoryview:
    if getattr(getattr(data, "dtype", None), "hasobject", False):
        raise BadInput(f"{what} is an array of Python objects, whose bytes are only their addresses")
    try:
        return memoryview(data)  # type: ignore[arg-type, unused-ignore]
    except (TypeError, ValueError):
        on_device = hasattr(data, "__cuda_array_interface__")
        hint = "; a device array needs backend='cuda'" if on_device else ""
        raise BadInput(f"{what} must be bytes or another buffer, not {type(data).__name__}{hint}") from None


def view(data: Data, what: str = "the data") -> ByteArray:
    """View a host buffer as flat bytes, in row-major order. They are copied only if they are not contiguous."""
    memory = _memory(data, what)
    return np.frombuffer(memory if memory.c_contiguous and memory.nbytes else memory.tobytes(), np.uint8)


def output(out: Data | None, length: int) -> ByteArray:
    """Return room for a result of `length` bytes: the caller's `out`, or new memory."""
    if out is None:
        return np.empty(length, np.uint8)
    memory = _memory(out, "out")
    if memory.readonly or not memory.c_contiguous:
        raise BadInput("out must be a writable, contiguous buffer")
    if memory.nbytes != length:
        raise BadInput(f"out holds {memory.nbytes} bytes, but the result has {length}")
    return np.frombuffer(memory, np.uint8) if length else np.empty(0, np.uint8)


def safe_beside(source: ByteArray, target: Data) -> ByteArray:
    """Return `source`, or a copy of it if it overlaps `target` without starting at the same address."""
    other = view(target)
    shifted = np.may_share_memory(source, other) and source.ctypes.data != other.ctypes.data
    return source.copy() if shifted else source


def sized(data: Data, size: int, what: str) -> ByteArray:
    """View a buffer as bytes. Raise `BadInput` unless it has `size` of them."""
    found = view(data, what)
    if found.size != size:
        wide = isinstance(data, np.ndarray) and data.itemsize > 1
        cause = "; its items are wider than uint8" if wide else ""
        raise BadInput(f"{what} has {found.size} bytes instead of {size}{cause}")
    return found


def as_bytes(rows: Rows) -> Rows:
    """Turn an array's short rows into `bytes`, which are quicker to make than an array is to check."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype == np.uint8 and rows.shape[1] <= _SHORT_ROW:
        return np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel().tolist() if rows.size else [b""] * len(rows)
    return rows


def stack(rows: Sequence[Data], width: int, what: str = "a result") -> ByteArray:
    """Stack equally long buffers into one array, with a row for each."""
    checked = [row if type(row) is bytes and len(row) == width else sized(row, width, what).data for row in rows]
    return np.frombuffer(bytearray().join(checked), np.uint8).reshape(len(rows), width)


def xor(data: bytes, change: bytes) -> bytes:
    """XOR `change` into the start of `data`. `change` may be the shorter."""
    return (int.from_bytes(data, "little") ^ int.from_bytes(change, "little")).to_bytes(len(data), "little")
