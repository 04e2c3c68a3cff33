"""Input in pieces of any size, for a MAC whose kernels take whole blocks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data


@dataclass
class InBlocks:
    """One message so far: the state after its whole blocks, and the bytes that wait on the host for more."""

    block_size: int
    state: Any
    absorb: Callable[[Any, Any, int], Any]
    """Takes the state, whole blocks and their position in the message, and returns the new state."""
    finish: Callable[[Any, ByteArray, int], bytes]
    """Takes the state, the last bytes and their position, and returns the tag. It must not change the state."""
    view: Callable[[Data], Any] = buffers.view
    position: int = 0
    waiting: bytes = b""

    def update(self, data: Data, /) -> None:
        rest = self.view(data)
        if self.waiting:
            lacking = self.block_size - len(self.waiting)
            self.waiting, rest = self.waiting + bytes(rest[:lacking]), rest[lacking:]
            if len(self.waiting) < self.block_size:
                return
            self._absorb(buffers.view(self.waiting))
        whole = rest.size - rest.size % self.block_size
        self._absorb(rest[:whole])
        self.waiting = bytes(rest[whole:])

    def _absorb(self, blocks: Any) -> None:
        self.state = self.absorb(self.state, blocks, self.position)
        self.position += blocks.size

    def finalize(self) -> bytes:
        return self.finish(self.state, buffers.view(self.waiting), self.position)
