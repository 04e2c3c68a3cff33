"""What a user asks of the batteries, checked against every limit before any work starts."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from cipherassay.backends import cpu
from cipherassay.checks.batteries import catalog
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.nist.parameters import MOST_SEQUENCES, NistParameters
from cipherassay.checks.batteries.runner import Progress
from cipherassay.errors import BadInput, unknown
from cipherassay.support.parsing import format_size

ALL = "all"
MOST_CORES, MOST_FOR_ALL = 1024, 1 << 50


@contextlib.contextmanager
def _silent(battery: Battery, jobs: int) -> Iterator[Progress]:
    yield Progress()


@dataclass(frozen=True)
class Request:
    name: str
    size: int | None = None
    """For one battery, its size. For all, the most that each may read."""
    tests: tuple[int, ...] = ()
    keys: int = 1
    sequences: int | None = None
    parameters: Mapping[str, int] = field(default_factory=dict)
    """Those of NIST's tests, `length` among them."""
    cores: int | None = None
    progress: Callable[[Battery, int], AbstractContextManager[Progress]] = _silent
    """Given a battery and its number of jobs."""

    def __post_init__(self) -> None:
        if not self.everything and self.name.lower() not in catalog.BATTERIES:
            raise unknown("battery", self.name, [*catalog.BATTERIES, ALL])
        for what, value, most in (
            ("keys", self.keys, catalog.MOST_KEYS),
            ("sequences", self.sequences, MOST_SEQUENCES),
            ("cores", self.cores, MOST_CORES),
        ):
            if value is not None and not (hasattr(value, "__index__") and 1 <= value <= most):
                raise BadInput(f"--{what} must be a whole number from 1 to {most:,}, not {value!r}")
        if self.everything and self.tests:
            raise BadInput("--test needs one battery, since each numbers its own tests")
        if self.everything and not 0 <= (self.size or 0) <= MOST_FOR_ALL:
            raise BadInput(f"--bytes must be from 0 to {format_size(MOST_FOR_ALL)}")
        for battery in self.batteries:
            battery.selected(self.tests)
        if (self.sequences or self.parameters) and self.batteries[0].name != "nist":
            raise BadInput(f"--sequences, --length and --set are for nist, not for {self.name}")
        self.nist_plan(None)

    @property
    def everything(self) -> bool:
        return self.name.lower() == ALL

    @property
    def batteries(self) -> list[Battery]:
        if self.everything:
            return list(catalog.BATTERIES.values())
        return [catalog.battery(self.name, self.size)]

    @property
    def workers(self) -> int:
        return self.cores or cpu.cores()

    def nist_plan(self, bits: int | None) -> tuple[NistParameters, int | None]:
        """NIST's parameters for data of so many bits, if that is known; and the sequences that were asked for."""
        parameters, count = NistParameters().changed(self.parameters), self.sequences
        if sized := self.size is not None and self.name.lower() == "nist":
            if count:
                raise BadInput("give nist either --bytes or --sequences, not both")
            bits = 8 * (self.size or 0)
        if bits is not None and not count and "length" not in self.parameters:
            parameters = parameters.within(bits)
        if sized and not (count := 8 * (self.size or 0) // parameters.length):
            raise BadInput(f"--bytes {self.size} is too little for one sequence of {parameters.length:,} bits")
        if (count or 1) * self.keys > MOST_SEQUENCES:
            raise BadInput(f"nist takes at most {MOST_SEQUENCES:,} sequences in all, not {(count or 1) * self.keys:,}")
        return parameters, count
