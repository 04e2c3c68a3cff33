"""Adapts a MAC, whose output is the tag."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from cipherassay.interface import Mac
from cipherassay.schemes.function import Function, one_key
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data


class MacFunction(Function):
    kind, base, own_sizes = "MAC", Mac, ("tag_size",)
    operation, encrypts = "tag", False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tag_size = self.scheme.tag_size
        provides = self.scheme._provides
        self.verifies = len(self.scheme.symbols) > 1 if self.compiled else "verify" in provides
        self.batched = "tag_many" in provides
        self._prepares = "prepare" in provides

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        if one_key(keys, nonces) and self._prepares:
            return self.prepare(keys[0], nonces[0]).tag_many(messages)
        if self.batched:
            return self.scheme.tag_many(keys, nonces, messages)
        if self._prepares or (keys.shape[1], nonces.shape[1]) != (self.key_size, self.nonce_size):
            return super()._many(keys, nonces, messages, associated)
        return self._plain_tags(keys, nonces, messages)

    def _plain_tags(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray) -> ByteArray:
        """Call a user's `tag` directly on each row, since preparing each key would cost more than most MACs do."""
        tags, tag, beat, size = bytearray(), self.scheme.tag, self.guard.beat, messages.shape[1]
        for row in zip(*map(_each_row, (keys, nonces, messages)), strict=True):
            beat(size)
            if type(answer := tag(*row)) is not bytes or len(answer) != self.tag_size:
                answer = buffers.sized(answer, self.tag_size, f"the tag of {self.scheme.name}").tobytes()
            tags += answer
        return np.frombuffer(tags, np.uint8).reshape(len(messages), self.tag_size)

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        message = keyed.start()
        for piece in pieces:
            message.update(piece)
        yield message.finalize()


def _each_row(column: ByteArray) -> Iterator[bytes]:
    if column.size and column.strides[0]:
        return map(np.ndarray.tobytes, column)
    return itertools.repeat(column[:1].tobytes(), len(column))
