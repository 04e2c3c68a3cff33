"""A function without a key, turned into a family of functions, so that trials on it are independent."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from cipherassay.schemes.function import Function
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data

SALT_SIZE = 16


def keyed(function: Function) -> Function:
    """The function itself if it has a key or encrypts. Otherwise random bytes before the message serve as its key."""
    return function if function.key_size or function.encrypts else _Salted(function)


class _Salted(Function):
    kind, operation, encrypts = "salted hash", "tag", False

    def __init__(self, plain: Function) -> None:
        super().__init__(plain.scheme, plain.guard, plain.name)
        self._plain, self.key_size, self.tag_size, self.calls = plain, SALT_SIZE, plain.tag_size, plain.calls

    def prepare(self, key: Data, nonce: Data) -> Any:
        salt, digest = buffers.view(key).tobytes(), getattr(self._plain.prepare(b"", nonce), self._plain.operation)
        return SimpleNamespace(tag=lambda message: digest(salt + buffers.view(message).tobytes()))

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self._plain._many(keys[:, :0], nonces, np.hstack([keys, messages]), associated)
