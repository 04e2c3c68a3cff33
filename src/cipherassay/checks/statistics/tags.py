"""Experiments on a MAC's tags. Each yields its trials batch by batch, as one array for each statistic."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special

from cipherassay.checks.statistics import changes
from cipherassay.checks.statistics.changes import Nonce
from cipherassay.interface import Mac
from cipherassay.schemes.builtin.base import DynamicMac
from cipherassay.stats import ideal
from cipherassay.stats.ideal import LEVELS, Distribution
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

Batch: TypeAlias = dict[str, NDArray[Any]]
Change: TypeAlias = Literal["message", "key", "dynamic-key", "block"]
"""What differs between two tags: the lowest bit of a random byte of one of three inputs, or a block of the message."""

BLOCK_BYTES = 32
WORKING_BYTES = 32 * LEVELS  # for each tag, a few arrays with a number for each byte value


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


def random_tags(mac: Mac, trials: Trials, message_size: int) -> Iterator[Batch]:
    """One tag for each trial, with its own key, fresh nonce and message. Entropy is that of the first 256 bytes."""
    for batch in trials.batches(message_size + WORKING_BYTES):
        tags = mac.tag_many(*changes.keys_and_nonces(mac, batch), batch.rows("message", message_size))
        head = tags[:, :LEVELS]
        yield {
            "byte": tags,
            "digit": hex_digits(tags),
            "distinct_bytes": np.count_nonzero(_byte_counts(tags), axis=1),
            "entropy": special.entr(_byte_counts(head) / head.shape[1]).sum(axis=1) / np.log(2),
        }


def applies(mac: Mac, change: Change, nonce: Nonce = "fixed") -> bool:
    """Whether the MAC has the input that the experiment changes."""
    has_input = {"key": mac.key_size > 0, "dynamic-key": isinstance(mac, DynamicMac)}.get(change, True)
    return has_input and (nonce == "fixed" or (mac.nonce_size > 0 and change != "dynamic-key"))


def sensitivity(mac: Mac, trials: Trials, message_size: int, change: Change, nonce: Nonce = "fixed") -> Iterator[Batch]:
    """How much the tag changes."""
    for batch in trials.batches(2 * message_size + WORKING_BYTES):
        before, after = tag_pairs(mac, batch, message_size, change, nonce)
        yield {"differing_bits": changes.differing_bits(before, after), "equal_bytes": (before == after).sum(axis=1)}


def tag_pairs(
    mac: Mac, trials: Trials, message_size: int, change: Change, nonce: Nonce = "fixed"
) -> tuple[ByteArray, ByteArray]:
    """Each trial's tag before and after the change."""
    messages = trials.rows("message", message_size)
    if change == "dynamic-key":
        assert isinstance(mac, DynamicMac)
        keys = changes.dynamic_keys(mac, trials)
        flipped = changes.flip_bit(keys, trials, lowest=True)
        return _tags_under(mac, keys, messages), _tags_under(mac, flipped, messages)
    keys, nonces = changes.keys_and_nonces(mac, trials)
    before = mac.tag_many(keys, nonces, messages)
    if change == "key":
        keys = changes.flip_bit(keys, trials, lowest=True)
    elif change == "message":
        messages = changes.flip_bit(messages, trials, lowest=True)
    else:
        messages = changes.replace_block(messages, trials, min(BLOCK_BYTES, message_size))
    return before, mac.tag_many(keys, changes.second_nonces(mac, trials, nonce), messages)


def tally(batches: Iterable[Batch]) -> dict[str, Distribution]:
    """Each statistic's sample over all the batches, in memory that does not grow with their number."""
    samples: dict[str, Distribution] = {}
    for batch in batches:
        for statistic, values in batch.items():
            sample = Distribution.of(*np.unique(values, return_counts=True))
            samples[statistic] = samples[statistic] | sample if statistic in samples else sample
    return samples


def hex_digits(tags: ByteArray) -> ByteArray:
    """In the order in which they are written."""
    return np.stack([tags >> 4, tags & 15], axis=-1).reshape(*tags.shape[:-1], -1)


def _byte_counts(rows: ByteArray) -> NDArray[np.intp]:
    places = rows + LEVELS * np.arange(len(rows))[:, None]
    return np.bincount(places.ravel(), minlength=LEVELS * len(rows)).reshape(-1, LEVELS)


def _tags_under(mac: DynamicMac, dynamic_keys: ByteArray, messages: ByteArray) -> ByteArray:
    pairs = zip(dynamic_keys, messages, strict=True)
    return buffers.stack([mac.prepare_dynamic(key).tag(message) for key, message in pairs], mac.tag_size)
