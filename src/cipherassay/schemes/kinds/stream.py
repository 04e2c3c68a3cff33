"""Adapts a stream cipher. It encrypts by XOR with its keystream, unless it defines an encryption of its own."""

import contextlib
import copy
import inspect
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.interface import StreamCipher, _OwnCipher
from cipherassay.keyed import KeyedCipher
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.calls import Call
from cipherassay.schemes.loaders.guard import SchemeRaised
from cipherassay.schemes.prefix import LONGEST_STREAM, KeptPrefix
from cipherassay.support import buffers, files
from cipherassay.support.buffers import ByteArray, Data
from cipherassay.support.trials import draw

_OFFSETS = (1, 64, 1000, 4099)


class StreamFunction(Function):
    kind, base, has_keystream = "stream cipher", StreamCipher, True

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        provides = self.scheme._provides
        self.xors = provides.isdisjoint(("encrypt", "decrypt"))
        self.invertible = self.xors or "decrypt" in provides
        self.batched = "keystream_many" in provides
        self.seeks = self.scheme.seeks  # if not, it is made from its start, up to `LONGEST_STREAM`
        self._takes_offset = True

    def keystream(self, key: Data, nonce: Data) -> KeyedCipher:
        if self.seeks:
            keyed: KeyedCipher = self.scheme.prepare(key, nonce)
            return keyed
        checked_key, checked_nonce = self.scheme._checked(key, nonce)
        return KeptPrefix(lambda length: self._first_bytes(checked_key, checked_nonce, length), LONGEST_STREAM)

    def prepare(self, key: Data, nonce: Data) -> Any:
        return self.keystream(key, nonce) if self.xors else _OwnCipher(self.scheme, *self.scheme._checked(key, nonce))

    def call_for(self, key: bytes, nonce: bytes, message: bytes, associated: bytes = b"") -> Call:
        if not self.xors:
            return super().call_for(key, nonce, message)
        return Call("keystream", (key, nonce, len(message), 0)[: 4 if self._takes_offset and not self.compiled else 3])

    def from_start(self) -> Self:
        twin = copy.copy(self)
        twin.seeks = self.builtin
        return twin

    def settle(self) -> None:
        """Find out whether the cipher takes an offset, and whether it honours one."""
        key, nonce = draw(0, "contract/key", self.key_size), draw(0, "contract/nonce", self.nonce_size)
        try:
            inspect.signature(self.scheme.keystream).bind(key, nonce, 0, 0)
        except TypeError:
            self.seeks = self._takes_offset = False
        if self.seeks:
            self.seeks = False
            with contextlib.suppress(SchemeRaised), self.guard(2 * max(_OFFSETS)):
                whole, keyed = (
                    self._first_bytes(key, nonce, 2 * max(_OFFSETS)).tobytes(),
                    self.scheme.prepare(key, nonce),
                )
                self.seeks = all(bytes(keyed.keystream(100, at)) == whole[at : at + 100] for at in _OFFSETS)

    def _first_bytes(self, key: bytes, nonce: bytes, length: int) -> ByteArray:
        """Make the first `length` bytes of the keystream."""
        span = (length, 0) if self._takes_offset else (length,)
        stream = self.scheme.keystream(key, nonce, *span)
        return buffers.sized(stream, length, f"the keystream of {self.name}")

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        if not (self.xors and self.batched):
            return super()._many(keys, nonces, messages, associated)
        return self.scheme.keystream_many(keys, nonces, messages.shape[1]) ^ messages

    def _inverses(self, keys: ByteArray, nonces: ByteArray, outputs: ByteArray, associated: ByteArray) -> Any:
        """Decrypt a batch. A compiled cipher uses its `xor`, so that a round trip compares that with its keystream."""
        if self.compiled and len(self.scheme.symbols) > 1:
            return self.scheme._xor_many(keys, nonces, outputs), np.ones(len(keys), bool)
        return super()._inverses(keys, nonces, outputs, associated)

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        if not self.xors:  # it may chain from byte to byte, so it cannot be given pieces
            yield from super()._converted(keyed, pieces, inverse)
            return
        for index, piece in enumerate(pieces):
            if not self.seeks and index * files.PIECE + len(piece) > LONGEST_STREAM:
                raise BadInput(f"{self.name} cannot start at an offset, so it takes at most {LONGEST_STREAM >> 30} GiB")
            yield keyed.encrypt(piece, index * files.PIECE)
