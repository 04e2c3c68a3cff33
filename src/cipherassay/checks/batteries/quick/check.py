"""The battery `quick`: it cuts a stream into blocks, and adds up the tests' tallies of them."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from cipherassay.checks.batteries.battery import CERTAIN, Battery, Examined, seconds_per_byte
from cipherassay.checks.batteries.feeds import InputEnded
from cipherassay.checks.batteries.quick.base import BLOCK, SHORTEST, words
from cipherassay.checks.batteries.quick.laws import Reading
from cipherassay.checks.batteries.quick.searches import DEPTHS, RuleSearch
from cipherassay.checks.batteries.quick.table import TESTS
from cipherassay.engine.check import Allowance, Demand, Step
from cipherassay.engine.subjects import CaptureSubject
from cipherassay.inputs.captures.capture import Capture
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import pulse
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size

if TYPE_CHECKING:
    from cipherassay.checks.batteries.quick.readings import QuickReadings

_MIB = 1 << 20
_SECONDS_PER_BYTE = 8e-9
_STEPS = 64
"""About how many steps the work is split into. With at least as many keys, each step is one whole key."""
_SEARCH_STEPS = 5  # for each block on which the searches go deep


class Piece(NamedTuple):
    """One step's part of a stream."""

    part: range
    searches: Sequence[int] = ()
    """If given, only these tests run. Another piece counts the bytes."""
    searched_apart: Sequence[int] = ()
    """The blocks whose searches are left to other pieces."""

    def share(self, size: int) -> float:
        return 0.0 if self.searches else len(self.part) / size


@dataclass
class Tallies:
    """The outcome of some blocks under one key: their bytes, and the tally of each test by its number."""

    key: int | None = None
    bytes: int = 0
    by_test: dict[int, Any] = field(default_factory=dict)
    readings: dict[int, Reading] = field(default_factory=dict)

    def judged(self) -> Self:
        """Replace the tallies with their readings, which take far less room. No more blocks may follow."""
        self.readings |= {test: TESTS[test - 1].judge(tally) for test, tally in self.by_test.items()}
        self.by_test = {}
        return self

    def absorb(self, other: "Tallies") -> None:
        """Move the other's tallies into these. Their order does not matter."""
        for test, tally in other.by_test.items():
            if test in self.by_test:
                self.by_test[test] += tally
            else:
                self.by_test[test] = tally
        self.bytes += other.bytes
        other.bytes, other.by_test = 0, {}


