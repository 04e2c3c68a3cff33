"""The one pool. Its processes start fresh, so a scheme may use threads, and one that crashes or hangs costs a line.

A general pool would not do. It cannot say in which call a worker died, time one call, or end a worker's own children.
"""

import contextlib
import fcntl
import gc
import importlib
import importlib.machinery
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NamedTuple, Self, TypeVar

import cloudpickle

from cipherassay.errors import BadInput, Error
from cipherassay.schemes.loaders import pulse
from cipherassay.schemes.loaders.calls import Call
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeStalled

T = TypeVar("T")

_POLL_SECONDS = 0.1
_MOST_EARLY = 16  # workers that start before a job needs them
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[4:]; from cipherassay.engine.workers import serve; serve()"
)


class Job(NamedTuple):
    """Two pickles: a callable that opens a subject, and the work to do on what that gives."""

    opener: bytes
    work: bytes


@dataclass(frozen=True)
class _Piece:
    """A worker's request to run a piece of its job on a free core. With no work, it asks for those pieces' outcomes."""

    work: bytes = b""


def packed(value: object) -> bytes:
    """Pickle something for a worker. Classes and functions that a worker could not import travel with their code."""
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, ValueError, AttributeError, pickle.PicklingError) as error:
        advice = "pass the class in place of an object, and create such things in its __init__"
        raise BadInput(f"the scheme or check cannot be sent to a worker process ({error}); {advice}") from None


def send_by_value(cls: type) -> None:
    """Make the modules of a class and its bases travel whole, if they were loaded from where no import finds them."""
    for name in {base.__module__ for base in cls.__mro__} - {"__main__", "builtins"}:
        package = name.partition(".")[0]
        found = package == "cipherassay" or package in sys.stdlib_module_names
        if name in sys.modules and not (found or importlib.machinery.PathFinder.find_spec(package)):
            cloudpickle.register_pickle_by_value(sys.modules[name])


