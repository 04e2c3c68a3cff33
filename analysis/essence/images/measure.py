"""Encrypts an image under every cipher and key. The first key's ciphertexts are also saved in detail."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from analysis.essence.images.results import LENA_BYTES, NOISE, PAIRS, PLAIN, SUBKEYS
from cipherassay.checks.statistics import changes, ciphertexts, pixels
from cipherassay.checks.statistics.ciphertexts import METRICS, ImageExperiment
from cipherassay.inputs import images
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.stats.ideal import Distribution
from cipherassay.support import files
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

PICTURE_SIDE = 256  # larger images are thinned to this, which is finer than the figure shows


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
) -> None:
    image = images.read(source)
    # The label holds no path, so that moving a file changes no result.
    experiment = ImageExperiment(image, PAIRS, Trials(seed, f"image/{image.shape}", keys))
    ciphers = {spec: Spec(spec).preferring(backend).open() for spec in schemes}
    files.write_rows(trials, ["scheme", "trial", "nonce", *METRICS], _trials(experiment, ciphers))

    counts, entropies, neighbours, thinned = [], [], [], []
    for name, example in _examples(experiment, ciphers):
        histogram, entropy = experiment.tiles(example)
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
    files.write_json(about, {"name": Path(source).name, **facts})


def dynamic_key_flips(flips: Path, schemes: list[str], backend: str, seed: int, count: int) -> None:
    """A run much longer than the paper's, since ESSENCE departs from the ideal here."""
    trials, rows = Trials(seed, "dynamic key", count), []
    for spec in schemes:
        cipher = Spec(spec).preferring(backend).open()
        quarters = (
            changes.flipped_places(trials, cipher.scheme.dynamic_key_size)
            * len(SUBKEYS)
            // cipher.scheme.dynamic_key_size
        )
        changed = ciphertexts.dynamic_key_sensitivity(cipher, trials, LENA_BYTES)
        rows += [(spec, trial, "fixed", SUBKEYS[quarters[trial]], changed[trial]) for trial in trials.numbers]
    files.write_rows(flips, ["scheme", "trial", "nonce", "subkey", "differing_bits"], rows)


def _examples(experiment: ImageExperiment, ciphers: dict[str, Function]) -> Iterator[tuple[str, ByteArray]]:
    yield PLAIN, experiment.image
    for name, cipher in ciphers.items():
        yield name, experiment.example(cipher)


def _trials(experiment: ImageExperiment, ciphers: dict[str, Function]) -> Iterator[list[object]]:
    plain = {
        direction: experiment.neighbours.correlation(experiment.image, direction) for direction in pixels.DIRECTIONS
    }
    yield from _by_nonce(PLAIN, [plain])
    yield from _by_nonce(NOISE, ({"ssim": value} for value in experiment.ideal_similarity().tolist()))
    for name, cipher in ciphers.items():
        columns = [result.detail.trials.tolist() for result in experiment.results(cipher)]
        yield from _by_nonce(name, (dict(zip(METRICS, row, strict=True)) for row in zip(*columns, strict=True)))


def _by_nonce(name: str, trials: Iterable[dict[str, float]]) -> Iterator[list[object]]:
    """A row for each trial and kind of nonce. Ten figures hide the last bit of a logarithm, which varies by machine."""
    for trial, values in enumerate(trials):
        for nonce in dict.fromkeys(METRICS[metric] for metric in values):
            mine = {metric: float(f"{value:.10g}") for metric, value in values.items() if METRICS[metric] == nonce}
            yield [name, trial, nonce, *map(mine.get, METRICS)]
