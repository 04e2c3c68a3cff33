"""Draws every scheme's speed beside the hardware's ceilings, to compare standard primitives with the papers' own."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from analysis.comparisons.speed import charts, tables
from analysis.comparisons.speed.measure import GPU_CIPHERS, GPU_MACS
from analysis.comparisons.speed.runs import SpeedRun, last, speed
from cipherassay.checks.speed.timings import COPY, READ
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.speeds import figures
from cipherassay.support.parsing import format_size

_PANELS = {READ: "Schemes that only read", COPY: "Schemes that read and write"}
_SPREAD = "Speeds are medians, and the spread is the widest distance between a line's quartiles."


def draw(exhibits: Exhibits, cpu: Path, gpu: list[Path]) -> None:
    if run := SpeedRun.load(gpu):
        _gpu_exhibits(exhibits, run)
        _cpu_exhibits(exhibits, run, "host", "the GPU's host")
    _cpu_exhibits(exhibits, SpeedRun.of_cpu(cpu), "cpu", "this machine")


def _gpu_exhibits(exhibits: Exhibits, run: SpeedRun) -> None:
    size = format_size(run.largest)
    caption = (
        f"Kernel speed on {size} that is already on the GPU. A ceiling is a kernel that only moves the data. "
        f"Hatched bars are kernels written like the papers' own. {tables.answer(run)}"
    )
    exhibits.add_from(run, "ceilings", _against_ceilings(run), "Every scheme against the GPU's ceilings", caption)
    caption = "Each launch starts with a cold cache. On small messages the launch itself takes most of the time."
    exhibits.add_from(run, "speed-by-size", _by_size(run), "Kernel speed by size", caption)
    caption = (
        f"GB/s of the kernel on {size}, and end to end on {format_size(run.transferred)} of pinned or ordinary host "
        "memory, with key set-up and all transfers. The last column is the data that the kernel covers in the time of "
        f"one set-up. The last line's upload from ordinary memory is the driver's own copy, and no ceiling. {_SPREAD}"
    )
    exhibits.add_from(run, "gpu-speed", pd.DataFrame(tables.gpu_speeds(run)), "Speed on the GPU", caption)


def _cpu_exhibits(exhibits: Exhibits, run: SpeedRun, prefix: str, machine: str) -> None:
    speeds = pd.DataFrame(tables.cpu_speeds(run))
    caption = (
        f"GB/s on {format_size(run.cpu_size)}, with the schemes taking turns. This project's kernels use the "
        f"{run.path} path, and the standard schemes are OpenSSL's. Python called every scheme, and each column counts "
        f"key set-up for all schemes or for none. {_SPREAD}"
    )
    exhibits.add_from(run, f"{prefix}-speed", speeds, f"Speed on one core of {machine}", caption)
    if run.cores > 1:
        frame = pd.DataFrame(tables.cpu_scaling(run))
        exhibits.add_from(
            run, f"{prefix}-cores", frame, f"Speed on all cores of {machine}", f"With a prepared key. {_SPREAD}"
        )


def _against_ceilings(run: SpeedRun) -> Figure:
    groups = {ceiling: tables.largest_kernels(run, ceiling) for ceiling in _PANELS}
    counts = [len(rows) + 0.5 for rows in groups.values()]
    figure, grid = style.grid(2, 1, height=1.0 + 0.21 * sum(counts), sharex=True, height_ratios=counts)
    for axes, (ceiling, rows) in zip(grid.flat, groups.items(), strict=True):
        bound = last(run.on_gpu(ceiling))
        for place, row in enumerate(rows):
            colour = style.colour(row.scheme)
            fill = {"facecolor": "white", "hatch": "/////"} if "kernel=plain" in row.scheme else {"facecolor": colour}
            axes.barh(place, row.gb_per_s, height=0.7, edgecolor=colour, **fill)
            axes.annotate(
                f"{figures(row.gb_per_s)}  ({row.gb_per_s / bound.gb_per_s:.0%})",
                (max(row.gb_per_s, bound.gb_per_s), place),
                xytext=(5, 0),
                textcoords="offset points",
                verticalalignment="center",
            )
        axes.axvline(bound.gb_per_s, **style.IDEAL)
        axes.set_yticks(range(len(rows)), [charts.label(row.scheme) for row in rows])
        axes.set_ylim(len(rows) - 0.4, -0.6)
        axes.set_title(f"{_PANELS[ceiling]}: the {ceiling} ceiling is {speed(bound)}", loc="left")
        axes.grid(axis="x")
    grid[1, 0].set(xlabel="Throughput (GB/s)", xlim=(0, 1.18 * max(axes.dataLim.xmax for axes in grid.flat)))
    return figure


def _by_size(run: SpeedRun) -> Figure:
    figure, grid = style.grid(1, 2, height=3.2)
    for axes, ceiling, schemes in zip(grid.flat, _PANELS, (GPU_MACS, GPU_CIPHERS), strict=True):
        charts.speeds(axes, run.on_gpu(ceiling), label=f"{ceiling} ceiling", **style.IDEAL)
        for scheme in schemes:
            charts.speeds(axes, run.on_gpu(scheme), **charts.look(scheme))
        charts.by_size(axes, _PANELS[ceiling], "Throughput (GB/s)")
        axes.legend(loc="upper left")
    return figure
