"""A MAC: the output is the tag."""

from collections.abc import Iterator
from typing import Any

from cipherassay.interface import Mac
from cipherassay.schemes.function import Function, one_key
from cipherassay.support.buffers import ByteArray, Data


class MacFunction(Function):
    kind, base, own_sizes = "MAC", Mac, ("tag_size",)
    operation, encrypts = "tag", False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tag_size = self.scheme.tag_size

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        if one_key(keys, nonces) and self.scheme._defines("prepare"):
            return self.prepare(keys[0], nonces[0]).tag_many(messages)
        if self.scheme._defines("tag_many"):
            return self.scheme.tag_many(keys, nonces, messages)
        return super()._many(keys, nonces, messages, associated)

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        message = keyed.start()
        for piece in pieces:
            message.update(piece)
        yield message.finalize()
