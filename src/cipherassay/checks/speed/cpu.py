"""Benchmarks on the CPU."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cipherassay.backends import cpu
from cipherassay.checks.speed.host import Host, check, in_shares, wipe
from cipherassay.checks.speed.subjects import Subject
from cipherassay.checks.speed.timings import COPY, KERNEL, MODES, ORDINARY, READ, Effort, Timing, by_clock
from cipherassay.report import records
from cipherassay.support import buffers

Case = tuple[Timing, Callable[[], object]]


class CpuBench:
    def __init__(self, effort: Effort, host: Host | None = None) -> None:
        self._effort, self._host = effort, host or Host()
        self._hardware = records.processor()

    def measure(
        self,
        subjects: Sequence[Subject],
        size: int,
        modes: Sequence[str] = MODES,
        cores: int = 1,
        *,
        ceilings: bool = False,
    ) -> list[Timing]:
        """The subjects side by side, and with them the ceilings if asked."""
        for subject in subjects:
            self._check(subject, subject.usable(size), cores)
        with _limited_to(cores):
            cases = [self._case(subject, subject.usable(size), mode, cores) for mode in modes for subject in subjects]
            cases += self._ceilings(size, cores) if ceilings else []
            samples = self._effort.take([by_clock(call) for _, call in cases])
        return [row.sampled(taken) for (row, _), taken in zip(cases, samples, strict=True)]

    def _check(self, subject: Subject, size: int, cores: int) -> None:
        """Against another path's kernel. For OpenSSL and users' schemes, that only shows that a result repeats."""
        slowest, fastest = cpu.paths()[0], cpu.paths()[-1]
        with cpu.forced(fastest if cpu.path() == slowest else slowest):
            expected = self._host.expected(subject, size)
        source, target = subject.accepted(self._host.source(size)), self._host.target(subject.target_size(size))
        wipe(target)
        with _limited_to(cores):
            got = subject.first_run(subject.prepare(), source, target)
        check(f"{subject.name} on {size} bytes", buffers.view(got), expected)

    def _case(self, subject: Subject, size: int, mode: str, cores: int) -> Case:
        source, target = subject.accepted(self._host.source(size)), self._host.target(subject.target_size(size))
        if mode == KERNEL:
            keyed = subject.prepare()
            row = self._row(subject.name, subject.operation, mode, size, cores)
            return row, lambda: subject.run(keyed, source, target)
        row = self._row(subject.name, subject.operation, mode, size, cores, self._effort.median(subject.prepare_next))
        return row, lambda: subject.run(subject.prepare_next(), source, target)

    def _ceilings(self, size: int, cores: int) -> list[Case]:
        source, target = self._host.source(size), self._host.target(size)
        wipe(target)  # the first use of a page costs more than the copy
        moves: dict[str, Callable[[], object]] = {
            READ: lambda: in_shares(lambda share: source[share].max(), size),  # NumPy's widest vector loop
            COPY: lambda: in_shares(lambda share: np.copyto(target[share], source[share]), size),
        }
        return [(self._row(name, name, KERNEL, size, cores), move) for name, move in moves.items()]

    def _row(self, name: str, operation: str, mode: str, size: int, cores: int, setup: float | None = None) -> Timing:
        return Timing(
            scheme=name,
            backend="cpu",
            mode=mode,
            bytes=size,
            operation=operation,
            memory=ORDINARY,
            hardware=self._hardware,
            path=cpu.path(),
            cores=cores,
            setup_seconds=setup,
        )


@contextlib.contextmanager
def _limited_to(cores: int) -> Iterator[None]:
    before = os.environ.get("CIPHERASSAY_THREADS")
    os.environ["CIPHERASSAY_THREADS"] = str(cores)
    try:
        yield
    finally:
        if before is None:
            del os.environ["CIPHERASSAY_THREADS"]
        else:
            os.environ["CIPHERASSAY_THREADS"] = before
