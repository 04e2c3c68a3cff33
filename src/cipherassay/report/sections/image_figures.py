"""The figures of encrypted images."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cipherassay.checks.metrics import given_key, pixels
from cipherassay.checks.metrics.experiment import CHANNELS
from cipherassay.checks.metrics.images import ImageDetail, Shown
from cipherassay.engine.result import Result
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.report import style
from cipherassay.report.export import Item
from cipherassay.report.report import Report
from cipherassay.stats.ideal import LEVELS, PEAK
from cipherassay.support.buffers import ByteArray

SHOWN_IMAGES = 4
"""How many of the images get figures."""
TALLEST = 6.6
"""The greatest height of a figure, in inches. It leaves room for a caption."""

_RED_GREEN_BLUE = ["#CC3311", "#117733", "#0072B2"]


def items(report: Report) -> Iterator[Item]:
    own = [each for subject in report.own for each in report.of(subject)]
    measured = [each for each in own if isinstance(each.detail, ImageDetail)]
    of_schemes = isinstance(report.own[0], SchemeSubject)  # the key of a user's files is unknown
    for number, name in enumerate(list(dict.fromkeys(each.input for each in measured))[:SHOWN_IMAGES], 1):
        stem = f"{number}-{re.sub('[^A-Za-z0-9]+', '-', name)[:40]}".strip("-")
        details = {each.scheme: each.detail for each in measured if each.input == name}
        before = next(iter(details.values())).before
        shown = [("plain", before), *((scheme, detail.after) for scheme, detail in details.items())]
        under = _under([each for each in measured if each.input == name]) if of_schemes else ""
        caption = f"The image {name} and its ciphertext{under}, with their histograms."
        yield Item(f"histograms-{stem}", f"Histograms of {name}", caption, partial(_histograms, shown))
        channel = " in the red channel" if len(before.image) > 1 else ""
        caption = f"A sample of pixels of {name}{channel} against their neighbours, before and after encryption{under}."
        yield Item(f"correlation-{stem}", f"Adjacent pixels of {name}", caption, partial(_correlations, shown))
        for place, subject in enumerate(report.own, 1):
            suffix = f"-{place}" if len(report.own) > 1 else ""
            found = {each.check: each for each in report.of(subject) if (each.input, each.channel) == (name, "all")}
            if result := found.get(f"round-trip{given_key.SUFFIX}") or found.get("round-trip"):
                yield from _recovery(f"recovery-{stem}{suffix}", result)
            if result := found.get("decrypted-mse"):
                figure = partial(_histograms, [("plain", before), ("decrypted", result.detail)])
                yield Item(
                    f"decrypted-{stem}", f"Decryption of {name}", f"The image {name} and its decryption.", figure
                )


def _under(results: Sequence[Result]) -> str:
    """Return the words of a caption that name the key of the pictured ciphertexts."""
    given = any(each.check.endswith(given_key.SUFFIX) for each in results)
    return " under the given key" if given else " under one random key"


def _recovery(stem: str, result: Result) -> Iterator[Item]:
    if sum(len(pair) == 2 for pair in result.detail.values()) < 2:
        return  # an AEAD refuses them all
    caption = f"The image {result.input}, encrypted by {result.scheme}{_under([result])}, and decrypted: "
    caption += "with the right key, with a wrong one, and after noise or cropping of the ciphertext."
    yield Item(stem, f"Recovery of {result.input}", caption, partial(_decryptions, result.detail))


def _decryptions(cases: Mapping[str, Sequence[ByteArray]]) -> Figure:
    figure, axes = style.grid(2, len(cases), height=1.9)
    for column, (case, pair) in zip(axes.T, cases.items(), strict=True):
        for axis, image in zip(column, (*pair, None), strict=False):
            picture(axis, image)
        column[0].set_title(case.replace("-", "\n"))
    axes[0, 0].set_ylabel("ciphertext")
    axes[1, 0].set_ylabel("decrypted")
    return figure


def _histograms(shown: Sequence[tuple[str, Shown]]) -> Figure:
    figure, axes = style.grid(len(shown), 2, height=min(TALLEST, 1.35 * len(shown)), width_ratios=[1, 2.6])
    for (left, right), (name, each) in zip(axes, shown, strict=True):
        picture(left, each.image)
        left.set_title(style.text(name), loc="left")
        counts = each.histograms
        colours = _RED_GREEN_BLUE if len(counts) > 1 else [style.colour(name)]
        for plane, colour, channel in zip(counts, colours, CHANNELS[1:], strict=False):
            right.stairs(plane, np.arange(LEVELS + 1) - 0.5, color=colour, fill=len(counts) == 1, label=channel)
        right.set(xlim=(-2, PEAK + 2), ylim=(0, 1.5 * counts.max()), ylabel="pixels")
        if len(counts) > 1:
            right.legend(ncols=3, loc="upper right")
    axes[-1, 1].set_xlabel("value")
    return figure


def _correlations(shown: Sequence[tuple[str, Shown]]) -> Figure:
    figure, axes = style.grid(
        len(shown), len(pixels.DIRECTIONS), height=min(TALLEST, 1.55 * len(shown)), sharex=True, sharey=True
    )
    for row, (name, each) in zip(axes, shown, strict=True):
        for axis, (direction, pairs) in zip(row, each.pairs.items(), strict=True):
            scatter(axis, pairs, style.colour(name))
            axis.set_ylabel(direction)
        row[0].set_title(style.text(name), loc="left")
    for axis in axes[-1]:
        axis.set_xlabel("pixel")
    return figure


def scatter(axis: Any, pairs: ByteArray, colour: str) -> None:
    axis.plot(*pairs, ".", markersize=1.6, markeredgewidth=0, color=colour, rasterized=True)
    axis.set(xlim=(0, PEAK), ylim=(0, PEAK), xticks=[0, 128, PEAK], yticks=[0, 128, PEAK], aspect="equal")


def picture(axis: Any, planes: ByteArray | None) -> None:
    axis.set(xticks=[], yticks=[], frame_on=False)
    if planes is None:
        axis.text(0.5, 0.5, "refused", ha="center", va="center", transform=axis.transAxes)
    else:
        image = planes[0] if len(planes) == 1 else np.moveaxis(planes, 0, 2)
        axis.imshow(image, cmap="gray", vmin=0, vmax=PEAK, interpolation="nearest", interpolation_stage="data")
