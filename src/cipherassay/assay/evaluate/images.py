"""The statistics of encrypted images, and what decryption recovers."""

import functools
import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cipherassay.assay.evaluate import plan
from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant, Step, for_images
from cipherassay.checks.statistics import changes, channels, pixels, recovery
from cipherassay.checks.statistics.channels import ChannelExperiment
from cipherassay.schemes.function import Function
from cipherassay.stats import ideal
from cipherassay.stats.ideal import LEVELS, Floats
from cipherassay.stats.means import Law, Percentage, Simulated
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

ALPHA = 0.05
"""The level of the critical values for NPCR and UACI."""
NOISE_IMAGES = 40
"""SSIM's ideal law is taken from so many images of random bytes."""

_STEP_SECONDS = 3.0
_SHOWN_SIDE, _SHOWN_PAIRS = 512, 2000
_OF_ONE_PIXEL = ("npcr", "uaci", "message-sensitivity")


class Picture:
    """One image's steps, and the rows that their outcomes give."""

    def __init__(self, label: str, image: ByteArray, settings: Settings) -> None:
        self.label, self.image, self._settings = label, image, settings
        digest = hashlib.sha256(image.tobytes()).hexdigest()
        self._key = (label, digest, image.shape, settings.seed, settings.ssim)
        self._trials = Trials(settings.seed, f"evaluate/images/{digest}", 1)

    def reference(self, subject: Participant) -> Step:
        """The plain image's own metrics, and SSIM's ideal law. `subject` has no part in them."""
        return Step(subject, ("plain", *self._key), self._reference, 1.0)

    def steps(self, subject: Participant, allowance: plan.Allowance, *, shown: bool) -> Iterator[Step]:
        each = plan.trial_seconds(subject, self.image, self._settings)
        size = 2 ** max(0, math.floor(math.log2(_STEP_SECONDS / each)))
        work = {"metrics": (self._metrics, allowance.image_keys, size)}
        if subject.invertible or subject.in_blocks:
            work["recovery"] = (self._recovery, allowance.recovery_keys, max(1, size // 2))
        for name, (method, keys, count) in work.items():
            for first in range(0, keys, count):
                trials = replace(self._trials, first=first, count=min(count, keys - first))
                task = functools.partial(method, subject, trials, shown and not first)
                yield Step(subject, ("images", name, first, trials.count, shown, *self._key), task, each * trials.count)

    def entries(self, subject: Participant, outcomes: Sequence[Any], reference: dict[str, Any]) -> Iterator[ResultRow]:
        measured = [outcome["values"] for outcome in outcomes]
        for metric in dict.fromkeys(metric for values in measured for metric in values):
            table = np.concatenate([values[metric] for values in measured if metric in values])
            for index, (channel, part) in enumerate(list(channels.channels(self.image).items())[: table.shape[1]]):
                if (values := table[~np.isnan(table[:, index]), index]).size:
                    law = _law(metric, self.image[part], subject, reference, index)
                    row = ResultRow(subject.name, metric, self.label, channel)
                    yield from _judged(row, values, law, subject, self.image[part].size)

    def _experiment(self) -> ChannelExperiment:
        return ChannelExperiment(self.image, self._settings.seed, self._settings.ssim)

    def _reference(self, _: Function) -> dict[str, Any]:
        experiment = self._experiment()
        return {
            "plain": experiment.describe(self.image),
            "ssim": experiment.ideal_similarity(replace(self._trials, count=NOISE_IMAGES)),
            "pairs": experiment.neighbours.count,
            "shown": _shown(experiment, self.image),
        }

    def _metrics(self, subject: Participant, trials: Trials, shown: bool, function: Function) -> dict[str, Any]:
        experiment, cipher = self._experiment(), for_images(subject, function).shaped(self.image.shape)
        outcome: dict[str, Any] = {"values": experiment.run(cipher, trials)}
        if shown:
            encrypted = cipher.ciphertexts(*changes.keys_and_nonces(cipher, self._trials), self.image.ravel())
            outcome["shown"] = _shown(experiment, encrypted.reshape(self.image.shape))
        return outcome

    def _recovery(self, subject: Participant, trials: Trials, shown: bool, function: Function) -> dict[str, Any]:
        values, first = recovery.measure(for_images(subject, function), self.image, trials)
        small = {case: [_small(each) for each in pair if each is not None] for case, pair in first.items()}
        return {"values": values} | ({"recovered": small} if shown else {})


def _law(metric: str, planes: ByteArray, subject: Participant, reference: dict[str, Any], index: int) -> Law | None:
    if metric == "ssim":
        noise = reference["ssim"][:, index]
        return Simulated(float(noise.mean()), float(noise.std(ddof=1)), noise.size)
    if metric == "wrong-key":
        return Percentage(planes.size, 1 - 1 / LEVELS)
    if metric.endswith("-refused"):
        return Percentage(1, 1 - 2.0 ** (-8 * subject.tag_size)) if subject.tag_size else None
    return channels.law(metric, planes, reference["pairs"])


def _judged(entry: ResultRow, values: Floats, law: Law | None, subject: Participant, size: int) -> Iterator[ResultRow]:
    metric = entry.check
    if metric.endswith("-refused") and not (law or values.any()):
        return
    # With no new nonce, a keystream is meant to change in no place but that of the changed pixel.
    lone_keystream = subject.has_keystream and not subject.nonce_size and metric in _OF_ONE_PIXEL
    too_few_blocks = subject.in_blocks and LEVELS**subject.block_size < 100 * size
    if law and not (metric.endswith("-fixed-nonce") or lone_keystream or too_few_blocks):
        entry = replace(entry, ideal=law.mean, p=law.p(float(values.mean()), values.size))
    elif law:
        entry = replace(entry, ideal=law.mean)
    if metric == "round-trip":
        entry = replace(entry, ideal=100.0, verdict="pass" if (values == 100).all() else "fail")
    if metric in ("mse", *recovery.NOISE, *recovery.CROPPING):
        name, best = "psnr" if metric == "mse" else metric, float(ideal.psnr(entry.ideal))
        entry, values = replace(entry, check=name, ideal=best), ideal.psnr(values)
        values = np.where(np.isnan(values), math.inf, values)
    yield _summed(entry, values)
    if metric in ("npcr", "uaci"):
        low, high = critical(metric, size)
        passed = _summed(entry, np.where((low <= values) & (values <= high), 100.0, 0.0))
        yield replace(passed, check=f"{metric}-passed", sd=math.nan, ideal=100 * (1 - ALPHA), p=math.nan)


@functools.cache
def critical(metric: str, size: int) -> tuple[float, float]:
    """The values of NPCR or UACI that pass the test of Wu, Noonan and Agaian."""
    return (ideal.npcr_critical(size, ALPHA), 100.0) if metric == "npcr" else ideal.uaci_critical(size, ALPHA)


def _summed(entry: ResultRow, values: Floats) -> ResultRow:
    sd = float(values.std(ddof=1)) if values.size > 1 and np.isfinite(values).all() else math.nan
    return replace(entry, value=float(values.mean()), sd=sd, n=values.size)


def _shown(experiment: ChannelExperiment, image: ByteArray) -> dict[str, Any]:
    """What the figures need of an image."""
    pairs = {way: np.array(experiment.neighbours.pairs(image[:1], way)) for way in pixels.DIRECTIONS}
    return {
        "image": _small(image),
        "histograms": np.array([np.bincount(plane.ravel(), minlength=LEVELS) for plane in image]),
        "pairs": {way: both[:, :: -(-both.shape[1] // _SHOWN_PAIRS)] for way, both in pairs.items()},
    }


def _small(image: ByteArray) -> ByteArray:
    step = -(-max(image.shape) // _SHOWN_SIDE)
    return image[:, ::step, ::step]
