"""Experiments on a cipher's encryptions of an image, under one random key for each trial."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cipherassay.checks.check import Check, Result, Severity
from cipherassay.checks.statistics import changes, encryptions, pixels
from cipherassay.checks.statistics.changes import Nonce, runs
from cipherassay.checks.statistics.encryptions import Encryptions
from cipherassay.checks.statistics.sample import Sample
from cipherassay.inputs import images
from cipherassay.schemes.function import Function
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import LEVELS, Distribution, Floats
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

METRICS: dict[str, Nonce] = {
    "chi_square": "fresh",
    "tile_entropy": "fresh",
    **dict.fromkeys(pixels.DIRECTIONS, "fresh"),
    "plain_difference": "fresh",
    "mse": "fresh",
    "ssim": "fresh",
    "key_sensitivity": "fixed",
    "dynamic_key_sensitivity": "fixed",
    "npcr_fixed": "fixed",
    "uaci_fixed": "fixed",
    "npcr_fresh": "fresh",
    "uaci_fresh": "fresh",
}
"""What `ImageExperiment.run` measures in each trial, and with which nonce."""


TRIALS = 2
"""For each unit of effort."""
_LEAST_NONCE = 4  # two shorter nonces, drawn at random, are too often the same
_NAMES = {
    "chi_square": ("histogram", "uneven frequencies of byte values"),
    "tile_entropy": ("entropy", "unusual entropy, in bits, of a tile of an encrypted image"),
    "horizontal": ("correlation", "correlation between adjacent pixels of an encrypted image"),
    "mse": ("psnr", "an unusual PSNR, in decibels, of an encrypted image"),
    "npcr_fresh": ("npcr", "an unusual percentage of pixels changed by a fresh nonce"),
    "uaci_fresh": ("uaci", "an unusual change of intensity, in percent, under a fresh nonce"),
    "key_sensitivity": ("key-sensitivity", "an unusual percentage of output bits changed by one key bit"),
}


@dataclass(frozen=True)
class ImageStatistics(Check):
    """The `METRICS` of an image's ciphertexts. The default image is `camera` at 128 x 128 pixels."""

    image: ByteArray | None = None
    pairs: int = 2000
    name = "image-statistics"

    def applies(self, function: Function) -> bool:
        return function.encrypts

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        image = np.ascontiguousarray(images.read("camera")[:, ::4, ::4]) if self.image is None else self.image
        return ImageExperiment(image, self.pairs, Trials(seed, label or self.name, 6 + TRIALS * effort)).results(
            function
        )


def dynamic_key_sensitivity(cipher: Function, trials: Trials, size: int) -> Floats:
    """The percentage of `size` bytes of keystream that changes with one random bit of the key that it derives."""
    zeros, results = encryptions.for_cipher(cipher, np.zeros((1, 1, size), np.uint8), trials.count), []
    for batch in runs(trials, zeros.keys):
        keys, nonces = changes.keys_and_nonces(cipher, batch)
        zeros.encrypt(cipher, keys, nonces)
        results.append(pixels.of_differences(zeros.against(*_inner_flip(cipher, batch, keys, nonces)), size)["bits"])
    return np.concatenate(results)


def _inner_flip(
    cipher: Function, trials: Trials, keys: ByteArray, nonces: ByteArray
) -> tuple[Function, ByteArray, ByteArray]:
    """The function of the derived key, and its inputs with one random bit of that key flipped."""
    assert cipher.inner
    return cipher.inner, changes.flip_bit(cipher.inner_keys(keys, nonces), trials, lowest=False), nonces[:, :0]


def law(metric: str, shape: tuple[int, ...], histogram: Floats, pairs: int) -> Distribution | None:
    """What an ideal cipher gives for an image of this shape and histogram; None for SSIM, and where undefined."""
    size = math.prod(shape)
    if metric == "tile_entropy" and (tiles := pixels.whole_tiles(shape)):
        one = ideal.byte_entropy(pixels.TILE**2)
        return ideal.normal(one.mean, one.sd / math.sqrt(tiles))
    if metric in pixels.DIRECTIONS and pairs >= 3:
        return ideal.correlation(pairs)
    if metric.endswith(("_difference", "_sensitivity")):
        return ideal.differing_bits(8 * size)
    if metric.startswith(("npcr", "uaci")):
        return ideal.npcr(size) if metric.startswith("npcr") else ideal.uaci(size)
    if metric == "mse":
        return ideal.squared_error(histogram)
    return ideal.chi_square(LEVELS) if metric == "chi_square" else None


