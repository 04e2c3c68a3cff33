"""Runs the paper's experiments on `camera` under very many keys. Only tallies are kept, so memory stays level."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.essence.images import columns
from analysis.essence.images.columns import METRICS
from analysis.essence.images.measure import experiment_on, tasks_of
from analysis.essence.images.results import NOISE
from analysis.shared.many_keys import testing
from analysis.shared.spread import Task, spread
from cipherassay.backends import cuda
from cipherassay.checks.metrics import changes
from cipherassay.engine.result import Result
from cipherassay.inputs import images
from cipherassay.schemes.function import Function
from cipherassay.stats.ideal import LEVELS, Distribution, Floats, merged
from cipherassay.support.trials import Trials

TESTED = [metric for metric in METRICS if not metric.endswith("_fixed")]  # a repeated nonce is not meant to be ideal
SOURCES = [
    "analysis/essence/many_keys/measure.py",
    "analysis/shared/many_keys/testing.py",
    "reference/vectors/essence*",
]
"""What outdates the record. The known answers stand for the kernels, since a faster kernel gives the same stream."""

STEPS = 4096
"""Values are rounded to a grid with at least so many steps in a standard deviation, which bounds a tally's size."""
CELLS = 32
"""For the test of shape. The laws are smooth but the values lie on grids, which would show in narrower cells."""
RUN = 1 << 14  # trials that are held one by one before they join the tally


def measure(lines: Path, schemes: list[str], backend: str, seed: int, keys: int, threads: int = 1) -> None:
    image = images.read("camera")
    experiment, histogram = experiment_on(image, seed, keys), np.bincount(image.ravel(), minlength=LEVELS).astype(float)
    laws = {metric: columns.law(metric, image.shape, histogram, experiment.neighbours.count) for metric in TESTED}
    pilot = Distribution.of(experiment.ssim_of_noise(replace(experiment.trials, count=32))[:, 0])
    steps = {metric: step_for(law or pilot) for metric, law in laws.items()}
    tasks: dict[tuple[str, int], Task] = {
        (name, count): (
            spec,
            replace(trials, count=count),
            functools.partial(_tallies, table, ["ssim"] if name == NOISE else list(METRICS), steps),
        )
        for name, (spec, trials, table) in tasks_of(experiment, schemes, backend).items()
        for count in (testing.FEW, keys)
    }
    samples = {key: merged(parts) for key, parts in spread(tasks, threads).items()}
    command, gpu = testing.COMMAND.format(paper="essence", keys=keys), cuda.describe() if backend == "cuda" else None
    testing.save(lines, _tested(samples, laws), command=command, kernels=SOURCES, gpu=gpu, seed=seed)


def step_for(law: Distribution) -> float:
    """A power of two, so that the grid is the same on every machine."""
    return 2.0 ** math.floor(math.log2(law.sd / STEPS))


def _tallies(
    table: Callable[[Function, Trials], Floats],
    metrics: list[str],
    steps: dict[str, float],
    cipher: Function,
    trials: Trials,
) -> dict[str, Distribution]:
    def tallied(run: Trials) -> dict[str, Distribution]:
        found = zip(metrics, table(cipher, run).T, strict=True)
        return {name: Distribution.of(np.rint(x / steps[name]) * steps[name]) for name, x in found if name in steps}

    return merged(map(tallied, changes.runs(trials, RUN)))


def _tested(
    samples: dict[tuple[str, int], dict[str, Distribution]], laws: dict[str, Distribution | None]
) -> Iterator[Result]:
    for (name, count), tallies in samples.items():
        for metric, sample in tallies.items():
            if name == NOISE or not sample.count:
                continue
            head = name, metric, metric, count
            if law := laws[metric]:
                yield testing.against_law(head, sample, law, CELLS)
            else:
                yield testing.against_simulation(head, sample, samples[NOISE, count][metric])
