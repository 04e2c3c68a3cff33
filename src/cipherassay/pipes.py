"""Writing a stream to a pipe at the speed of the slower side."""

import contextlib
import fcntl
import os
from collections.abc import Callable

import numpy as np

from cipherassay.buffers import ByteArray

PIPE_BYTES = 1 << 20  # the most that Linux grants a user by default
_FIRST_PIECE = 1 << 12


def widen(pipe: int) -> None:
    """A large pipe lets reader and writer take fewer turns."""
    with contextlib.suppress(AttributeError, OSError):  # not Linux, or not a pipe
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def write_all(descriptor: int, data: ByteArray) -> None:
    while data.size:
        data = data[os.write(descriptor, data.data) :]


def pour(fill: Callable[[ByteArray, int], object], start: int, stop: int, descriptor: int) -> None:
    """Write the bytes from `start` to `stop`, or until the reader closes the pipe."""
    widen(descriptor)
    room, size = np.empty(PIPE_BYTES, np.uint8), _FIRST_PIECE
    with contextlib.suppress(BrokenPipeError):
        while start < stop:
            piece = room[: min(size, stop - start)]
            fill(piece, start)
            write_all(descriptor, piece)
            start, size = start + piece.size, min(2 * size, room.size)  # a slow scheme answers `head` at once
