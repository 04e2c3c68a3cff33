"""Timings as tables and figures for a paper."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from matplotlib.figure import Figure

from cipherassay.checks.speed.cycles import COUNTERS
from cipherassay.checks.speed.timings import PYTHON, YARDSTICKS, C, Timing
from cipherassay.report import speeds, style
from cipherassay.report.export import Item
from cipherassay.support.parsing import format_size
from cipherassay.support.text import listed

_MOST_TICKS = 4
_SHORT_NAME = 16  # characters; the legend has two columns of such names


def items(rows: Sequence[Timing]) -> Iterator[Item]:
    """Yield tables and a figure for each group that was timed alike. On the GPU, each kind of memory is a group."""
    groups = [
        [row for row in alike if row.memory == memory]
        for alike in speeds.alike(rows)
        for memory in dict.fromkeys(row.memory for row in alike)
    ]
    for group in groups:
        first, callers = group[0], speeds.callers(group)
        if moving := listed(row.scheme for row in group if row.scheme in YARDSTICKS):
            callers += f" For comparison, {moving} only moved the data."
        memory = first.memory if first.backend == "cuda" else ""
        traits = [first.mode, memory] if len(groups) > 1 else []
        traits += [first.caller] if {C, PYTHON} <= {row.caller for row in rows} and first.caller else []
        suffix = "".join(f"-{trait.lower()}" for trait in traits if trait)
        title = f" ({', '.join(filter(None, traits))})" if traits else ""
        how = f"{speeds.method(group)}{f', in {memory} memory' if memory else ''}, on {speeds.machine(first)}"
        caption = f"Speed in MB/s by the size of the message, {how}. Each speed is a median. {callers}"
        yield Item(f"speed{suffix}", f"Speed{title}", caption, _table(group, lambda row: 1e3 * row.gb_per_s))
        if first.counter:
            caption = f"Cycles per byte, {how}. They were counted with {COUNTERS[first.counter]}. {callers}"
            cycles = _table(group, lambda row: row.cycles_per_byte)
            yield Item(f"cycles{suffix}", f"Cycles per byte{title}", caption, cycles)
        if len({row.bytes for row in group}) > 1:
            caption = f"Speed by size, {how}. {callers}"
            yield Item(f"speed-by-size{suffix}", f"Speed by size{title}", caption, partial(_figure, group))


def _table(rows: Sequence[Timing], value: Callable[[Timing], float | None]) -> list[list[str]]:
    """Tabulate one figure by size and scheme. The schemes run down the page if they are many, or have long names."""
    cells = {(row.scheme, row.bytes): "" if (v := value(row)) is None else speeds.figures(v) for row in rows}
    names, sizes = list(dict.fromkeys(row.scheme for row in rows)), sorted({row.bytes for row in rows})
    if len(names) > len(sizes) or max(map(len, names)) > _SHORT_NAME:
        lines = [[name, *(cells.get((name, size), "") for size in sizes)] for name in names]
        return [["Scheme", *map(format_size, sizes)], *lines]
    lines = [[format_size(size), *(cells.get((name, size), "") for name in names)] for size in sizes]
    return [["Size", *names], *lines]


def _figure(rows: Sequence[Timing]) -> Figure:
    names = dict.fromkeys(row.scheme for row in rows)
    columns = 2 if max(map(len, names)) <= _SHORT_NAME else 1
    figure, ((axis,),) = style.grid(height=2.1 + 0.17 * len(names) / columns)
    for name, marker in zip(names, itertools.cycle("osD^vP<>X")):
        own = [row for row in rows if row.scheme == name]
        look = style.IDEAL if name in YARDSTICKS else {"color": style.colour(name)}
        points = [row.bytes for row in own], [1e3 * row.gb_per_s for row in own]
        axis.loglog(*points, marker=marker, label=style.text(name, 2 * _SHORT_NAME), **look)
    sizes = sorted({row.bytes for row in rows})
    sizes = sizes[:: math.ceil(len(sizes) / _MOST_TICKS)]
    axis.set_xticks(sizes, list(map(format_size, sizes)))
    axis.set_xticks([], minor=True)
    axis.set(xlabel="size of the message", ylabel="MB/s")
    axis.grid(True)
    figure.legend(loc="outside lower center", ncols=columns)
    return figure
