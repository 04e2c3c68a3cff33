"""The tables and figures of tags, digests and single blocks."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cipherassay.checks.metrics.tags import MESSAGE_BYTES, Sample
from cipherassay.engine.result import Result
from cipherassay.report import style
from cipherassay.report.export import Item
from cipherassay.report.report import Report
from cipherassay.report.sections import cells
from cipherassay.report.sections.image_figures import TALLEST, scatter
from cipherassay.stats.ideal import Distribution
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import counted, listed, shown_p

_TAG_TABLES = {
    "tags": (
        "Single outputs",
        "Statistics of single outputs, each from random inputs",
        {
            "histogram": "Byte value",
            "hex-digits": "Hex digit",
            "distinct-bytes": "Distinct bytes",
            "entropy": "Entropy (bits)",
            "tag-entropy": "Entropy (bits)",
        },
    ),
    "sensitivity": (
        "Sensitivity",
        "The percentage of output bits that change with one bit of the message or key, or with 32 bytes of the message",
        {
            "message-sensitivity": "Message bit",
            "message-sensitivity-fresh-nonce": "Message bit, fresh nonce",
            "key-sensitivity": "Key bit",
            "block-sensitivity": "Message block",
        },
    ),
    "equal-bytes": (
        "Unchanged bytes",
        "The number of output bytes that stay in their place when the message or the key changes",
        {
            "message-equal-bytes": "Message bit",
            "message-equal-bytes-fresh-nonce": "Message bit, fresh nonce",
            "key-equal-bytes": "Key bit",
            "block-equal-bytes": "Message block",
        },
    ),
}
_COUNTED = {
    "distinct-bytes": "Repeated in an output",
    "message-equal-bytes": "Unchanged by a message bit",
    "key-equal-bytes": "Unchanged by a key bit",
}
_COUNTS = 4
_LAWS = {
    "output-laws": (
        "Single outputs beside the ideal",
        "Statistics of single outputs. The black line is the law of an ideal function.",
        {"hex-digits": "hex digit", "distinct-bytes": "distinct bytes", "entropy": "entropy (bits)"},
    ),
    "sensitivity-laws": (
        "Sensitivity beside the ideal",
        "The percentage of output bits that change with each input. The black line is the law of an ideal function.",
        {
            "message-sensitivity": "message bit (%)",
            "key-sensitivity": "key bit (%)",
            "block-sensitivity": "message block (%)",
        },
    ),
}
_MOST_BARS, _VISIBLE = 40, 1e-4
_MOST_ROWS, _MOST_COLUMNS = 5, 4  # of panels in a figure


def items(report: Report) -> Iterator[Item]:
    if results := [each for each in report.results if isinstance(each.detail, Sample)]:
        yield from _tables(report, results)
        yield from _figures(results)


def _tables(report: Report, results: list[Result]) -> Iterator[Item]:
    """Yield the tables of tags. Each scheme has its own row and ideal, since ideals depend on a tag's length."""
    subjects: Any = [each for each in report.subjects if any(result.scheme == each.name for result in results)]
    fixed = [each.name for each in subjects if each.tag_size and MESSAGE_BYTES not in each.lengths]
    with_nonce = listed(each.name for each in subjects if each.nonce_size)
    trials = counted(results[0].units, "trial")
    how = cells.caption(
        f"Messages have {MESSAGE_BYTES} bytes." if any(each.tag_size for each in subjects) else "",
        f"Those of {listed(fixed)} have another length, since that one is refused." if fixed else "",
        "An AEAD takes them as associated data." if any(each.tag_size and each.encrypts for each in subjects) else "",
        "A block cipher encrypts one block." if any(each.in_blocks for each in subjects) else "",
        "Each trial has its own random key." if any(each.key_size for each in subjects) else "",
        f"The nonces of {with_nonce} are random." if with_nonce else "",
    )
    compared = "Two compared outputs share their nonce, unless it is called fresh." if with_nonce else ""
    for name, (title, caption, checks) in _TAG_TABLES.items():
        if chosen := [each for check in checks for each in results if each.check == check]:
            lines = [[checks[each.check], each.scheme, *_numbers(each), each.verdict] for each in chosen]
            header = ["Check", "Scheme", "Mean ± sd", "Min", "Max", "Ideal", "p", "Verdict"]
            over = f"Mean ± standard deviation over {trials}."
            table = cells.without_empty_columns([header, *lines])
            nonces = compared if "key-sensitivity" in checks or "key-equal-bytes" in checks else ""
            text = cells.caption(f"{caption}.", how, nonces, over, cells.CORRECTED if "p" in table[0] else "")
            yield Item(name, title, text, table, grouped=True)
    sizes = {each.name: each.tag_size or each.block_size for each in subjects}
    chosen = [each for check in _COUNTED for each in results if each.check == check]
    lines = [[_COUNTED[each.check], each.scheme, *_shares(each, sizes[each.scheme])] for each in chosen]
    caption = f"The percentage of {trials} with so many repeated or unchanged bytes, and in brackets the ideal."
    caption = cells.caption(caption, how, compared)
    header = ["Bytes", "Scheme", *map(str, range(_COUNTS)), f"≥ {_COUNTS}"]
    yield Item("byte-counts", "Repeated and unchanged bytes", caption, [header, *lines], grouped=True)


