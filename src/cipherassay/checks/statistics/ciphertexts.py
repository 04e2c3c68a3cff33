"""Experiments on a cipher's encryptions of an image, under one random key for each trial."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cipherassay.checks.check import Check, Result, Severity
from cipherassay.checks.statistics import changes, pixels
from cipherassay.checks.statistics.changes import Nonce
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
    assert cipher.inner
    results = []
    for batch in trials.batches(3 * size + LEVELS):
        keys = cipher.inner_keys(*changes.keys_and_nonces(cipher, batch))
        streams = (cipher.inner(each, b"", bytes(size)) for each in (keys, changes.flip_bit(keys, batch, lowest=False)))
        results.append(changes.differing_bits(*streams))
    return np.concatenate(results)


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

    def ideal_similarity(self) -> Floats:
        """SSIM's law has no closed form, so it is simulated: one image of random bytes for each trial."""
        noise = (row for batch in self.trials.batches(self.image.size) for row in batch.rows("noise", self.image.size))
        return np.array([self.similarity(row.reshape(self.image.shape)) for row in noise])

    def results(self, cipher: Function) -> list[Result]:
        """A result for each metric. Its sample keeps every trial's value, which for `psnr` is the squared error."""
        table = np.array([list(row.values()) for row in self.run(cipher)])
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
        """The `METRICS` of each trial. One that does not apply to the cipher or to the image is NaN."""
        cipher = cipher.shaped(self.image.shape)
        for batch in self.trials.batches(4 * self.image.size + 16 * LEVELS):
            ciphertexts = cipher.ciphertexts(*changes.keys_and_nonces(cipher, batch), self.image.ravel())
            columns = self._key_changes(cipher, batch, ciphertexts) | self._pixel_changes(cipher, batch, ciphertexts)
            for index, ciphertext in enumerate(ciphertexts):
                row = self._alone(ciphertext) | {name: float(values[index]) for name, values in columns.items()}
                yield {metric: row.get(metric, math.nan) for metric in METRICS}

    def _alone(self, ciphertext: ByteArray) -> dict[str, float]:
        encrypted = ciphertext.reshape(self.image.shape)
        histogram, entropies = self.tiles(encrypted)
        return {
            "chi_square": pixels.chi_square(histogram),
            "tile_entropy": float(entropies.mean()) if entropies.size else math.nan,
            **{direction: self.neighbours.correlation(encrypted, direction) for direction in pixels.DIRECTIONS},
            "plain_difference": float(changes.differing_bits(self.image.ravel(), ciphertext)),
            "mse": pixels.mean_squared_error(self.image, encrypted),
            "ssim": self.similarity(encrypted),
        }

    def _key_changes(self, cipher: Function, batch: Trials, ciphertexts: ByteArray) -> dict[str, Floats]:
        """One random bit of the key, or of DK, is flipped."""
        results = {}
        if cipher.key_size:
            keys, nonces = changes.keys_and_nonces(cipher, batch)
            others = cipher.ciphertexts(changes.flip_bit(keys, batch, lowest=False), nonces, self.image.ravel())
            results["key_sensitivity"] = changes.differing_bits(ciphertexts, others)
        if cipher.inner:
            results["dynamic_key_sensitivity"] = dynamic_key_sensitivity(cipher, batch, self.image.size)
        return results

    def _pixel_changes(self, cipher: Function, batch: Trials, ciphertexts: ByteArray) -> dict[str, Floats]:
        """The lowest bit of one random pixel is flipped, and the image is encrypted again under the same key."""
        changed = changes.flip_bit(np.broadcast_to(self.image.ravel(), ciphertexts.shape), batch, lowest=True)
        keys, _ = changes.keys_and_nonces(cipher, batch)
        shape, results = (-1, *self.image.shape), {}
        nonces: tuple[Nonce, ...] = ("fixed", "fresh") if cipher.nonce_size else ("fixed",)
        for nonce in nonces:
            others = cipher.ciphertexts(keys, changes.second_nonces(cipher, batch, nonce), changed)
            pairs = list(zip(ciphertexts.reshape(shape), others.reshape(shape), strict=True))
            results[f"npcr_{nonce}"] = np.array([pixels.npcr(*pair) for pair in pairs])
            results[f"uaci_{nonce}"] = np.array([pixels.uaci(*pair) for pair in pairs])
        return results
