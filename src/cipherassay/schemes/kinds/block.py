"""Adapts a block cipher, which encrypts each block of the message on its own."""

from collections.abc import Iterator
from typing import Any

from cipherassay.interface import BlockCipher, _PlainBlocks
from cipherassay.schemes.function import Function, one_key
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data


class BlockFunction(Function):
    kind, base, own_sizes = "block cipher", BlockCipher, ("block_size",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.block_size = self.usual_size = self.scheme.block_size
        self.trial_sizes = (self.block_size, 3 * self.block_size)
        self.invertible = bool({"decrypt", "prepare"} & self.scheme._provides)
        self.batched = "encrypt_many" in self.scheme._provides
        self._plain = bool({"encrypt", "decrypt"} & self.scheme._provides)

    def prepare(self, key: Data, nonce: Data) -> Any:
        if self._plain:
            return _PlainBlocks(self.scheme, *self.scheme._checked(key, nonce))
        return self.scheme.prepare(key, nonce)

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        if one_key(keys, nonces):
            return buffers.view(self.prepare(keys[0], nonces[0]).encrypt(messages)).reshape(messages.shape)
        if self.batched:
            return self.scheme.encrypt_many(keys, nonces, messages)
        return super()._many(keys, nonces, messages, associated)

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        convert, rest = keyed.decrypt if inverse else keyed.encrypt, b""
        for piece in pieces:
            data = rest + piece
            whole = len(data) - len(data) % self.block_size
            rest = data[whole:]
            yield convert(data[:whole])
        if rest:
            yield convert(rest)  # the scheme refuses it, in its own words
