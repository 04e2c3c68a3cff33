"""A block cipher as the checks for other kinds can take it."""

from typing import Any

import numpy as np

from cipherassay.schemes.function import Function
from cipherassay.support.buffers import ByteArray


class _OfBlocks(Function):
    def __init__(self, blocks: Function) -> None:
        super().__init__(blocks.scheme, blocks.guard, blocks.name)
        self._blocks = blocks


class OneBlock(_OfBlocks):
    """The ciphertext of one block, in the place of a tag."""

    encrypts = False

    def __init__(self, blocks: Function) -> None:
        super().__init__(blocks)
        self.tag_size = self.usual_size = blocks.block_size

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        return self._blocks(keys, nonces, messages)


class InCounterMode(_OfBlocks):
    """The nonce is the cipher's own, if it has one, and then the first block, whose first bytes count up."""

    has_keystream = invertible = True

    def __init__(self, blocks: Function) -> None:
        super().__init__(blocks)
        self.nonce_size += blocks.block_size

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        size, width = messages.shape[1], self._blocks.block_size
        steps, counting = np.arange(-(-size // width), dtype="<u8"), min(width, 8)
        counters = np.tile(nonces[:, None, -width:], (1, steps.size, 1))
        counters[:, :, :counting] ^= steps.view(np.uint8).reshape(-1, 8)[:, :counting]
        return self._blocks(keys, nonces[:, :-width], counters.reshape(len(keys), -1))[:, :size] ^ messages

    def _inverses(self, keys: ByteArray, nonces: ByteArray, outputs: ByteArray, associated: ByteArray) -> Any:
        return self._many(keys, nonces, outputs, associated), np.ones(len(keys), bool)
