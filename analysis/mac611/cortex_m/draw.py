"""The three tables with the slides' values beside ours, a table of what they leave out, and a figure."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from analysis.mac611.cortex_m import slides
from analysis.mac611.cortex_m.results import COLUMNS, Calibration, Costs, load, macs
from analysis.mac611.cortex_m.slides import PAPER, SIZES, number
from analysis.mac611.emulator.programs import SLOW_MULTIPLY, Cortex, Firmware
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits

NAMES = {line.program.name: line.algorithm for line in slides.benchmarks(Cortex.M0)}
COLOURED_AS = {"gmac": "aes-gmac", "cbc-mac": "aes-cmac", "chaskey-12": "chacha20"}
_MARK: dict[str, Any] = style.PAPER | {"marker": "D", "markeredgecolor": "white", "markersize": 5, "linestyle": ""}
MODELLED = "Our cycles are modelled from the instructions that an emulator ran; the slides' were measured on boards."


def draw(exhibits: Exhibits, found: list[Path], calibration: list[Path]) -> None:
    if errors := Calibration.load(calibration):
        caption = (
            "The authors' own programs in our model, beside the cycles that the slides measured for them on boards. "
            "The error is what the board takes more, as a percentage of the modelled cycles."
        )
        exhibits.add_from(errors, "calibration", _errors(errors), "The error of the cycle model", caption)
    if not (costs := load(found)):
        return
    caption = (
        "Multiplication by the key: bytes of memory on the M0+, cycles a byte, and cycles to make the tables. The last "
        f"three pairs of lines are whole MACs, for which ours count the whole key and its set-up. {MODELLED}"
    )
    exhibits.add_from(costs, "table_field", _fields(costs), PAPER["table.field"].label, caption)
    for core in Cortex:
        caption = (
            f"Cortex-{core.label}: bytes of linked code for the MAC, Noekeon and both; cycles for a tag under a "
            "prepared key; and cycles a byte of a long message. Each line of the slides stands under ours, with its "
            f"misprints. {MODELLED}"
        )
        exhibits.add_from(costs, f"table_{core}", _benchmarks(core, costs), PAPER[f"table.{core}"].label, caption)
    caption = (
        "What the slides leave out: bytes of a prepared key and of stack, modelled cycles to prepare a key, and "
        f"modelled cycles a byte on an M0+ whose multiplier takes {SLOW_MULTIPLY} cycles."
    )
    exhibits.add_from(costs, "cortex_m_memory", _memory(costs), "Memory and set-up", caption)
    caption = f"Cycles a byte of a long message; fewer is better, and ours are printed on the right. {MODELLED}"
    exhibits.add_from(costs, "cortex_m_speed", _speeds(costs), "Speed on microcontrollers", caption)


def _rate(cycles: float) -> str:
    return f"{cycles:.{2 if cycles < 10 else 1}f}"


def _printed(text: str) -> str:
    """Write the slides' figure as a plain number, or as nothing where they have none."""
    return "" if text in ("-", "?") else f"{number(text):.10g}"


def _errors(calibration: Calibration) -> pd.DataFrame:
    rows = []
    for (core, variant), lines in calibration.compared.groupby(["core", "variant"], sort=False):
        figures = {
            "modelled": map("{:g}".format, lines["modelled"]),
            "board": map("{:g}".format, lines["board"]),
            "error, %": (f"{100 * error:z.1f}" for error in lines["error"]),
        }
        rows += [[Cortex(str(core)).label, variant, name, *cells] for name, cells in figures.items()]
    return pd.DataFrame(rows, columns=["Core", "Variant", "Figure", *COLUMNS.values()])


def _fields(costs: Costs) -> pd.DataFrame:
    rows = []
    for line in slides.multiplications():
        ours, theirs = [costs[line.program(Cortex.M0)]["state"]], [line.memory]
        for core in Cortex:
            ours += [_rate(costs[line.program(core)]["long"]), costs[line.program(core)]["setup"]]
            theirs += [line.per_byte[core], line.table[core]]
        rows.append([line.field, line.implementation, "modelled", *ours])
        rows.append([line.field, line.implementation, "slides", *map(_printed, theirs)])
    speeds = [f"{core.label} {quantity}" for core in Cortex for quantity in ("c/B", "table")]
    return pd.DataFrame(rows, columns=["Field", "Implementation", "Source", "Memory", *speeds])


def _benchmarks(core: Cortex, costs: Costs) -> pd.DataFrame:
    printed = {line.program: line for line in slides.benchmarks(core)}
    rows = []
    for program in macs(core):
        ours, name = costs[program], NAMES[program.name]
        code = [ours["code"] - ours["noekeon"], ours["noekeon"] or "", ours["code"]]
        cycles = [f"{ours[f'cycles_{size}']:.0f}" for size in SIZES]
        rows.append([name, program.variant, "modelled", *code, *cycles, _rate(ours["long"])])
        if line := printed.get(program):
            code = [line.mac, line.noekeon or "", line.total]
            rows.append([name, line.implementation, "slides", *code, *map(_printed, line.cycles), line.long])
    speeds = [*(f"{size} B" for size in SIZES), "Long, c/B"]
    return pd.DataFrame(rows, columns=["Algorithm", "Implementation", "Source", "MAC", "Noekeon", "Total", *speeds])


def _memory(costs: Costs) -> pd.DataFrame:
    rows = []
    for program in macs(Cortex.M0):
        row = {"Algorithm": NAMES[program.name], "Variant": program.variant}
        for core in Cortex:
            ours = costs[Firmware(core, program.name, program.variant)]
            row |= {f"{core.label} key": ours["state"], f"{core.label} stack": ours["stack"]}
            row[f"{core.label} set-up"] = ours["setup"]
        rows.append(row | {"Slow M0+ c/B": _rate(costs[program]["long_slow_multiplier"])})
    return pd.DataFrame(rows)


def _speeds(costs: Costs) -> Figure:
    figure, axes = style.grid(1, 2, height=3.0, sharey=True, sharex=True)
    for ax, core in zip(axes[0], Cortex, strict=True):
        programs = macs(core)
        printed = {line.program: number(line.long) for line in slides.benchmarks(core)}
        for y, program in enumerate(programs):
            ours = costs[program]["long"]
            ax.plot(ours, y, "o", markersize=5, color=style.colour(COLOURED_AS.get(program.name, program.name)))
            ax.text(580, y, _rate(ours), ha="right", va="center_baseline", fontsize=7)
        ax.plot(list(printed.values()), [programs.index(program) for program in printed], **_MARK)
        ax.set_yticks(range(len(programs)), [f"{NAMES[program.name]}, {program.variant}" for program in programs])
        ax.set(title=f"Cortex-{core.label}", xlabel="Cycles a byte", xscale="log", xlim=(1.5, 600))
        ax.xaxis.set_major_formatter("{x:.0f}")
        ax.grid()
    axes[0, 0].invert_yaxis()
    handles = [
        Line2D([], [], color="#999999", marker="o", markersize=5, linestyle="", label="Ours, modelled"),
        Line2D([], [], label="The slides' code, measured", **_MARK),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
    return figure
