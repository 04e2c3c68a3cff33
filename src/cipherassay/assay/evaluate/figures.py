"""An evaluation's figures."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cipherassay.assay.evaluate.result import Outcomes
from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.checks.statistics import pixels
from cipherassay.checks.statistics.channels import CHANNELS
from cipherassay.report import style
from cipherassay.report.export import Item
from cipherassay.stats.ideal import LEVELS, PEAK, Floats
from cipherassay.support.buffers import ByteArray

_LAWS = {
    "output-laws": (
        "Single outputs beside the ideal",
        "Statistics of single outputs. The black line is the law of an ideal function.",
        {"hex-digits": "hex digit", "distinct-bytes": "distinct bytes", "entropy": "entropy (bits)"},
    ),
    "sensitivity-laws": (
        "Sensitivity beside the ideal",
        "The percentage of output bits that change. The black line is the law of an ideal function.",
        {
            "message-sensitivity": "with a message bit (%)",
            "key-sensitivity": "with a key bit (%)",
            "block-sensitivity": "with a message block (%)",
        },
    ),
}
_MOST_BARS, _VISIBLE = 40, 1e-4
_CHANNEL_COLOURS = {1: ["#333333"], 3: ["#CC3311", "#117733", "#0072B2"]}
_LONGEST_NAME = 30


def of_tags(result: Outcomes) -> Iterator[Item]:
    found = {
        subject.name: {each["row"]["check"]: each for outcome in outcomes for each in outcome}
        for subject in result.subjects
        if (outcomes := result.measured.get(("tags", subject.name)))
    }
    if not any(subject.name in found for subject in result.own):
        return
    for name, (title, caption, labels) in _LAWS.items():
        shown = {check: label for check, label in labels.items() if any(check in each for each in found.values())}
        figure, axes = style.grid(len(found), len(shown), height=0.3 + 1.25 * len(found))
        for row, (scheme, samples) in zip(axes, found.items(), strict=True):
            for axis, check in zip(row, shown, strict=True):
                if check in samples:
                    _beside_law(axis, samples[check]["tally"], samples[check]["law"], style.colour(scheme))
                    axis.set_xlabel(shown[check])
                else:
                    axis.set_axis_off()
            row[0].set_title(_label(scheme), loc="left")
            row[0].set_ylabel("share")
        yield Item(name, title, caption, figure)
    pairs = {scheme: pair for scheme, each in found.items() if (pair := each["histogram"]["pairs"]).shape[1] == 2}
    if pairs:
        figure, (row,) = style.grid(1, len(pairs), height=min(3, 0.5 + 6 / len(pairs)), sharey=True)
        for axis, (scheme, pair) in zip(row, pairs.items(), strict=True):
            _scatter(axis, pair.T, style.colour(scheme))
            axis.set(title=_label(scheme), xlabel="first byte")
        row[0].set_ylabel("second byte")
        caption = "Each output's second byte against its first. An ideal function fills the square evenly."
        yield Item("recurrence", "Recurrence", caption, figure)


def of_images(result: Outcomes) -> Iterator[Item]:
    for number, label in enumerate(result.images, 1):
        stem = f"{number}-{re.sub('[^A-Za-z0-9]+', '-', label)[:40]}".strip("-")
        outcomes = {each: result.measured.get(("images", each.name, label), []) for each in result.own}
        shown = [(each.name, outcome["shown"]) for each in outcomes for outcome in outcomes[each] if "shown" in outcome]
        if not shown:
            continue
        shown.insert(0, ("plain", result.measured["plain", label][0]["shown"]))
        caption = f"The image {label} and its ciphertext, with their histograms."
        yield Item(f"histograms-{stem}", f"Histograms of {label}", caption, _histograms(shown))
        channel = " in the red channel" if len(result.images[label]) > 1 else ""
        caption = f"Adjacent pixels of {label}{channel}, before and after encryption."
        yield Item(f"correlation-{stem}", f"Adjacent pixels of {label}", caption, _correlations(shown))
        yield from _recoveries(stem, label, outcomes)


def _recoveries(stem: str, label: str, outcomes: dict[Participant, list[Any]]) -> Iterator[Item]:
    for number, (subject, steps) in enumerate(outcomes.items(), 1):
        for cases in (step["recovered"] for step in steps if "recovered" in step):
            if sum(len(pair) == 2 for pair in cases.values()) < 2:
                continue  # an AEAD refuses them all
            figure, axes = style.grid(2, len(cases), height=2.3)
            for column, (case, pair) in zip(axes.T, cases.items(), strict=True):
                for axis, image in zip(column, (*pair, None), strict=False):
                    _picture(axis, image)
                column[0].set_title(_label(case.replace("-", " ")))
            axes[0, 0].set_ylabel("ciphertext")
            axes[1, 0].set_ylabel("decrypted")
            caption = f"What {subject.name} recovers of {label}: with the right key, a wrong one, and after damage."
            name = f"recovery-{stem}-{number}" if len(outcomes) > 1 else f"recovery-{stem}"
            yield Item(name, f"Recovery of {label}", caption, figure)


def _histograms(shown: Sequence[tuple[str, dict[str, Any]]]) -> Figure:
    figure, axes = style.grid(len(shown), 2, height=1.8 * len(shown), width_ratios=[1, 2.6])
    for (left, right), (name, each) in zip(axes, shown, strict=True):
        _picture(left, each["image"])
        left.set_title(_label(name))
        counts = each["histograms"]
        for plane, colour, channel in zip(counts, _CHANNEL_COLOURS[len(counts)], CHANNELS[1:], strict=False):
            right.stairs(plane, np.arange(LEVELS + 1) - 0.5, color=colour, fill=len(counts) == 1, label=channel)
        right.set(xlim=(-2, PEAK + 2), ylim=(0, 1.25 * counts.max()), ylabel="pixels")
        if len(counts) > 1:
            right.legend(ncols=3, loc="upper right")
    axes[-1, 1].set_xlabel("value")
    return figure


def _correlations(shown: Sequence[tuple[str, dict[str, Any]]]) -> Figure:
    figure, axes = style.grid(len(shown), len(pixels.DIRECTIONS), height=2.2 * len(shown), sharex=True, sharey=True)
    for row, (name, each) in zip(axes, shown, strict=True):
        for axis, (direction, pairs) in zip(row, each["pairs"].items(), strict=True):
            _scatter(axis, pairs, style.colour(name))
            axis.set_ylabel(f"{direction} neighbour")
        row[0].set_title(_label(name), loc="left")
    for axis in axes[-1]:
        axis.set_xlabel("pixel")
    return figure


def _beside_law(axis: Any, tally: Floats, law: Floats, colour: str) -> None:
    """Both are values and their shares. Bars span whole steps of the law, or it would look ragged."""
    likely = np.r_[tally[0], law[0][law[1] > _VISIBLE]]
    low, high = likely.min(), likely.max()
    step = float(np.median(np.diff(law[0]))) if len(law[0]) > 1 else 1.0  # a single byte has only one entropy
    width = step * max(1, np.ceil((high - low) / step / _MOST_BARS))
    if not np.allclose(np.diff(law[0]), step):  # entropy, whose likely values lie far apart
        step = width = max((high - low) / 16, step)
    edges = np.arange(low - step / 2, high + width, width)
    axis.stairs(np.histogram(tally[0], edges, weights=tally[1])[0], edges, fill=True, color=colour, alpha=0.75)
    axis.stairs(np.histogram(law[0], edges, weights=law[1])[0], edges, **style.IDEAL)
    axis.locator_params(nbins=5, integer=step == 1)


def _scatter(axis: Any, pairs: ByteArray, colour: str) -> None:
    axis.plot(*pairs, ".", markersize=1.6, markeredgewidth=0, color=colour, rasterized=True)
    axis.set(xlim=(0, PEAK), ylim=(0, PEAK), xticks=[0, 128, PEAK], yticks=[0, 128, PEAK], aspect="equal")


def _picture(axis: Any, planes: ByteArray | None) -> None:
    axis.set(xticks=[], yticks=[], frame_on=False)
    if planes is None:
        axis.text(0.5, 0.5, "refused", ha="center", va="center", transform=axis.transAxes)
    else:
        image = planes[0] if len(planes) == 1 else np.moveaxis(planes, 0, 2)
        axis.imshow(image, cmap="gray", vmin=0, vmax=PEAK, interpolation="nearest")


def _label(name: str) -> str:
    return style.text(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}...")
