"""What a test reads: a part of a scheme's stream, or whatever comes next in a file."""

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import IO

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.inputs import streams
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size

CAPACITY = 1 << 22
FINGERPRINT_BYTES = 1 << 10
_LEAST_PIECE = 1 << 14
_OPENING_BYTES = 32
_SHORTEST_FILE = 1 << 16


class InputEnded(BadInput):
    """A battery needed more than there was."""


class Feed(ABC):
    """The input of one run of one test."""

    def __init__(self, offset: int) -> None:
        self.offset = offset
        self.served = 0
        self.seconds = 0.0
        self.fingerprint = ""
        self.watch: Callable[[int], None] = lambda count: None
        """Told the size of each piece. It may raise, to stop the test."""

    def next(self, room: ByteArray) -> ByteArray:
        """Put the next piece at the start of `room`. Pieces grow, so a slow scheme makes little that goes unread."""
        wanted = min(room.size, max(_LEAST_PIECE, 1 << (self.served // 16).bit_length()))
        started = time.thread_time()
        piece = room[: self._read(room[:wanted])]
        self.seconds += time.thread_time() - started
        self.fingerprint = self.fingerprint or fingerprint(piece)
        self.served += piece.size
        self.watch(piece.size)
        return piece

    def give_back(self, unread: ByteArray) -> None:
        """The test did not need the end of the last piece."""
        self.served -= unread.size

    @abstractmethod
    def _read(self, target: ByteArray) -> int:
        """Fill at least one word of `target`, and say how many bytes; or raise `InputEnded`."""


class Part(Feed):
    def __init__(self, stream: streams.Stream, offset: int) -> None:
        super().__init__(offset)
        self._stream = stream

    def identify(self) -> str:
        """The fingerprint, without running the test."""
        opening = np.empty(FINGERPRINT_BYTES, np.uint8)
        return fingerprint(opening[: self._read(opening)])

    def _read(self, target: ByteArray) -> int:
        stream, position = self._stream, self.offset + self.served
        if (count := min(target.size, stream.end - position) // 4 * 4) <= 0:
            raise InputEnded(
                f"the stream of {stream.function.name} ends at {format_size(stream.end)}, which is too soon"
            )
        stream.read(target[:count], position)
        return count


class Input:
    """A file or a pipe. Its tests run one after another, and each starts where the last one stopped."""

    def __init__(self, file: IO[bytes], name: str, view: str = "all") -> None:
        self.name, self.view = name, view
        self.position = 0
        self._file, self._narrowing = file, streams.narrowing(view)
        self._returned = np.empty(0, np.uint8)
        self._taken = 0
        self._opening: bytes | None = None
        self._tail = b""

    def feed(self) -> Feed:
        return _Next(self)

    def read(self, target: ByteArray) -> int:
        kept, self._returned = self._returned[: target.size], self._returned[target.size :]
        target[: kept.size] = kept
        raw = self._file.read((target.size - kept.size) * self._narrowing)
        self._check_for_rewind(raw)
        fresh = len(raw) // self._narrowing // 4 * 4
        data = np.frombuffer(raw, np.uint8, fresh * self._narrowing)
        streams.apply_view(self.view, data, target[kept.size :][:fresh])
        if not (count := kept.size + fresh):
            raise InputEnded(f"{self.name} ended after {self._taken} bytes, before the battery was through")
        self.position += count
        return count

    def unread(self, data: ByteArray) -> None:
        self._returned = np.concatenate([data, self._returned])
        self.position -= data.size

    def _check_for_rewind(self, raw: bytes) -> None:
        """A file that is played in a loop shows its opening bytes again, which random data never does."""
        first = self._opening is None
        if self._opening is None:
            self._opening = raw[:_OPENING_BYTES]
        if len(self._opening) == _OPENING_BYTES:
            seam = (self._tail + raw[: _OPENING_BYTES - 1]).find(self._opening)
            at = seam - len(self._tail) if seam >= 0 else raw.find(self._opening, first)
            if seam >= 0 or at >= 0:
                if (period := self._taken + at) >= _SHORTEST_FILE:
                    raise BadInput(f"{self.name} starts over after {period} bytes, as a rewound file does")
                self._opening = b""  # so short a cycle is the generator's own, and the battery will say so
        self._tail = (self._tail + raw[1 - _OPENING_BYTES :])[1 - _OPENING_BYTES :]
        self._taken += len(raw)


class _Next(Feed):
    def __init__(self, source: Input) -> None:
        super().__init__(source.position)
        self._source = source

    def _read(self, target: ByteArray) -> int:
        return self._source.read(target)

    def give_back(self, unread: ByteArray) -> None:
        super().give_back(unread)
        self._source.unread(unread)


def fingerprint(opening: ByteArray) -> str:
    return hashlib.sha256(opening[:FINGERPRINT_BYTES].tobytes()).hexdigest()[:16]
