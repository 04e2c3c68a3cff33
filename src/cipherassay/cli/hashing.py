"""Hashes a file, its records or its lines in bounded memory. Each function yields arrays of digests."""

import os
import stat
from collections.abc import Iterator
from typing import IO

from cipherassay.errors import BadInput
from cipherassay.interface import Hash
from cipherassay.keyed import Incremental
from cipherassay.support import buffers, files
from cipherassay.support.buffers import ByteArray, Rows

LINES_PIECE = 1 << 20
"""The bytes read at once for lines. It is below `files.PIECE`, since each line costs some 50 bytes more."""

_MOST_IN_BATCH = 1 << 18


def of_whole(scheme: Hash, file: IO[bytes]) -> Iterator[ByteArray]:
    message = scheme.start()
    for piece in files.pieces(file):
        message.update(piece)
    yield _finalized(message)


def of_records(scheme: Hash, file: IO[bytes], size: int) -> Iterator[ByteArray]:
    """Yield the digests of fixed-size records.

    A file that ends within a record is refused before the first digest, but a pipe only at its end.
    """
    if size < 1:
        raise BadInput("a record needs at least 1 byte")
    if stat.S_ISREG((status := os.fstat(file.fileno())).st_mode):
        _check_whole(status.st_size - file.tell(), size)
    total = 0
    if size <= files.PIECE:
        for piece in files.pieces(file, files.PIECE - files.PIECE % size):
            total += len(piece)
            yield from _in_batches(scheme, buffers.view(piece)[: len(piece) - len(piece) % size].reshape(-1, size))
    else:
        message = scheme.start()
        while piece := file.read(min(files.PIECE, size - total % size)):
            message.update(piece)
            total += len(piece)
            if total % size == 0:
                yield _finalized(message)
                message = scheme.start()
    _check_whole(total, size)


def of_lines(scheme: Hash, file: IO[bytes]) -> Iterator[ByteArray]:
    """Yield the digests of a file's lines, without their LF or CR LF. The last line needs no ending."""
    rest = b""
    long: Incremental | None = None  # a line that has outgrown a piece; `rest` continues it
    for piece in files.pieces(file, LINES_PIECE):
        *lines, rest = (rest + piece).replace(b"\r\n", b"\n").split(b"\n")
        if lines and long is not None:
            yield _finalized(long, lines.pop(0))
            long = None
        yield from _in_batches(scheme, lines)
        if len(rest) > LINES_PIECE:
            long = scheme.start() if long is None else long
            long.update(rest[:-1])
            rest = rest[-1:]  # it may be the CR of a CR LF
    if rest:
        yield _finalized(scheme.start() if long is None else long, rest)


def _check_whole(length: int, size: int) -> None:
    if extra := length % size:
        raise BadInput(f"the input's {length} bytes are not a whole number of {size}-byte records: {extra} left over")


def _in_batches(scheme: Hash, rows: Rows) -> Iterator[ByteArray]:
    """Yield the rows' digests in batches of bounded size, since digests may be far longer than their messages."""
    step = max(1, min(_MOST_IN_BATCH, files.PIECE // scheme.digest_size))
    for start in range(0, len(rows), step):
        yield scheme.digest_many(rows[start : start + step])


def _finalized(message: Incremental, ending: bytes = b"") -> ByteArray:
    message.update(ending)
    return buffers.view(message.finalize(), "the digest").reshape(1, -1)
