"""What the built-in schemes share. Each states its sizes and parameters, and leaves the work to a backend's engine."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from cipherassay.backends.cuda.batch import on_host
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.errors import BadInput
from cipherassay.interface import Aead, BlockCipher, Mac, Scheme, StreamCipher, batch, describe_sizes
from cipherassay.keyed import check_span
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

BACKENDS = ("cpu", "cuda")
_WHOLE_IV = 16  # a nonce of this size includes the first counter


class Builtin(Scheme):
    engines: ClassVar[dict[str, Any]]
    """The class that does the work on each backend."""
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

    def _changed(self, **attributes: object) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **attributes)
        return twin

    def _on_cpu(self) -> Self:
        return self if self.backend == "cpu" else self._changed(backend="cpu")

    def _accepted_sizes(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.key_sizes or (self.key_size,), self.nonce_sizes or (self.nonce_size,)

    def _parameter(self, name: str, value: object, valid: Sequence[int], wanted: str = "") -> int:
        if not isinstance(value, int) or isinstance(value, bool) or value not in valid:
            raise BadInput(f"{self.name}: {name} must be {wanted or describe_sizes(valid)}, not {value!r}")
        return value


class KeyedBuiltin(Builtin):
    _settings: tuple[Any, ...] = ()
    """What the engines take after the key and any nonce."""

    def prepare(self, key: Data, nonce: Data = b"") -> Any:
        key, nonce = self._checked(key, nonce)
        return self._engine(key, nonce, *self._settings) if nonce else self._engine(key, *self._settings)


class BuiltinBlocks(KeyedBuiltin, BlockCipher):
    pass


class BuiltinAead(KeyedBuiltin, Aead):
    pass


class BuiltinMac(KeyedBuiltin, Mac):
    def tag(self, key: Data, nonce: Data, message: Data) -> bytes:
        return self.prepare(key, nonce).tag(message)

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        """Tag each message. Those in host memory stay on the CPU, since the bus would cost what the GPU saves."""
        scheme = self._on_cpu() if self.backend == "cuda" and on_host(messages) else self
        return scheme._tag_many(keys, nonces, messages)

    def _tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        return Mac.tag_many(self, *map(buffers.as_bytes, (keys, nonces, messages)))


class OneTimeMac(BuiltinMac):
    """A MAC whose engines take a one-time key, which comes from the key and the nonce."""

    def prepare(self, key: Data, nonce: Data = b"") -> Any:
        return self._engine(self.engines["cpu"].derive(*self._checked(key, nonce)))


class BuiltinCipher(KeyedBuiltin, StreamCipher):
    def keystream(self, key: Data, nonce: Data, length: int, offset: int = 0, *, out: Data | None = None) -> Data:
        return self.prepare(key, nonce).keystream(length, offset, out=out)

    def keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        """Make a row of keystream for each key and nonce. It goes to host memory, so the CPU makes it."""
        length, _ = check_span(length, 0)
        return self._on_cpu()._keystream_many(keys, nonces, length)

    def _keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        streams = np.empty((len(keys), length), np.uint8)
        for (key, nonce), stream in zip(batch(*map(buffers.as_bytes, (keys, nonces))), streams, strict=True):
            self.prepare(key, nonce).keystream(length, out=stream)
        return streams

    def _enqueue_keystreams(self, keys: ByteArray, nonces: ByteArray, length: int, target: DeviceArray) -> None:
        """Enqueue `keystream_many` into device memory, without waiting. This needs the cuda backend.

        `target` is aligned, and key i's stream starts at i times `backends.cuda.batch.aligned(length)`.
        """
        if not (len(keys) and length):
            return
        if len(self._checked(keys[0], nonces[0])[1]) == _WHOLE_IV:
            raise BadInput(f"a batch of {self.name} on the GPU counts from 0, so it takes no {_WHOLE_IV}-byte nonce")
        self._engine.enqueue_many(keys, nonces, length, target)
