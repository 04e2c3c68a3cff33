"""Panels of distributions: the scheme under study as bars, its baselines as marks, and the ideal law as a line."""

import itertools
import math
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, BboxTransformFrom

from cipherassay.report import style
from cipherassay.stats.ideal import Distribution, Floats

BINS, BINS_WITH_MARKS = 32, 20
DIGIT_INCHES = 0.07
MARKERS = "o^x+sdv"
LEGEND_CHARACTERS = 112  # that fit in one line across a figure


def short(name: str) -> str:
    """Return the name of a scheme or an image without its folder."""
    return PurePath(name).name


def label(name: str, longest: int = 24) -> str:
    """Shorten a name so that it fits over a panel."""
    name = short(name)
    return style.text(name if len(name) <= longest else f"…{name[1 - longest :]}")


class Sheet:
    """A figure made of bands of panels, from the top down.

    Panels are placed by their size in inches. A layout engine would take as long again as the drawing.
    """

    _LEGEND, _LINE, _TICKS, _GAP, _RIGHT = 0.24, 0.15, 0.24, 0.4, 0.16

    def __init__(self) -> None:
        self._figure = Figure()
        self._boxes: dict[Axes, Bbox] = {}  # in inches from the top left corner, so every y is negative
        self._labels: list[Text] = []
        self._y = -self._LEGEND

    def band(
        self,
        count: int,
        height: float,
        x: str = "",
        y: str = "",
        *,
        columns: int = 0,
        title_lines: int = 1,
        left: float = 0.58,
        gap: float = _GAP,
        same_y: bool = False,
    ) -> list[Axes]:
        """Add `count` panels, by default in the fewest rows of up to four. `x` and `y` name their common axes."""
        columns = columns or math.ceil(count / math.ceil(count / 4))
        width = (style.WIDTH - left - self._RIGHT + gap) / columns - gap
        top, band = self._y, list[Axes]()
        for index in range(count):
            if not index % columns:
                self._y -= title_lines * self._LINE + height + self._TICKS
            axes = self._figure.add_axes((0, 0, 1, 1), sharey=band[0] if same_y and band else None)
            corner = left + index % columns * (width + gap), self._y + self._TICKS
            self._boxes[axes] = Bbox.from_bounds(*corner, width, height)
            ticks(axes.xaxis, 3)
            ticks(axes.yaxis, 3)
            axes.tick_params(labelsize=7, length=2.5, pad=2)
            axes.ticklabel_format(useOffset=False, scilimits=(-6, 7))
            title(axes, "")
            band.append(axes)
        middle = (left + style.WIDTH - self._RIGHT) / 2, (top + self._y) / 2
        self._labels.append(self._figure.text(middle[0], self._y + 0.02, x, ha="center", va="top"))
        self._labels.append(self._figure.text(0.03, middle[1], y, rotation=90, va="center"))
        if x:
            self._y -= 1.2 * self._LINE
        return band

    def finish(self) -> Figure:
        """Place the panels, add one legend for them all, and return the figure."""
        entries: dict[str, Artist] = {}
        for axes in self._boxes:
            entries |= {text: line for line, text in zip(*axes.get_legend_handles_labels(), strict=True)}
        lines = 1 + sum(len(text) + 6 for text in entries) // LEGEND_CHARACTERS
        top = self._LINE * (lines - 1)
        self._figure.set_size_inches(style.WIDTH, top - self._y)
        to_fractions = BboxTransformFrom(Bbox.from_extents(0, self._y, style.WIDTH, top))
        for text in self._labels:
            text.set_transform(to_fractions + self._figure.transFigure)
        for axes, box in self._boxes.items():
            axes.set_position(box.transformed(to_fractions))
            _thin_ticks(axes, box.width)
        if entries:
            spacing = {"borderaxespad": 0.1, "columnspacing": 1.2, "handletextpad": 0.4, "labelspacing": 0.3}
            columns = math.ceil(len(entries) / lines)
            self._figure.legend([*entries.values()], [*entries], loc="upper center", ncols=columns, **spacing)
        return self._figure


def ticks(axis: Axis, most: int, *, integer: bool = False) -> None:
    """Put ticks at round numbers, with at most `most` intervals."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=integer))


def _thin_ticks(axes: Axes, width: float) -> None:
    """Keep every other tick of the x axis, if their labels would touch in a panel so many inches wide."""
    low, high = axes.get_xlim()
    places = [place for place in axes.xaxis.get_majorticklocs() if low <= place <= high]
    if len(places) > 2:
        longest = max(map(len, axes.xaxis.get_major_formatter().format_ticks(places)))
        if longest * DIGIT_INCHES > width * (places[1] - places[0]) / (high - low):
            axes.set_xticks(places[::2])


def title(axes: Axes, *lines: str) -> None:
    """Set a panel's title. Its height is given, which spares Matplotlib from searching for one."""
    axes.set_title("\n".join(filter(None, lines)), y=1, fontsize=7.5, pad=3)


