"""Benchmarks on the GPU."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from cipherassay.backends import cuda
from cipherassay.backends.cuda import ceilings, device, memory
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.checks.speed.host import TAG_ROOM, Host, Room, check, in_shares, wipe
from cipherassay.checks.speed.timings import (
    COPY,
    DEVICE,
    END_TO_END,
    KERNEL,
    MODES,
    ORDINARY,
    PINNED,
    PLAIN_UPLOAD,
    PYTHON,
    READ,
    UPLOAD,
    Effort,
    Sampler,
    Timing,
    by_clock,
)
from cipherassay.checks.speed.workloads import Workload
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray

_EVICTED = 16
"""Before each kernel sample, the GPU reads this many times its L2 cache."""

_MOST_EVICTIONS = 32
_FETCHED_AT_ONCE = 128 << 20


class GpuBench:
    def __init__(self, effort: Effort, host: Host | None = None, *, whole_calls: bool = False) -> None:
        """Beside a user's scheme, the host's clock times `whole_calls`, each with its key's set-up.

        Its kernels are not on our stream, and it takes its key in every call.
        """
        cuda.require()
        self._whole_calls = whole_calls
        self._effort, self._host, self._gpu = effort, host or Host(), device.current()
        self._hardware = self._gpu.describe()["device"]
        self._source = Room(lambda size: memory.upload(self._host.source(size)))
        self._pinned_source = Room(self._pinned_copy)
        self._target, self._pinned_target = Room(memory.empty, TAG_ROOM), Room(memory.pinned, TAG_ROOM)
        self._ballast = memory.zeros(_EVICTED * self._gpu.attribute("L2_CACHE_SIZE"))
        self._eviction_seconds = min(self._gpu.timed(self._evict) for _ in range(3))
        self._setups: dict[str, float] = {}

    def measure(
        self,
        workloads: Sequence[Workload],
        size: int,
        modes: Sequence[str] = MODES,
        memories: Sequence[str] = (PINNED, ORDINARY),
    ) -> list[Timing]:
        """Each workload in `modes`; end to end, from each of `memories`."""
        rows: list[Timing] = []
        for workload in workloads:
            length = workload.usable(size)
            with workload.function.guard(length):
                expected = self._host.expected(workload, length)
                if KERNEL in modes:
                    rows.append(self._kernel(workload, length, expected))
                if END_TO_END in modes:
                    rows += self._end_to_end(workload, length, expected, memories)
        return rows

    def ceilings(self, size: int, modes: Sequence[str] = MODES) -> list[Timing]:
        measurers = {KERNEL: self._on_device, END_TO_END: self._uploads}
        return [row for mode in modes for row in measurers[mode](size)]

    def _kernel(self, workload: Workload, size: int, expected: ByteArray) -> Timing:
        keyed, source, target = workload.prepare(), self._source(size), self._wiped(workload.target_size(size))
        given = workload.accepted(source)
        launch = workload.launcher(keyed, source, target)
        if launch and target.size:
            launch()
            self._check(workload.name, size, target, expected)
        else:
            self._check(workload.name, size, memory.view(workload.run(keyed, given, target)), expected)

        def whole() -> None:
            workload.run(workload.prepare_next(), given, target)
            self._gpu.synchronize()

        if self._whole_calls:
            row = self._timed(workload.name, workload.operation, DEVICE, size, by_clock(whole))
            return replace(row, caller=PYTHON, always_sets_up=True)
        sampler = self._by_events(launch or (lambda: workload.run(keyed, given, target)))
        return self._timed(workload.name, workload.operation, DEVICE, size, sampler)

    def _end_to_end(
        self, workload: Workload, size: int, expected: ByteArray, memories: Sequence[str]
    ) -> Iterator[Timing]:
        rooms = {PINNED: (self._pinned_source, self._pinned_target), ORDINARY: (self._host.source, self._host.target)}
        for place in memories:
            sources, targets = rooms[place]
            source, target = workload.accepted(sources(size)), targets(workload.target_size(size))

            def whole(source: ByteArray = source, target: ByteArray = target) -> object:
                return workload.run(workload.prepare_next(), source, target)

            wipe(target)
            got = buffers.view(workload.run(workload.prepare(), source, target))
            self._check(f"{workload.name} from {place} memory", size, got, expected)
            yield self._timed(workload.name, workload.operation, place, size, by_clock(whole), self._setup(workload))

    def _setup(self, workload: Workload) -> float:
        def prepare() -> None:
            workload.prepare_next()
            self._gpu.synchronize()

        if workload.name not in self._setups:
            self._setups[workload.name] = self._effort.median(prepare)
        return self._setups[workload.name]

    def _on_device(self, size: int) -> Iterator[Timing]:
        original, source, target = self._host.source(size), self._source(size), self._wiped(size)
        self._check(READ, size, ceilings.read(source), _xor_of_words(original))
        yield self._timed(READ, READ, DEVICE, size, self._by_events(lambda: ceilings.read(source)))
        ceilings.copy(source, target)
        self._check(COPY, size, target, original)
        yield self._timed(COPY, COPY, DEVICE, size, self._by_events(lambda: ceilings.copy(source, target)))

    def _uploads(self, size: int) -> Iterator[Timing]:
        original = self._host.source(size)
        for name, place, source in ((UPLOAD, PINNED, self._pinned_source(size)), (PLAIN_UPLOAD, ORDINARY, original)):
            target = self._wiped(size)

            def upload(source: ByteArray = source, target: DeviceArray = target) -> None:
                memory.copy(source, target)
                self._gpu.synchronize()

            upload()
            self._check(name, size, target, original)
            yield self._timed(name, UPLOAD, place, size, by_clock(upload))

    def _by_events(self, launch: Callable[[], object]) -> Sampler:
        """Times the GPU alone, from a cold cache.

        The eviction also keeps the GPU busy while Python enqueues, or else the events would time Python. So it is
        repeated until it lasts twice as long as that.
        """

        def enqueuing() -> float:
            start = time.perf_counter()
            launch()
            return time.perf_counter() - start

        evictions = math.ceil(2 * min(enqueuing(), enqueuing()) / self._eviction_seconds)

        def sample() -> float:
            for _ in range(min(evictions + 1, _MOST_EVICTIONS)):
                self._evict()
            return self._gpu.timed(launch)

        self._gpu.synchronize()
        return sample

    def _evict(self) -> None:
        """By reading, since written lines would be saved at the next kernel's expense."""
        ceilings.read(self._ballast)

    def _timed(
        self, name: str, operation: str, place: str, size: int, sampler: Sampler, setup: float | None = None
    ) -> Timing:
        return Timing(
            scheme=name,
            backend="cuda",
            mode=KERNEL if place == DEVICE else END_TO_END,
            bytes=size,
            operation=operation,
            memory=place,
            hardware=self._hardware,
            caller=None if place == DEVICE else PYTHON,
            setup_seconds=setup,
        ).sampled(*self._effort.take([sampler]))

    def _check(self, name: str, size: int, got: Memory, expected: ByteArray) -> None:
        what = f"{name} on {size} bytes"
        if not isinstance(got, DeviceArray):
            check(what, got, expected)
            return
        for start in range(0, max(got.size, expected.size), _FETCHED_AT_ONCE):
            part = slice(start, start + _FETCHED_AT_ONCE)
            fetched = self._pinned_target(got[part].size)
            memory.copy(got[part], fetched)
            self._gpu.synchronize()
            check(what, fetched, expected[part])

    def _wiped(self, size: int) -> DeviceArray:
        return memory.wipe(self._target(size))

    def _pinned_copy(self, size: int) -> ByteArray:
        original, copy = self._host.source(size), memory.pinned(size)
        in_shares(lambda share: np.copyto(copy[share], original[share]), size)
        return copy


def _xor_of_words(data: ByteArray) -> ByteArray:
    """What `ceilings.read` must return."""
    whole = data.size - data.size % 4
    total = int(np.bitwise_xor.reduce(data[:whole].view("<u4"))) ^ int.from_bytes(data[whole:].tobytes(), "little")
    return buffers.view(total.to_bytes(4, "little"))
