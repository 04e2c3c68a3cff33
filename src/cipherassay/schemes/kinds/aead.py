"""Adapts an AEAD. Its output is the ciphertext and then the tag, and its inverse may refuse an input."""

import copy
import functools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.interface import Aead, _PlainAead
from cipherassay.schemes.function import Function, Input
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support.buffers import ByteArray, Data
from cipherassay.support.trials import Trials

_SPLIT_TRIALS, _SPLIT_MESSAGE = 4, 64


class AeadFunction(Function):
    kind, base, own_sizes = "AEAD", Aead, ("tag_size",)
    takes_associated, usual_size = True, 1 << 16
    _associated = b""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tag_size = self.scheme.tag_size
        self.invertible = bool({"decrypt", "prepare"} & self.scheme._provides)
        self._plain = bool({"encrypt", "decrypt"} & self.scheme._provides)

    def prepare(self, key: Data, nonce: Data) -> Any:
        if self._plain:
            return _PlainAead(self.scheme, *self.scheme._checked(key, nonce))
        return self.scheme.prepare(key, nonce)

    def inverse(
        self, keys: Input, nonces: Input, outputs: Input, associated: Input = b""
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        try:
            return super().inverse(keys, nonces, outputs, associated)
        except SchemeFault as fault:
            if self.compiled:
                raise
            # Other libraries refuse with None, or with an exception of their own, which looks like any other fault.
            raise type(fault)(f"{fault}; to refuse an input, decrypt must raise cipherassay.InvalidTag") from None

    def with_associated(self, associated: bytes) -> Self:
        twin = copy.copy(self)
        twin._associated = associated
        return twin

    def as_tags(self) -> Function:
        return _AeadAsMac(self)

    @property
    def key_places(self) -> list[int]:
        return self._split_key[0]

    @functools.cached_property
    def _split_key(self) -> tuple[list[int], list[int]]:
        """Find which bytes of the key must change the ciphertext, and which the tag of associated data.

        Encrypt-then-MAC may give each its own half of the key. So a byte is excused from one of the two if it changes
        the whole output but never that one. A byte that changes nothing is excused from neither.
        """
        if self.builtin or not self.key_size:
            return super().key_places, super().key_places
        trials, before = Trials(0, "split key", _SPLIT_TRIALS), self.calls["forward"]
        changes = np.eye(1 + self.key_size, self.key_size, -1, np.uint8) * (trials.rows("change", 1)[..., None] | 1)
        keys = (trials.rows("key", self.key_size)[:, None] ^ changes).reshape(-1, self.key_size)
        nonce, message = (trials.rows("input", size)[0] for size in (self.nonce_size, _SPLIT_MESSAGE))
        whole, tags = self(keys, nonce, message, message), self(keys, nonce, b"", message)
        self.calls["forward"] = before  # each worker asks anew, and the count must not depend on their number

        def changed(outputs: ByteArray) -> NDArray[np.bool_]:
            grouped = outputs.reshape(*changes.shape[:2], outputs.shape[1])
            return np.asarray((grouped[:, 1:] != grouped[:, :1]).any(axis=(0, 2)))

        parts = whole[:, :_SPLIT_MESSAGE], tags
        first, second = (np.flatnonzero(changed(part) | ~changed(whole)).tolist() for part in parts)
        return first or super().key_places, second or super().key_places

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        if self._plain:
            yield (keyed.decrypt if inverse else keyed.encrypt)(self._whole(pieces), self._associated)
        else:
            convert = keyed.decrypt_pieces if inverse else keyed.encrypt_pieces
            yield from convert(pieces, self._associated) if self._associated else convert(pieces)


class CompiledAeadFunction(AeadFunction):
    """An AEAD in C. It takes whole batches, and may pad its ciphertexts."""

    def prepare(self, key: Data, nonce: Data) -> Any:
        return self.scheme.prepare(key, nonce)

    def output_size(self, size: int) -> int:
        with self.guard(size):
            return int(self.scheme._output_size(size))

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self.scheme._encrypt_many(keys, nonces, messages, associated)

    def _inverses(self, keys: ByteArray, nonces: ByteArray, outputs: ByteArray, associated: ByteArray) -> Any:
        return self.scheme._decrypt_many(keys, nonces, outputs, associated)


class _AeadAsMac(Function):
    """An AEAD as a MAC: the message is its associated data, and there is no plaintext."""

    kind, operation, encrypts = "AEAD", "tag", False

    def __init__(self, whole: AeadFunction) -> None:
        super().__init__(whole.scheme, whole.guard, whole.name)
        self._aead, self.tag_size, self.calls = whole, whole.tag_size, whole.calls

    @property
    def key_places(self) -> list[int]:
        return self._aead._split_key[1]

    def prepare(self, key: Data, nonce: Data) -> Any:
        return SimpleNamespace(tag=functools.partial(self._aead.prepare(key, nonce).encrypt, b""))

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self._aead._many(keys, nonces, associated, messages)
