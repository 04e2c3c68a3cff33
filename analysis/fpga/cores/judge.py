"""The ledger's rows for the FPGA paper."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis.fpga import hardware
from analysis.fpga.cores import results
from analysis.fpga.cores.results import BLOCK_BITS, COUNTERPARTS, FAMILIES
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.report.records import Measurement
from cipherassay.stats.printed import prints_as
from reference import aes, gcm, gf128

PAPER = claims.load("fpga")
_SIMULATE = f"Needs Amaranth: {hardware.REMEDY}, then run `cipherassay reproduce fpga`."
_SYNTHESISE = "Needs Yosys and nextpnr, from the fpga extra: run `cipherassay reproduce fpga --profile full`."


def judge(
    checks: list[Path], cycles: list[Path], outcomes: list[Path], area: list[Path], clock: list[Path]
) -> list[Row]:
    rows = [*_table1(), *_multiplier(), *_arithmetic()]
    for found, source, judged, claim_ids, remedy in (
        (checks, Source.MEASURED, _correctness, ["text.gcm"], _SIMULATE),
        (cycles, Source.MEASURED, _cycles, ["table2.blocks_per_cycle", "text.eq1"], _SIMULATE),
        (outcomes, Source.MODELLED, _protocol, ["text.protocol"], _SIMULATE),
        (area, Source.MODELLED, _area, ["table2.area", "text.area", "fig7"], _SYNTHESISE),
        (clock, Source.MODELLED, _clock, ["table2.mhz", "text.cited"], _SYNTHESISE),
    ):
        if result := Measurement.load(found, source, portable=True):
            rows += judged(result)
        else:
            rows += [ledger.not_run(f"fpga.{claim}", remedy) for claim in claim_ids]
    return rows


def _equal(claim: str, stated: float | str, found: float | str, **cells: Any) -> Row:
    return ledger.exact(f"fpga.{claim}", stated, found, stated == found, **cells)


def _table1() -> Iterator[Row]:
    values = PAPER["table1"].values
    key, common = bytes.fromhex(values["key"]), {"source": Source.MEASURED, "artifact": "table1"}
    pairs = list(zip(values["round_keys"], aes.round_keys(key), strict=True))
    matching = sum(stated == found.hex() for stated, found in pairs)
    yield _equal("table1.round_keys", len(pairs), matching, note="The number of round keys that match.", **common)
    yield _equal("table1.h", values["h"], gcm.hash_key(key).hex(), **common)


def _multiplier() -> Iterator[Row]:
    values, key = PAPER["text.multiplier"].values, bytes.fromhex(PAPER["table1"].values["key"])
    h = int.from_bytes(gcm.hash_key(key))
    table = gf128.table(h)
    passes, size = len(list(gf128.steps(h, h))), f"{len(table)} × {max(table).bit_length()}"
    yield _equal("text.multiplier.serial", values["serial"], passes, source=Source.MEASURED, note="Passes of its loop.")
    note = f"For the key of Table I, {sum(row.bit_count() for row in table)} of its bits are 1 and cost logic."
    yield _equal("text.multiplier.table", "{} × {}".format(*values["table"]), size, source=Source.MEASURED, note=note)


def _arithmetic() -> Iterator[Row]:
    table = results.table2()
    rows = table.to_dict("records")
    common: dict[str, Any] = {"source": Source.DERIVED, "artifact": "table2_paper"}
    fitting = sum(prints_as(row["computed_gbit_per_s"], row["gbit_per_s"]) for row in rows)
    note = "Rows whose throughput is f × 128, times 8/19 for [9]. Some are rounded and some cut off."
    yield _equal("table2.throughput", len(rows), fitting, note=note, **common)
    fitting = sum(
        prints_as(row["computed_per_slice"], row["mbit_per_s_per_slice"])
        or prints_as(float(row["gbit_per_s"]) * 1000 / row["slices"], row["mbit_per_s_per_slice"])
        for row in rows
    )
    note = "Rows whose last column is their throughput, exact or as printed, over their slices."
    yield _equal("table2.per_slice", len(rows), fitting, note=note, **common)

    slices = table.query("design == 'own' and family == 'virtex4'").set_index("sbox")["slices"]
    ratio, stated = float(slices["composite"] / slices["bram"]), PAPER["text.twice"].values["ratio"]
    verdict, note = Verdict.exact(prints_as(ratio, stated)), "From the paper's own rows, to the one digit of 'twice'."
    yield Row(id="fpga.text.twice", paper_value=stated, measured=round(ratio, 2), verdict=verdict, note=note, **common)


def _correctness(checks: Measurement) -> Iterator[Row]:
    for core, rows in checks.frame.groupby("core", sort=False):
        total, right = int(rows["messages"].sum()), int(rows["right"].sum())
        verdict = Verdict.exact(right == total)
        if right == total and not str(core).startswith("built-in"):
            verdict = Verdict.BASELINE
        note = "Simulated messages that match NIST's vectors or OpenSSL, with stalls and wrong tags among them."
        yield checks.row("fpga.text.gcm", str(core), None, right, "simulation", note, verdict, ideal=total, n=total)


def _cycles(result: Measurement) -> Iterator[Row]:
    eq1, parallel = PAPER["text.eq1"].values, PAPER["text.multiplier"].values["parallel"]
    blocks = eq1["blocks"]
    for core, cycles in results.cycles_of(result).items():
        rate, longest = results.steady_rate(cycles), max(cycles)
        if core.startswith("built-in"):
            note = (
                f"Within a message. The IV and the lengths add {cycles[longest] - longest} cycles to each, which the "
                f"paper leaves out: {blocks} blocks take {cycles[blocks]} cycles."
            )
            yield result.row("fpga.table2.blocks_per_cycle", core, 1, rate, "rate", note, Verdict.exact(rate == 1))
        if core.endswith("bram") and not core.startswith("pipelined"):
            verdict, note = Verdict.exact(1 / rate == parallel), "Cycles for each product, in simulation."
            yield result.row("fpga.text.multiplier.parallel", core, parallel, 1 / rate, "rate", note, verdict)
        if core.startswith("pipelined"):
            note = (
                f"Cycles for {blocks} blocks in our pipelined core, which is not the circuit of [9]. The excess is a "
                f"cost per message: {longest} blocks take {cycles[longest]} cycles, or {longest / cycles[longest]:.2f} "
                f"a cycle, where Eq. 1 charges {blocks / eq1['cycles']:.2f} at any length."
            )
            yield result.row("fpga.text.eq1", core, eq1["cycles"], cycles[blocks], "rate", note)
    if not result.frame["core"].str.startswith("pipelined").any():
        note = "This run simulates no pipelined core; `cipherassay reproduce fpga` does."
        yield ledger.not_run("fpga.text.eq1", note)


def _protocol(result: Measurement) -> Iterator[Row]:
    succeeded = results.outcomes_of(result)
    readable = ("verilog" if ("verilog", "eavesdrop") in succeeded else "clear", "eavesdrop")
    place = "the emitted Verilog" if readable[0] == "verilog" else "an unprotected image"
    for suffix, case, should, note in (
        ("needed", readable, True, f"The key is searched for among the constants of {place}."),
        ("works", ("encrypted", "works"), True, "Two simulated FPGAs are keyed twice, and exchange traffic."),
        ("eavesdrop", ("encrypted", "eavesdrop"), False, "The same search, in an encrypted image."),
        ("replay", ("encrypted", "replay"), False, "An old image is sent again, to bring back a key that has leaked."),
        ("tamper", ("encrypted", "tamper"), False, "One bit is flipped, to make both sites use one keystream."),
    ):
        verdict, found = Verdict.exact(succeeded[case] == should), "succeeds" if succeeded[case] else "fails"
        stated = "succeeds" if should else "fails"
        yield result.row(f"fpga.text.protocol.{suffix}", "", stated, found, "protocol", note, verdict)
    attacks = [outcome for (name, title), outcome in succeeded.items() if name == "versioned" and title != "works"]
    note = "Our repair: the image is sealed with AES-GCM, and the FPGA takes only a higher version than it has."
    found = f"{sum(attacks)} of {len(attacks)} attacks succeed"
    yield result.row("fpga.text.protocol.authenticated", "", None, found, "protocol", note)


def _area(result: Measurement) -> Iterator[Row]:
    ours, theirs = results.areas(result).to_dict("index"), results.table2()
    for row in theirs[theirs["design"].isin(COUNTERPARTS)].to_dict("records"):
        architecture, claim = COUNTERPARTS[row["design"]], f"fpga.table2.{row['family']}"
        found = ours[row["family"], row["sbox"], architecture]
        core = f"{architecture}/{row['sbox']}"
        note = (
            f"The paper counts slices, which no open tool gives. Ours are LUTs from Yosys, beside "
            f"{found['flip_flops']} flip-flops, and {found['depth']} deep."
        )
        yield result.row(f"{claim}.area", core, row["slices"], found["luts"], "table2", note)
        if row["sbox"] == "bram":
            stated, used = row["block_rams"], found["block_rams"]
            note = "Blocks of 36 kbit, each two RAMB18." if row["family"] == "virtex5" else "Blocks of 18 kbit."
            yield result.row(f"{claim}.block_rams", core, stated, used, "table2", note, Verdict.exact(used == stated))
    yield from _saving(result)


def _saving(result: Measurement) -> Iterator[Row]:
    """The paper's real claim. Each built-in core is held against the smaller of its two rivals."""
    frame, slices = results.areas(result), results.table2().set_index(["family", "sbox", "design"])["slices"].to_dict()
    resources, savings, rival_luts = ["luts", "flip_flops", "block_rams"], {}, {}
    for (family, sbox), rows in frame.groupby(["family", "sbox"]):
        cores = rows.droplevel(["family", "sbox"])
        own, rival = cores[resources].T["built-in"], cores.drop("built-in")[resources].min()
        savings[family, sbox], rival_luts[family, sbox] = 1 - own["luts"] / rival["luts"], rival["luts"]
        stated = None
        if (family, sbox, "own") in slices:
            stated = f"{1 - slices[family, sbox, 'own'] / slices[family, sbox, 'ref9']:.0%}"
        note = (
            f"LUTs saved on {FAMILIES[str(family)]}: {own['luts']} against {rival['luts']}, with {own['flip_flops']} "
            f"flip-flops against {rival['flip_flops']}." + " The paper's figure is slices, against [9]." * bool(stated)
        )
        verdict = Verdict.exact(bool(own["luts"] < rival["luts"] and (own <= rival).all()))
        found = f"{savings[family, sbox]:.0%}"
        yield result.row(f"fpga.text.area.{family}", f"built-in/{sbox}", stated, found, "area", note, verdict)

    luts, bound = results.over_keys(result)["luts"], rival_luts["virtex5", "bram"]
    note = f"LUTs on Virtex-5 over {len(luts)} keys. The claim needs each to be under the smaller rival's {bound}."
    found, verdict = f"{luts.min()} to {luts.max()}", Verdict.exact(bool(luts.max() < bound))
    yield result.row("fpga.text.area.keys", "built-in/bram", None, found, "area", note, verdict, n=len(luts))

    virtex4 = [saving for (family, _), saving in savings.items() if family == "virtex4"]
    note = "No open tool gives a Virtex clock rate, so only the area behind throughput per slice can be compared."
    found = f"{min(virtex4):.0%} to {max(virtex4):.0%} fewer LUTs"
    yield result.row("fpga.fig7", "", None, found, "fig7", note, Verdict.DIFFERENT_SETUP)


