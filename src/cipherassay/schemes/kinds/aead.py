"""An AEAD: the output is the ciphertext and then the tag, and the inverse may refuse it."""

import copy
import functools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.interface import Aead, _PlainAead
from cipherassay.schemes.function import Function, Input
from cipherassay.schemes.loaders.compiled import CompiledAead
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support.buffers import ByteArray, Data


class AeadFunction(Function):
    kind, base, own_sizes = "AEAD", Aead, ("tag_size",)
    takes_associated, usual_size = True, 1 << 16
    _associated = b""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tag_size = self.scheme.tag_size
        self.invertible = self.scheme._defines("decrypt", "prepare")

    def prepare(self, key: Data, nonce: Data) -> Any:
        if self.scheme._defines("encrypt", "decrypt") and not isinstance(self.scheme, CompiledAead):
            return _PlainAead(self.scheme, *self.scheme._checked(key, nonce))
        return self.scheme.prepare(key, nonce)

    def output_size(self, size: int) -> int:
        if not isinstance(self.scheme, CompiledAead):
            return size + self.tag_size
        with self.guard(size):
            return self.scheme._output_size(size)

    def inverse(
        self, keys: Input, nonces: Input, outputs: Input, associated: Input = b""
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        try:
            return super().inverse(keys, nonces, outputs, associated)
        except SchemeFault as fault:
            if isinstance(self.scheme, CompiledAead):
                raise
            # Other libraries refuse with None, or with an exception of their own, which looks like any other fault.
            raise type(fault)(f"{fault}; to refuse an input, decrypt must raise cipherassay.InvalidTag") from None

    def with_associated(self, associated: bytes) -> Self:
        twin = copy.copy(self)
        twin._associated = associated
        return twin

    def as_tags(self) -> Function:
        return _OfAssociated(self)

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return getattr(self.scheme, "_encrypt_many", super()._many)(keys, nonces, messages, associated)

    def _inverses(
        self, keys: ByteArray, nonces: ByteArray, outputs: ByteArray, associated: ByteArray
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        return getattr(self.scheme, "_decrypt_many", super()._inverses)(keys, nonces, outputs, associated)

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        if self.scheme._defines("encrypt", "decrypt"):
            yield (keyed.decrypt if inverse else keyed.encrypt)(self._whole(pieces), self._associated)
        else:
            convert = keyed.decrypt_pieces if inverse else keyed.encrypt_pieces
            yield from convert(pieces, self._associated) if self._associated else convert(pieces)


class _OfAssociated(Function):
    """An AEAD as a MAC: the message is its associated data, and there is no plaintext."""

    kind, operation, encrypts = "AEAD", "tag", False

    def __init__(self, whole: AeadFunction) -> None:
        super().__init__(whole.scheme, whole.guard, whole.name)
        self._aead, self.tag_size, self.calls = whole, whole.tag_size, whole.calls

    def prepare(self, key: Data, nonce: Data) -> Any:
        return SimpleNamespace(tag=functools.partial(self._aead.prepare(key, nonce).encrypt, b""))

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self._aead._many(keys, nonces, associated, messages)
