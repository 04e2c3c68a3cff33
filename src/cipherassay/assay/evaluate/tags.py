"""The statistics of tags, of digests, and of a block cipher's single blocks."""

import functools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.subjects import MESSAGE_BYTES, Participant, Step, for_tags
from cipherassay.checks.statistics import changes
from cipherassay.checks.statistics.changes import Nonce
from cipherassay.checks.statistics.tags import Change, TagStatistics
from cipherassay.schemes.function import Function
from cipherassay.stats.means import Percentage, p_fit
from cipherassay.stats.significance import p_any
from cipherassay.support.trials import Trials

_EXPERIMENTS: tuple[tuple[Change | None, Nonce], ...] = (
    (None, "fixed"),
    ("message", "fixed"),
    ("message", "fresh"),
    ("key", "fixed"),
    ("block", "fixed"),
)
_LEAST_BLOCK = 4  # two outputs of a permutation are never equal, which shows on smaller blocks
_PAIRS_SHOWN = 1000


def steps(subject: Participant, keys: int, seed: int) -> Iterator[Step]:
    for change, nonce in _EXPERIMENTS if keys else ():
        task = functools.partial(_measure, subject, change, nonce, Trials(seed, "evaluate/tags", keys))
        yield Step(subject, ("tags", change, nonce, keys, seed), task, 2 * keys * subject.costs["call"])
    if keys and subject.in_blocks and subject.invertible:
        trials = Trials(seed, "evaluate/blocks", min(keys, _PAIRS_SHOWN))
        yield Step(subject, ("tags", "round-trip", trials.count, seed), functools.partial(_round_trip, trials))


def entries(subject: Participant, outcomes: list[list[dict[str, Any]]], *, beside_images: bool) -> Iterator[ResultRow]:
    """Beside images, `entropy` is theirs."""
    for found in (found for outcome in outcomes for found in outcome):
        entry = ResultRow(subject.name, **found["row"])
        yield replace(entry, check="tag-entropy") if beside_images and entry.check == "entropy" else entry


def _measure(
    subject: Participant, change: Change | None, nonce: Nonce, trials: Trials, whole: Function
) -> list[dict[str, Any]]:
    function = for_tags(subject, whole)
    check = TagStatistics(change, nonce, function.tag_size if subject.in_blocks else MESSAGE_BYTES)
    if not check.applies(function) or (subject.in_blocks and change == "block"):
        return []
    # A one-time MAC promises nothing of two tags under one key, or under two related keys.
    promised = not (change and subject.one_time) and not (subject.in_blocks and subject.block_size < _LEAST_BLOCK)
    found = []
    for result in check.measure(function, trials):
        sample = result.detail
        p = p_fit(sample.tally, sample.law)
        if result.check.endswith("sensitivity"):  # the mean alone has an exact test, however few the keys
            p = p_any([p, Percentage(8 * function.tag_size, 1 / 2).p(result.value, result.n)])
        row = {name: getattr(result, name) for name in ("value", "sd", "n", "ideal")}
        row |= {"p": p if promised else math.nan, "excused": not result.severity.fails}
        row["check"] = result.check + ("-fresh-nonce" if nonce == "fresh" else "")
        laws = {
            name: np.array([each.values, each.shares]) for name, each in (("tally", sample.tally), ("law", sample.law))
        }
        found.append({"row": row, **laws})
    if change is None:
        first = Trials(trials.seed, trials.label, min(trials.count, _PAIRS_SHOWN))
        shown = function.tags(*changes.keys_and_nonces(function, first), first.rows("message", check.message_size))
        found[0]["pairs"] = shown[:, :2]
    return found


def _round_trip(trials: Trials, function: Function) -> list[dict[str, Any]]:
    (keys, nonces), blocks = changes.keys_and_nonces(function, trials), trials.rows("message", function.block_size)
    restored = 100 * float(np.mean(function.inverse(keys, nonces, function(keys, nonces, blocks))[0] == blocks))
    row = {"check": "round-trip", "value": restored, "n": trials.count, "ideal": 100.0}
    return [{"row": row | {"verdict": "pass" if restored == 100 else "fail"}}]
