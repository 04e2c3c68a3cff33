"""Wraps a paper's experiment in a check, so that the runner spreads its trials over the job's cores.

A trial depends only on its number, so the number of cores changes no result.
"""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from cipherassay.checks.metrics.changes import runs
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.cost import INTERPRETED
from cipherassay.engine.result import Result
from cipherassay.engine.runner import Runner
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.support.trials import Trials

_RUNS_ON_GPU = 2  # of one task; each worker needs a context there

Name = TypeVar("Name")
Task: TypeAlias = tuple[Spec, Trials, Callable[[Function, Trials], Any]]
"""A scheme, its trials, and the function that measures any consecutive run of those trials."""


@dataclass(frozen=True)
class _Experiment(Check):
    """One task. The result's `detail` has an outcome for each run of its trials."""

    name: str
    spec: Spec
    trials: Trials
    work: Callable[[Function, Trials], Any]
    cores: int

    def applies(self, subject: SchemeSubject) -> bool:
        return subject.spec == self.spec

    def demand(self, subject: SchemeSubject) -> Demand:
        """Estimate the task's cost. One on the GPU has few runs, so it claims more time in order to start first."""
        weight = self.cores if subject.on_gpu else 1
        return Demand(weight * subject.cost.seconds(subject.usual_size), self.trials.count)

    def steps(self, subject: SchemeSubject, plan: Allowance) -> Iterator[Step]:
        local = bool(self.spec.builtin) and self.cores == 1
        count = min(self.cores, _RUNS_ON_GPU) if subject.on_gpu else self.cores
        for run in runs(self.trials, math.ceil(self.trials.count / count)):
            yield Step(functools.partial(_run, self.work, run), run.count / self.trials.count, local)

    def results(self, subject: SchemeSubject, outcomes: list[Any]) -> list[Result]:
        return [Result(self.name, n=self.trials.count, detail=outcomes)]


def spread(tasks: Mapping[Name, Task], cores: int) -> dict[Name, list[Any]]:
    """Return each task's outcomes, one for each run of its trials, in order. No task has more runs than `cores`."""
    suite = [_Experiment(str(number), *task, cores) for number, task in enumerate(tasks.values())]
    with Runner(cores=cores, timeout=math.inf, cost=INTERPRETED) as runner:  # the rule's run time is the limit
        examined = runner.examine(list(dict.fromkeys(check.spec for check in suite)))
        subjects = [replace(subject, name=str(number)) for number, subject in enumerate(examined)]
        outcomes = {result.check: result.detail for result in runner.run(suite, subjects)}
    return {name: outcomes[check.name] for name, check in zip(tasks, suite, strict=True)}


def _run(work: Callable[[Function, Trials], Any], trials: Trials, function: Function) -> Any:
    return work(function, trials)
