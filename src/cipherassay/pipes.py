"""Writing a stream to a pipe at the speed of the slower side."""

import contextlib
import fcntl
import itertools
import os
from collections.abc import Callable
from multiprocessing.pool import ThreadPool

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
    """Write the bytes from `start` to `stop`, or until the reader closes. A piece is made while the last one goes."""
    widen(descriptor)
    rooms, size = itertools.cycle(np.empty((2, PIPE_BYTES), np.uint8)), _FIRST_PIECE
    # Unlike an executor's, this pool's thread does not delay an exit when it is stuck behind a full pipe.
    writer, written = ThreadPool(1), None
    with contextlib.suppress(BrokenPipeError), contextlib.closing(writer):
        while start < stop:
            piece = next(rooms)[: min(size, stop - start)]
            fill(piece, start)
            if written:
                written.get()
            written = writer.apply_async(write_all, (descriptor, piece))
            start, size = start + piece.size, min(2 * size, PIPE_BYTES)  # a slow scheme answers `head` at once
        if written:
            written.get()
