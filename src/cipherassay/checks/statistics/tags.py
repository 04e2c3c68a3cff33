"""Statistics of tags and digests. An experiment yields its trials batch by batch, as an array for each statistic."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special

from cipherassay.checks.check import Check, Result, Severity
from cipherassay.checks.statistics import changes
from cipherassay.checks.statistics.changes import Nonce
from cipherassay.checks.statistics.sample import Sample
from cipherassay.schemes.function import Function
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import LEVELS, Distribution
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

Batch: TypeAlias = dict[str, NDArray[Any]]
Change: TypeAlias = Literal["message", "key", "dynamic-key", "block"]
"""What differs between two tags: the lowest bit of a random byte of one of three inputs, or a block of the message."""

BLOCK_BYTES = 32
WORKING_BYTES = 32 * LEVELS  # for each tag, a few arrays with a number for each byte value


TRIALS = 128
"""For each unit of effort."""
_NAMES = {
    "byte": ("histogram", "uneven frequencies of byte values"),
    "digit": ("hex-digits", "uneven frequencies of hex digits"),
    "distinct_bytes": ("distinct-bytes", "an unusual number of different bytes in a tag"),
    "entropy": ("entropy", "unusual entropy, in bits, of a tag"),
    "differing_bits": ("{}-sensitivity", "an unusual percentage of output bits changed by one {} bit"),
    "equal_bytes": ("{}-equal-bytes", "an unusual number of output bytes left alone by one {} bit"),
}


@dataclass(frozen=True)
class TagStatistics(Check):
    """Of single tags, or with a `change`, of how much they change."""

    change: Change | None = None
    nonce: Nonce = "fixed"
    message_size: int = 64
    name = "tag-statistics"

    def applies(self, function: Function) -> bool:
        has_input = {"key": function.key_size, "dynamic-key": function.inner}.get(self.change or "", True)
        has_nonce = self.nonce == "fixed" or (function.nonce_size and self.change != "dynamic-key")
        return bool(function.tag_size and has_input and has_nonce)

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        return self.measure(function, Trials(seed, label or self.name, TRIALS * effort))

    def batches(self, function: Function, trials: Trials) -> Iterator[Batch]:
        """The statistics of every trial."""
        if self.change is None:
            return random_tags(function, trials, self.message_size)
        return sensitivity(function, trials, self.message_size, self.change, self.nonce)

    def tallies(self, function: Function, trials: Trials) -> dict[str, Distribution]:
        return tally(self.batches(function, trials))

    def measure(self, function: Function, trials: Trials) -> list[Result]:
        """`run`, for an exact number of trials."""
        severity = Severity.under_one_nonce(function) if self.change and self.nonce == "fixed" else Severity.BREAK
        if self.change in ("key", "dynamic-key"):
            severity = Severity.WEAKNESS
        results = []
        for statistic, sample in self.tallies(function, trials).items():
            p = significance.p_fit(sample, ideal_law := law(statistic, function.tag_size))
            name, looks_for = (text.format(self.change) for text in _NAMES[statistic])
            result = Sample(statistic, sample, ideal_law).result(name, looks_for, p, severity)
            results.append(replace(result, summary="the tag is too short") if math.isnan(p) else result)
        return results


def law(statistic: str, tag_size: int) -> Distribution:
    """What an ideal MAC gives for a statistic of `random_tags` or of `sensitivity`."""
    return {
        "byte": lambda: ideal.uniform(LEVELS),
        "digit": lambda: ideal.uniform(16),
        "distinct_bytes": lambda: ideal.distinct_bytes(tag_size),
        "entropy": lambda: ideal.byte_entropy(min(tag_size, LEVELS)),
        "differing_bits": lambda: ideal.differing_bits(8 * tag_size),
        "equal_bytes": lambda: ideal.equal_bytes(tag_size),
    }[statistic]()


def random_tags(mac: Function, trials: Trials, message_size: int) -> Iterator[Batch]:
    """One tag for each trial, with its own key, fresh nonce and message. Entropy is that of the first 256 bytes."""
    for batch in trials.batches(message_size + WORKING_BYTES):
        tags = mac.tags(*changes.keys_and_nonces(mac, batch), batch.rows("message", message_size))
        counts, size = _byte_counts(tags), min(tags.shape[1], LEVELS)
        head = counts if size == tags.shape[1] else _byte_counts(tags[:, :size])
        yield {
            "byte": tags,
            "digit": hex_digits(tags),
            "distinct_bytes": np.count_nonzero(counts, axis=1),
            "entropy": special.entr(np.arange(size + 1) / size).take(head).sum(axis=1) / np.log(2),
        }


def sensitivity(
    mac: Function, trials: Trials, message_size: int, change: Change, nonce: Nonce = "fixed"
) -> Iterator[Batch]:
    """How much the tag changes."""
    for batch in trials.batches(2 * message_size + WORKING_BYTES):
        before, after = tag_pairs(mac, batch, message_size, change, nonce)
        yield {"differing_bits": changes.differing_bits(before, after), "equal_bytes": (before == after).sum(axis=1)}


def tag_pairs(
    mac: Function, trials: Trials, message_size: int, change: Change, nonce: Nonce = "fixed"
) -> tuple[ByteArray, ByteArray]:
    """Each trial's tag before and after the change."""
    messages = trials.rows("message", message_size)
    if change == "dynamic-key":
        assert mac.inner
        keys = mac.inner_keys(*changes.keys_and_nonces(mac, trials))
        flipped = changes.flip_bit(keys, trials, lowest=True)
        return mac.inner.tags(keys, b"", messages), mac.inner.tags(flipped, b"", messages)
    keys, nonces = changes.keys_and_nonces(mac, trials)
    before = mac.tags(keys, nonces, messages)
    if change == "key":
        keys = changes.flip_bit(keys, trials, lowest=True)
    elif change == "message":
        messages = changes.flip_bit(messages, trials, lowest=True)
    else:
        messages = changes.replace_block(messages, trials, min(BLOCK_BYTES, message_size))
    return before, mac.tags(keys, changes.second_nonces(mac, trials, nonce), messages)


def tally(batches: Iterable[Batch]) -> dict[str, Distribution]:
    """Each statistic's sample over all the batches, in memory that does not grow with their number."""
    return ideal.merged({name: _tally(values) for name, values in batch.items()} for batch in batches)


def _tally(values: NDArray[Any]) -> Distribution:
    if values.dtype == np.uint8:
        return Distribution.of(np.arange(LEVELS), np.bincount(values.ravel(), minlength=LEVELS))
    return Distribution.of(*np.unique(values, return_counts=True))


def hex_digits(tags: ByteArray) -> ByteArray:
    """In the order in which they are written."""
    return np.stack([tags >> 4, tags & 15], axis=-1).reshape(*tags.shape[:-1], -1)


def _byte_counts(rows: ByteArray) -> NDArray[np.intp]:
    places = rows + LEVELS * np.arange(len(rows))[:, None]
    return np.bincount(places.ravel(), minlength=LEVELS * len(rows)).reshape(-1, LEVELS)
