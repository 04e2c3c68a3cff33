"""Bringing data to kernels and results back, in pieces, so that copies overlap and no input is too large.

While the kernel works on one piece, the next is uploaded and the last is downloaded.
"""

import functools
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np

from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.buffers import ByteArray

PIECE = 16 << 20
"""The most that is staged at a time. Its copy takes several times as long as Python needs to enqueue it."""

_SLOTS = 3
_COPIERS = 8
_LEAST_SHARE = 1 << 20

Launch: TypeAlias = Callable[[DeviceArray | None, DeviceArray | None], None]
"""Enqueues kernels that read the first array and fill the second. Both are aligned."""


def resident(data: Memory | None) -> bool:
    """Whether a kernel can use the memory where it is."""
    return data is None or (isinstance(data, DeviceArray) and data.aligned)


@functools.cache
def _copiers() -> tuple[ThreadPoolExecutor, int]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return ThreadPoolExecutor(_COPIERS, "cipherassay-copy"), min(_COPIERS, cores)


def _copy_on_host(source: ByteArray, target: ByteArray) -> None:
    """One core copies far slower than the bus does, so several share the work."""
    pool, most = _copiers()
    share = max(_LEAST_SHARE, -(-source.size // most))
    rest = range(share, source.size, share)
    copies = [pool.submit(np.copyto, target[start : start + share], source[start : start + share]) for start in rest]
    target[:share] = source[:share]
    for each in copies:
        each.result()


class _Buffers:
    """A piece's room on each side, allocated when first needed."""

    @functools.cached_property
    def on_device(self) -> DeviceArray:
        return memory.empty(PIECE)

    @functools.cached_property
    def pinned(self) -> ByteArray:
        return memory.pinned(PIECE)


class _Slot:
    """What one piece in flight needs."""

    def __init__(self, gpu: device.Device) -> None:
        self._gpu = gpu
        self._input, self._output = _Buffers(), _Buffers()
        self._uploaded, self._computed, self._done = gpu.event(), gpu.event(), gpu.event()
        self._delivery: tuple[ByteArray, ByteArray] | None = None

    def start(self, source: Memory | None, target: Memory | None, launch: Launch, skip: int) -> None:
        gpu = self._gpu
        given, filled = _place(source, skip, self._input_room), _place(target, skip, self._output_room)
        if source is not None and given is not None and given is not source:
            self._upload(source, given[skip:])
        launch(given, filled)
        last = gpu.stream
        if isinstance(target, DeviceArray) and filled is not None and filled is not target:
            memory.copy(filled[skip:], target)
        elif isinstance(target, np.ndarray) and filled is not None:
            last = gpu.downloads
            last.wait_for_event(self._computed.record(gpu.stream))
            if not memory.is_pinned(target):
                target, _ = self._delivery = self._output.pinned[: target.size], target
            memory.copy(filled[skip:], target, last)
        self._done.record(last)

    def _input_room(self, size: int) -> DeviceArray:
        return self._input.on_device[:size]

    def _output_room(self, size: int) -> DeviceArray:
        return self._output.on_device[:size]

    def _upload(self, source: Memory, target: DeviceArray) -> None:
        if isinstance(source, DeviceArray):
            memory.copy(source, target)
            return
        if not memory.is_pinned(source):
            staged = self._input.pinned[: source.size]
            _copy_on_host(source, staged)
            source = staged
        memory.copy(source, target, self._gpu.uploads)
        self._gpu.stream.wait_for_event(self._uploaded.record(self._gpu.uploads))

    def finish(self, deliver: bool = True) -> None:
        """Wait until the slot is free, and hand over its result."""
        delivery, self._delivery = self._delivery, None
        self._done.synchronize()
        if delivery and deliver:
            _copy_on_host(*delivery)


def _place(data: Memory | None, skip: int, room: Callable[[int], DeviceArray]) -> DeviceArray | None:
    """Where the kernel will find `data`."""
    if data is None:
        return None
    return data if isinstance(data, DeviceArray) and data.aligned and not skip else room(skip + data.size)


@functools.cache
def _slots() -> deque[_Slot]:
    return deque(_Slot(device.current()) for _ in range(_SLOTS))


class Pipeline:
    """Runs the pieces that are submitted, in order. On leaving the `with` block, all results are in place."""

    def __enter__(self) -> "Pipeline":
        self._gpu = device.current().__enter__()
        self._busy: deque[_Slot] = deque()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            with self._gpu as gpu:
                for slot in self._busy:
                    slot.finish(deliver=error is None)
                if error is not None:  # no copy may outlive the caller's buffers
                    gpu.cuda.Context.synchronize()
                gpu.synchronize()
        finally:
            self._gpu.__exit__(kind, error, None)

    def submit(self, source: Memory | None, target: Memory | None, launch: Launch, skip: int = 0) -> None:
        """Run `launch` on `source` to fill `target`. Each is `resident`, or has at most PIECE - `skip` bytes.

        The arrays that `launch` gets begin with `skip` extra bytes, whose content means nothing.
        """
        staged = [data.size for data in (source, target) if data is not None and (skip or not resident(data))]
        if max(staged, default=0) <= memory.SMALL:  # too little to gain from overlap
            given, filled = _place(source, skip, memory.empty), _place(target, skip, memory.empty)
            if source is not None and given is not None and given is not source:
                memory.copy(source, given[skip:])
            launch(given, filled)
            if target is not None and filled is not None and filled is not target:
                memory.copy(filled[skip:], target)
            return
        assert skip + max(staged) <= PIECE
        if len(self._busy) == _SLOTS:
            self._busy.popleft().finish()
        slots = _slots()
        slots.rotate()
        self._busy.append(slots[0])
        slots[0].start(source, target, launch, skip)


def stream(
    source: Memory | None,
    target: Memory | None,
    launch: Callable[[DeviceArray | None, DeviceArray | None, int], None],
    granule: int,
    position: int = 0,
) -> None:
    """Run `launch(source, target, position)` over data that starts at `position` of some stream, and wait for it.

    `launch` always gets aligned arrays that are not empty, at a position that is a multiple of `granule`. Only the last
    may end within a granule. Aligned device arrays at such a position go to one launch, without a copy.
    """
    size = next(data.size for data in (source, target) if data is not None)
    with Pipeline() as pipeline:
        start = 0
        while start < size:
            skip = (position + start) % granule
            pieces = [None if data is None else data[start:] for data in (source, target)]
            length = size - start
            if skip or not all(map(resident, pieces)):
                length = min(length, PIECE - PIECE % granule - skip)
            given, filled = (None if piece is None else piece[:length] for piece in pieces)
            at = position + start - skip
            pipeline.submit(given, filled, lambda given, filled, at=at: launch(given, filled, at), skip)  # type: ignore[misc]
            start += length
