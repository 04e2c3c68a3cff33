"""Axes and lines that all speed figures share."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from analysis.comparisons.speed.runs import Curve
from cipherassay.report import style
from cipherassay.support.parsing import format_size

_MARKERS = {"dkema": "o", "dkema-listing": "s", "aes-gmac": "^", "hmac-sha256": "x", "aes-cmac": "+"}
_MARKERS |= {"essence": "o", "aes-ecb": "s", "aes-ctr": "^"}
_MOST_TICKS = 4

SECONDARY: dict[str, Any] = {"linestyle": ":", "markerfacecolor": "white"}
"""The style of a line that shows the slower way to run the same scheme."""


def label(scheme: str) -> str:
    """Write a scheme's name for a legend, with its parameters in words."""
    name, _, variant = scheme.removesuffix("]").partition("[")
    words = [_in_words(*parameter.partition("=")[::2]) for parameter in variant.split(",") if parameter]
    return ", ".join([name, *words])


def _in_words(name: str, value: str) -> str:
    if name == "key_size" and value.isdecimal():
        return f"{8 * int(value)}-bit key"
    if name == "record_size" and value.isdecimal():
        return f"messages of {format_size(int(value))}"
    if name == "lanes" and value.isdecimal():
        return f"{int(value):,} lanes"
    return {"kernel": f"{value} kernel", "output": value}.get(name, f"{name}={value}")


def look(scheme: str, **changes: Any) -> dict[str, Any]:
    """Return the style of a scheme's line. A kernel that follows a paper's listing is dotted."""
    marker = _MARKERS.get(scheme.partition("[")[0], "D")
    usual = {
        "color": style.colour(scheme),
        "marker": marker,
        "markersize": 6 if marker in "x+" else 3,  # crosses, so that both show where HMAC and CMAC coincide
        "label": style.text(label(scheme)),
    }
    return usual | (SECONDARY if "kernel=plain" in scheme else {}) | changes


def speeds(axes: Axes, curve: Curve, **line: Any) -> None:
    """Plot GB/s against size, and shade the band between the samples' quartiles."""
    if curve:
        axes.plot(list(curve), [row.gb_per_s for row in curve.values()], **line)
        upper, lower = ([size / row.quartiles[side] / 1e9 for size, row in curve.items()] for side in (0, 1))
        axes.fill_between(list(curve), lower, upper, color=line["color"], alpha=0.2, linewidth=0)


def milliseconds(axes: Axes, curve: Curve, **line: Any) -> None:
    ratios(axes, {size: 1000 * row.seconds for size, row in curve.items()}, **line)


def ratios(axes: Axes, values: Mapping[int, float], **line: Any) -> None:
    if values:
        axes.plot(list(values), list(values.values()), **line)


def papers_level(axes: Axes, value: float, text: str, *, below: bool = False, right: bool = False) -> None:
    """Draw a labelled horizontal line at a value that a paper states."""
    axes.axhline(value, **style.PAPER)
    axes.annotate(
        text,
        (int(right), value),
        xycoords=("axes fraction", "data"),
        xytext=(0 if right else 3, -2 if below else 2),
        textcoords="offset points",
        horizontalalignment="right" if right else "left",
        verticalalignment="top" if below else "bottom",
        color=style.PAPER["color"],
        fontsize=7,
    )


def by_size(axes: Axes, title: str, quantity: str, *, log: bool = False) -> None:
    """Finish a panel whose x is the message's size."""
    axes.set_xscale("log", base=2)
    least, most = (int(bound).bit_length() - 1 for bound in axes.dataLim.intervalx)
    step = max(1, -(-(most - least) // (_MOST_TICKS - 1)))
    ticks = [1 << power for power in range(least, most + 1, step)]
    axes.set_xticks(ticks, [format_size(tick) for tick in ticks])
    axes.set(title=title, xlabel="Message size", ylabel=quantity)
    if log:
        axes.set_yscale("log")
        axes.set_ylim(_round_limits(*axes.dataLim.intervaly))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set_ylim(0, 1.1 * axes.dataLim.ymax)
    axes.grid()


def _round_limits(least: float, most: float) -> tuple[float, float]:
    """Choose an axis's limits, with room for a label at the top and at least two powers of ten between them."""
    return min(least / 1.3, most / 70), most * 2


def legend_below(figure: Figure, columns: int) -> None:
    """Add a legend below the figure, with one entry for each label in any panel."""
    entries = {
        text: handle for axes in figure.axes for handle, text in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
