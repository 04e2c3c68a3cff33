"""The classes that `prepare` returns: a scheme whose set-up for one key and nonce is done."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Protocol

from cipherassay.errors import BadInput
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

KEYSTREAM_END = 1 << 64  # positions are 64-bit byte counts


class Incremental(Protocol):
    """A tag or digest computed over input that arrives in pieces."""

    def update(self, data: Data, /) -> None: ...

    def finalize(self) -> bytes: ...


class KeyedMac(ABC):
    tag_size: int

    @abstractmethod
    def start(self) -> Incremental:
        """Begin a message."""

    def tag(self, message: Data) -> bytes:
        state = self.start()
        state.update(message)
        return state.finalize()

    def tag_many(self, messages: Rows) -> ByteArray:
        """Return one row of tag for each message, all under this one key and nonce."""
        return buffers.stack([self.tag(message) for message in buffers.as_bytes(messages)], self.tag_size)


class KeyedCipher(ABC):
    """A stream cipher under one key and nonce.

    A method returns `out` if that is given, and otherwise new memory, which is on the device if the input is.
    """

    end = KEYSTREAM_END

    @abstractmethod
    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        """Fill `target` with the keystream from `offset` on, XORed with `source` if there is one.

        The two are either the same memory or disjoint.
        """

    def keystream(self, length: int, offset: int = 0, *, out: Data | None = None) -> Data:
        length, offset = check_span(length, offset, self.end)
        target = buffers.output(out, length)
        self._apply(None, target, offset)
        return target.data if out is None else out

    def encrypt(self, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        source = buffers.view(data)
        _, offset = check_span(source.size, offset, self.end)
        target = buffers.output(out, source.size)
        self._apply(buffers.safe_beside(source, target), target, offset)
        return target.data if out is None else out

    def decrypt(self, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        return self.encrypt(data, offset, out=out)


def check_span(length: int, offset: int, end: int = KEYSTREAM_END) -> tuple[int, int]:
    """Check a span of the keystream. Return it as Python's integers, whose sum cannot overflow as NumPy's can."""
    try:
        length, offset = operator.index(length), operator.index(offset)
    except TypeError:
        raise BadInput(f"length and offset must be integers, but they are {length!r} and {offset!r}") from None
    if length < 0 or offset < 0:
        raise BadInput(f"length and offset cannot be negative, but they are {length} and {offset}")
    if offset + length > end:
        raise BadInput(f"{length} bytes from offset {offset} run past the end of the keystream, at {end} bytes")
    return length, offset


class KeyedBlockCipher(ABC):
    @abstractmethod
    def encrypt(self, data: Data, *, out: Data | None = None) -> Data: ...

    @abstractmethod
    def decrypt(self, data: Data, *, out: Data | None = None) -> Data: ...


class KeyedAead(ABC):
    @abstractmethod
    def encrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        """Encrypt, and return the ciphertext followed by the tag."""

    @abstractmethod
    def decrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        """Return the plaintext. Raise `InvalidTag`, and release nothing, unless the tag verifies."""

    def encrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        """Encrypt input that arrives in pieces. Built-in schemes do it in bounded memory."""
        yield self.encrypt(_joined(pieces), associated)

    def decrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        """Decrypt input that arrives in pieces. The first piece comes only once the tag has verified."""
        yield self.decrypt(_joined(pieces), associated)


def _joined(pieces: Iterable[Data]) -> bytes:
    return b"".join(buffers.view(piece).tobytes() for piece in pieces)