def histogram(axes: Axes, scheme: str, sample: Distribution, law: Distribution, step: float = 0) -> None:
    """Draw a sample's density beside its law. `step` is the distance of the law's values, if not evenly spaced."""
    if not sample.count:
        undefined(axes)
        return
    edges = _edges(sample, law, step)
    _bars(axes, scheme, sample.binned(edges) / np.diff(edges), edges)
    _ideal(axes, law, edges)


def marks(schemes: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Choose a mark for each scheme. They differ in shape and colour, and are hollow, so that none hides another."""
    hollow = {"linestyle": "", "markersize": 3.4, "markeredgewidth": 0.7, "fillstyle": "none"}
    return {
        scheme: hollow | {"marker": marker, "color": style.colour(scheme), "label": label(scheme)}
        for scheme, marker in zip(schemes, itertools.cycle(MARKERS))
    }


def compare(
    axes: Axes,
    subject: str | None,
    samples: Mapping[str, Distribution],
    law: Distribution,
    looks: Mapping[str, Mapping[str, Any]],
    step: float = 0,
) -> None:
    """Draw the subject's histogram, with the other samples as marks. One mostly off the scale is named instead."""
    samples = {scheme: sample for scheme, sample in samples.items() if sample.count}
    if not (samples and law.count):
        undefined(axes)
        return
    nearest = min(samples.values(), key=lambda sample: abs(sample.mean - law.mean))
    edges = _edges(samples.get(subject or "", nearest), law, step, BINS_WITH_MARKS)
    widths, beyond = np.diff(edges), []
    for scheme, sample in samples.items():
        binned = sample.binned(edges)
        if scheme == subject:
            _bars(axes, scheme, binned / widths, edges, label(scheme))
        elif binned.sum() < 0.5:
            beyond.append(f"{label(scheme, 14)}: {sample.mean:.5g} ± {sample.sd:.2g}")
        else:
            axes.plot(edges[:-1] + widths / 2, binned / widths, **looks[scheme], zorder=3)
    _ideal(axes, law, edges)
    if beyond:
        axes.set_ymargin(0.2 * (1 + len(beyond)))
        text = "\n".join(["Mostly off the scale:", *beyond])
        axes.text(0.02, 1, text, transform=axes.transAxes, va="top", fontsize=7)


def shares(axes: Axes, scheme: str, sample: Distribution, law: Distribution, values: range) -> None:
    """Draw the percentage of each whole number in `values`."""
    edges = np.arange(values.start, values.stop + 1, dtype=float) - 0.5
    _bars(axes, scheme, 100 * sample.binned(edges), edges)
    axes.stairs(100 * law.binned(edges), edges, baseline=None, label="ideal", **style.IDEAL)
    ticks(axes.xaxis, 4, integer=True)


def papers_curve(axes: Axes, mean: float, sd: float) -> None:
    z = np.linspace(-4, 4, 121)
    density = np.exp(-z * z / 2) / (sd * math.sqrt(math.tau))
    axes.plot(mean + sd * z, density, label="the paper's mean and sd", **style.PAPER)


def undefined(axes: Axes) -> None:
    axes.text(0.5, 0.5, "undefined", ha="center", va="center", color="grey", transform=axes.transAxes)
    axes.set(xticks=[], yticks=[])


def _ideal(axes: Axes, law: Distribution, edges: Floats) -> None:
    name = "ideal" if law.count == 1 else "ideal, simulated"  # a law's weights add up to one
    axes.stairs(law.binned(edges) / np.diff(edges), edges, label=name, **style.IDEAL)


def _bars(axes: Axes, scheme: str, heights: Floats, edges: Floats, name: str | None = None) -> None:
    """Draw bars with an outline, which keeps a bar visible that is narrower than a pixel."""
    colour = style.colour(scheme)
    axes.stairs(heights, edges, fill=True, facecolor=(colour, 0.5), edgecolor=colour, linewidth=0.3, label=name)


def _edges(sample: Distribution, law: Distribution, step: float, most: int = BINS) -> Floats:
    low = min(sample.min, max(law.min, law.mean - 4 * law.sd))
    high = max(sample.max, min(law.max, law.mean + 4 * law.sd))
    step = step or (float(np.median(np.diff(law.values))) if law.values.size > 1 else 1)
    bins = min(most, max(12, 2 * math.isqrt(sample.count)))
    width = step * max(1, round((high - low) / bins / step))
    anchor = law.values[np.argmax(law.weights)] + step / 2
    return np.asarray(anchor + width * np.arange((low - anchor) // width, (high - anchor) // width + 2))
