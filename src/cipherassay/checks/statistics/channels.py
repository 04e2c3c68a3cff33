"""The metrics of an image's ciphertexts, for the whole image and for each of its channels."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from cipherassay.checks.statistics import changes, pixels
from cipherassay.checks.statistics.gaussian import GaussianSimilarity
from cipherassay.schemes.function import Function
from cipherassay.stats import means
from cipherassay.stats.ideal import LEVELS, Floats
from cipherassay.stats.means import Law, Moments, Percentage
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

CHANNELS = ("all", "red", "green", "blue")
WINDOWS = ("uniform", "gaussian")
PAIRS = 10_000
"""Pairs of adjacent pixels in each channel, where it has so many."""

METRICS = (
    *("chi-square", "entropy", "tile-entropy", *(f"correlation-{direction}" for direction in pixels.DIRECTIONS)),
    *("mse", "ssim", "key-sensitivity", "message-sensitivity", "npcr", "uaci", "npcr-fixed-nonce", "uaci-fixed-nonce"),
)
ENCRYPTIONS = 4
"""The most that one trial makes."""


def channels(image: ByteArray) -> dict[str, slice]:
    """The planes of each channel. A grey image has only `all`."""
    colours = {name: slice(plane, plane + 1) for plane, name in enumerate(CHANNELS[1:])}
    return {"all": slice(None)} | (colours if len(image) > 1 else {})


def other_nonces(cipher: Function, trials: Trials) -> ByteArray:
    """A second nonce for each trial, which differs from the first however short it is."""
    first, second = (changes.second_nonces(cipher, trials, nonce) for nonce in ("fixed", "fresh"))
    return np.where((first == second).all(axis=1, keepdims=True), ~first, second)


class ChannelExperiment:
    """Each plane is measured once, and the whole image's metrics follow from the planes'."""

    def __init__(self, image: ByteArray, seed: int, window: str = "uniform") -> None:
        self.image, self._planes = image, np.split(image, len(image))
        self._tiles = pixels.Tiles(self._planes[0].shape)
        self.neighbours = pixels.Neighbours(self._planes[0].shape, PAIRS, Trials(seed, "channels", 1))
        similarity = GaussianSimilarity if window == "gaussian" else pixels.Similarity
        self._similarities = [similarity(plane) for plane in self._planes]

    def run(self, cipher: Function, trials: Trials) -> dict[str, Floats]:
        """For each metric, a row for each trial and a column for each channel. NaN is what does not apply."""
        cipher, found = cipher.shaped(self.image.shape), []
        for batch in trials.batches((ENCRYPTIONS + 2) * self.image.size):
            made = self._ciphertexts(cipher, batch)
            for trial in range(batch.count):
                images = {name: rows[trial].reshape(self.image.shape) for name, rows in made.items()}
                found.append(self.describe(images.pop("first"), **images))
        return {metric: np.array([trial[metric] for trial in found]) for metric in METRICS}

    def describe(self, encrypted: ByteArray, **others: ByteArray) -> dict[str, list[float]]:
        """Each metric's value in each channel."""
        histograms, rows = [], []
        for index in range(len(encrypted)):
            plane = slice(index, index + 1)
            histogram, entropies = self._tiles(encrypted[plane])
            row = self._of_plane(index, encrypted[plane], **{name: image[plane] for name, image in others.items()})
            rows.append(row | {"tile-entropy": float(entropies.mean()) if entropies.size else math.nan})
            histograms.append(histogram)
        if len(rows) > 1:
            rows.insert(0, {metric: sum(row[metric] for row in rows) / len(rows) for metric in rows[0]})
            histograms.insert(0, np.sum(histograms, axis=0))
        for row, histogram in zip(rows, histograms, strict=True):
            row["chi-square"] = pixels.chi_square(histogram)
            row["entropy"] = float(special.entr(histogram / histogram.sum()).sum()) / math.log(2)
        return {metric: [row.get(metric, math.nan) for row in rows] for metric in METRICS}

    def ideal_similarity(self, trials: Trials) -> Floats:
        """SSIM's law has no closed form, so it is simulated: each trial is one image of random bytes."""
        rows = []
        for number in trials.numbers:
            noise = replace(trials, first=number, count=1).rows("noise", self.image.size)
            planes = np.split(noise.reshape(self.image.shape), len(self.image))
            row = [similarity(plane) for similarity, plane in zip(self._similarities, planes, strict=True)]
            rows.append([sum(row) / len(row), *row] if len(row) > 1 else row)
        return np.array(rows)

    def _ciphertexts(self, cipher: Function, batch: Trials) -> dict[str, ByteArray]:
        """The image's; the same with one bit of the key flipped; and with the lowest bit of one pixel flipped."""
        (keys, nonces), plain = changes.keys_and_nonces(cipher, batch), self.image.ravel()
        changed = changes.flip_bit(np.broadcast_to(plain, (batch.count, plain.size)), batch, lowest=True)
        made = {"first": cipher.ciphertexts(keys, nonces, plain)}
        made["changed"] = cipher.ciphertexts(keys, other_nonces(cipher, batch), changed)
        if cipher.key_size:
            made["rekeyed"] = cipher.ciphertexts(changes.flip_bit(keys, batch, lowest=False), nonces, plain)
        if cipher.nonce_size:
            made["same_nonce"] = cipher.ciphertexts(keys, nonces, changed)
        return made

    def _of_plane(self, index: int, plane: ByteArray, **others: ByteArray) -> dict[str, float]:
        row = {f"correlation-{way}": self.neighbours.correlation(plane, way) for way in pixels.DIRECTIONS}
        row["mse"] = pixels.mean_squared_error(self._planes[index], plane)
        row["ssim"] = self._similarities[index](plane)
        for name, metric in (("rekeyed", "key-sensitivity"), ("changed", "message-sensitivity")):
            if name in others:
                row[metric] = float(changes.differing_bits(plane.ravel(), others[name].ravel()))
        for name, suffix in (("changed", ""), ("same_nonce", "-fixed-nonce")):
            if name in others:
                row[f"npcr{suffix}"] = pixels.npcr(plane, others[name])
                row[f"uaci{suffix}"] = pixels.uaci(plane, others[name])
        return row


def law(metric: str, planes: ByteArray, pairs: int) -> Law | None:
    """What an ideal cipher gives for these planes of an image, with `pairs` in each. None for SSIM."""
    if metric == "tile-entropy" and (tiles := pixels.whole_tiles(planes.shape)):
        return means.entropy(pixels.TILE**2).averaged(tiles)
    if metric.startswith("correlation") and pairs >= 3:
        return Moments(0.0, 1 / math.sqrt(pairs - 1)).averaged(len(planes))
    if metric.endswith("sensitivity"):
        return Percentage(8 * planes.size, 1 / 2)
    if metric.startswith("npcr"):
        return Percentage(planes.size, 1 - 1 / LEVELS)
    if metric == "mse":
        return means.squared_error(np.bincount(planes.ravel(), minlength=LEVELS).astype(float))
    by_size = {"chi-square": means.chi_square, "entropy": means.entropy, "uaci": means.uaci}
    return make(planes.size) if (make := by_size.get(metric.removesuffix("-fixed-nonce"))) else None
