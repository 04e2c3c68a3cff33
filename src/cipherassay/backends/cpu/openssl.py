"""Adapters from `cryptography`'s contexts, which OpenSSL backs, to the keyed classes."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cryptography.hazmat.primitives.ciphers import CipherContext

from cipherassay.errors import BadInput
from cipherassay.keyed import KeyedCipher
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data

_LONGEST_CALL = 1 << 30  # OpenSSL counts a call's bytes in a C int
_ZEROS = memoryview(bytes(1 << 16))  # small enough to stay in the cache


def slices(data: Data) -> Iterator[memoryview]:
    memory = buffers.view(data).data
    for start in range(0, len(memory), _LONGEST_CALL):
        yield memory[start : start + _LONGEST_CALL]


def transform(context: CipherContext, source: ByteArray, target: memoryview) -> None:
    """Run the context from `source` into `target`. Unlike with `update_into`, they may start at the same address."""
    if not np.may_share_memory(source, buffers.view(target)):
        context.update_into(source.data, target)
        return
    for start in range(0, source.size, len(_ZEROS)):
        context.update_into(source[start : start + len(_ZEROS)].tobytes(), target[start:])


class Absorber:
    """Feeds a message to a context of `cryptography`, in slices that OpenSSL can take."""

    def __init__(self, update: Callable[[Any], object], finalize: Callable[[], bytes]) -> None:
        self._update = update
        self._finalize = finalize
        self._result: bytes | None = None

    def update(self, data: Data, /) -> None:
        if self._result is not None:
            raise BadInput("this message has been finalized; call start() for another")
        for piece in slices(data):
            self._update(piece)

    def finalize(self) -> bytes:
        if self._result is None:
            self._result = self._finalize()
        return self._result


class CounterMode(KeyedCipher):
    """A cipher that can start at any block."""

    block_size: int

    def __init__(self) -> None:
        self._idle: list[CipherContext] = []  # these keep their key schedules; a thread takes one for its call

    @abstractmethod
    def _counter_block(self, block: int) -> bytes: ...

    @abstractmethod
    def _new_context(self, counter_block: bytes) -> CipherContext: ...

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        if not target.size:
            return
        block, skipped = divmod(offset, self.block_size)
        try:
            (context := self._idle.pop()).reset_nonce(self._counter_block(block))
        except IndexError:
            context = self._new_context(self._counter_block(block))
        context.update(_ZEROS[:skipped])
        memory = target.data
        if source is not None:
            transform(context, source, memory)
        else:
            for start in range(0, len(memory), len(_ZEROS)):
                context.update_into(_ZEROS[: len(memory) - start], memory[start:])
        self._idle.append(context)
