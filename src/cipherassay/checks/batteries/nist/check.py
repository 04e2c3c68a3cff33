"""NIST SP 800-22 as a battery: it cuts the data into sequences, and tests them in batches."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.batteries.battery import Battery, Examined, seconds_per_byte
from cipherassay.checks.batteries.feeds import InputEnded
from cipherassay.checks.batteries.nist.parameters import LIMITS, MOST_SEQUENCES, USUAL_SEQUENCES, NistParameters
from cipherassay.engine.check import Allowance, Demand, Step
from cipherassay.engine.subjects import CaptureSubject
from cipherassay.errors import BadInput
from cipherassay.inputs.captures.capture import Capture
from cipherassay.inputs.streams import Stream
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import pulse
from cipherassay.support.buffers import ByteArray

if TYPE_CHECKING:
    from cipherassay.checks.batteries.nist.table import NistTable

PIPED_SEQUENCES = 1000
_BITS_AT_WORK = 1 << 26  # each takes about 20 bytes
_BITS_IN_A_STEP, _MOST_IN_A_STEP = 1 << 22, 256
_SECONDS_PER_BIT, _LEAST_SECONDS = 1 / 30e6, 1e-3


@dataclass(frozen=True, kw_only=True)
class Nist(Battery):
    parameters: NistParameters = field(default_factory=NistParameters)
    sequences: int | None = None
    """How many sequences the user asked for under each key."""
    shortens: bool = True
    """Whether the sequence may be shortened, where there is not enough data for one."""

    word_order, granule, journals = "each byte's highest bit first", 1, False
    imports = (f"{__package__}.suite",)

    @property
    def look_ahead(self) -> int:
        return self.parameters.length // 8

    @property
    def useful_cores(self) -> int:
        return max(1, min(self.cores, _BITS_AT_WORK // self.parameters.length))

    def tuned(self, sequences: int | None, settings: Mapping[str, int]) -> Self:
        parameters, shortens = NistParameters().changed(settings), not sequences and "length" not in settings
        if self.exact:
            if sequences:
                raise BadInput("give nist either --bytes or --sequences, not both")
            parameters = parameters.within(8 * self.size) if shortens else parameters
            if not (sequences := 8 * self.size // parameters.length):
                raise BadInput(f"--bytes {self.size} is too little for one sequence of {parameters.length:,} bits")
        if (total := (sequences or 1) * self.keys) > MOST_SEQUENCES:
            raise BadInput(f"nist takes at most {MOST_SEQUENCES:,} sequences in all, not {total:,}")
        return replace(self, parameters=parameters, sequences=sequences, shortens=shortens and not sequences)

    def fitted(self, subject: CaptureSubject) -> Self:
        if subject.available is None:
            return self
        capture = subject.capture
        bits = 8 * subject.available + (capture.spare_bits.size if subject.available == capture.size else 0)
        fitted = replace(self, parameters=self.parameters.within(bits)) if self.shortens else self
        fitted._require(subject, bits)
        return replace(fitted, sequences=self.sequences or min(bits // fitted.parameters.length, MOST_SEQUENCES))

    def over_seeds(self, available: int | None) -> tuple[Self, int]:
        """Give each seed whole sequences of its own."""
        parameters = self.parameters.within(8 * available) if available and self.shortens else self.parameters
        usual = USUAL_SEQUENCES // self.keys if available is None else 8 * available // parameters.length
        count = self.sequences or max(1, min(usual, MOST_SEQUENCES // self.keys))
        joined = replace(self, keys=1, parameters=parameters, sequences=count * self.keys, shortens=False)
        return joined, (count * parameters.length + 7) // 8

    def need(self) -> int:
        return (self.sequences or USUAL_SEQUENCES) * self.parameters.length // 8

    def demand(self, subject: Examined) -> Demand:
        piped = isinstance(subject, CaptureSubject) and not subject.generated
        count = self.sequences or (PIPED_SEQUENCES if piped else max(1, USUAL_SEQUENCES // self.keys))
        seconds = max(_LEAST_SECONDS, self.parameters.length * (_SECONDS_PER_BIT + seconds_per_byte(subject) / 8))
        return Demand(self.keys * seconds, count, "sequences")

    def split(self, subject: Examined, plan: Allowance) -> Iterator[Step]:
        length, count = self.parameters.length, plan.units
        batch = max(1, min(_MOST_IN_A_STEP, _BITS_IN_A_STEP // length))
        if isinstance(subject, CaptureSubject):
            sequences = _of_capture(subject.capture, length, count)
            while packed := [np.packbits(bits) for bits in itertools.islice(sequences, batch)]:
                yield Step(functools.partial(self._on_packed, packed), len(packed) / count)
            return
        runs_up = subject.cost.seek > 0
        batch = count if runs_up else batch  # each step would make the keystream again from its start
        for key, first in itertools.product(range(self.first_key, self.first_key + self.keys), range(0, count, batch)):
            numbers = range(first, min(count, first + batch))
            work = functools.partial(self._on_stream, plan.seed, key, runs_up, numbers)
            yield Step(work, len(numbers) / count / self.keys)

    def assess(self, subject: Examined, outcomes: list[NDArray[np.float64]]) -> "NistTable":
        from cipherassay.checks.batteries.nist.table import NistTable

        if isinstance(subject, CaptureSubject):
            self._require(subject, 8 * subject.capture.size + subject.capture.spare_bits.size)
        table = NistTable(self, np.concatenate(outcomes))
        if isinstance(subject, CaptureSubject) and subject.available is None and not self.sequences:
            subject.capture.take(table.bytes, 1)  # a pipe may end just here
        return table

    def _require(self, subject: CaptureSubject, bits: int) -> None:
        if bits < (need := max(LIMITS["length"][0], (self.sequences or 1) * self.parameters.length)):
            raise InputEnded(f"{subject.name} is too short: nist needs {need:,} bits, and it ended after {bits:,}")

    def _on_packed(self, packed: list[ByteArray], _: Capture) -> NDArray[np.float64]:
        return self._p_values((np.unpackbits(each, count=self.parameters.length) for each in packed), len(packed))

    def _on_stream(self, seed: int, key: int, runs_up: bool, numbers: range, function: Function) -> NDArray[np.float64]:
        stream = self.stream(function, seed, key, runs_up)
        return self._p_values((_bits(stream, number, self.parameters.length) for number in numbers), len(numbers))

    def _p_values(self, sequences: Iterable[ByteArray], count: int) -> NDArray[np.float64]:
        """Return a row for each sequence, with a column for each line of the tests and for each score."""
        from cipherassay.checks.batteries.nist.suite import measure, suite

        every, rows = suite(self.parameters), []
        for bits in sequences:
            rows.append(measure(bits, self.parameters, [every[number - 1] for number in self.selected]))
            pulse.current.progress = len(rows) / count
        return np.array(rows)


def _of_capture(capture: Capture, length: int, count: int) -> Iterator[ByteArray]:
    """Yield up to `count` sequences, end to end."""
    for number in range(count):
        if (bits := _bits(capture, number, length)).size < length:
            bits = np.concatenate([bits, capture.spare_bits])[:length]
        if bits.size < length:
            return
        yield bits


def _bits(source: Capture | Stream, number: int, length: int) -> ByteArray:
    """Read one sequence. Each byte's highest bit comes first."""
    offset, skip = divmod(number * length, 8)
    return np.unpackbits(source.take(offset, (skip + length + 7) // 8))[skip : skip + length]
