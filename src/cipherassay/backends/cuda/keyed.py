"""Base classes for MACs and ciphers on the GPU. A subclass adds only the launches of its kernels.

Launches only enqueue. They always get arrays that are aligned to 16 bytes, at positions that are multiples of the
class's `granule`; only the last array of a message may end within a granule, on any byte.
"""

import functools
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from cipherassay.backends.cuda import batch, device, memory, pipeline
from cipherassay.backends.cuda.kernel import WARP, Kernel
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.backends.cuda.replay import Replay
from cipherassay.backends.pieces import InBlocks
from cipherassay.keyed import Incremental, KeyedCipher, KeyedMac, check_span
from cipherassay.support.buffers import ByteArray, Data, Rows

_DELIVER = Kernel("deliver", "deliver", "PIP", threads=WARP)
_MOST_REPLAYS = 16


class CudaMac(KeyedMac):
    granule: int
    """The kernels take data in multiples of this many bytes, which is a multiple of 16."""

    state_size: int
    """The bytes on the device, zero at first, that carry a message from one piece to the next."""

    _cpu_twin: Callable[[], KeyedMac]
    """Prepares the same key on the CPU."""

    @abstractmethod
    def _absorb(self, state: DeviceArray, piece: DeviceArray, position: int, last: bool) -> None:
        """Enqueue the kernels for the message's bytes from `position` on. The `last` piece, alone, may be empty."""

    def _finish(self, state: bytes, length: int) -> bytes:
        """Compute the tag of a message of `length` bytes, from the state that its last piece has left."""
        return state[: self.tag_size]

    def _deliver(self, state: DeviceArray, message: DeviceArray, mailbox: int) -> None:
        """Enqueue the kernels for a whole message, the last of which calls `deliver_state` of deliver.cuh."""
        self._absorb(state, message, 0, True)
        _DELIVER.launch(1, state, state.size // 4, mailbox)

    @functools.cached_property
    def _replays(self) -> dict[int, Replay]:
        """The replay that is kept for each size of message."""
        return {}

    def enqueue(self, message: DeviceArray) -> DeviceArray:
        """Enqueue all the work for an aligned message, without waiting, for a benchmark. Return the final state."""
        state = memory.zeros(self.state_size)
        self._absorb(state, message, 0, True)
        return state

    def start(self) -> Incremental:
        def finish(state: DeviceArray, rest: ByteArray, position: int) -> bytes:
            return self._conclude(memory.clone(state), rest, position)

        return InBlocks(self.granule, memory.zeros(self.state_size), self._feed, finish, memory.view)

    def tag(self, message: Data | DeviceArray) -> bytes:
        array, stream = memory.in_flight(message, "the message")
        if array is not None and array.size and array.aligned:
            if (replay := self._replays.get(array.size)) is None:
                if len(self._replays) >= _MOST_REPLAYS:
                    self._replays.clear()
                replay = self._replays[array.size] = Replay(self._deliver, self.state_size, array.size)
            if (state := replay(array, stream)) is not None:
                return self._finish(state, array.size)
        with device.current():
            return self._conclude(memory.zeros(self.state_size), memory.view(message, "the message"), 0)

    def tag_many(self, messages: Rows) -> ByteArray:
        """Tag each message. Those in host memory stay on the CPU, since the bus would cost what the GPU saves."""
        return self._on_cpu.tag_many(messages) if batch.on_host(messages) else self._tag_many(messages)

    def _tag_many(self, messages: Rows) -> ByteArray:
        return super().tag_many(messages)

    @functools.cached_property
    def _on_cpu(self) -> KeyedMac:
        return self._cpu_twin()

    def _feed(self, state: DeviceArray, data: Memory, position: int, last: bool = False) -> DeviceArray:
        def launch(piece: DeviceArray, _: object, at: int) -> None:
            self._absorb(state, piece, at, last and at + piece.size == position + data.size)

        pipeline.stream(data, None, launch, self.granule, position)
        return state

    def _conclude(self, state: DeviceArray, rest: Memory, position: int) -> bytes:
        if rest.size:
            self._feed(state, rest, position, last=True)
        else:
            self._absorb(state, state[:0], position, True)
        return self._finish(bytes(state), position + rest.size)


class CudaCipher(KeyedCipher):
    granule: int
    """The kernels take data in multiples of this many bytes, which is a multiple of 16."""

    @abstractmethod
    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        """Enqueue the kernels that fill `target` with the keystream from `offset` on, XORed with `source` if given.

        The two are the same memory or disjoint, and not empty. A benchmark times just this.
        """

    def _apply(self, source: Memory | None, target: Memory, offset: int) -> None:
        pipeline.stream(source, target, self.enqueue, self.granule, offset)

    def keystream(self, length: int, offset: int = 0, *, out: Data | None = None) -> Any:
        length, offset = check_span(length, offset, self.end)
        target = memory.output(out, length)
        self._apply(None, target, offset)
        return memory.result(target, out)

    def encrypt(self, data: Data, offset: int = 0, *, out: Data | None = None) -> Any:
        source = memory.view(data)
        _, offset = check_span(source.size, offset, self.end)
        target = memory.output(out, source.size, beside=source)
        self._apply(memory.safe_beside(source, target), target, offset)
        return memory.result(target, out)
