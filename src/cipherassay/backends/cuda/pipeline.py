"""Moves data to kernels and results back in pieces, so that copies overlap and no input is too large.

While the kernel works on one piece, the next is uploaded and the last is downloaded. The GPU can only reach pinned
memory, so for other memory threads copy the pieces before and after those.
"""

import functools
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cipherassay.backends import cpu
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.support.buffers import ByteArray

PIECE = 16 << 20
"""The most that is staged at a time. Its copy takes several times as long as Python needs to enqueue it."""

# How many pieces may be on their way into pinned memory, on the GPU, and on their way out of pinned memory.
_STAGING, _RUNNING, _DELIVERING = 6, 2, 4

_COPIERS = 12
_SHARE = 8 << 20
"""What one thread copies at a time. For less, waking a thread takes longer than it saves."""

Launch: TypeAlias = Callable[[Any, Any], None]
"""Enqueues kernels that read one aligned `DeviceArray` and fill another. Where a job lacks either, it is None."""


def resident(data: Memory | None) -> bool:
    """Whether a kernel can use the memory where it is."""
    return data is None or (isinstance(data, DeviceArray) and data.aligned)


class _Job(NamedTuple):
    source: Memory | None
    target: Memory | None
    launch: Launch
    skip: int


@functools.cache
def _copiers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(_COPIERS, cpu.threads()), "cipherassay-copy")


class _Buffers:
    """The memory for one piece on the host and on the GPU, allocated when first needed."""

    @functools.cached_property
    def pinned(self) -> ByteArray:
        return memory.pinned(PIECE)

    @functools.cached_property
    def _on_device(self) -> DeviceArray:
        return memory.empty(PIECE)

    def on_device(self, size: int) -> DeviceArray:
        return self._on_device[:size]


class _Slot:
    """The buffers and events of one piece in the pipeline. It goes through `stage`, `run`, `deliver` and `wait`."""

    def __init__(self, gpu: device.Device) -> None:
        self._gpu = gpu
        self._input, self._output = _Buffers(), _Buffers()
        self._uploaded, self._computed, self._done = gpu.event(), gpu.event(), gpu.event()
        self._copies: list[Future[None]] = []

    def _copy_on_host(self, source: ByteArray, target: ByteArray) -> None:
        """Copy on several threads in the background, since one core copies far slower than the bus does."""
        if source.size <= _SHARE:
            np.copyto(target, source)
            return
        shares = (slice(start, start + _SHARE) for start in range(0, source.size, _SHARE))
        self._copies += [_copiers().submit(np.copyto, target[share], source[share]) for share in shares]

    def wait(self) -> None:
        while self._copies:
            self._copies.pop().result()

    def stage(self, job: _Job) -> _Job:
        """Start copying the job's source to pinned memory, unless the driver would be as fast. Return the new job."""
        if isinstance(job.source, np.ndarray) and job.source.size > _SHARE and not memory.is_pinned(job.source):
            pinned = self._input.pinned[: job.source.size]
            self._copy_on_host(job.source, pinned)
            return job._replace(source=pinned)
        return job

    def run(self, job: _Job) -> tuple[ByteArray, ByteArray] | None:
        """Enqueue the job. If the GPU cannot reach its target, return the copy that `deliver` has to make."""
        gpu, (source, target, launch, skip) = self._gpu, job
        given, filled = _place(source, skip, self._input.on_device), _place(target, skip, self._output.on_device)
        self.wait()
        if isinstance(source, np.ndarray) and given is not None:
            memory.copy(source, given[skip:], gpu.uploads)
            gpu.stream.wait_for_event(self._uploaded.record(gpu.uploads))
        else:
            _move(source, given, skip, inward=True)
        launch(given, filled)
        if not isinstance(target, np.ndarray) or filled is None:
            _move(target, filled, skip, inward=False)
            self._done.record(gpu.stream)
            return None
        pinned = target if memory.is_pinned(target) else self._output.pinned[: target.size]
        gpu.downloads.wait_for_event(self._computed.record(gpu.stream))
        memory.copy(filled[skip:], pinned, gpu.downloads)
        self._done.record(gpu.downloads)
        return None if pinned is target else (pinned, target)

    def deliver(self, copy: tuple[ByteArray, ByteArray] | None) -> None:
        self._done.synchronize()
        if copy:
            self._copy_on_host(*copy)


