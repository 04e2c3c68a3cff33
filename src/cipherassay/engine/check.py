"""`Check`, the base class of every metric, probe, battery and timing, and the types with which it plans its work."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from cipherassay.engine import faults
from cipherassay.engine.result import Result
from cipherassay.engine.subjects import Subject
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support.trials import Trials


class Demand(NamedTuple):
    """What a check would like to spend on one subject. The plan may allow it fewer units."""

    seconds: float
    """The CPU time of one unit."""
    units: int = 1
    unit: str = ""
    """What the units are called, such as 'keys'."""
    fixed: bool = False
    """Whether the user chose the number of units, so that it is never cut."""


class Allowance(NamedTuple):
    """What the runner allows a check on one subject."""

    units: int
    seed: int
    seconds: float
    """The CPU time of the check's share. It is infinite where there is no limit."""
    subjects: Sequence[Subject]
    """All the subjects that the check runs on. A check that measures them together needs these."""


class Step(NamedTuple):
    """One piece of a check's work: one job of a worker, and one line of the journal."""

    work: Callable[[Any], Any]
    """Takes the opened subject, and returns an outcome. Both it and the outcome must pickle."""
    share: float = 1.0
    """Its part of the check's work on this subject, for showing progress."""
    local: bool = False
    """Whether it must run in the runner's own process, as reading a pipe must."""
    done: Callable[[Any], object] | None = None
    """A function that the runner calls in its own process with the outcome, as soon as that arrives."""
    identity: object = None
    """The step's key in the journal. Set it if `work` holds details that change no outcome, such as the cores."""
    settles: Callable[[Any], bool] | None = None
    """Says whether the outcome decides the check. Later steps are then dropped, even those that have finished."""


class Check:
    """One test of a subject. A subclass sets `name`, and implements `run`; examples/check.py is a whole one.

    A check whose work is long overrides `demand`, splits the work in `steps`, and joins the outcomes in `results`.
    """

    name: str
    title: str = ""
    """The check's name within a sentence. By default, it is `name`."""
    part: str = "checks"
    """The part of a suite that it belongs to. Parts can be skipped, and each has a section of the report."""
    share: float = 0.05
    """Its share of the time that is allowed for a subject."""
    for_baselines: bool = True
    together: bool = False
    """Whether it measures all subjects in the first one's steps, while nothing else runs. Timings need that."""
    resumes: bool = True
    """Whether a resumed run may take its finished steps from the journal."""
    expects_faults: bool = False
    """Whether its steps go on after one has failed. A call that hangs is then a failure of the scheme too."""

    def applies(self, subject: Any) -> bool:
        """Say whether the check means anything for this subject, from its sizes and abilities."""
        return True

    def obstacle(self, subject: Any) -> str:
        """Say why the check must be left out although it applies, in words that can follow 'since'."""
        return ""

    def demand(self, subject: Any) -> Demand:
        """Say what the check will cost. By default it asks for 1,000 trials of two calls each."""
        return Demand(2 * subject.cost.seconds(subject.usual_size), 1000, "trials")

    def run(self, function: Any, trials: Trials) -> Iterable[Result]:
        """Measure the opened subject, in a worker. `trials` gives random inputs for each unit that was allowed."""
        raise NotImplementedError(f"{type(self).__name__} must define run(self, function, trials)")

    def steps(self, subject: Any, plan: Allowance) -> Iterable[Step]:
        """Split the work. Steps are drawn one at a time, so they may come from a pipe."""
        return [Step(functools.partial(_listed, self, Trials(plan.seed, self.name, plan.units)))]

    def results(self, subject: Any, outcomes: list[Any]) -> Iterable[Result]:
        """Turn the outcomes of the steps, in their order, into rows."""
        return [result for outcome in outcomes for result in outcome]

    def failed(self, subject: Any, outcomes: list[Any]) -> Iterable[Result]:
        """Return the rows when some outcome is a `SchemeFault`. The runner then calls this in place of `results`."""
        fault = next(outcome for outcome in outcomes if isinstance(outcome, SchemeFault))
        return [faults.result(self.name, subject, fault, attributed=not self.together)]


Suite: TypeAlias = Sequence[Check]


def _listed(check: Check, trials: Trials, function: Any) -> list[Result]:
    return list(check.run(function, trials))
