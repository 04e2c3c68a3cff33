"""The plot of a sweep."""

import math
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cipherassay.report import style
from cipherassay.report.layouts.sweep import SHOWN_PROBES, biases


def plot(saved: dict[str, Any]) -> Figure:
    """Plot a sweep's JSON: the strongest bias at each value, over that of the probes that reach furthest."""
    figure, ((axis,),) = style.grid(wide=True)
    steps = {step["value"]: biases(step) for step in saved["steps"]}
    measured = {value: {probe: bias for probe, bias in each.items() if bias} for value, each in steps.items()}
    strongest = {value: max(each.values()) for value, each in measured.items() if each}
    floor = min([1 / 16, *(bias for each in measured.values() for bias in each.values())]) / 4
    axis.plot(
        strongest.keys(), strongest.values(), "o", color="black", markersize=8, fillstyle="none", label="strongest"
    )
    furthest = dict.fromkeys(probe for each in reversed(measured.values()) for probe in each)
    for probe in list(furthest)[:SHOWN_PROBES]:
        axis.plot(steps.keys(), [each.get(probe, float("nan")) for each in measured.values()], ".-", label=probe)
    for marker, label, values in (
        ("s", "a statistic fails", [value for value in steps if steps[value] and value not in strongest]),
        ("x", "no break", [value for value in steps if not steps[value]]),
    ):
        if values:
            axis.plot(values, [floor] * len(values), marker, color="grey", label=label)
    axis.set_yscale("log", base=2)
    halvings = range(0, 1 - int(math.log2(floor)), math.ceil(-math.log2(floor) / 6))
    axis.set_yticks([2**-count for count in halvings], [f"1/{2**count:,}" if count else "1" for count in halvings])
    axis.minorticks_off()
    axis.xaxis.set_major_locator(MaxNLocator(integer=True))
    axis.set(xlabel=style.text(saved["swept"]), ylabel="bias under fresh keys", ylim=(floor / 2, 2))
    axis.set_title(style.text(saved["headline"][0].upper() + saved["headline"][1:], 42), loc="left")
    figure.legend(loc="outside right upper")
    return figure
