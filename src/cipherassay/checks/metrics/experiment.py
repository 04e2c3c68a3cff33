"""The one experiment on images: encrypt an image under a key for each trial, and measure the table's metrics."""

import functools
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cipherassay.backends.cpu import pixels as kernels
from cipherassay.backends.cpu.pixels import Differences, ImageSums
from cipherassay.checks.metrics import changes, encryptions, pixels
from cipherassay.checks.metrics.encryptions import Encryptions
from cipherassay.checks.metrics.image_metrics import BY_NAME, Plain, Seen, ssim
from cipherassay.schemes.function import Function
from cipherassay.stats.ideal import Floats
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

CHANNELS = ("all", "red", "green", "blue")
FETCHED_KEYS = 100
"""The most keys for a metric that must fetch the ciphertexts, since fetching would slow a long run on a GPU."""

_neighbours = functools.lru_cache(4)(pixels.Neighbours)  # every step on one image needs the same pairs


def channels(image: ByteArray) -> dict[str, slice]:
    """Return the planes of each channel. A grey image has only `all`."""
    colours = {name: slice(plane, plane + 1) for plane, name in enumerate(CHANNELS[1:])}
    return {"all": slice(None)} | (colours if len(image) > 1 else {})


class ImageExperiment:
    """Prepares what depends on the image alone, once for every cipher and key.

    With `by_channel`, each plane is measured once, and the whole image's metrics follow from the planes' sums.
    """

    def __init__(
        self, image: ByteArray, pairs: int, trials: Trials, window: str = "uniform", *, by_channel: bool = False
    ) -> None:
        self.image, self.trials, self._parts = image, trials, len(image) if by_channel else 1
        shape = (len(image) // self._parts, *image.shape[1:])
        self.plain_shape = image.shape
        """The plain image's shape. If the ciphertext's differs, `image` is the plain image repeated to that shape."""
        self.neighbours = _neighbours(shape, pairs, replace(trials, first=0, count=1))
        self.channels = channels(image) if by_channel else {"all": slice(None)}
        self.plains = [
            Plain(image[planes], self.neighbours.count * len(image[planes]) // shape[0], window)
            for planes in self.channels.values()
        ]

    def measure(self, cipher: Function, trials: Trials, metrics: Collection[str]) -> dict[str, Floats]:
        """Return a table for each metric: a row for each trial and a column for each channel, NaN where undefined."""
        cipher = cipher.shaped(self.image.shape)
        encrypted = encryptions.for_cipher(cipher, self.image, trials.count, self._parts)
        found = []
        for batch in changes.runs(trials, encrypted.keys):
            wanted = [name for name in metrics if batch.first < FETCHED_KEYS or not BY_NAME[name].fetches]
            keys, nonces = changes.keys_and_nonces(cipher, batch)
            encrypted.encrypt(cipher, keys, nonces)
            others, fetched = {}, {}
            for change, inputs in self._changes(cipher, batch, keys, nonces):
                if needing := [BY_NAME[name] for name in wanted if BY_NAME[name].needs == change]:
                    others[change] = encrypted.against(*inputs)
                    if any(metric.fetches for metric in needing):
                        fetched[change] = encrypted.compared()
            undefined = np.full((batch.count, len(self.plains)), math.nan)
            found.append(dict.fromkeys(metrics, undefined) | self._values(encrypted, others, fetched, wanted))
        tables = {name: np.concatenate([each[name] for each in found]) for name in metrics}
        for name in (name for name in metrics if BY_NAME[name].fetches):
            tables[name][max(0, FETCHED_KEYS - trials.first) :] = math.nan
        return tables

    def describe(
        self, images: ByteArray, metrics: Collection[str], changed: Mapping[str, ByteArray] | None = None
    ) -> dict[str, Floats]:
        """Measure given images as if they were ciphertexts. `changed` has the second ciphertexts after some changes."""
        held = encryptions.OnHost.holding(self.image, self._parts, images)
        fetched = {change: other.reshape(held.images().shape) for change, other in (changed or {}).items()}
        others = {
            change: list(map(kernels.differences, *(np.split(each, self._parts, 1) for each in (held.images(), other))))
            for change, other in fetched.items()
        }
        return self._values(held, others, fetched, metrics)

    def ssim_of_noise(self, trials: Trials) -> Floats:
        """Measure the SSIM of one image of random bytes for each trial, since its law has no closed form."""
        found = []
        for batch in trials.batches(4 * self.image.size):
            noise = batch.rows("noise", self.image.size).reshape(-1, *self.image.shape)
            parts = zip(self.plains, self.channels.values(), strict=True)
            found.append([ssim(plain, noise[:, planes]) for plain, planes in parts])
        return np.concatenate(found, axis=1).T

    def example(self, cipher: Function) -> ByteArray:
        """Return the first trial's ciphertext, in the image's shape."""
        keys, nonces = changes.keys_and_nonces(cipher, replace(self.trials, first=0, count=1))
        return cipher.shaped(self.image.shape).ciphertexts(keys, nonces, self.image.ravel()).reshape(self.image.shape)

    def _changes(
        self, cipher: Function, batch: Trials, keys: ByteArray, nonces: ByteArray
    ) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """Yield each change that applies to the cipher, with the arguments of `Encryptions.against`."""
        flips = changes.flipped_places(batch, math.prod(self.plain_shape))
        if cipher.key_size:
            yield "key", (cipher, changes.flip_key_bit(cipher, keys, batch, lowest=False), nonces)
        if cipher.inner:
            yield "inner-key", inner_flip(cipher, batch, keys, nonces)
        yield "pixel", (cipher, keys, changes.second_nonces(cipher, batch, "fresh"), flips)
        if cipher.nonce_size:
            yield "pixel-same-nonce", (cipher, keys, nonces, flips)

    def _values(
        self,
        encrypted: Encryptions,
        others: Mapping[str, list[Differences]],
        fetched: Mapping[str, ByteArray],
        metrics: Collection[str],
    ) -> dict[str, Floats]:
        sums, images = _with_total(encrypted.sums(self.neighbours)), functools.cache(encrypted.images)
        differences = {change: _with_total(parts) for change, parts in others.items()}

        @functools.cache
        def by_plane(summed: Callable[..., Any], *after: str) -> Any:
            return summed(images(), *(fetched[change] for change in after))

        seen = [
            Seen(
                plain,
                sums[index],
                functools.partial(lambda planes: images()[:, planes], planes),
                {change: parts[index] for change, parts in differences.items()},
                functools.partial(lambda planes, *what: by_plane(*what)[:, planes], planes),
            )
            for index, (plain, planes) in enumerate(zip(self.plains, self.channels.values(), strict=True))
        ]
        undefined = np.full((len(sums[0].histograms), len(seen)), math.nan)
        return {
            metric.name: np.stack(list(map(metric.measure, seen)), axis=1)
            if metric.needs in ("", *others) and not (metric.fetches and self.image[0].size < metric.least)
            else undefined
            for metric in map(BY_NAME.__getitem__, metrics)
        }


def inner_flip(
    cipher: Function, trials: Trials, keys: ByteArray, nonces: ByteArray
) -> tuple[Function, ByteArray, ByteArray]:
    """Return the function of the derived key, and its inputs with one random bit of that key flipped."""
    assert cipher.inner
    return cipher.inner, changes.flip_bit(cipher.inner_keys(keys, nonces), trials, lowest=False), nonces[:, :0]


def _with_total(parts: Sequence[Any]) -> list[Any]:
    """Put the sums of the whole image before those of its planes, if there are several."""
    return [_added(parts), *parts] if len(parts) > 1 else list(parts)


def _added(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], ImageSums | Differences):
        return type(parts[0])(*map(_added, zip(*parts, strict=True)))
    return np.sum(parts, axis=0)
