"""Adapts a hash as a function with no key, whose digest takes the place of a tag."""

from typing import Any

from cipherassay.interface import Hash
from cipherassay.schemes.function import Function
from cipherassay.support.buffers import ByteArray, Data


class HashFunction(Function):
    kind, base, own_sizes = "hash", Hash, ("digest_size",)
    operation, encrypts = "digest", False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tag_size = self.scheme.digest_size
        self.batched = "digest_many" in self.scheme._provides

    def prepare(self, key: Data, nonce: Data) -> Any:
        self.scheme._checked(key, nonce)
        return self.scheme._hasher() if self.builtin else self.scheme

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self.scheme.digest_many(messages)