class ImageExperiment:
    """All the metrics of one image. What depends on the image alone is prepared once, for every cipher and key."""

    def __init__(self, image: ByteArray, pairs: int, trials: Trials) -> None:
        self.image, self.trials = image, trials
        self.tiles = pixels.Tiles(image.shape)
        self.neighbours = pixels.Neighbours(image.shape, pairs, replace(trials, count=1))
        self.similarity = pixels.Similarity(image)

    def example(self, cipher: Function) -> ByteArray:
        """The first trial's ciphertext, in the image's shape."""
        keys, nonces = changes.keys_and_nonces(cipher, replace(self.trials, count=1))
        return cipher.shaped(self.image.shape).ciphertexts(keys, nonces, self.image.ravel()).reshape(self.image.shape)

    def ideal_similarity(self, trials: Trials | None = None) -> Floats:
        """SSIM's law has no closed form, so it is simulated: one image of random bytes for each trial."""
        noise = (batch.rows("noise", self.image.size) for batch in (trials or self.trials).batches(4 * self.image.size))
        return np.concatenate([self.similarity.of_batch(rows.reshape(-1, *self.image.shape)) for rows in noise])

    def results(self, cipher: Function) -> list[Result]:
        """A result for each metric. Its sample keeps every trial's value, which for `psnr` is the squared error."""
        table = self.table(cipher)
        histogram, results = np.bincount(self.image.ravel(), minlength=LEVELS).astype(float), []
        for metric, values in zip(METRICS, table.T, strict=True):
            sample = Sample(
                metric, Distribution.of(values), law(metric, self.image.shape, histogram, self.neighbours.count), values
            )
            # Under a fixed nonce, a keystream is meant to change in no place but that of the changed pixel.
            expected = metric.endswith("_fixed") or (metric.endswith("_fresh") and cipher.nonce_size < _LEAST_NONCE)
            p = significance.p_moments(sample.tally, sample.law) if sample.law and not expected else None
            if metric == "mse" and sample.law:
                sample = sample._replace(tally=sample.tally.map(ideal.psnr), law=sample.law.map(ideal.psnr))
            name, looks_for = _NAMES.get(metric, (metric.replace("_", "-"), ""))
            severity = Severity.WEAKNESS if metric.endswith("key_sensitivity") else Severity.BREAK
            results.append(sample.result(name, looks_for, p, severity))
        return results

    def run(self, cipher: Function) -> Iterator[dict[str, float]]:
        """The rows of `table`, one by one."""
        for part in self._tables(cipher, self.trials):
            yield from (dict(zip(METRICS, row, strict=True)) for row in part.tolist())

    def table(self, cipher: Function, trials: Trials | None = None) -> Floats:
        """A row of the `METRICS` for each trial, or for those given. One that does not apply is NaN."""
        return np.concatenate(list(self._tables(cipher, trials or self.trials)))

    def _tables(self, cipher: Function, trials: Trials) -> Iterator[Floats]:
        cipher = cipher.shaped(self.image.shape)
        encrypted = encryptions.for_cipher(cipher, self.image, trials.count)
        for batch in runs(trials, encrypted.keys):
            columns, undefined = self._columns(cipher, batch, encrypted), np.full(batch.count, math.nan)
            yield np.stack([columns.get(metric, undefined) for metric in METRICS], axis=1)

    def _columns(self, cipher: Function, batch: Trials, encrypted: Encryptions) -> dict[str, Floats]:
        keys, nonces = changes.keys_and_nonces(cipher, batch)
        encrypted.encrypt(cipher, keys, nonces)
        columns = pixels.of_ciphertexts(encrypted.sums(self.neighbours), self.image.shape, self.neighbours.count)

        def against(*inputs: Any) -> dict[str, Floats]:
            return pixels.of_differences(encrypted.against(*inputs), self.image.size)

        if cipher.key_size:
            columns["key_sensitivity"] = against(cipher, changes.flip_bit(keys, batch, lowest=False), nonces)["bits"]
        if cipher.inner:
            columns["dynamic_key_sensitivity"] = against(*_inner_flip(cipher, batch, keys, nonces))["bits"]
        flips = changes.flipped_places(batch, self.image.size)
        changed = {"fixed": against(cipher, keys, nonces, flips)}
        if cipher.nonce_size:
            changed["fresh"] = against(cipher, keys, changes.second_nonces(cipher, batch, "fresh"), flips)
        return columns | {f"{name}_{nonce}": changed[nonce][name] for nonce in changed for name in ("npcr", "uaci")}
