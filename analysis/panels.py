"""Small multiples: each scheme's sample in a panel of its own, under the ideal law and the paper's value."""

import math
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import MaxNLocator
from scipy import special

from cipherassay.experiments.ideal import Distribution, Floats
from cipherassay.page import style

BINS = 32
SAMPLE: dict[str, Any] = {"alpha": 0.75, "linewidth": 0}


def short(name: str) -> str:
    """A scheme or an image without its folder."""
    return PurePath(name).name


def label(name: str, longest: int = 24) -> str:
    """A name that fits over a panel."""
    name = short(name)
    return style.text(name if len(name) <= longest else f"…{name[1 - longest :]}")


def tidy(axes: Axes, title: str = "") -> None:
    """Few ticks, in full digits. A title with a given height spares Matplotlib from searching for one."""
    axes.set_title(title, y=1, fontsize=7.5, pad=3)
    axes.tick_params(labelsize=7, length=2.5, pad=2)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]))
    axes.ticklabel_format(useOffset=False, style="plain")


def wrapped(figure: FigureBase, count: int, **sharing: Any) -> list[Axes]:
    """`count` panels, in `rows_for(count)` rows."""
    rows = rows_for(count)
    grid = list(figure.subplots(rows, math.ceil(count / rows), squeeze=False, **sharing).flat)
    for spare in grid[count:]:
        spare.remove()
    return grid[:count]


def rows_for(count: int) -> int:
    return math.ceil(count / 4)


def finish(figure: Figure, x: str = "", y: str = "", where: FigureBase | None = None) -> Figure:
    """Name the axes that the panels of `where` share, and put one legend above the figure."""
    for name, set_label in ((x, (where or figure).supxlabel), (y, (where or figure).supylabel)):
        if name:
            set_label(name, fontsize=8)
    entries = {text: line for axes in figure.axes for line, text in zip(*axes.get_legend_handles_labels(), strict=True)}
    if entries:
        figure.legend(entries.values(), entries, loc="outside upper right", ncols=len(entries))
    return figure


def histogram(axes: Axes, scheme: str, sample: Distribution, law: Distribution | None, step: float = 0) -> None:
    """Densities, in bins that hold equally many of the law's values, which are `step` apart if not evenly spaced."""
    if not sample.count:
        undefined(axes)
        return
    edges = _edges(sample, law or sample, step)
    axes.stairs(sample.binned(edges) / np.diff(edges), edges, fill=True, color=style.colour(scheme), **SAMPLE)
    if law:
        axes.stairs(law.binned(edges) / np.diff(edges), edges, label="ideal", **style.IDEAL)


def shares(axes: Axes, scheme: str, sample: Distribution, law: Distribution, values: range) -> None:
    """The percentage of each whole number in `values`."""
    edges = np.arange(values.start, values.stop + 1) - 0.5
    axes.stairs(100 * sample.binned(edges), edges, fill=True, color=style.colour(scheme), **SAMPLE)
    axes.stairs(100 * law.binned(edges), edges, baseline=None, label="ideal", **style.IDEAL)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def papers_curve(axes: Axes, mean: float, sd: float) -> None:
    z = np.linspace(-4, 4, 121)
    density = special.softmax(-z * z / 2) / (sd * (z[1] - z[0]))
    axes.plot(mean + sd * z, density, label="normal curve of the paper's mean and sd", **style.PAPER)


def undefined(axes: Axes) -> None:
    axes.text(0.5, 0.5, "undefined", ha="center", va="center", color="grey", transform=axes.transAxes)
    axes.set(xticks=[], yticks=[])


def _edges(sample: Distribution, law: Distribution, step: float) -> Floats:
    low = min(sample.min, max(law.min, law.mean - 4 * law.sd))
    high = max(sample.max, min(law.max, law.mean + 4 * law.sd))
    step = step or (float(np.median(np.diff(law.values))) if law.values.size > 1 else 1)
    bins = min(BINS, max(12, 2 * math.isqrt(sample.count)))
    width = step * max(1, round((high - low) / bins / step))
    anchor = law.values[np.argmax(law.weights)] + step / 2
    return np.asarray(anchor + width * np.arange((low - anchor) // width, (high - anchor) // width + 2))