def _numbers(result: Result) -> list[str]:
    extremes = (f"{value:.4g}" for value in (result.detail.tally.min, result.detail.tally.max))
    spread = "" if math.isnan(result.sd) else f" ± {result.sd:.3f}"
    return [cells.fixed(result.value, 3) + spread, *extremes, cells.fixed(result.ideal, 3), shown_p(result.p)]


def _shares(result: Result, size: int) -> list[str]:
    """Return the percentage of trials with each count of bytes, and the ideal one in brackets."""
    shares = []
    for each in (result.detail.tally, result.detail.law):
        counts = size - each.values if result.check == "distinct-bytes" else each.values
        shares.append(100 * np.bincount(counts.clip(max=_COUNTS).astype(int), each.shares, _COUNTS + 1))
    return [f"{ours:.2f} ({ideal:.2f})" for ours, ideal in zip(*shares, strict=True)]


def _figures(results: list[Result]) -> Iterator[Item]:
    found: dict[str, dict[str, Any]] = {}
    for each in results:
        found.setdefault(each.scheme, {})[each.check.removeprefix("tag-")] = each.detail
    for name, (title, caption, labels) in _LAWS.items():
        shown = {check: text for check, text in labels.items() if any(check in each for each in found.values())}
        caption += f" Each panel has {counted(results[0].units, 'trial')}."
        for number, first in enumerate(range(0, len(found), _MOST_ROWS), 1):
            some = dict(list(found.items())[first : first + _MOST_ROWS])
            yield Item(name + (f"-{number}" if first else ""), title, caption, partial(_laws, some, shown))
    pairs = {scheme: pair for scheme, each in found.items() if (pair := each["histogram"].pairs).shape[1] == 2}
    if pairs:
        shown_outputs = counted(max(map(len, pairs.values())), "output")
        caption = f"The second byte against the first, in {shown_outputs}. An ideal function fills the square evenly."
        yield Item("recurrence", "Recurrence", caption, partial(_recurrence, pairs))


def _laws(found: Mapping[str, Mapping[str, Sample]], labels: Mapping[str, str]) -> Figure:
    """Draw a row of panels for each scheme, and a column for each check that has a label."""
    figure, axes = style.grid(len(found), len(labels), height=0.3 + 1.15 * len(found))
    for row, (scheme, samples) in zip(axes, found.items(), strict=True):
        for axis, check in zip(row, labels, strict=True):
            if check in samples:
                _beside_law(axis, samples[check].tally, samples[check].law, style.colour(scheme))
                axis.set_xlabel(labels[check])
            else:
                axis.set_axis_off()
        row[0].set_title(style.text(scheme), loc="left")
        row[0].set_ylabel("share")
    return figure


def _recurrence(pairs: Mapping[str, ByteArray]) -> Figure:
    columns = min(len(pairs), _MOST_COLUMNS)
    rows = math.ceil(len(pairs) / columns)
    figure, axes = style.grid(rows, columns, height=min(TALLEST, rows * min(2.6, 0.7 + 4 / columns)), sharey=True)
    for axis, (scheme, pair) in zip(axes.flat, pairs.items(), strict=False):
        scatter(axis, pair.T, style.colour(scheme))
        axis.set(title=style.text(scheme, 60 // max(2, columns)), xlabel="first byte")
        axis.set_aspect("equal" if rows == 1 else "auto")  # rows of squares would overlap their labels
    for axis in axes.flat[len(pairs) :]:
        axis.set_axis_off()
    for axis in axes[:, 0]:
        axis.set_ylabel("second byte")
    return figure


def _beside_law(axis: Any, tally: Distribution, law: Distribution, colour: str) -> None:
    """Draw a sample over its law. Bars span whole steps of the law, or it would look ragged."""
    likely = np.r_[tally.values, law.values[law.shares > _VISIBLE]]
    low, high = likely.min(), likely.max()
    step = float(np.median(np.diff(law.values))) if len(law.values) > 1 else 1.0  # a single byte has only one entropy
    width = step * max(1, np.ceil((high - low) / step / _MOST_BARS))
    if not np.allclose(np.diff(law.values), step):  # entropy, whose likely values lie far apart
        step = width = max((high - low) / 16, step)
    edges = np.arange(low - step / 2, high + width, width)
    axis.stairs(np.histogram(tally.values, edges, weights=tally.shares)[0], edges, fill=True, color=colour, alpha=0.75)
    axis.stairs(np.histogram(law.values, edges, weights=law.shares)[0], edges, **style.IDEAL)
    axis.locator_params("x", nbins=5, integer=step == 1)
    axis.locator_params("y", nbins=3)
