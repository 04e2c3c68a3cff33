"""An image encrypted under a batch of keys. The ciphertexts stay where they were made, and only sums come out."""

from typing import Protocol

import numpy as np

from cipherassay.backends.cpu import pixels as kernels
from cipherassay.backends.cpu import threads
from cipherassay.backends.cpu.pixels import Differences, ImageSums, Integers
from cipherassay.checks.statistics.pixels import Neighbours
from cipherassay.schemes.function import Function
from cipherassay.support.buffers import ByteArray

HOST_BYTES = 1 << 21
"""The ciphertexts of one batch, for each thread. They should stay in the processor's cache."""
MOST_KEYS = 1024


class Encryptions(Protocol):
    keys: int
    """The most keys that a batch may have."""

    def encrypt(self, cipher: Function, keys: ByteArray, nonces: ByteArray) -> None:
        """Encrypt the image under each key, and keep the ciphertexts for the other methods."""

    def sums(self, neighbours: Neighbours) -> ImageSums: ...

    def against(
        self, cipher: Function, keys: ByteArray, nonces: ByteArray, flips: Integers | None = None
    ) -> Differences:
        """Encrypt again, and compare. `flips` has, for each key, a byte of the image whose lowest bit is to flip."""


def for_cipher(cipher: Function, image: ByteArray, trials: int) -> Encryptions:
    return OnHost(image)


class OnHost:
    def __init__(self, image: ByteArray) -> None:
        self._image = image
        self.keys = max(1, min(MOST_KEYS, HOST_BYTES * threads() // image.size))

    def encrypt(self, cipher: Function, keys: ByteArray, nonces: ByteArray) -> None:
        self._kept = cipher.ciphertexts(keys, nonces, self._image.ravel())

    def sums(self, neighbours: Neighbours) -> ImageSums:
        images = self._kept.reshape(-1, *self._image.shape)
        return kernels.sums(images, self._image, neighbours.places, list(neighbours.steps.values()))

    def against(
        self, cipher: Function, keys: ByteArray, nonces: ByteArray, flips: Integers | None = None
    ) -> Differences:
        messages = self._image.ravel()
        if flips is not None:
            messages = np.tile(messages, (len(flips), 1))
            messages[np.arange(len(flips)), flips] ^= 1
        return kernels.differences(self._kept, cipher.ciphertexts(keys, nonces, messages))
