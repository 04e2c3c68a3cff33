"""Holds captured bits for a battery. Those that are stored can be read in any order, and the rest only once."""

import contextlib
import io
import os
import stat
import tempfile
from collections.abc import Callable, Iterator, Sized
from pathlib import Path
from typing import IO, Any

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.inputs import streams
from cipherassay.inputs.captures import forms
from cipherassay.inputs.captures.decoded import Decoded, Format, Unreadable
from cipherassay.inputs.captures.repeats import Repeat, RepeatFinder
from cipherassay.support import files
from cipherassay.support.buffers import ByteArray

MOST_HELD = 1 << 36
"""The most bytes of a file that are decoded into a temporary file. The rest is read in order, as a pipe is."""
SHORTEST_LOOP, SHORTEST_COPY = 1 << 16, 1 << 10
"""The least distance of a repeat that is refused as a loop, and the least length that counts as captured twice."""
_SCANNED_AT_ONCE = 1 << 22


class Capture:
    """A capture's decoded bytes. Offsets and sizes count the bytes that its `view`, such as `low`, keeps."""

    def __init__(self, name: str, decoded: Decoded, store: IO[bytes], view: str, held: int | None = None) -> None:
        """Keep the decoded bytes in `store`. If it has them all already, `held` gives their number."""
        self.name, self.form, self.format, self.view = name, decoded.form, decoded.format, view
        self.ended = held is not None
        """Whether the end of the data has been seen."""
        self.spare_bits: ByteArray = np.empty(0, np.uint8)
        """Up to seven bits that follow the last byte."""
        self.live = False
        """Whether a generator makes the bytes now, so that whatever repeats is its own doing."""
        self.repeat: Repeat | None = None
        """The first place where data came again."""
        self.copy: Repeat | None = None
        """The first place where a long stretch of a recording came again."""
        self._stretch: Repeat | None = None
        self._pieces = self._packed(decoded.pieces) if decoded.bitwise else decoded.pieces
        self._store, self._held, self._narrowing = store, held or 0, streams.narrowing(view)
        self._passing, self._passed = bytearray(), 0  # what has come after the held bytes, and how much of it is gone
        self._stopped = False
        self._finder = RepeatFinder()

    def __reduce__(self) -> tuple[Any, ...]:
        """Let another process open the bytes that are held, for as long as this one keeps them."""
        return _reopened, (self.name, Path(f"/proc/{os.getpid()}/fd/{self._store.fileno()}"), self.view, self._held)

    @property
    def size(self) -> int:
        """The bytes that have come so far."""
        return self._viewed(self._held + self._passed + len(self._passing))

    @property
    def held(self) -> int:
        """The bytes that can be read in any order."""
        return self._viewed(self._held)

    def hold(self, size: int) -> None:
        """Read on until more than `size` bytes are held, or all. It must come before any `take`."""
        while not self.ended and self.size <= size:
            self._held += self._store.write(self._next().data)
        self._store.flush()

    def stop(self) -> None:
        """Take no more from a pipe, so that all that can be read can be read again."""
        self._stopped = True

    def take(self, offset: int, size: int) -> ByteArray:
        """Read bytes, or fewer where the data ends. Raises `BadInput` if a recording starts over before there."""
        return self._through_view(self._checked, offset, size)

    def read(self, offset: int, size: int) -> ByteArray:
        """Read bytes without looking for repeats."""
        return self._through_view(self._read, offset, size)

    def _viewed(self, size: int) -> int:
        return size if self.view == "all" else size // (4 * self._narrowing) * 4

    def _through_view(self, read: Callable[[int, int], ByteArray], offset: int, size: int) -> ByteArray:
        if self.view == "all":
            return read(offset, size)
        skip, word = offset % 4, 4 * self._narrowing
        data = read(offset // 4 * word, (skip + size + 3) // 4 * word)
        viewed = np.empty(data.size // word * 4, np.uint8)
        streams.apply_view(self.view, data[: viewed.size * self._narrowing], viewed)
        return viewed[skip : skip + size]

    def repetition(self, repeat: Repeat) -> BadInput:
        return BadInput(
            f"{self.name} repeats: it starts over after {repeat.distance} bytes, and the data at byte "
            f"{repeat.first} comes again at byte {repeat.again}; unless that is the generator's own period, "
            "capture it again without a loop or a rewind"
        )

    def _checked(self, offset: int, size: int) -> ByteArray:
        while (start := self._finder.position) < min(offset, self._held):
            self._scan(self._read(start, min(_SCANNED_AT_ONCE, offset - start)))
        data = self._read(offset, size)
        self._scan(data[max(0, self._finder.position - offset) :])
        return data

    def _scan(self, piece: ByteArray) -> None:
        for repeat in self._finder.scan(piece):
            if not self._stretch or repeat.distance != self._stretch.distance:
                self._stretch = repeat
            self.repeat = self.repeat or repeat
            if repeat.again - self._stretch.again >= SHORTEST_COPY and not self.live:
                self.copy = self.copy or self._stretch
                if repeat.distance >= SHORTEST_LOOP:
                    raise self.repetition(self._stretch)

    def _read(self, offset: int, size: int) -> ByteArray:
        data = os.pread(self._store.fileno(), wanted := max(0, min(size, self._held - offset)), offset)
        if len(data) < wanted:
            raise BadInput(f"{self.name} became shorter while it was read")
        if (lacking := size - len(data)) > 0:
            gone = min(max(0, offset - self._held - self._passed), len(self._passing))
            del self._passing[:gone]
            self._passed += gone
            while len(self._passing) < lacking and not (self.ended or self._stopped):
                self._passing += self._next().data
            data += self._passing[:lacking]
        return np.frombuffer(data, np.uint8)

    def _next(self) -> ByteArray:
        with _naming(self.name):
            piece = next(self._pieces, None)
        self.ended = piece is None
        return np.empty(0, np.uint8) if piece is None else np.ascontiguousarray(piece)

    def _packed(self, pieces: Iterator[ByteArray]) -> Iterator[ByteArray]:
        for piece in pieces:
            bits = np.concatenate([self.spare_bits, piece])
            whole, self.spare_bits = np.split(bits, [bits.size // 8 * 8])
            yield np.packbits(whole)


@contextlib.contextmanager
def opened(source: Any, wanted: Format, view: str = "all", name: str = "") -> Iterator[Capture]:
    """Open a path (`-` is standard input), a binary file, bytes, an array, a generator or a `Decoded` as a `Capture`.

    What has an end that is known in advance is held whole.
    """
    streams.narrowing(view)
    with contextlib.ExitStack() as stack:
        name, file, length = name or _name(source), None, None
        if isinstance(source, Path):
            file = stack.enter_context(files.reading(source))
            if file.isatty():
                raise BadInput(f"{name} is a terminal; pipe a generator into the command")
            status = os.fstat(file.fileno())
            length = status.st_size if stat.S_ISREG(status.st_mode) and status.st_size and not file.tell() else None
        with _naming(name):
            decoded = forms.of_file(file, wanted) if file else forms.of_object(source, wanted)
        if file and length and decoded.form == forms.RAW:
            yield Capture(name, decoded, file, view, length)
            return
        capture = Capture(name, decoded, stack.enter_context(tempfile.TemporaryFile()), view)
        capture.live = isinstance(source, Decoded) or not isinstance(source, Path | Sized | io.IOBase)
        capture.hold(MOST_HELD if length or isinstance(source, Sized) else 0)
        if not capture.size:
            raise BadInput(f"{name} holds no data")
        yield capture


def _reopened(name: str, store: Path, view: str, held: int) -> Capture:
    capture = Capture(name, Decoded(form=forms.RAW, pieces=iter(())), store.open("rb"), view, held)
    capture._finder.position = held  # the original looks for repeats, once for all its copies
    return capture


def _name(source: Any) -> str:
    if isinstance(source, Path):
        return "standard input" if str(source) == "-" else str(source)
    return "the array" if hasattr(source, "__array__") else "the data" if isinstance(source, Sized) else "the generator"


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise BadInput(f"{name} {error}") from None