def _place(data: Memory | None, skip: int, room: Callable[[int], DeviceArray]) -> DeviceArray | None:
    """Choose the device array in which the kernel will find `data`: the data itself if possible, or else `room`."""
    if data is None:
        return None
    return data if isinstance(data, DeviceArray) and data.aligned and not skip else room(skip + data.size)


def _move(data: Memory | None, place: DeviceArray | None, skip: int, inward: bool) -> None:
    """Copy data to or from its place, in line with the kernels."""
    if data is not None and place is not None and place is not data:
        memory.copy(*((data, place[skip:]) if inward else (place[skip:], data)))


@functools.cache
def _slots() -> list[_Slot]:
    return [_Slot(device.current()) for _ in range(1 + _STAGING + _RUNNING + _DELIVERING)]


class Pipeline:
    """Runs the pieces that are submitted, in order. On leaving the `with` block, all results are in place."""

    def __enter__(self) -> "Pipeline":
        self._gpu = device.current().__enter__()
        self._count = 0
        self._staging: deque[tuple[_Slot, _Job]] = deque()
        self._running: deque[tuple[_Slot, tuple[ByteArray, ByteArray] | None]] = deque()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            with self._gpu as gpu:
                try:
                    if error is None:
                        self._advance(0, 0)
                finally:  # no copy may outlive the caller's buffers
                    for slot in _slots() if self._count else ():
                        slot.wait()
                    for each in (gpu.uploads, gpu.stream, gpu.downloads) if self._count else (gpu.stream,):
                        each.synchronize()
        finally:
            self._gpu.__exit__(kind, error, None)

    def submit(self, source: Memory | None, target: Memory | None, launch: Launch, skip: int = 0) -> None:
        """Have `launch` run on `source` to fill `target`, now or after a few more pieces have been submitted.

        Each of the two is `resident`, or has at most PIECE - `skip` bytes. The arrays that `launch` gets begin with
        `skip` extra bytes, whose content means nothing.
        """
        staged = [data.size for data in (source, target) if data is not None and (skip or not resident(data))]
        if max(staged, default=0) <= memory.SMALL:  # too little to gain from overlap
            self._advance(0, _RUNNING)
            given, filled = _place(source, skip, memory.empty), _place(target, skip, memory.empty)
            _move(source, given, skip, inward=True)
            launch(given, filled)
            _move(target, filled, skip, inward=False)
            return
        assert skip + max(staged) <= PIECE
        slot = _slots()[self._count % len(_slots())]
        self._count += 1
        slot.wait()
        self._staging.append((slot, slot.stage(_Job(source, target, launch, skip))))
        self._advance(_STAGING, _RUNNING)

    def _advance(self, staging: int, running: int) -> None:
        """Move the oldest pieces on, until at most so many are left at each stage."""
        while len(self._staging) > staging or len(self._running) > running:
            if len(self._staging) > staging and len(self._running) <= _RUNNING:
                slot, job = self._staging.popleft()
                self._running.append((slot, slot.run(job)))
            else:
                slot, copy = self._running.popleft()
                slot.deliver(copy)


def stream(
    source: Memory | None,
    target: Memory | None,
    launch: Callable[[Any, Any, int], None],
    granule: int,
    position: int = 0,
) -> None:
    """Run `launch(source, target, position)` over data that starts at `position` of some stream, and wait for it.

    `launch` always gets aligned arrays that are not empty, at a position that is a multiple of `granule`. Only the last
    may end within a granule. Aligned device arrays at such a position go to one launch, without a copy.
    """

    def launch_at(at: int) -> Launch:
        return lambda given, filled: launch(given, filled, at)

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
            pipeline.submit(given, filled, launch_at(position + start - skip), skip)
            start += length
