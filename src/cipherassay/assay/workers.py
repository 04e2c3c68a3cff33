"""Jobs on schemes in child processes, so that they use all cores, and a scheme that crashes or hangs costs one line."""

import contextlib
import faulthandler
import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from typing import Any, Generic, NamedTuple, TypeVar

from cipherassay.errors import BadInput, Error
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import pulse
from cipherassay.schemes.spec import Spec

T = TypeVar("T")

_POLL_SECONDS = 0.1


class Job(NamedTuple, Generic[T]):
    spec: Spec
    task: Callable[[Function], T]
    thorough: bool = False
    """Whether the scheme's contract is first checked on many lengths."""
    checked: bool = True
    """Whether it is checked at all. A slow scheme that has kept it once need not show that again."""


class Workers(NamedTuple):
    cores: int
    patience: float
    """Seconds that one call of a scheme may take, or that each MiB of a longer call may."""

    def run(
        self,
        jobs: Sequence[Job[T]],
        progress: Callable[[float], object] = lambda share: None,
        finished: Callable[[int, T], object] = lambda index, result: None,
    ) -> list[T]:
        """The jobs' results, in their order. `finished` hears of each as it comes.

        Of several failures, the earliest job's is raised, so that not even an error depends on the number of cores.
        """
        results: dict[int, T] = {}
        failures: dict[int, Exception] = {}
        pending = iter(range(len(jobs)))
        workers: list[_Worker] = []
        try:
            for _ in range(min(self.cores, len(jobs))):
                workers.append(_Worker(jobs, workers))
                workers[-1].start(next(pending))
            while busy := [worker for worker in workers if 0 <= worker.job < min(failures, default=len(jobs))]:
                wait([worker.pipe for worker in busy], _POLL_SECONDS)
                for worker in busy:
                    outcome = worker.outcome(self.patience)
                    if isinstance(outcome, Exception):
                        failures[worker.job] = outcome
                    elif outcome:
                        index, results[worker.job] = worker.job, outcome[0]
                        worker.start(next(pending, -1))
                        finished(index, results[index])
                progress(len(results) / len(jobs))
        finally:
            for worker in workers:
                worker.stop()
        if failures:
            raise failures[min(failures)]
        return [results[index] for index in range(len(jobs))]


class _Worker:
    def __init__(self, jobs: Sequence[Job[Any]], others: Sequence["_Worker"]) -> None:
        self._jobs, self._pulse = jobs, pulse.Pulse()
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
            return BadInput(self._pulse.ended(self._process.exitcode or 0))
        if self._stalled() > (limit := patience * max(1, self._pulse.size >> 20)):
            stalled = self._pulse.says(f"gave no answer for {limit:g} seconds")
            return BadInput(f"{stalled}; if it is merely slow, raise --timeout")
        return None

    def _stalled(self) -> float:
        """Seconds in one call. A gap between polls counts for at most one, since the audit may have been suspended."""
        before, self._polled = self._polled, time.monotonic()
        same_call = self._pulse.inside and self._calls == self._pulse.calls
        self._waited = self._waited + min(1.0, self._polled - before) if same_call else 0.0
        self._calls = self._pulse.calls
        return self._waited

    def _serve(self, siblings: Sequence["_Worker"]) -> None:
        for worker in siblings:
            worker.pipe.close()  # so that the parent's death ends every worker
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        faulthandler.disable()
        os.environ["CIPHERASSAY_THREADS"] = "1"
        pulse.current = self._pulse
        pulse.end_with_parent()
        opened: dict[int, Function] = {}  # each worker loads a scheme once, and the parent never does
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                job = self._jobs[self._far_end.recv()]
                try:
                    if id(job.spec) not in opened:
                        opened[id(job.spec)] = job.spec.open(thorough=job.thorough, checked=job.checked)
                    self._far_end.send((job.task(opened[id(job.spec)]),))
                except Error as error:
                    self._far_end.send(BadInput(str(error)))
                except Exception:
                    self._far_end.send(RuntimeError(traceback.format_exc()))
