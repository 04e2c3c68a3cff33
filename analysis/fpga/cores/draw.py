"""The FPGA paper's tables and figures."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from analysis.fpga.cores import results
from analysis.fpga.cores.results import ARCHITECTURES, BLOCK_BITS, COUNTERPARTS, DESIGNS, FAMILIES, SBOXES
from cipherassay.report import claims, style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Source
from cipherassay.report.records import Measurement
from reference import aes, gcm

COLOURS = {"built-in": "#D55E00", "karatsuba": "#0072B2", "pipelined": "#009E73"}
TRANSFERS = {
    "clear": "in the clear",
    "encrypted": "encrypted (the paper's)",
    "authenticated": "authenticated",
    "versioned": "authenticated, with a version counter",
}


def draw(
    exhibits: Exhibits,
    checks: list[Path],
    cycles: list[Path],
    outcomes: list[Path],
    area: list[Path],
    clock: list[Path],
) -> None:
    caption = "The round keys and H, recomputed. The paper prints these rows without their names."
    exhibits.add("table1", _table1(), "Table I", caption)
    caption = "The paper's Table II, with throughput recomputed from its clock rates."
    exhibits.add("table2_paper", _papers_table2(), "Table II, as printed", caption, source=Source.DERIVED)
    if result := Measurement.load(area, Source.MODELLED, portable=True):
        _area_exhibits(exhibits, result)
    if result := Measurement.load(clock, Source.MODELLED, portable=True):
        caption = (
            f"Placed and routed by nextpnr on a Lattice ECP5 ({result.frame['device'].iloc[0]}), with one seed. "
            "This is not the paper's device. Throughput is the clock rate at one block a cycle."
        )
        exhibits.add_from(result, "clock", _clock(result), "Clock rate on an ECP5", caption)
    if (result := Measurement.load(cycles, portable=True)) and (checked := Measurement.load(checks, portable=True)):
        caption = "Each core in Amaranth's simulator. Latency runs from a block going in to its coming out."
        table = _simulation(checked, result)
        exhibits.add_from(result, "simulation", table, "The cores in simulation", caption, checked.file)
        caption = (
            "Blocks per cycle for messages sent back to back, in simulation. The paper charges its rival the "
            "cost of an 8-block message at every length, and its own core no cost at all."
        )
        exhibits.add_from(result, "rate", _rate(result), "Eq. 1", caption)
    if result := Measurement.load(outcomes, Source.MODELLED, portable=True):
        caption = "Whether an attacker between a server and its FPGA gets to read the simulated cores' traffic."
        exhibits.add_from(result, "protocol", _protocol(result), "Section V", caption)


def _area_exhibits(exhibits: Exhibits, area: Measurement) -> None:
    caption = (
        "Cells from Yosys, for the key of Table I. LUTs have 4 inputs on Virtex-4 and 6 on Virtex-5, and depth counts "
        "them. No open tool packs Virtex slices or times a Virtex, so the paper's slices stand beside them as printed."
    )
    exhibits.add_from(area, "table2", _table2(area), "Table II", caption)
    caption = "Virtex-4: the paper's rows (left), and our cores' LUTs (right), of which the darker part is GHASH."
    exhibits.add_from(area, "fig7", _fig7(area), "Fig. 7", caption)
    caption = (
        "Virtex-5: LUTs, of which the darker part is GHASH; flip-flops; and LUTs of the block-RAM core for each key, "
        "on an axis that does not start at zero. Key 0 is the paper's."
    )
    exhibits.add_from(area, "area", _virtex5(area), "What building the key in saves", caption)


def _table1() -> pd.DataFrame:
    values = claims.load("fpga")["table1"].values
    key = bytes.fromhex(values["key"])
    found = [block.hex() for block in (*aes.round_keys(key), gcm.hash_key(key))]
    names = [*(f"Round key {r}" for r in range(len(found) - 1)), "H"]
    stated = [*values["round_keys"], values["h"]]
    rows = [
        (name, ours, "the same" if ours == theirs else theirs)
        for name, ours, theirs in zip(names, found, stated, strict=True)
    ]
    return pd.DataFrame([("Key", key.hex(), ""), *rows], columns=["Name", "Value", "The paper's"])


def _papers_table2() -> pd.DataFrame:
    table = results.table2()
    return pd.DataFrame(
        {
            "Design": table["design"].map(DESIGNS),
            "FPGA": table["family"].map(FAMILIES),
            "S-box": table["sbox"].map(SBOXES),
            "Slices": table["slices"],
            "BRAM": table["block_rams"],
            "MHz": table["mhz"],
            "Gbit/s": table["gbit_per_s"],
            "Recomputed": table["computed_gbit_per_s"].map("{:.3f}".format),
            "Mbit/s/slice": table["mbit_per_s_per_slice"],
            "Recomputed, per slice": table["computed_per_slice"].map("{:.3f}".format),
        }
    )


def _table2(area: Measurement) -> pd.DataFrame:
    ours = results.areas(area).to_dict("index")
    theirs = {
        (row["family"], row["sbox"], COUNTERPARTS.get(row["design"])): (str(row["slices"]), str(row["block_rams"]))
        for row in results.table2().to_dict("records")
    }
    rows = [
        (
            *(FAMILIES[family], SBOXES[sbox], ARCHITECTURES[architecture]),
            *(ours[family, sbox, architecture][name] for name in ("luts", "flip_flops", "block_rams", "depth")),
            *theirs.get((family, sbox, architecture), ("", "")),
        )
        for family in FAMILIES
        for sbox in SBOXES
        for architecture in ARCHITECTURES
    ]
    columns = ["FPGA", "S-box", "Core", "LUTs", "Flip-flops", "BRAM", "Depth", "Paper's slices", "Paper's BRAM"]
    return pd.DataFrame(rows, columns=columns)


def _bars(axes: Any, area: Measurement, family: str, column: str) -> None:
    """A group of bars for each S-box. LUTs are split into GHASH and the rest."""
    ours, width = results.areas(area).to_dict("index"), 0.27
    for offset, (architecture, colour) in enumerate(COLOURS.items(), -1):
        rows, places = [ours[family, sbox, architecture] for sbox in SBOXES], np.arange(len(SBOXES)) + offset * width
        axes.bar(
            places, [row[column] for row in rows], width * 0.92, color=colour, alpha=0.5 if column == "luts" else 1
        )
        if column == "luts":
            axes.bar(places, [row["ghash_luts"] for row in rows], width * 0.92, color=colour)
    axes.set_xticks(range(len(SBOXES)), SBOXES.values())
    axes.set_xlabel("S-box")
    axes.grid(axis="y")


def _legend(figure: Figure) -> None:
    patches = [Patch(color=colour, label=ARCHITECTURES[architecture]) for architecture, colour in COLOURS.items()]
    figure.legend(handles=patches, loc="outside upper center", ncols=len(patches))


def _fig7(area: Measurement) -> Figure:
    figure, ((theirs, ours),) = style.grid(1, 2, height=2.9)
    for row in results.table2().query("family == 'virtex4'").to_dict("records"):
        point = row["slices"], float(row["gbit_per_s"])
        theirs.plot(*point, "o", markersize=5, color=COLOURS.get(COUNTERPARTS.get(row["design"], ""), "#777777"))
        below = row["design"] == "ref11" and row["sbox"] != "lut"
        crowded = row["design"] == "ref9" and row["sbox"] == "bram"
        name = f"{DESIGNS[row['design']]} " * (row["design"] != "own") + SBOXES[row["sbox"]]
        place = {"xytext": (-10 * crowded, -11 if below else 5), "textcoords": "offset points", "ha": "center"}
        theirs.annotate(name, point, fontsize=6.5, **place)
    theirs.set(title="The paper: ISE 9.2", xlabel="slices", ylabel="Gbit/s", xlim=(0, 32000), ylim=(0, 35))
    theirs.grid()
    _bars(ours, area, "virtex4", "luts")
    ours.set(title="Ours: Yosys", ylabel="4-input LUTs")
    _legend(figure)
    return figure


def _virtex5(area: Measurement) -> Figure:
    figure, ((luts, flip_flops, keys),) = style.grid(1, 3)
    for axes, column, label in ((luts, "luts", "6-input LUTs"), (flip_flops, "flip_flops", "flip-flops")):
        _bars(axes, area, "virtex5", column)
        axes.set_ylabel(label)
    spread = results.over_keys(area)
    keys.plot(spread["key"], spread["luts"], "o", markersize=5, color=COLOURS["built-in"])
    keys.set(xlabel="key", ylabel="6-input LUTs")
    keys.locator_params(integer=True)
    keys.margins(0.15)
    keys.grid(axis="y")
    _legend(figure)
    return figure


def _clock(clock: Measurement) -> pd.DataFrame:
    frame = clock.frame
    return pd.DataFrame(
        {
            "Core": frame["architecture"].map(ARCHITECTURES),
            "S-box": frame["sbox"].map(SBOXES),
            "MHz": frame["mhz"].map("{:.1f}".format),
            "Gbit/s": (frame["mhz"] * BLOCK_BITS / 1000).map("{:.1f}".format),
            "LUTs": frame["luts"],
            "Flip-flops": frame["flip_flops"],
            "BRAM": frame["block_rams"],
        }
    )


def _simulation(checks: Measurement, cycles: Measurement) -> pd.DataFrame:
    totals = checks.frame.groupby("core")[["right", "messages"]].sum().to_dict("index")
    latency = cycles.frame.groupby("core")["latency"].first()
    rows = []
    for core, counts in results.cycles_of(cycles).items():
        architecture, sbox = core.split("/")
        right, rate = "{right} of {messages}".format_map(totals[core]), f"{results.steady_rate(counts):.2f}"
        rows.append((ARCHITECTURES[architecture], SBOXES[sbox], right, rate, counts[8], latency[core]))
    columns = ["Core", "S-box", "Messages right", "Blocks a cycle", "Cycles for 8 blocks", "Latency"]
    return pd.DataFrame(rows, columns=columns)


def _rate(cycles: Measurement) -> Figure:
    figure, ((axes,),) = style.grid(height=2.5)
    by_architecture = {core.partition("/")[0]: counts for core, counts in results.cycles_of(cycles).items()}
    for architecture, counts in by_architecture.items():
        rates = [blocks / count for blocks, count in counts.items()]
        # The two single-cycle cores coincide, so one is drawn as rings around the other.
        look = {"linestyle": "", "markersize": 7, "fillstyle": "none"} if architecture == "karatsuba" else {}
        axes.plot(
            list(counts), rates, marker="o", color=COLOURS[architecture], label=ARCHITECTURES[architecture], **look
        )
    eq1 = claims.load("fpga")["text.eq1"].values
    axes.axhline(1, label="the paper, for its own core", **style.IDEAL)
    axes.axhline(eq1["blocks"] / eq1["cycles"], label="Eq. 1, for the pipelined rival", **style.PAPER)
    lengths = sorted(set(cycles.frame["blocks"]))
    axes.set_xscale("log", base=2)
    axes.set_xticks(lengths, map(str, lengths))
    axes.set(xlabel="blocks in a message", ylabel="blocks per cycle", ylim=(0, 1.05))
    axes.grid()
    figure.legend(loc="outside right upper")
    return figure


def _protocol(outcomes: Measurement) -> pd.DataFrame:
    succeeded = results.outcomes_of(outcomes)
    rows = [
        (
            title,
            "works" if succeeded[name, "works"] else "FAILS",
            *("traffic read" if succeeded[name, attack] else "stopped" for attack in ("eavesdrop", "replay", "tamper")),
        )
        for name, title in TRANSFERS.items()
    ]
    return pd.DataFrame(rows, columns=["The image is sent", "Undisturbed", "Eavesdropping", "Replay", "Tampering"])
