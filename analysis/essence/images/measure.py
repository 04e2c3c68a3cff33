"""Encrypts an image under every cipher and key. The first key's ciphertexts are also saved in detail."""

import functools
import io
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from analysis import script
from analysis.essence.images.columns import METRICS, table
from analysis.essence.images.results import NOISE, PAIRS, PLAIN
from analysis.shared.spread import Task, spread
from cipherassay import BlockCipher, StreamCipher
from cipherassay.checks.metrics import pixels
from cipherassay.checks.metrics.experiment import ImageExperiment
from cipherassay.inputs import images
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.stats.ideal import Distribution, Floats
from cipherassay.support import files
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

PICTURE_SIDE = 256  # larger images are thinned to this, which is finer than the figure shows


def experiment_on(image: ByteArray, seed: int, keys: int) -> ImageExperiment:
    """Set up the experiment on an image. Its label holds no path, so that moving a file changes no result."""
    return ImageExperiment(image, PAIRS, Trials(seed, f"image/{image.shape}", keys))


def image_trials(
    about: Path,
    trials: Path,
    histograms: Path,
    tiles: Path,
    pairs: Path,
    pictures: Path,
    source: str,
    schemes: list[str],
    backend: str,
    seed: int,
    keys: int,
    threads: int = 1,
    label: str = "",
) -> None:
    image = images.read(source)
    experiment = experiment_on(image, seed, keys)
    ciphers = {spec: Spec(spec).open() for spec in schemes}
    files.write(trials, "".join(_trials(experiment, schemes, backend, threads)))

    counts, entropies, neighbours, thinned = [], [], [], []
    for name, example in _examples(experiment, ciphers):
        histogram, entropy = pixels.Tiles(image.shape)(example)
        tally = Distribution.of(entropy.round(6))
        counts += [(name, value, count) for value, count in enumerate(histogram.tolist())]
        entropies += [(name, value, round(count)) for value, count in zip(tally.values, tally.weights, strict=True)]
        for direction in pixels.DIRECTIONS:
            first, second = experiment.neighbours.pairs(example, direction)
            neighbours += [(name, direction, *pair) for pair in zip(first.tolist(), second.tolist(), strict=True)]
        step = -(-max(image.shape[1:]) // PICTURE_SIDE)
        thinned.append(example[:, ::step, ::step].copy())
    files.write_rows(histograms, ["scheme", "value", "count"], counts)
    files.write_rows(tiles, ["scheme", "entropy", "count"], entropies)
    files.write_rows(pairs, ["scheme", "direction", "pixel", "neighbour"], neighbours)
    np.save(buffer := io.BytesIO(), thinned)
    files.write(pictures, buffer.getvalue())
    facts = {"shape": image.shape, "pairs": experiment.neighbours.count, "keys": keys, "schemes": list(ciphers)}
    files.write_json(about, {"name": label or Path(source).name, **facts})


def _examples(experiment: ImageExperiment, ciphers: dict[str, Function]) -> Iterator[tuple[str, ByteArray]]:
    yield PLAIN, experiment.image
    for name, cipher in ciphers.items():
        yield name, experiment.example(cipher)


def _trials(experiment: ImageExperiment, schemes: list[str], backend: str, cores: int) -> Iterator[str]:
    """Yield the text of the table of trials. The workers format their own rows, since that is slower than a GPU."""
    plain = {
        direction: experiment.neighbours.correlation(experiment.image, direction) for direction in pixels.DIRECTIONS
    }
    yield files.as_csv([["scheme", "trial", "nonce", *METRICS], *_by_nonce(PLAIN, 0, plain)])
    tasks: dict[str, Task] = {
        name: (spec, trials, functools.partial(_formatted, name, measure))
        for name, (spec, trials, measure) in tasks_of(experiment, schemes, backend).items()
    }
    for parts in spread(tasks, cores).values():
        yield from parts


def _formatted(name: str, measure: Callable[[Function, Trials], Floats], cipher: Function, trials: Trials) -> str:
    metrics = ["ssim"] if name == NOISE else METRICS
    values = (dict(zip(metrics, row, strict=True)) for row in measure(cipher, trials).tolist())
    return files.as_csv(row for trial in enumerate(values, trials.first) for row in _by_nonce(name, *trial))


def tasks_of(experiment: ImageExperiment, schemes: list[str], backend: str) -> dict[str, Task]:
    """Make a task that measures the SSIM of random bytes, and one for each cipher that measures the `METRICS`."""
    tasks: dict[str, Task] = {
        NOISE: (Spec(schemes[0]), experiment.trials, lambda _, trials: experiment.ssim_of_noise(trials))
    }
    for name in schemes:
        builtin = Spec(name).builtin
        stays_on_device = builtin and issubclass(builtin, StreamCipher | BlockCipher)  # others would have to travel
        spec = Spec(name).preferring(backend if stays_on_device else "cpu")
        tasks[name] = spec, experiment.trials, functools.partial(table, experiment)
    return tasks


def _by_nonce(name: str, trial: int, values: dict[str, float]) -> Iterator[list[object]]:
    """Yield a trial's row for each kind of nonce. Ten figures hide the last bit, which varies by machine."""
    for nonce in dict.fromkeys(METRICS[metric] for metric in values):
        mine = {metric: float(f"{value:.10g}") for metric, value in values.items() if METRICS[metric] == nonce}
        yield [name, trial, nonce, *map(mine.get, METRICS)]


if __name__ == "__main__":
    script.run(image_trials)
