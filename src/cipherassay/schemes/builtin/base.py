"""What the built-in schemes share. Each states its sizes and parameters, and leaves the work to a backend's engine."""

import copy
import hashlib
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay.backends import SHORT
from cipherassay.errors import BadInput
from cipherassay.interface import Mac, Scheme, StreamCipher, batch, describe_sizes
from cipherassay.keyed import KeyedCipher, KeyedMac, check_span
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

BACKENDS = ("cpu", "cuda")


Words: TypeAlias = Callable[[int, int], NDArray[np.uint64]]
"""Given the first word's number and a count, so many words."""


class Builtin(Scheme):
    engines: ClassVar[dict[str, Any]]
    """The class that does the work on each backend, from the table in this package's `__init__`."""
    key_sizes: ClassVar[Sequence[int]] = ()
    nonce_sizes: ClassVar[Sequence[int]] = ()
    parts: ClassVar[Sequence[str]] = ()
    """Parts of the keystream that `part` can give as streams of their own."""

    @classmethod
    def backends(cls) -> list[str]:
        return [name for name in BACKENDS if name in cls.engines]

    @property
    def _engine(self) -> Any:
        return self.engines[self.backend]

    def _on_cpu(self) -> Self:
        twin = copy.copy(self)
        twin.backend = "cpu"
        return twin

    def _accepted_sizes(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.key_sizes or (self.key_size,), self.nonce_sizes or (self.nonce_size,)

    def _parameter(self, name: str, value: object, valid: Sequence[int], wanted: str = "") -> int:
        if not isinstance(value, int) or isinstance(value, bool) or value not in valid:
            raise BadInput(f"{self.name}: {name} must be {wanted or describe_sizes(valid)}, not {value!r}")
        return value


class BuiltinMac(Builtin, Mac):
    @abstractmethod
    def prepare(self, key: Data, nonce: Data) -> KeyedMac: ...

    def tag(self, key: Data, nonce: Data, message: Data) -> bytes:
        return self.prepare(key, nonce).tag(message)

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        """Short messages in host memory go to the CPU on any backend, unless the scheme has a kernel for batches."""
        short = self.backend != "cpu" and all(_is_short(message) for message in messages)
        return Mac.tag_many(self._on_cpu() if short else self, keys, nonces, messages)


class BuiltinCipher(Builtin, StreamCipher):
    @abstractmethod
    def prepare(self, key: Data, nonce: Data) -> KeyedCipher: ...

    def keystream(self, key: Data, nonce: Data, length: int, offset: int = 0, *, out: Data | None = None) -> Data:
        return self.prepare(key, nonce).keystream(length, offset, out=out)

    def keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        """Short keystreams come from the CPU on any backend, unless the scheme has a kernel for batches."""
        return StreamCipher.keystream_many(self._on_cpu() if length <= SHORT else self, keys, nonces, length)


def _is_short(message: Data) -> bool:
    return not hasattr(message, "__cuda_array_interface__") and buffers.view(message, "the message").size <= SHORT


class DynamicKeyed(Builtin):
    """DKEMA and ESSENCE derive all their tables from a 64-byte dynamic key, DK."""

    key_size, nonce_size, dynamic_key_size = 32, 16, 64
    key_sizes, nonce_sizes = range(16, 65), range(1, 65)
    warning = "an object of study with known weaknesses; it must not protect data"

    def _under_dynamic_key(self) -> Self:
        """The same scheme with DK as its key, and no nonce."""
        inner = copy.copy(self)
        vars(inner).update(key_size=self.dynamic_key_size, nonce_size=0, dynamic_key=lambda key, _: bytes(key))
        return inner

    def dynamic_key(self, key: Data, nonce: Data) -> bytes:
        """DK = SHA-512(key ^ nonce), with both extended by zeros to 64 bytes."""
        key, nonce = self._checked(key, nonce)
        mixed = int.from_bytes(key, "little") ^ int.from_bytes(nonce, "little")
        return hashlib.sha512(mixed.to_bytes(64, "little")).digest()

    def _checked_dynamic(self, dynamic_key: Data) -> bytes:
        given = buffers.view(dynamic_key, "the dynamic key")
        if given.size != self.dynamic_key_size:
            raise BadInput(f"a dynamic key has {self.dynamic_key_size} bytes, but this one has {given.size}")
        return given.tobytes()


class DynamicMac(DynamicKeyed, BuiltinMac):
    @abstractmethod
    def prepare_dynamic(self, dynamic_key: Data) -> KeyedMac:
        """Like `prepare`, from a given DK."""

    @abstractmethod
    def _tag_batch(self, dynamic_keys: list[bytes], messages: Rows) -> ByteArray: ...

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        return self.prepare_dynamic(self.dynamic_key(key, nonce))

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        return self._tag_batch(
            [self.dynamic_key(key, nonce) for key, nonce, _ in batch(keys, nonces, messages)], messages
        )


class DynamicCipher(DynamicKeyed, BuiltinCipher):
    @abstractmethod
    def prepare_dynamic(self, dynamic_key: Data) -> KeyedCipher:
        """Like `prepare`, from a given DK."""

    @abstractmethod
    def _keystream_batch(self, dynamic_keys: list[bytes], length: int) -> ByteArray: ...

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        return self.prepare_dynamic(self.dynamic_key(key, nonce))

    def keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        check_span(length, 0)
        return self._keystream_batch([self.dynamic_key(key, nonce) for key, nonce in batch(keys, nonces)], length)