class Workers:
    """Starts up to `cores` processes as jobs need them. Leaving the `with` block ends them, and their children."""

    def __init__(self, cores: int, patience: float) -> None:
        """`patience` is the seconds that one call of a scheme may take, or each MiB of a longer call."""
        self.cores, self._patience = cores, patience
        self._idle: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._idle:
            worker.kill()  # so that they all end at once
        while self._idle:
            self._idle.pop().stop()

    def start(self, *modules: str) -> None:
        """Start the workers now, and have them import these modules while this process is still busy."""
        self._idle += [_Worker(modules=modules) for _ in range(min(self.cores, _MOST_EARLY) - len(self._idle))]

    def run(
        self,
        jobs: Iterable[tuple[Any, Job]],
        waiting: Callable[[list[tuple[Any, float]]], object],
        cores: int = 0,
        wanted: Callable[[Any, SchemeFault], bool] = lambda label, fault: False,
        hurried: Callable[[Any], bool] = lambda label: False,
    ) -> Generator[tuple[Any, Any], None, None]:
        """Run labelled jobs, and yield each label with its outcome as it comes.

        `waiting` hears often of the running jobs' labels and progress, and may raise to stop them. Of several failures
        the earliest job's is raised, so that not even an error depends on the number of cores.

        A job whose scheme fails in a way that is `wanted` is traced in a new worker. Its outcome is then the
        `SchemeFault`, with the call in which it happened. A `hurried` job gets a tenth of the timeout, and if it
        stalls is not traced.
        """
        numbered, cores = enumerate(jobs), cores or self.cores
        busy: dict[_Worker, tuple[int, Any]] = {}
        failures: dict[int, Exception] = {}
        try:
            while True:
                # A job that comes in pieces is a long one, and would end last if the others left it no cores.
                reserved = cores // 4 if any(worker.has_pieces for worker in busy) else 0
                taken = [] if failures else list(itertools.islice(numbered, max(0, cores - reserved - len(busy))))
                self._idle[:0] = [_Worker() for _ in range(len(taken) - len(self._idle))]  # they all load at once
                for number, (label, job) in taken:
                    busy[worker := self._idle.pop()] = number, label
                    worker.start(job)
                if not any(number < min(failures, default=number + 1) for number, _ in busy.values()):
                    break
                wait([worker.pipe for worker in busy], _POLL_SECONDS)
                for worker, (number, label) in list(busy.items()):
                    hurry = hurried(label) and worker.pulse.has_answered and not worker.repeating
                    if not (outcome := worker.outcome(max(self._patience / 10, 1) if hurry else self._patience)):
                        continue
                    if isinstance(outcome, _Piece):
                        busy |= dict.fromkeys(self._lent(worker, outcome, len(busy) < cores), (number, label))
                        continue
                    del busy[worker]
                    if worker.helps:
                        self._helped(worker, outcome)
                        continue
                    if isinstance(outcome, tuple) and not worker.repeating:
                        self._idle.append(worker)
                        yield label, outcome[0]
                        continue
                    failure = worker.failure(outcome)
                    if not (isinstance(failure, SchemeFault) and wanted(label, failure)):
                        failures[number] = failure
                    elif worker.repeating or (isinstance(failure, SchemeStalled) and hurried(label)):
                        yield label, failure
                    else:
                        busy[tracer := _Worker(failure)] = number, label
                        tracer.start(worker.job)
                waiting([(label, worker.pulse.progress) for worker, (_, label) in busy.items()])
        finally:
            for worker in busy:
                worker.stop()
        if failures:
            raise failures[min(failures)]

    def _lent(self, worker: "_Worker", piece: _Piece, core_is_free: bool) -> list["_Worker"]:
        """Answer a worker's request, and return the helper that has taken its piece, if any."""
        if not piece.work:
            worker.collecting = True
            worker.deliver()
            return []
        worker.has_pieces = True
        worker.send(core_is_free)
        if not core_is_free:
            return []
        helper = self._idle.pop() if self._idle else _Worker()
        helper.helps = worker, len(worker.pieces)
        worker.pieces.append(None)
        helper.start(worker.job._replace(work=piece.work))
        return [helper]

    def _helped(self, helper: "_Worker", outcome: tuple[Any] | Exception) -> None:
        """Keep a piece's outcome for its worker. One that failed is empty, and the worker will then run it itself."""
        assert helper.helps
        (worker, place), helper.helps = helper.helps, None
        worker.pieces[place] = outcome if isinstance(outcome, tuple) else ()
        worker.deliver()
        if isinstance(outcome, tuple):
            self._idle.append(helper)
        else:
            helper.stop()


