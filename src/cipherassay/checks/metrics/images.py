"""The statistics of encrypted images as a check: its steps, and the rows that their outcomes give."""

import functools
import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from cipherassay.checks.metrics import changes, given_key, pixels
from cipherassay.checks.metrics.experiment import ImageExperiment
from cipherassay.checks.metrics.given_key import GivenKey
from cipherassay.checks.metrics.image_metrics import ALPHA, BY_NAME, PAIRS, REPORTED, Metric, Plain, critical
from cipherassay.checks.metrics.pictures import Pictures, as_image_cipher
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import Result, Severity
from cipherassay.engine.subjects import SchemeSubject, Subject
from cipherassay.schemes.function import Function
from cipherassay.schemes.kinds.image import WholeCiphertexts
from cipherassay.stats.ideal import LEVELS, Floats
from cipherassay.stats.means import Law
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import counted
from cipherassay.support.trials import Trials

KEYS = 100
NOISE_IMAGES = 40
"""The number of images of random bytes from which SSIM's ideal law is simulated."""

_ENCRYPTIONS = 4  # the most that one trial makes
_PIXEL_SECONDS = {"uniform": 1e-8, "gaussian": 2e-7}  # for the metrics of one trial
_STEP_SECONDS = 0.5
_SHOWN_SIDE, _SHOWN_PAIRS = 512, 2000


class ImageTrials(NamedTuple):
    """What one step measured on one image: a table for each metric, and from the first step, what figures show."""

    label: str
    values: dict[str, Floats]
    shown: Any = None