@dataclass(frozen=True, kw_only=True)
class Quick(Battery):
    word_order, granule, journals = "32-bit and 64-bit little-endian words", 8, False
    resumes = False  # a step's tallies would take megabytes of the journal

    def within(self, budget: int) -> Self:
        return replace(self, size=max(self.least, min(self.size, budget)))

    def fitted(self, subject: CaptureSubject) -> Self:
        if subject.available is None:
            return self
        self._require(subject, subject.available)
        return self if self.exact else self.sized(min(subject.available, self.most))

    def need(self) -> int:
        return self.size

    def demand(self, subject: Examined) -> Demand:
        seconds = self.keys * _MIB * (_SECONDS_PER_BYTE + seconds_per_byte(subject))
        return Demand(seconds, math.ceil(self.size / _MIB), "MiB")

    def split(self, subject: Examined, plan: Allowance) -> Iterator[Step]:
        size = min(self.size, plan.units * _MIB)
        step = functools.partial(Step, done=functools.partial(_gather, {}))
        if not isinstance(subject, CaptureSubject):
            runs_up = subject.cost.seek > 0  # then each step would make the keystream again from its start
            pieces = [Piece(range(size))] if runs_up or self.keys >= _STEPS else self._pieces(size)
            for key, piece in itertools.product(range(self.first_key, self.first_key + self.keys), pieces):
                work = functools.partial(self._on_stream, plan.seed, key, runs_up, piece, len(pieces) == 1)
                if self.stops_early(subject):  # nothing is gathered, since later outcomes may yet be dropped
                    yield Step(work, piece.share(size), settles=None if piece.part.start else _fails_for_certain)
                else:
                    yield step(work, piece.share(size) / self.keys)
        elif subject.available is not None:
            for piece in self._pieces(size):
                yield step(functools.partial(self._on_file, piece), piece.share(size))
        else:
            for block in _cut(range(size), BLOCK):
                if not (data := subject.capture.read(block.start, len(block))).size:
                    return
                yield step(functools.partial(self._on_piped, block, data), len(block) / size)

    def assess(self, subject: Examined, outcomes: list[Tallies]) -> "QuickReadings":
        from cipherassay.checks.batteries.quick.readings import QuickReadings

        stopped = self.stops_early(subject) and len(outcomes) == 1 and _fails_for_certain(outcomes[0])
        totals: dict[int | None, Tallies] = {}
        for outcome in outcomes:
            _gather(totals, outcome)
        if isinstance(subject, CaptureSubject) and subject.available is None:
            subject.capture.read(self.size, 1)  # a pipe may end just here
            self._require(subject, subject.capture.size)
        readings = {
            (key, test): total.readings[test]
            for key, total in totals.items()
            for test in self.selected
            if test in total.judged().readings
        }
        found = QuickReadings(self, readings, max(total.bytes for total in totals.values()))
        found.complete = found.complete and not stopped
        return found

    def _pieces(self, size: int) -> list[Piece]:
        """Split a stream that can be read at any place. The deep searches are the longest steps, so they come first."""
        deep = [number for number in DEPTHS if 0 < number < size // BLOCK]
        searches = [test for test in self.selected if isinstance(TESTS[test - 1], RuleSearch)]
        hands = filter(None, (searches[first::_SEARCH_STEPS] for first in range(_SEARCH_STEPS)))
        pieces = [Piece(range(n * BLOCK, (n + 1) * BLOCK), hand) for hand in hands for n in reversed(deep)]
        length = BLOCK * math.ceil(size / BLOCK / _STEPS)
        return pieces + [Piece(part, searched_apart=deep) for part in _cut(range(size), length)]

    def _require(self, subject: CaptureSubject, available: int) -> None:
        if available < (need := self.size if self.exact else self.least):
            lack = f"it has {format_size(available)}, and quick needs {format_size(need)}"
            advice = "lower --bytes" if self.exact and available >= self.least else "nist takes less"
            raise InputEnded(f"{subject.name} is too short: {lack}; {advice}")

    def _on_stream(self, seed: int, key: int, runs_up: bool, piece: Piece, whole: bool, function: Function) -> Tallies:
        stream = self.stream(function, seed, key, runs_up)
        total = replace(self._tallied(piece, stream.take), key=stream.key_number)
        return total.judged() if whole else total

    def _on_file(self, piece: Piece, capture: Capture) -> Tallies:
        return self._tallied(piece, capture.read)

    def _on_piped(self, block: range, data: ByteArray, _: Capture) -> Tallies:
        return self._tallied(Piece(block), lambda _offset, _size: data)

    def _tallied(self, piece: Piece, read: Callable[[int, int], ByteArray]) -> Tallies:
        total, part = Tallies(), piece.part
        for block in _cut(part, BLOCK):
            data, number = words(read(block.start, len(block)), 64).view("u1"), block.start // BLOCK
            tests = {test: TESTS[test - 1] for test in piece.searches or self.selected}
            able = {test: each for test, each in tests.items() if data.size >= max(SHORTEST, each.least)}
            apart = number in piece.searched_apart
            found: dict[int, Any] = {
                test: [] if apart and isinstance(each, RuleSearch) else each.measure(data, number)
                for test, each in able.items()
            }
            if tallies := {test: tally for test, tally in found.items() if tally is not None}:
                total.absorb(Tallies(None, 0 if piece.searches else data.size, tallies))
            pulse.current.progress = (block.stop - part.start) / len(part)
        return total


def _cut(whole: range, length: int) -> list[range]:
    return [whole[start : start + length] for start in range(0, len(whole), length)]


def _fails_for_certain(outcome: Tallies | str) -> bool:
    tallies = outcome.by_test if isinstance(outcome, Tallies) else {}
    return any(TESTS[test - 1].judge(tally).bound < CERTAIN for test, tally in tallies.items())


def _gather(totals: dict[int | None, Tallies], outcome: Tallies | str) -> None:
    """Move an outcome into the first of its key, so that memory does not grow with the stream."""
    if isinstance(outcome, Tallies) and (first := totals.setdefault(outcome.key, outcome)) is not outcome:
        first.absorb(outcome)
