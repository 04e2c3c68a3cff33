"""Batteries whose tests each read a feed of their own, and are repeated on fresh data if they are flagged."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from cipherassay.checks.batteries import runs as kept
from cipherassay.checks.batteries.battery import CERTAIN, Battery, Examined, seconds_per_byte
from cipherassay.checks.batteries.feeds import Excerpt, Feed, InputEnded, Part
from cipherassay.checks.batteries.program import ProgramOutput
from cipherassay.checks.batteries.runs import ATTEMPTS, EXTREME, Run
from cipherassay.engine.check import Allowance, Demand, Step
from cipherassay.engine.result import FAIL
from cipherassay.engine.subjects import CaptureSubject, SchemeSubject
from cipherassay.errors import BadInput
from cipherassay.inputs.captures.capture import Capture
from cipherassay.schemes.function import Function
from cipherassay.support.parsing import format_size

if TYPE_CHECKING:
    from cipherassay.checks.batteries.report import ProgramReport

READ_WHOLE = 1 << 24
"""Up to this size, every test of a battery that takes a size reads all of a file."""
_LISTED = 12


class FinishedTest(NamedTuple):
    """The outcome of one step."""

    runs: list[Run]
    reused: int = 0
    """How many of the runs, from the first on, came from the journal."""
    outdated: bool = False
    """Whether the journal held the test for other sources."""
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class FedBattery(Battery):
    """A subclass implements `execute`. If its tests read a fixed amount, it also has `need_of` and a `stride`."""

    stride: int = 0
    """The bytes set aside for one run of one test: a power of two well above what the hungriest one reads."""
    pace: float = 8.8e-9
    """The seconds that the tests spend on a byte."""
    path: str = ""
    """The program's file."""

    extreme_on_file: ClassVar[float] = EXTREME
    """On a capture, a p-value this close to 0 or 1 fails at once."""

    def execute(self, test: int, feed: Feed) -> Iterator[ProgramOutput]:
        """Run one test on the feed, and yield its statistics."""
        raise NotImplementedError

    def need_of(self, test: int) -> int | None:
        """Return the bytes that one test reads, or None if that is not known."""
        return self.size

    def need(self) -> int:
        return sum(self.need_of(test) or 0 for test in self.selected)

    def shortest(self) -> int:
        return self.least or max(self.need_of(test) or 0 for test in range(1, self.tests + 1))

    def knows_need(self) -> bool:
        return True

    @property
    def room(self) -> int:
        """The most bytes that one run of one test may read."""
        return self.stride or 2 << (self.size - 1).bit_length()

    def offset(self, test: int, attempt: int) -> int:
        """Return where a run starts. Each has a part of the stream to itself, and first attempts lie before repeats."""
        return (attempt * self.tests + test - 1) * self.room

    def repeats(self, runs: list[Run]) -> bool:
        """Say whether a test is due for another attempt."""
        return len(runs) < ATTEMPTS and kept.needs_repeat(runs)

    def recalled(self, earlier: list[Run], attempt: int) -> list[Run]:
        """Pick what can stand in for an attempt, from a journal's runs of this test on the same data."""
        return [run for run in earlier if (run.size, run.attempt) == (self.size, attempt)][-1:]

    def size_of(self, output: ProgramOutput) -> int:
        return self.size

    def judge(self, runs: list[Run]) -> "ProgramReport":
        from cipherassay.checks.batteries.report import ProgramReport

        return ProgramReport(self, runs)

    def fitted(self, subject: CaptureSubject) -> Self:
        if subject.available is None or self.exact or not self.size:
            return self
        if subject.available < self.least:
            raise self._too_short(subject, self.selected)
        # In a large file, each byte still goes to two tests. A test that wants more has met degenerate data.
        shared = max(READ_WHOLE, 2 * subject.available // len(self.selected))
        size = self.sized(min(subject.available, self.most, shared)).size
        return replace(self, size=size, stride=size)

    def demand(self, subject: Examined) -> Demand:
        return Demand(self.keys * self.need() * (self.pace + seconds_per_byte(subject)))

    def split(self, subject: Examined, plan: Allowance) -> Iterator[Step]:
        if isinstance(subject, SchemeSubject):
            return self._on_scheme(subject, plan.seed)
        offsets = self._laid_out(subject)
        return self._side_by_side(subject.capture, offsets) if offsets else self._in_turn()

    def assess(self, subject: Examined, outcomes: list[FinishedTest]) -> "ProgramReport":
        runs = [run for each in outcomes for run in each.runs]
        missing = sorted(set(self.selected) - {run.test for run in runs})
        if isinstance(subject, CaptureSubject) and not runs:
            raise self._too_short(subject, missing)
        report = self.judge(runs)
        report.complete = report.complete and not missing
        if isinstance(subject, CaptureSubject):
            if report.shares_data:
                report.notes.append(
                    "The tests read the same data, which the verdict allows for. None is left for repeats."
                )
            report.notes += self._note_on_unrun(missing, subject.available or 0)
        elif self.strict and report.verdict != FAIL:
            _require_distinct(runs)
        origin = f"the journal {self.journal.path}" if self.journal else ""
        if reused := sum(bool(each.reused) for each in outcomes):
            report.notes.append(f"{reused} of {len(outcomes)} tests were reused from {origin}, and not run again.")
        if outdated := sum(each.outdated for each in outcomes):
            report.notes.append(
                f"{outdated} tests in {origin} were run again, since they were made from other sources."
            )
        report.notes += dict.fromkeys(f"{each.remark}." for each in outcomes if each.remark)
        return report

    def _on_scheme(self, subject: SchemeSubject, seed: int) -> Iterator[Step]:
        earlier = defaultdict(list)
        for run in kept.read(self.journal) if self.journal else ():
            earlier[run.battery, run.key or 0, run.test].append(run)
        work = functools.partial(replace(self, journal=None)._test, seed, subject.cost.seek > 0)
        step, tests = functools.partial(Step, done=self._keep), self.selected
        if self.stops_early(subject):
            step, tests = functools.partial(step, settles=_fails_for_certain), sorted(tests, key=self._share)
        for key in range(self.first_key, self.first_key + self.keys):
            for test in tests:
                held = earlier.get((self.name, key, test), [])
                yield step(functools.partial(work, key, test, held), self._share(test) / self.keys)

    def _test(
        self, seed: int, runs_up: bool, key: int, test: int, earlier: list[Run], function: Function
    ) -> FinishedTest:
        """Run one test under one key, with its repeats."""
        stream, runs, reused, outdated = self.stream(function, seed, key, runs_up), list[Run](), 0, False
        while not runs or self.repeats(runs):
            offset = self.offset(test, attempt := len(runs))
            if offset and stream.restarts_at and self.tests * self.room > stream.restarts_at:
                offset += stream.restarts_at  # or else each test would have to make all the keystream before its part
            part = Part(stream, offset)
            fingerprint = part.identify() if earlier and reused == attempt else ""
            same = [run for run in earlier if fingerprint and run.fingerprint == fingerprint]
            # A built-in scheme's output is fixed by its known answers, whatever has become of its sources.
            held = self.recalled([run for run in same if function.builtin or run.sources == self.sources], attempt)
            reused, outdated = reused + len(held), outdated or (not held and bool(self.recalled(same, attempt)))
            recalled = [replace(run, key=stream.key_number) for run in held]
            runs += recalled or self._attempt(part, stream.key_number, test, attempt)
        return FinishedTest(runs, reused, outdated, stream.remark(max(run.offset + run.bytes for run in runs)))

    def _keep(self, outcome: FinishedTest) -> None:
        if self.journal:
            self.journal.add(map(kept.entry, outcome.runs[outcome.reused :]))

    def _laid_out(self, subject: CaptureSubject) -> dict[int, int]:
        """Spread the tests that fit over the file, and return their offsets. With none, they take turns."""
        available = subject.available
        if available is None or self.exact or (not self.size and self.knows_need() and available >= self.need()):
            return {}
        spare = {test: available - (self.need_of(test) or available) for test in self.selected}
        if not (fitting := [test for test in spare if spare[test] >= 0]):
            raise self._too_short(subject, self.selected)
        return {test: spare[test] * place // max(1, len(fitting) - 1) // 4 * 4 for place, test in enumerate(fitting)}

    def _side_by_side(self, capture: Capture, offsets: dict[int, int]) -> Iterator[Step]:
        def look_for_repeats(outcome: FinishedTest) -> None:
            capture.take(max((run.offset + run.bytes for run in outcome.runs), default=0), 0)

        for test, offset in offsets.items():
            yield Step(functools.partial(self._if_it_fits, test, offset), self._share(test), done=look_for_repeats)

    def _if_it_fits(self, test: int, offset: int, capture: Capture) -> FinishedTest:
        try:
            return FinishedTest(self._attempt(Excerpt(capture, offset), None, test, 0))
        except InputEnded:
            return FinishedTest([])

    def _in_turn(self) -> Iterator[Step]:
        """Start each test where the last one stopped. Repeats come last, so that a short file is not spent on them."""
        position, done = 0, defaultdict[int, list[Run]](list)

        def attempt(test: int, capture: Capture) -> FinishedTest:
            nonlocal position
            try:
                runs = self._attempt(Excerpt(capture, position), None, test, len(done[test]))
            except InputEnded as ended:
                if not done[test]:
                    need = f"; it needs {format_size(self.need())}" if self.knows_need() else ""
                    raise InputEnded(f"{ended}{need}") from None
                done.clear()  # the verdict says which statistics went without their repeat
                return FinishedTest([])
            position += runs[-1].bytes
            done[test] += runs
            return FinishedTest(runs)

        for test in self.selected:
            yield Step(functools.partial(attempt, test), self._share(test), local=True)
        for test in self.selected:
            while done and self.repeats(done[test]):
                yield Step(functools.partial(attempt, test), 0.0, local=True)

    def _attempt(self, feed: Feed, key: int | None, test: int, attempt: int) -> list[Run]:
        runs, spent, feed.expected = [], 0.0, self.need_of(test) or self.room
        for output in self.execute(test, feed):
            place = key, feed.offset, output.bytes, feed.fingerprint
            times = round(output.seconds, 3), round(feed.seconds - spent, 3)
            size, spent = self.size_of(output), feed.seconds
            runs.append(Run(self.name, size, test, attempt, *place, *times, output.statistics, self.sources))
        return runs

    def _share(self, test: int) -> float:
        return need / self.need() if (need := self.need_of(test)) else 1 / len(self.selected)

    def _too_short(self, subject: CaptureSubject, tests: list[int]) -> BadInput:
        available = subject.available or 0
        start = f"{subject.name} is too short: it has {format_size(available)}, and {self.name} needs"
        if self.least:
            return InputEnded(f"{start} {format_size(self.least)}; nist takes less")
        known = [need for test in tests if (need := self.need_of(test)) and need > available]
        least = f"{format_size(min(known))} for one of these tests" if known else "more for these tests"
        return InputEnded(f"{start} {least}, and {format_size(self.shortest())} for all; `battery all` runs what fits")

    def _note_on_unrun(self, tests: list[int], available: int) -> list[str]:
        """Say what the tests need for which a capture was too short."""
        needs = {test: self.need_of(test) or 0 for test in tests[:_LISTED]}
        named = [f"{test} needs {format_size(need) if need > available else 'more'}" for test, need in needs.items()]
        if len(tests) > _LISTED:
            named.append(f"and {len(tests) - _LISTED} more need up to {format_size(self.shortest())}")
        return [f"These tests do not fit, and were not run: test {', '.join(named)}."] if tests else []


def _fails_for_certain(outcome: FinishedTest | str) -> bool:
    runs = outcome.runs if isinstance(outcome, FinishedTest) else []
    return any(kept.tail(kept.rescaled(each).p) < CERTAIN for run in runs for each in run.statistics)


def _require_distinct(runs: list[Run]) -> None:
    """Refuse runs that were given the same data. They are not independent, so they must not add up to a pass."""
    places: dict[str, tuple[int | None, int]] = {}
    for run in filter(lambda run: run.bytes, runs):
        key, offset = places.setdefault(run.fingerprint, (run.key, run.offset))
        if (key, offset) != (run.key, run.offset):
            where = f"under keys {key} and {run.key}" if key != run.key else f"at bytes {offset} and {run.offset}"
            raise BadInput(f"the stream is the same {where}: it has a short period, or ignores its key or offset")