class Shown(NamedTuple):
    """What the figures need of an image or its ciphertext."""

    image: ByteArray
    histograms: Any
    pairs: dict[str, ByteArray]

    @classmethod
    def of(cls, experiment: ImageExperiment, image: ByteArray) -> "Shown":
        pairs = {way: np.array(experiment.neighbours.pairs(image[:1], way)) for way in pixels.DIRECTIONS}
        histograms = np.array([np.bincount(plane.ravel(), minlength=LEVELS) for plane in image])
        thinned = {way: both[:, :: -(-both.shape[1] // _SHOWN_PAIRS)] for way, both in pairs.items()}
        return cls(small(image), histograms, thinned)


class ImageContext(NamedTuple):
    """The facts of an image that all trials share: its channels, the plain image's metrics, and the figures."""

    plains: dict[str, Plain]
    plain_values: dict[tuple[str, str], float]
    before: Shown
    after: Shown
    aligned: bool
    """Whether the ciphertext has the image's shape."""


class ImageDetail(NamedTuple):
    """The `detail` of a metric's result."""

    plain: float
    """The metric of the plain image itself."""
    size: int
    before: Shown
    after: Shown
    spread: float
    """The metric's standard deviation from one ideal ciphertext to the next."""


@dataclass(frozen=True)
class ImageStatistics(Check):
    """Measures every metric of the table, on each channel of each image that the cipher takes."""

    pictures: Pictures
    keys: int | None = None
    window: str = "uniform"
    key: GivenKey | None = None

    name, title, part, share = "images", "the statistics of images", "statistics", 0.35

    def applies(self, subject: SchemeSubject) -> bool:
        return bool(self.pictures.taken_by(subject))

    def demand(self, subject: SchemeSubject) -> Demand:
        sizes = [image.size for image in self.pictures.taken_by(subject).values()]
        calls = _ENCRYPTIONS if subject.nonce_size else _ENCRYPTIONS - 1
        each = sum(calls * subject.cost.seconds(size) + _PIXEL_SECONDS[self.window] * size for size in sizes)
        return Demand(each, distinct_keys(subject, self.keys or KEYS), "keys", bool(self.keys))

    def steps(self, subject: SchemeSubject, plan: Allowance) -> Iterator[Step]:
        for label, image, trials, share in runs(self, self.pictures, subject, plan):
            yield Step(functools.partial(measure, label, image, self.window, trials, self.key), share)

    def results(self, subject: SchemeSubject, outcomes: list[ImageTrials]) -> Iterator[Result]:
        def judged(name: str, size: int) -> bool:
            return _promised(BY_NAME[name], subject) and enough_blocks(subject, size)

        notes = _note_on_few_keys(subject, self.keys or KEYS)
        for label in self.pictures.taken_by(subject):
            yield from (replace(row, notes=notes) for row in rows(subject, label, *joined(outcomes, label), judged))


def rows(
    subject: Subject, label: str, tables: Mapping[str, Floats], known: ImageContext, judged: Callable[[str, int], bool]
) -> Iterator[Result]:
    """Yield one image's rows, and say what its shape rules out. `judged` takes a metric's name and a channel's size."""
    for name, table in tables.items():
        metric = BY_NAME[name]
        if metric.aligned and not known.aligned:
            reason = "a ciphertext of another size cannot be compared with its image pixel by pixel"
            yield Result(name, input=label, left_out=reason)
            continue
        if np.isnan(table).all() and known.plains["all"].planes[0].size < metric.least and not subject.baseline:
            yield Result(name, input=label, left_out=f"{label} has fewer than {metric.least:,} pixels")
        for (channel, plain), column in zip(known.plains.items(), table.T, strict=True):
            if (values := column[~np.isnan(column)]).size:
                size, of_plain = plain.planes.size, known.plain_values.get((name, channel), math.nan)
                detail = ImageDetail(of_plain, size, known.before, known.after, _spread(metric, plain))
                row = Result(name, input=label, channel=channel, detail=detail)
                yield (row := of_metric(row, values, plain, judge=judged(name, size)))
                if name in ("npcr", "uaci"):
                    yield _passed(row, values, size)


def of_whole(function: Function, image: ByteArray, trials: Trials) -> list[Result]:
    """Measure and test a whole image's metrics. Those of a changed pixel are left out if the scheme has no nonce."""
    experiment = ImageExperiment(image, PAIRS, trials)
    names = [name for name in REPORTED if BY_NAME[name].needs in ("", "key") or function.nonce_size]
    tables = experiment.measure(function, trials, [name for name in names if not BY_NAME[name].fetches]).items()
    defined = ((name, table[~np.isnan(table[:, 0]), 0]) for name, table in tables)
    return [of_metric(Result(name), values, experiment.plains[0]) for name, values in defined if values.size]


def of_metric(row: Result, values: Floats, plain: Plain, *, judge: bool = True) -> Result:
    """Fill in a metric's row from its value in each trial."""
    metric = BY_NAME[row.check]
    row = tested(row, values, metric.law(plain), judge=judge)
    row = summed(row, np.nan_to_num(metric.shown(values), nan=math.inf, posinf=math.inf))
    ideal = float(metric.shown(np.array(row.ideal)))
    severity = Severity.WEAKNESS if metric.needs == "key" else Severity.BREAK
    summary = f"{row.value:.5g} (ideal {ideal:.5g})"
    return replace(row, ideal=ideal, looks_for=metric.looks_for, summary=summary, severity=severity)


def tested(row: Result, values: Floats, law: Law | None, *, judge: bool = True) -> Result:
    """Fill in a row from its trials and their law. Unless it is to be judged, it gets the ideal but no p-value."""
    row = summed(row, values)
    return replace(row, ideal=law.mean, p=law.p(row.value, row.n) if judge else math.nan) if law else row


def summed(row: Result, values: Floats) -> Result:
    sd = float(values.std(ddof=1)) if values.size > 1 and np.isfinite(values).all() else math.nan
    return replace(row, value=float(values.mean()), sd=sd, n=values.size)


def distinct_keys(subject: SchemeSubject, wanted: int) -> int:
    """Limit the trials to a number in which a key and nonce seldom repeat, since a repeat is no new evidence."""
    keys = math.prod(secret.choices for secret in subject.secrets) if subject.secrets else 1 << 8 * subject.key_size
    return min(wanted, math.isqrt(keys << 8 * (subject.nonce_size + subject.in_blocks)))


def enough_blocks(subject: SchemeSubject, size: int) -> bool:
    """Say whether an image of `size` bytes is too short to show that a counter's blocks never repeat."""
    return not subject.in_blocks or LEVELS**subject.block_size >= 100 * size


def runs(
    check: Check, pictures: Pictures, subject: SchemeSubject, plan: Allowance
) -> Iterator[tuple[str, ByteArray, Trials, float]]:
    """Split a check's trials on each image into runs of a few seconds, each with its share of the work."""
    taken = pictures.taken_by(subject)
    most = 2 ** max(0, math.floor(math.log2(_STEP_SECONDS * len(taken) / check.demand(subject).seconds)))
    for label, image in taken.items():
        trials = trials_of(image, plan)
        yield from ((label, image, run, run.count / plan.units / len(taken)) for run in changes.runs(trials, most))


def trials_of(image: ByteArray, plan: Allowance) -> Trials:
    return Trials(plan.seed, f"evaluate/images/{hashlib.sha256(image.tobytes()).hexdigest()}", plan.units)


def joined(outcomes: Sequence[ImageTrials], label: str) -> tuple[dict[str, Floats], Any]:
    """Join one image's outcomes: each metric's table over all trials, and what the first step has to show."""
    first, *_ = own = [outcome for outcome in outcomes if outcome.label == label]
    return {name: np.concatenate([each.values[name] for each in own]) for name in first.values}, first.shown


def small(image: ByteArray) -> ByteArray:
    step = -(-max(image.shape) // _SHOWN_SIDE)
    return image[:, ::step, ::step]


def measure(
    label: str, image: ByteArray, window: str, trials: Trials, key: GivenKey | None, function: Function
) -> ImageTrials:
    """Run some trials on one image, under `key` if there is one. A larger ciphertext is measured whole."""
    cipher, trials = as_image_cipher(function), given_key.keyed(trials, function, key)
    experiment = prepared(image, shape := cipher.ciphertext_shape(image.shape), trials, window)
    cipher = cipher if shape == image.shape else WholeCiphertexts(cipher, image.shape)
    values = experiment.measure(cipher, trials, REPORTED)
    return ImageTrials(label, values, None if trials.first else context(experiment, image, experiment.example(cipher)))


def prepared(image: ByteArray, shape: tuple[int, ...], trials: Trials, window: str) -> ImageExperiment:
    """Prepare the experiment for ciphertexts of this shape."""
    experiment = ImageExperiment(np.resize(image, shape), PAIRS, trials, window, by_channel=True)
    experiment.plain_shape = image.shape
    return experiment


def context(experiment: ImageExperiment, image: ByteArray, example: ByteArray) -> ImageContext:
    noise = experiment.ssim_of_noise(replace(experiment.trials, count=NOISE_IMAGES)).T
    plains = (plain._replace(noise=own) for plain, own in zip(experiment.plains, noise, strict=True))
    aligned = image.shape == example.shape
    own = experiment if aligned else prepared(image, image.shape, experiment.trials, experiment.plains[0].window)
    described = own.describe(image, REPORTED).items()
    values = {(name, each): float(row[0, index]) for name, row in described for index, each in enumerate(own.channels)}
    shown = Shown.of(own, image), Shown.of(experiment, example)
    return ImageContext(dict(zip(experiment.channels, plains, strict=True)), values, *shown, aligned)


def _spread(metric: Metric, plain: Plain) -> float:
    law = metric.law(plain)
    return float(np.ptp(metric.shown(np.array([law.mean, law.mean + law.sd])))) if law else math.nan


def _promised(metric: Metric, subject: SchemeSubject) -> bool:
    """Say whether the scheme's kind promises the ideal. With no new nonce, a keystream changes only the one pixel."""
    lone_keystream = subject.has_keystream and not subject.nonce_size
    return metric.needs != "pixel-same-nonce" and not (metric.needs == "pixel" and lone_keystream)


def _passed(row: Result, values: Floats, size: int) -> Result:
    """Make the row that counts the keys within the critical values."""
    low, high = critical(row.check, size)
    share = 100 * float(np.mean((low <= values) & (values <= high)))
    return replace(row, check=f"{row.check}-passed", value=share, sd=math.nan, ideal=100 * (1 - ALPHA), p=math.nan)


def _note_on_few_keys(subject: SchemeSubject, wanted: int) -> tuple[str, ...]:
    if not subject.key_size and not subject.nonce_size:
        return ("It has no secret, so anyone can decrypt. Each image has only one ciphertext, and so one trial.",)
    keys = distinct_keys(subject, wanted)
    return (f"Its keys are so short that more than {counted(keys, 'trial')} would repeat.",) if keys < wanted else ()
