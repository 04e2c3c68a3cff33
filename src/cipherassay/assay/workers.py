"""Jobs in child processes, so that a scheme which raises, crashes, exits or hangs costs one line of explanation.

This guards against accidents. It is no sandbox: the scheme runs with the user's rights.
"""

import faulthandler
import mmap
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from cipherassay.errors import BadInput, Unavailable

T = TypeVar("T")
_POLL_SECONDS = 0.1


class Pulse:
    """What a worker is asking of the scheme, in memory that its parent can read even after a crash."""

    OUTSIDE, LOADING = -1, -2

    def __init__(self) -> None:
        self._cells = memoryview(mmap.mmap(-1, 16)).cast("q")
        self.leave()

    def enter(self, size: int) -> None:
        """A call begins, on a message or for a keystream of `size` bytes."""
        self._cells[0] += 1
        self._cells[1] = size

    def leave(self) -> None:
        self._cells[1] = self.OUTSIDE

    @property
    def calls(self) -> int:
        return self._cells[0]

    @property
    def size(self) -> int:
        return self._cells[1]

    @property
    def inside(self) -> bool:
        return self.size != self.OUTSIDE

    def __str__(self) -> str:
        phases = {self.OUTSIDE: "between calls", self.LOADING: "while loading"}
        return phases.get(self.size, f"in a call for {self.size:,} byte{'s' * (self.size != 1)}")


class Job(NamedTuple, Generic[T]):
    scheme: str
    function: Callable[[Pulse], T]


def run(jobs: Sequence[Job[T]], cores: int, patience: float, finished: Callable[[], object] = lambda: None) -> list[T]:
    """The jobs' results, in their order. A call of the scheme may take `patience` seconds, or as many a MiB.

    Of several failures, the earliest job's is raised, so that not even an error depends on the number of cores.
    """
    results: dict[int, T] = {}
    failures: dict[int, Exception] = {}
    pending = iter(range(len(jobs)))
    workers: list[_Worker] = []
    try:
        for _ in range(min(cores, len(jobs))):
            workers.append(_Worker(jobs, workers))
            workers[-1].start(next(pending))
        while busy := [worker for worker in workers if 0 <= worker.job < min(failures, default=len(jobs))]:
            wait([worker.pipe for worker in busy], _POLL_SECONDS)
            for worker in busy:
                outcome = worker.outcome(patience)
                if isinstance(outcome, Exception):
                    failures[worker.job] = outcome
                elif outcome:
                    results[worker.job] = outcome[0]
                    worker.start(next(pending, -1))
                    finished()
    finally:
        for worker in workers:
            worker.stop()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(jobs))]


class _Worker:
    def __init__(self, jobs: Sequence[Job[Any]], others: Sequence["_Worker"]) -> None:
        self._jobs, self._pulse = jobs, Pulse()
        self._calls, self._waited, self._polled = 0, 0.0, time.monotonic()
        self.job = -1
        context = multiprocessing.get_context("fork")
        self.pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=self._serve, args=([self, *others],))
        self._process.start()
        self._far_end.close()

    def start(self, job: int) -> None:
        self.job = job
        if job >= 0:
            self.pipe.send(job)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def outcome(self, patience: float) -> tuple[Any] | Exception | None:
        """The job's result in a tuple, or its failure, or None while it runs."""
        alive = self._process.is_alive()
        try:
            if self.pipe.poll():
                received: tuple[Any] | Exception = self.pipe.recv()
                return received
        except (EOFError, ConnectionError):
            self._process.join(patience)
            alive = False
        if not alive:
            status = self._process.exitcode or 0
            return self._failure(
                f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
            )
        if self._stalled() > (limit := patience * max(1, self._pulse.size >> 20)):
            return self._failure(f"gave no answer for {limit:g} seconds", "; if it is merely slow, raise --timeout")
        return None

    def _stalled(self) -> float:
        """Seconds in one call. A gap between polls counts for at most one, since the audit may have been suspended."""
        before, self._polled = self._polled, time.monotonic()
        same_call = self._pulse.inside and self._calls == self._pulse.calls
        self._waited = self._waited + min(1.0, self._polled - before) if same_call else 0.0
        self._calls = self._pulse.calls
        return self._waited

    def _failure(self, what: str, more: str = "") -> BadInput:
        return BadInput(f"{self._jobs[self.job].scheme} {what} {self._pulse}{more}")

    def _serve(self, siblings: Sequence["_Worker"]) -> None:
        for worker in siblings:
            worker.pipe.close()  # so that the parent's death ends every worker
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        faulthandler.disable()
        os.environ["CIPHERASSAY_THREADS"] = "1"
        os.dup2(2, 1)  # what the scheme prints must not spoil the JSON
        sys.stdout = sys.stderr
        try:
            while True:
                self.job = self._far_end.recv()
                self._far_end.send(self._attempt())
        except (EOFError, ConnectionError):
            return

    def _attempt(self) -> tuple[Any] | Exception:
        try:
            return (self._jobs[self.job].function(self._pulse),)
        except (BadInput, Unavailable) as error:
            return BadInput(str(error))
        except SystemExit as error:
            return self._failure(f"exited with status {error.code}")
        except BaseException as error:
            if not self._pulse.inside:  # the audit's own fault
                return RuntimeError(traceback.format_exc())
            place = traceback.extract_tb(error.__traceback__)[-1]
            detail = f", at {Path(place.filename).name}:{place.lineno}: {error}".removesuffix(": ")
            return self._failure(f"raised {type(error).__name__}", detail)
