"""Batches of sponges on the GPU, one message to a thread, and with them the leaves of ParallelHash.

A lone sponge is serial, and a core runs it many times faster than a GPU thread. So a single message, and one of more
than SHORT bytes in a batch, go to the CPU.
"""

import functools
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cipherassay.backends import SHORT
from cipherassay.backends.cpu import keccak as cpu
from cipherassay.backends.cuda import batch, device, memory, pipeline
from cipherassay.backends.cuda.kernel import WARP, Kernel, ceil_div
from cipherassay.backends.cuda.memory import ALIGNMENT, DeviceArray, Memory
from cipherassay.support.buffers import ByteArray, Data, Rows

_THREADS = 128
_SHORT_MESSAGES = struct.Struct("QQII32s40s")  # `ShortMessages` in keccak.cuh
_SHORT_LENGTH, _SHORT_SPONGE = 32, (136, 32)  # the longest message that it takes; its rate and digest size

_ANY = Kernel("keccak", "hash_any", "PPQPIIII", _THREADS)

_FEWEST_IN_PIECE = 1024
"""With fewer messages than this in a piece of the pipeline, the kernel would take far longer than the copy."""


def short_kernel(module: str, name: str) -> Kernel:
    return Kernel(module, name, f"{_SHORT_MESSAGES.size}s", _THREADS)


class _DeviceHasher(cpu.Hasher):
    """Lets messages and digests lie on the device too."""

    def digest_many(self, rows: Rows, *, out: Data | None = None) -> Any:
        memory.on_device(rows)  # explains an array that its library will not share
        return super().digest_many(rows, out=out)

    def view(self, data: Any, what: str = "the data") -> Memory:
        return memory.view(data, what)

    def on_host(self, data: Memory) -> Iterator[ByteArray]:
        for start in range(0, data.size, pipeline.PIECE):
            yield memory.download(data[start : start + pipeline.PIECE])

    def _output(self, out: Data | None, count: int) -> Memory:
        return memory.output(out, count * self.digest_size)

    def _overlap(self, first: Memory, second: Memory) -> bool:
        if isinstance(first, DeviceArray) and isinstance(second, DeviceArray):
            return max(first.address, second.address) < min(first.address + first.size, second.address + second.size)
        on_host = isinstance(first, np.ndarray) and isinstance(second, np.ndarray)
        return on_host and super()._overlap(first, second)

    def _deliver(self, results: ByteArray, digests: Memory) -> None:
        if isinstance(digests, DeviceArray):
            memory.copy(results.reshape(-1), digests)
            device.current().synchronize()
        else:
            super()._deliver(results, digests)


class CudaSponge(_DeviceHasher, cpu.CpuSponge):
    for_short_messages = short_kernel("keccak", "hash_short")

    def enqueue(self, data: DeviceArray | None, digests: DeviceArray, length: int) -> None:
        """Enqueue the kernel on aligned arrays, for messages of `length` bytes each. A benchmark times just this."""
        count = digests.size // self.digest_size
        if length > _SHORT_LENGTH or (self.rate, self.digest_size) != _SHORT_SPONGE:
            self._launch(data, None, length, digests)
            return
        masks = b"\xff" * length, bytes(length) + bytes([self.suffix])
        messages = _SHORT_MESSAGES.pack(data.address if data else 0, digests.address, count, length, *masks)
        self.for_short_messages.launch(ceil_div(count, _THREADS), messages)

    def _launch(self, data: DeviceArray | None, spans: DeviceArray | None, length: int, digests: DeviceArray) -> None:
        count = digests.size // self.digest_size
        sponge = self.rate, self.suffix, self.digest_size
        _ANY.launch(ceil_div(count, _THREADS), data, spans, length, digests, count, *sponge)

    def hash_records(self, data: Memory, length: int, digests: Memory) -> None:
        size, count = self.digest_size, digests.size // self.digest_size
        if max(length, size) > SHORT and not (pipeline.resident(data) and count >= WARP):
            on_host = isinstance(data, np.ndarray) and isinstance(digests, np.ndarray)
            (cpu.CpuSponge if on_host else cpu.Hasher).hash_records(self, data, length, digests)
            return

        def part(start: int, stop: int) -> tuple[Memory, Memory]:
            return data[start * length : stop * length], digests[start * size : stop * size]

        launch = functools.partial(self.enqueue, length=length)
        staged = [each for each, side in ((length, data), (size, digests)) if not pipeline.resident(side)]
        step = pipeline.PIECE // max([1, *staged]) // ALIGNMENT * ALIGNMENT  # so that resident parts stay aligned
        with pipeline.Pipeline() as pieces:
            if step >= _FEWEST_IN_PIECE:
                for start in range(0, count, step):
                    source, target = part(start, start + step)
                    pieces.submit(source if length else None, target, launch)
                return
            for run in batch.launches(np.full(count, length + size)):
                source, target = part(run.start, run.stop)
                launch(memory.clone(source), filled := memory.empty(target.size))
                memory.copy(filled, target)

    def _hash_list(self, messages: tuple[Any, ...], digests: Memory) -> None:
        items: Sequence[Any] = messages
        if not (plain := set(map(type, messages)) <= {bytes}):
            items = [memory.view(message, "each message") for message in messages]
        sizes = np.fromiter(map(len, items), np.int64, len(items))
        results = np.empty((len(items), self.digest_size), np.uint8)

        alone = np.maximum(sizes, self.digest_size) > SHORT
        for index in np.flatnonzero(alone).tolist():
            results[index] = np.frombuffer(self.digest(items[index]), np.uint8)
        chosen = np.flatnonzero(~alone)
        if alone.any():
            items, sizes = [items[index] for index in chosen.tolist()], sizes[chosen]

        for run in batch.launches(sizes + self.digest_size + 2 * ALIGNMENT):  # with a span and some padding each
            part = slice(run.start, run.stop)
            data, spans = (
                _joined(items[part], sizes[part]) if plain else batch.Messages(items[part]).place(range(len(run)))
            )
            self._launch(data, spans, 0, filled := memory.empty(len(run) * self.digest_size))
            results[chosen[part]] = memory.download(filled).reshape(len(run), -1)
        self._deliver(results, digests)


def _joined(messages: Sequence[bytes], sizes: Any) -> tuple[DeviceArray, DeviceArray]:
    """Upload messages back to back, with their spans. This is faster than `Messages.place`, but aligns nothing."""
    spans = np.stack([np.cumsum(sizes) - sizes, sizes], axis=1)
    return memory.upload(b"".join(messages)), memory.upload(spans)


class CudaTree(_DeviceHasher, cpu.CpuTree):
    sponge = CudaSponge