def _clock(result: Measurement) -> Iterator[Row]:
    stated = results.table2().query("family == 'virtex5'").set_index(["design", "sbox"])["mhz"].to_dict()
    designs = {architecture: design for design, architecture in COUNTERPARTS.items()}
    routed = result.frame.to_dict("records")
    for row in routed:
        paper_value = stated.get((designs[row["architecture"]], row["sbox"]))
        note = f"Routed on another device, a Lattice ECP5 ({row['device']})."
        note += " The paper's figure is for Virtex-5." * bool(paper_value)
        core = f"{row['architecture']}/{row['sbox']}"
        yield result.row("fpga.table2.mhz", core, paper_value, row["mhz"], "clock", note)

    cited = PAPER["text.cited"].values
    best = max(routed, key=lambda row: (row["architecture"] == "built-in", row["mhz"]))
    papers_best = results.table2()["gbit_per_s"].astype(float).max()
    note = (
        "Gbit/s on the ECP5 at one block a cycle, beside GCM's goal. The appliances' {} to {} Gbit/s are only cited; "
        "the paper's best is {}."
    ).format(*cited["appliances"], papers_best)
    core, rate = f"{best['architecture']}/{best['sbox']}", round(best["mhz"] * BLOCK_BITS / 1000, 1)
    yield result.row("fpga.text.cited", core, cited["goal"], rate, "clock", note)