class _Worker:
    def __init__(self, repeating: SchemeFault | None = None, modules: Sequence[str] = ()) -> None:
        """A worker that is `repeating` another's failure traces its one job."""
        self.pulse, self.repeating = pulse.Pulse.open(), repeating
        self.helps: tuple[_Worker, int] | None = None
        """The worker whose piece it runs, and that piece's place."""
        self.pieces: list[tuple[Any, ...] | None] = []
        """The outcomes of its own pieces that run elsewhere."""
        self.has_pieces = self.collecting = False
        self._call, self._waited, self._polled = (0, 0), 0.0, time.monotonic()
        self.pipe, far_end = Pipe()
        lifeline, self._lifeline = os.pipe()
        shared = far_end.fileno(), self.pulse.descriptor
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, (*shared, " ".join(modules), *sys.path))],
            stdin=subprocess.DEVNULL,
            stdout=2,
            pass_fds=(*shared, lifeline),
            process_group=0,
            env=os.environ | dict.fromkeys(("CIPHERASSAY_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
        )
        # When our end of the lifeline closes, even because we were killed, Linux signals the worker's whole group.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self._process.pid)
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        os.close(lifeline)
        far_end.close()

    def start(self, job: Job) -> None:
        self.pulse.progress, self.job, self.has_pieces = 0, job, False
        self.send((job, bool(self.repeating), not (self.repeating or self.helps)))

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # it has ended, and `outcome` will say how
            self.pipe.send(message)

    def deliver(self) -> None:
        """Send it the outcomes of its pieces, if it waits for them and all have come."""
        if self.collecting and None not in self.pieces:
            self.send(self.pieces)
            self.collecting, self.pieces = False, []

    def failure(self, outcome: tuple[Any] | Exception) -> Exception:
        """Stop the worker, and return what went wrong: here, or else the first time."""
        if isinstance(outcome, tuple):
            assert self.repeating
            outcome, self.repeating.repeats = self.repeating, False
        elif isinstance(outcome, SchemeFault):
            outcome.call = Call.failed_in(self.pulse)
        self.stop()
        return outcome

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        self._process.wait()
        os.close(self._lifeline)
        self.pipe.close()
        os.close(self.pulse.descriptor)

    def outcome(self, patience: float) -> tuple[Any] | Exception | _Piece | None:
        """Return the job's outcome in a tuple, or its failure, or its request, or None while it runs."""
        status = self._process.poll()
        try:
            if self.pipe.poll():
                received: tuple[Any] | Exception | _Piece = self.pipe.recv()
                return received
        except (EOFError, ConnectionError):
            status = self._process.wait()
        if status is not None:
            return SchemeFault(self.pulse.ended(status))
        if self._stalled() > (limit := patience * max(1, self.pulse.size >> 20)):
            happened = self.pulse.says(f"gave no answer for {limit:g} seconds")
            stalled = SchemeStalled(f"{happened}; if it is merely slow, raise --timeout")
            stalled.size, stalled.seconds = self.pulse.size, limit
            stalled.at_start = self.pulse.size == pulse.LOADING or not self.pulse.has_answered
            return stalled
        return None

    def _stalled(self) -> float:
        """The seconds spent in the current call. A gap between polls counts for one at most: we may be suspended."""
        before, self._polled = self._polled, time.monotonic()
        call = self.pulse.calls, self.pulse.row
        same_call = self.pulse.inside and self._call == call
        self._waited = self._waited + min(1.0, self._polled - before) if same_call else 0.0
        self._call = call
        return self._waited


_lender: tuple[Connection, Any] | None = None
"""In a worker whose job may be spread: its pipe, and the job's opened subject."""


def spread(works: Sequence[Callable[[Any], T]], subject: Any) -> list[T]:
    """Within a step, run independent pieces of work on its opened subject, and return their outcomes in order.

    The runner takes a piece while one of its cores is free, and the others run here.
    """
    if not _lender or _lender[1] is not subject:
        return [work(subject) for work in works]
    pipe, outcomes, lent = _lender[0], {}, []
    for place, work in enumerate(works):
        if place < len(works) - 1 and _ask(pipe, packed(work)):
            lent.append(place)
        else:
            outcomes[place] = work(subject)
    for place, outcome in zip(lent, _ask(pipe) if lent else (), strict=True):
        outcomes[place] = outcome[0] if outcome else works[place](subject)
    return [outcomes[place] for place in range(len(works))]


def _ask(pipe: Connection, work: bytes = b"") -> Any:
    pipe.send(_Piece(work))
    return pipe.recv()


def serve() -> None:
    """Be a worker: answer jobs until the runner closes the pipe. Each subject is opened once."""
    global _lender
    pipe, pulse.current = Connection(int(sys.argv[1])), pulse.Pulse.open(int(sys.argv[2]))
    for module in sys.argv[3].split():
        importlib.import_module(module)
    gc.freeze()  # collecting was off until now, since it slows imports by a quarter and finds nothing in them
    gc.enable()
    del sys.argv[1:]
    opened: dict[bytes, Any] = {}
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            job, pulse.current.tracing, may_spread = pipe.recv()
            try:
                if job.opener not in opened:
                    opened[job.opener] = pickle.loads(job.opener)()
                _lender = (pipe, opened[job.opener]) if may_spread else None
                answer = cloudpickle.dumps((pickle.loads(job.work)(opened[job.opener]),))
            except (Error, OSError, MemoryError) as error:
                answer = pickle.dumps(error)
            except Exception:
                answer = pickle.dumps(RuntimeError(f"in a worker:\n{traceback.format_exc()}"))
            sys.stdout.flush()
            pipe.send_bytes(answer)
