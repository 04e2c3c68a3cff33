"""The base class of the batteries, with a battery's options, the stream that it reads, and the row that it gives.

The workflow lists the batteries whenever it starts, so their classes import what needs SciPy only when they judge.
"""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from cipherassay.engine.check import Allowance, Check, Step
from cipherassay.engine.cost import STEP
from cipherassay.engine.journal import Journal
from cipherassay.engine.result import FAIL, INCOMPLETE, PASS, SUSPECT, Result, worst
from cipherassay.engine.subjects import CaptureSubject, SchemeSubject
from cipherassay.errors import BadInput, Error, Unavailable
from cipherassay.inputs import streams
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.schemes.spec import Spec
from cipherassay.support.parsing import format_size
from cipherassay.support.trials import Trials

if TYPE_CHECKING:
    from cipherassay.checks.batteries.assessment import Assessment

Examined = SchemeSubject | CaptureSubject
LOOK_AHEAD = 1 << 25
CERTAIN = 1e-20
"""A p-value below this fails whatever the other tests say, so a battery may stop there."""
_RUNNING_UP = 4  # how often a cipher that cannot seek makes each byte
_SLOW_BYTE = 2e-8  # seconds; about twice what the tests themselves spend on a byte


@dataclass(frozen=True)
class Battery(Check):
    """A battery of tests. A subclass implements `need`, `demand`, `split` and `assess`.

    It gives one `Result`, whose `detail` is an `Assessment` with a `Result` for each statistic.
    """

    name: str
    title: str = field()
    tests: int
    _: KW_ONLY
    size: int = 0
    """The bytes that each test reads, from `least` to `most`. It is 0 where the amount is fixed."""
    least: int = 0
    most: int = 0
    evaluated: bool = False
    """Whether it is a part of every evaluation, where it gets its `share` of the time."""
    share: float = 0.1
    for_baselines: bool = False
    least_block: int = 0
    """Even an ideal block cipher fails if its blocks have fewer bytes."""
    version: str = ""
    """The version of the battery's program, once that is found."""

    # What a caller may choose.
    chosen: tuple[int, ...] = ()
    exact: bool = False
    """Whether the caller chose the size. If not, it follows a capture's."""
    keys: int = 1
    first_key: int = 0
    key: bytes | None = field(default=None, repr=False)
    nonce: bytes | None = None
    source: str = ""
    view: str = "all"
    cores: int = 1
    journal: Journal | None = None
    sources: str = ""
    """The hash of a user's scheme. A journal's run that has another is not reused."""
    strict: bool = False
    """Whether trouble is an error, as when the user named this battery. If not, the battery is left out instead."""
    may_stop: bool = False
    """Whether it stops at a certain failure if the stream is slow, where more failures would add only waiting."""
    local: bool = False
    """Whether to do without workers. It must not be set for a user's scheme."""

    word_order: ClassVar[str] = "32-bit little-endian words: of a 64-bit word, the low half comes first"
    granule: ClassVar[int] = 4
    """A size is rounded down to a multiple of this."""
    optional: ClassVar[bool] = False
    """Whether the user installs its program, so that `all` is complete without it."""
    journals: ClassVar[bool] = True
    imports: ClassVar[tuple[str, ...]] = ()
    """The modules that its steps load on demand, which a worker may as well load at its start."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "part", self.name)
        if wrong := [test for test in self.chosen if test not in range(1, self.tests + 1)]:
            raise BadInput(f"{self.name} has no test {wrong[0]}; its tests are numbered 1 to {self.tests}")

    @property
    def selected(self) -> list[int]:
        """The tests to run, in their order."""
        return list(dict.fromkeys(self.chosen or range(1, self.tests + 1)))

    @property
    def look_ahead(self) -> int:
        """How many bytes of a pipe to read ahead. A pipe that ends within them is treated as a file."""
        return 0 if self.exact else LOOK_AHEAD

    @property
    def useful_cores(self) -> int:
        return self.cores

    def sized(self, size: int | None) -> Self:
        """Return a copy whose tests read this much. None keeps the usual size."""
        if size is None:
            return self
        if not self.size:
            raise BadInput(f"{self.name} reads a fixed amount, so it takes no --bytes")
        if size < self.least:
            raise BadInput(f"{self.name} needs at least {format_size(self.least)}, not {format_size(size)}")
        if size > self.most:
            raise BadInput(f"{self.name} takes at most {format_size(self.most)}, not {format_size(size)}")
        return replace(self, size=size - size % self.granule, exact=True)

    def tuned(self, sequences: int | None, settings: Mapping[str, int]) -> Self:
        """Apply `--sequences`, `--length` and `--set`. A battery that has no use for them returns itself."""
        return self

    def within(self, budget: int) -> Self:
        """Return the battery as `all` runs it on a scheme, where it may read so many bytes."""
        return self

    def fitted(self, subject: CaptureSubject) -> Self:
        """Return the battery at the size that suits a capture."""
        return self

    def over_seeds(self, available: int | None) -> tuple[Self, int]:
        """Return the battery for the data of `keys` seeds end to end, and the bytes to take of what each has."""
        share = math.ceil(self.need() / self.keys / 8) * 8
        if available is not None and (available < share or not self.exact):
            share = available // 8 * 8 or available
        return replace(self, keys=1), share

    def installed(self) -> Self:
        """Find or build the battery's program, and note its version. Raises `Unavailable` with the remedy."""
        return self

    def need(self) -> int:
        """Return the bytes that the selected tests read under one key."""
        raise NotImplementedError

    def shortest(self) -> int:
        """Return the bytes of the shortest file that lets every test run."""
        return self.least

    def split(self, subject: Examined, plan: Allowance) -> Iterable[Step]:
        """Yield the steps. Each gets the open scheme, or the capture."""
        raise NotImplementedError

    def assess(self, subject: Examined, outcomes: list[Any]) -> "Assessment":
        """Judge the outcomes of the steps."""
        raise NotImplementedError

    def stops_early(self, subject: Examined) -> bool:
        """Say whether it stops at a certain failure. A built-in scheme is fast, whatever its fixed class of cost."""
        timed = isinstance(subject, SchemeSubject) and not subject.spec.builtin
        return self.may_stop and timed and seconds_per_byte(subject) > _SLOW_BYTE

    def obstacle(self, subject: Examined) -> str:
        if self.strict or isinstance(subject, CaptureSubject):
            return ""
        if subject.in_blocks and subject.block_size < self.least_block:
            return "even an ideal permutation of so few blocks fails it, by never repeating one"
        return "a one-time MAC gives only one tag for a key" if subject.one_time else ""

    def steps(self, subject: Examined, plan: Allowance) -> Iterator[Step]:
        try:
            ready = self if self.version else self.installed()
        except Unavailable as missing:
            if self.strict:
                raise
            reason = str(missing)
            yield Step(lambda _: reason, local=True)
            return
        request = repr(replace(ready, cores=1, journal=None)), self.key, plan.units
        for number, step in enumerate(ready.split(subject, plan)):
            work = step.work if self.strict else functools.partial(_outcome_or_reason, step.work)
            yield step._replace(work=work, local=step.local or self.local, identity=(*request, number))

    def results(self, subject: Examined, outcomes: list[Any]) -> Iterator[Result]:
        source = self.source or streams.usual_source(subject) if isinstance(subject, SchemeSubject) else "the capture"
        row = Result(self.name, looks_for=f"patterns, by {self.title}, in the stream `{source}`")
        for reason in dict.fromkeys(each for each in outcomes if isinstance(each, str)):
            shown = subject.without_path(reason) if isinstance(subject, SchemeSubject) else reason
            yield replace(row, left_out=shown, verdict=INCOMPLETE)
        if not (ran := [each for each in outcomes if not isinstance(each, str)]) and outcomes:
            return
        found = self.assess(subject, ran)
        found.source = source
        notes = [*_unread(subject, found.bytes), *found.notes]
        if found.verdict == FAIL and not found.complete and self.stops_early(subject):
            cut = f"stopped at its first certain failure, after {format_size(found.bytes)}, since the stream is slow"
            row = replace(row, cut_short=cut)
            notes.append(f"{self.title} {cut}; `battery {self.name}` runs all of it.")
        yield replace(
            row,
            value=float(sum(each.verdict in (SUSPECT, FAIL) for each in found.statistics)),
            ideal=0.0,
            n=len(found.statistics),
            p=math.nan if found.p is None else found.p,
            verdict=worst([found.verdict, PASS if found.complete else INCOMPLETE]),
            summary=found.headline if found.verdict == PASS else f"{found.headline}, in {found.worst.check}",
            notes=tuple(notes),
            detail=found,
        )

    def run(self, function: Function, trials: Trials) -> list[Result]:
        """Run the battery on an open scheme, within a step of another check."""
        subject = SchemeSubject.of(Spec("", name=function.name), function)
        plan = Allowance(self.demand(subject).units, trials.seed, math.inf, [subject])
        return list(self.results(subject, [step.work(function) for step in self.steps(subject, plan)]))

    def stream(self, function: Function, seed: int, number: int, runs_up: bool) -> streams.Stream:
        """Open a scheme's stream under one of the keys. `runs_up` says that its seeking is too slow to use."""
        function = function.from_start() if runs_up else function
        return streams.by_key(function, self.key, self.nonce, source=self.source, view=self.view, seed=seed)(number)


def seconds_per_byte(subject: Examined) -> float:
    """Return the time that it takes to make a byte of the subject's stream."""
    if isinstance(subject, CaptureSubject):
        return 0.0
    return (subject.cost.stream + _RUNNING_UP * subject.cost.seek) * STEP


def _outcome_or_reason(work: Callable[[Any], Any], opened: Any) -> Any:
    try:
        return work(opened)
    except SchemeFault:
        raise
    except Error as error:
        return str(error)


def _unread(subject: Examined, tested: int) -> list[str]:
    """Say how much of a capture the tests did not read."""
    if not isinstance(subject, CaptureSubject):
        return []
    if not subject.capture.ended:
        return [f"Only the first {format_size(tested)} were tested. Whatever follows was left unread."]
    size = subject.capture.size
    return [f"{size - tested:,} of {size:,} bytes ({1 - tested / size:.2%}) were left unread."] if size > tested else []
