"""Experiments on a cipher's encryptions of an image, under one random key for each trial."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from cipherassay.checks.statistics import changes, pixels
from cipherassay.checks.statistics.changes import Nonce
from cipherassay.interface import BlockCipher, StreamCipher
from cipherassay.schemes.builtin.base import DynamicCipher
from cipherassay.stats import ideal
from cipherassay.stats.ideal import LEVELS, Distribution, Floats
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

Cipher: TypeAlias = StreamCipher | BlockCipher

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


def encrypt_many(cipher: Cipher, keys: ByteArray, nonces: ByteArray, data: ByteArray) -> ByteArray:
    """One row of ciphertext for each key. A block cipher's input is extended with zeros, and its output cut."""
    if isinstance(cipher, StreamCipher):
        return cipher.keystream_many(keys, nonces, data.shape[-1]) ^ data
    size = data.shape[-1]
    padded = np.pad(np.broadcast_to(data, (len(keys), size)), ((0, 0), (0, -size % cipher.block_size)))
    rows = [cipher.prepare(key, nonce).encrypt(row) for key, nonce, row in zip(keys, nonces, padded, strict=True)]
    return buffers.stack(rows, padded.shape[1])[:, :size]


def dynamic_key_sensitivity(cipher: DynamicCipher, trials: Trials, size: int) -> Floats:
    """The percentage of `size` bytes of keystream that changes with one random bit of DK."""
    results = []
    for batch in trials.batches(LEVELS):
        keys = changes.dynamic_keys(cipher, batch)
        for pair in zip(keys, changes.flip_bit(keys, batch, lowest=False), strict=True):
            streams = (buffers.view(cipher.prepare_dynamic(key).keystream(size)) for key in pair)
            results.append(float(changes.differing_bits(*streams)))
    return np.array(results)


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

    def example(self, cipher: Cipher) -> ByteArray:
        """The first trial's ciphertext, in the image's shape."""
        keys, nonces = changes.keys_and_nonces(cipher, replace(self.trials, count=1))
        return encrypt_many(cipher, keys, nonces, self.image.ravel()).reshape(self.image.shape)

    def ideal_similarity(self) -> Floats:
        """SSIM's law has no closed form, so it is simulated: one image of random bytes for each trial."""
        noise = (row for batch in self.trials.batches(self.image.size) for row in batch.rows("noise", self.image.size))
        return np.array([self.similarity(row.reshape(self.image.shape)) for row in noise])

    def run(self, cipher: Cipher) -> Iterator[dict[str, float]]:
        """The `METRICS` of each trial. One that does not apply to the cipher or to the image is NaN."""
        for batch in self.trials.batches(4 * self.image.size + 16 * LEVELS):
            ciphertexts = encrypt_many(cipher, *changes.keys_and_nonces(cipher, batch), self.image.ravel())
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

    def _key_changes(self, cipher: Cipher, batch: Trials, ciphertexts: ByteArray) -> dict[str, Floats]:
        """One random bit of the key, or of DK, is flipped."""
        results = {}
        if cipher.key_size:
            keys, nonces = changes.keys_and_nonces(cipher, batch)
            others = encrypt_many(cipher, changes.flip_bit(keys, batch, lowest=False), nonces, self.image.ravel())
            results["key_sensitivity"] = changes.differing_bits(ciphertexts, others)
        if isinstance(cipher, DynamicCipher):
            results["dynamic_key_sensitivity"] = dynamic_key_sensitivity(cipher, batch, self.image.size)
        return results

    def _pixel_changes(self, cipher: Cipher, batch: Trials, ciphertexts: ByteArray) -> dict[str, Floats]:
        """The lowest bit of one random pixel is flipped, and the image is encrypted again under the same key."""
        changed = changes.flip_bit(np.broadcast_to(self.image.ravel(), ciphertexts.shape), batch, lowest=True)
        keys, _ = changes.keys_and_nonces(cipher, batch)
        shape, results = (-1, *self.image.shape), {}
        nonces: tuple[Nonce, ...] = ("fixed", "fresh") if cipher.nonce_size else ("fixed",)
        for nonce in nonces:
            others = encrypt_many(cipher, keys, changes.second_nonces(cipher, batch, nonce), changed)
            pairs = list(zip(ciphertexts.reshape(shape), others.reshape(shape), strict=True))
            results[f"npcr_{nonce}"] = np.array([pixels.npcr(*pair) for pair in pairs])
            results[f"uaci_{nonce}"] = np.array([pixels.uaci(*pair) for pair in pairs])
        return results
