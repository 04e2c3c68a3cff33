"""Spreads the trials of one job over its cores. A trial depends only on its number, so no result changes."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from cipherassay.assay.workers import Job, Workers
from cipherassay.checks.statistics.changes import runs
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.support.trials import Trials

Name = TypeVar("Name")
Task: TypeAlias = tuple[Spec, Trials, Callable[[Function, Trials], Any]]
"""A scheme, its trials, and what to do with any run of them."""

_PATIENCE = 24 * 3600  # seconds for one call of a scheme; the rule's run time is the real limit


def spread(tasks: Mapping[Name, Task], cores: int) -> dict[Name, list[Any]]:
    """Each task's results, one for each run of its trials, in order. There are at most as many runs as cores.

    A task on the GPU runs in this process, after the others, and has all the cores for its key set-up.
    """
    shared = {name: task for name, task in tasks.items() if cores > 1 and task[0].backend == "cpu"}
    jobs = [
        (name, Job(spec, functools.partial(_run, work, run)))
        for name, (spec, trials, work) in shared.items()
        for run in runs(trials, math.ceil(trials.count / cores))
    ]
    results: dict[Name, list[Any]] = {name: [] for name in tasks}
    for (name, _), result in zip(jobs, Workers(cores, _PATIENCE).run([job for _, job in jobs]), strict=True):
        results[name].append(result)
    opened = functools.cache(Spec.open)
    for name, (spec, trials, work) in tasks.items():
        if name not in shared:
            results[name].append(work(opened(spec), trials))
    return results


def _run(work: Callable[[Function, Trials], Any], trials: Trials, function: Function) -> Any:
    return work(function, trials)
