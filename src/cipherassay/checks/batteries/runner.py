"""Runs a battery's tests: in parallel on a scheme's streams, in turn on a file, and never twice."""

import dataclasses
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait

from cipherassay.checks.batteries import practrand, verdicts
from cipherassay.checks.batteries.catalog import ATTEMPTS, Battery
from cipherassay.checks.batteries.feeds import Feed, Input, InputEnded, Part
from cipherassay.checks.batteries.journal import Journal, Run
from cipherassay.checks.batteries.program import Program
from cipherassay.checks.batteries.report import Report
from cipherassay.errors import BadInput
from cipherassay.inputs.streams import Stream


class Progress:
    """Hears of a run as it goes, from any thread."""

    def read(self, count: int) -> None:
        pass

    def finished(self, runs: Sequence[Run]) -> None:
        """One test on one stream is over, repeats included."""


class Runner:
    def __init__(self, battery: Battery, program: Program, journal: Journal, progress: Progress | None = None) -> None:
        self._battery, self._program, self._journal = battery, program, journal
        self._progress = progress or Progress()
        self._stopping = threading.Event()

    def on_streams(
        self, streams: Callable[[int], Stream], keys: Iterable[int], tests: list[int], cores: int
    ) -> list[Run]:
        """Each job makes its own stream, so no keyed scheme is shared between threads."""
        jobs = [(key, test) for key in keys for test in tests]
        if cores == 1:
            return self._distinct([run for key, test in jobs for run in self._test(streams(key), test)])
        with ThreadPoolExecutor(cores) as pool:
            futures = [pool.submit(lambda key, test: self._test(streams(key), test), *job) for job in jobs]
            try:
                for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                    future.result()
            finally:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)
        return self._distinct([run for future in futures for run in future.result()])

    def on_input(self, source: Input, tests: list[int]) -> list[Run]:
        """Repeats come last, so that a file with just enough for the battery is not spent on them."""
        done = []
        for test in tests:
            done.append(self._attempt(source.feed(), None, test, 0))
            self._progress.finished(done[-1])
        try:
            for runs in done:
                while self._repeats(runs):
                    runs += self._attempt(source.feed(), None, runs[0].test, len(runs))
        except InputEnded:
            pass  # the verdict says which statistics went without their repeat
        return [run for runs in done for run in runs]

    def _test(self, stream: Stream, test: int) -> list[Run]:
        runs: list[Run] = []
        while not runs or self._repeats(runs):
            attempt = len(runs)
            part = Part(stream, self._battery.offset(test, attempt))
            runs += self._recalled(part, stream, test, attempt) or self._attempt(part, stream.key_number, test, attempt)
        self._progress.finished(runs)
        return runs

    def _repeats(self, runs: list[Run]) -> bool:
        return self._battery.program != "practrand" and len(runs) < ATTEMPTS and verdicts.needs_repeat(runs)

    def _recalled(self, part: Part, stream: Stream, test: int, attempt: int) -> list[Run]:
        """What the journal holds for this very data."""
        battery, known = self._battery, self._journal.runs.copy()
        if not known:
            return []
        fingerprint = part.identify()
        if battery.program != "practrand":
            run = known.get((battery.name, battery.size, test, attempt, fingerprint))
            return [dataclasses.replace(run, key=stream.key_number)] if run else []
        # RNG_test cannot save its state, so its reports are of use only if they reach the end.
        reports = [run for run in known.values() if (run.battery, run.fingerprint) == (battery.name, fingerprint)]
        reports = sorted((run for run in reports if run.size <= battery.size), key=lambda run: run.size)
        ended = reports and (reports[-1].size == battery.size or practrand.failed(reports[-1].statistics))
        return reports if ended else []

    def _attempt(self, feed: Feed, key: int | None, test: int, attempt: int) -> list[Run]:
        battery, runs, spent = self._battery, [], 0.0
        feed.watch = self._watch
        for statistics, count, seconds in self._program.run(battery, test, feed):
            size = count if battery.program == "practrand" else battery.size
            times = round(seconds, 3), round(feed.seconds - spent, 3)
            runs.append(
                Run(battery.name, size, test, attempt, key, feed.offset, count, feed.fingerprint, *times, statistics)
            )
            self._journal.add(runs[-1])
            spent = feed.seconds
        return runs

    def _distinct(self, runs: list[Run]) -> list[Run]:
        """Tests that were given the same data are not independent, so they must not add up to a pass."""
        places: dict[str, tuple[int | None, int]] = {}
        for run in filter(lambda run: run.bytes, runs):
            key, offset = places.setdefault(run.fingerprint, (run.key, run.offset))
            if (key, offset) != (run.key, run.offset):
                if Report(self._battery, runs).verdict == "fail":
                    break
                where = f"under keys {key} and {run.key}" if key != run.key else f"at bytes {offset} and {run.offset}"
                raise BadInput(f"the stream is the same {where}: it has a short period, or ignores its key or offset")
        return runs

    def _watch(self, count: int) -> None:
        if self._stopping.is_set():
            raise CancelledError
        self._progress.read(count)
