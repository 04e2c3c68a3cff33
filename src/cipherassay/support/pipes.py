"""Writes a stream to a pipe, as fast as the slower side allows."""

import contextlib
import ctypes
import fcntl
import itertools
import mmap
import os
import resource
import stat
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cipherassay.support.buffers import ByteArray

PIPE_BYTES = 1 << 20  # the most that Linux grants a user by default
_HUGE_PAGE = 1 << 21
_FIRST_PIECE = 1 << 12
_LIBC = ctypes.CDLL(None)


def widen(pipe: int) -> None:
    """Enlarge a pipe where possible, so that reader and writer take fewer turns."""
    with contextlib.suppress(OSError):  # it may be a file
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def write_all(descriptor: int, data: ByteArray) -> None:
    while data.size:
        data = data[os.write(descriptor, data.data) :]


def pour(fill: Callable[[ByteArray, int], object], start: int, stop: int, descriptor: int) -> None:
    """Write the bytes from `start` to `stop`, or until the reader closes."""
    widen(descriptor)
    if stat.S_ISFIFO(os.fstat(descriptor).st_mode) and _has_huge_pages():
        send, rooms = _hand_over, _huge_pages()
    else:
        send, rooms = write_all, itertools.repeat(np.empty(PIPE_BYTES, np.uint8))
    room, size = next(rooms), _FIRST_PIECE
    with contextlib.suppress(BrokenPipeError):
        while start < stop:
            if room.size < size:
                room = next(rooms)
            piece, room = room[: min(size, stop - start)], room[size:]
            fill(piece, start)
            send(descriptor, piece)
            start, size = start + piece.size, min(2 * size, PIPE_BYTES)  # a slow scheme answers `head` at once


def _hand_over(descriptor: int, data: ByteArray) -> None:
    """Put the pages themselves into the pipe, which saves a copy. They must never be written again.

    Not even once the pipe has drained: a reader such as pv passes the same pages on to the next pipe.
    """
    while data.size:
        span = (ctypes.c_size_t * 2)(data.ctypes.data, data.size)
        if (count := _LIBC.vmsplice(descriptor, span, ctypes.c_size_t(1), 0)) <= 0:
            break
        data = data[count:]
    write_all(descriptor, data)  # it raises what went wrong, or does the work where a sandbox forbids vmsplice


def _huge_pages() -> Iterator[ByteArray]:
    """Yield fresh huge pages. A thread touches the next one, so that the kernel clears it while this one is filled."""
    with ThreadPoolExecutor(1) as toucher:
        ready = _huge_page()
        while True:
            coming = _huge_page()
            touched = toucher.submit(ctypes.memset, coming.ctypes.data, 0, 1)  # unlike NumPy, it lets go of the GIL
            yield ready
            touched.result()
            ready = coming


def _huge_page() -> ByteArray:
    """Map one fresh huge page. It is unmapped with its last array, but lives on while a pipe holds it."""
    mapping = mmap.mmap(-1, 2 * _HUGE_PAGE, mmap.MAP_PRIVATE)
    mapping.madvise(mmap.MADV_HUGEPAGE)
    memory = np.frombuffer(mapping, np.uint8)
    return memory[-memory.ctypes.data % _HUGE_PAGE :][:_HUGE_PAGE]


def _has_huge_pages() -> bool:
    """Whether the system grants huge pages. Without them, fresh memory costs more than the copy that it saves."""
    try:
        page = _huge_page()
    except OSError:
        return False
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    page[:: mmap.PAGESIZE] = 0
    return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before < 16
