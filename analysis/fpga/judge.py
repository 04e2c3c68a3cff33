"""The ledger's rows for the FPGA paper."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from analysis.fpga import hardware, results
from analysis.fpga.results import BLOCK_BITS, COUNTERPARTS, FAMILIES, Result
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source, Verdict
from reference import aes, gcm, gf128

PAPER = claims.load("fpga")
_SIMULATE = f"Needs Amaranth: {hardware.REMEDY}, then run `cipherassay reproduce fpga`."
_SYNTHESISE = "Needs Yosys and nextpnr, from the fpga extra: run `cipherassay reproduce fpga --profile full`."


def judge(
    part: Path, checks: list[Path], cycles: list[Path], outcomes: list[Path], area: list[Path], clock: list[Path]
) -> None:
    rows = [*_table1(), *_multiplier(), *_arithmetic()]
    for found, source, judged, claim_ids, remedy in (
        (checks, Source.MEASURED, _correctness, ["text.gcm"], _SIMULATE),
        (cycles, Source.MEASURED, _cycles, ["table2.blocks_per_cycle", "text.eq1"], _SIMULATE),
        (outcomes, Source.MODELLED, _protocol, ["text.protocol"], _SIMULATE),
        (area, Source.MODELLED, _area, ["table2.area", "text.area", "fig7"], _SYNTHESISE),
        (clock, Source.MODELLED, _clock, ["table2.mhz", "text.cited"], _SYNTHESISE),
    ):
        if result := Result.load(found, source):
            rows += judged(result)
        else:
            rows += [Row(id=f"fpga.{claim}", verdict=Verdict.NOT_RUN, note=remedy) for claim in claim_ids]
    ledger.write(part, rows)


def _row(result: Result, claim: str, verdict: Verdict, artifact: str, note: str, **fields: Any) -> Row:
    note = result.noted(note)
    return Row(id=f"fpga.{claim}", verdict=verdict, source=result.source, artifact=artifact, note=note, **fields)


def _equal(claim: str, stated: float | str, found: float | str, **fields: Any) -> Row:
    verdict = Verdict.exact(stated == found)
    return Row(id=f"fpga.{claim}", paper_value=stated, measured=found, verdict=verdict, **fields)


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


def prints_as(value: float, printed: str) -> bool:
    """Whether rounding or cutting off `value` gives the printed digits. The paper does both."""
    unit = 10.0 ** int(Decimal(printed).as_tuple().exponent)
    return -unit / 2 <= value - float(printed) < unit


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


def _correctness(checks: Result) -> Iterator[Row]:
    for core, rows in checks.frame.groupby("core", sort=False):
        total, right = int(rows["messages"].sum()), int(rows["right"].sum())
        verdict = Verdict.exact(right == total)
        if right == total and not str(core).startswith("built-in"):
            verdict = Verdict.BASELINE
        note = "Simulated messages that match NIST's vectors or OpenSSL, with stalls and wrong tags among them."
        yield _row(checks, "text.gcm", verdict, "simulation", note, scheme=core, measured=right, ideal=total, n=total)


def _cycles(result: Result) -> Iterator[Row]:
    eq1, parallel = PAPER["text.eq1"].values, PAPER["text.multiplier"].values["parallel"]
    blocks = eq1["blocks"]
    for core, cycles in results.cycles_of(result).items():
        rate, longest = results.steady_rate(cycles), max(cycles)
        common: dict[str, Any] = {"scheme": core, "artifact": "rate"}
        if core.startswith("built-in"):
            note = (
                f"Within a message. The IV and the lengths add {cycles[longest] - longest} cycles to each, which the "
                f"paper leaves out: {blocks} blocks take {cycles[blocks]} cycles."
            )
            verdict = Verdict.exact(rate == 1)
            yield _row(result, "table2.blocks_per_cycle", verdict, note=note, paper_value=1, measured=rate, **common)
        if core.endswith("bram") and not core.startswith("pipelined"):
            verdict, note = Verdict.exact(1 / rate == parallel), "Cycles for each product, in simulation."
            common |= {"paper_value": parallel, "measured": 1 / rate}
            yield _row(result, "text.multiplier.parallel", verdict, note=note, **common)
        if core.startswith("pipelined"):
            note = (
                f"Cycles for {blocks} blocks in our pipelined core, which is not the circuit of [9]. The excess is a "
                f"cost per message: {longest} blocks take {cycles[longest]} cycles, or {longest / cycles[longest]:.2f} "
                f"a cycle, where Eq. 1 charges {blocks / eq1['cycles']:.2f} at any length."
            )
            common |= {"paper_value": eq1["cycles"], "measured": cycles[blocks]}
            yield _row(result, "text.eq1", Verdict.DIFFERENT_SETUP, note=note, **common)
    if not result.frame["core"].str.startswith("pipelined").any():
        note = "This run simulates no pipelined core; `cipherassay reproduce fpga` does."
        yield Row(id="fpga.text.eq1", verdict=Verdict.NOT_RUN, note=note)


def _protocol(result: Result) -> Iterator[Row]:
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
        yield _row(result, f"text.protocol.{suffix}", verdict, "protocol", note, paper_value=stated, measured=found)
    attacks = [outcome for (name, title), outcome in succeeded.items() if name == "versioned" and title != "works"]
    note = "Our repair: the image is sealed with AES-GCM, and the FPGA takes only a higher version than it has."
    found = f"{sum(attacks)} of {len(attacks)} attacks succeed"
    yield _row(result, "text.protocol.authenticated", Verdict.BASELINE, "protocol", note, measured=found)


def _area(result: Result) -> Iterator[Row]:
    ours, theirs = results.areas(result).to_dict("index"), results.table2()
    for row in theirs[theirs["design"].isin(COUNTERPARTS)].to_dict("records"):
        architecture, claim = COUNTERPARTS[row["design"]], f"table2.{row['family']}"
        found = ours[row["family"], row["sbox"], architecture]
        common: dict[str, Any] = {"scheme": f"{architecture}/{row['sbox']}", "artifact": "table2"}
        note = (
            f"The paper counts slices, which no open tool gives. Ours are LUTs from Yosys, beside "
            f"{found['flip_flops']} flip-flops, and {found['depth']} deep."
        )
        values = {"paper_value": row["slices"], "measured": found["luts"]}
        yield _row(result, f"{claim}.area", Verdict.DIFFERENT_SETUP, note=note, **values, **common)
        if row["sbox"] == "bram":
            verdict = Verdict.exact(found["block_rams"] == row["block_rams"])
            note = "Blocks of 36 kbit, each two RAMB18." if row["family"] == "virtex5" else "Blocks of 18 kbit."
            values = {"paper_value": row["block_rams"], "measured": found["block_rams"]}
            yield _row(result, f"{claim}.block_rams", verdict, note=note, **values, **common)
    yield from _saving(result)


def _saving(result: Result) -> Iterator[Row]:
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
        values = {"scheme": f"built-in/{sbox}", "paper_value": stated, "measured": f"{savings[family, sbox]:.0%}"}
        yield _row(result, f"text.area.{family}", verdict, "area", note, **values)

    luts, bound = results.over_keys(result)["luts"], rival_luts["virtex5", "bram"]
    note = f"LUTs on Virtex-5 over {len(luts)} keys. The claim needs each to be under the smaller rival's {bound}."
    values = {"scheme": "built-in/bram", "measured": f"{luts.min()} to {luts.max()}"}
    yield _row(result, "text.area.keys", Verdict.exact(bool(luts.max() < bound)), "area", note, n=len(luts), **values)

    virtex4 = [saving for (family, _), saving in savings.items() if family == "virtex4"]
    note = "No open tool gives a Virtex clock rate, so only the area behind throughput per slice can be compared."
    found = f"{min(virtex4):.0%} to {max(virtex4):.0%} fewer LUTs"
    yield _row(result, "fig7", Verdict.DIFFERENT_SETUP, "fig7", note, measured=found)


def _clock(result: Result) -> Iterator[Row]:
    stated = results.table2().query("family == 'virtex5'").set_index(["design", "sbox"])["mhz"].to_dict()
    designs = {architecture: design for design, architecture in COUNTERPARTS.items()}
    routed = result.frame.to_dict("records")
    for row in routed:
        paper_value = stated.get((designs[row["architecture"]], row["sbox"]))
        note = f"Routed on another device, a Lattice ECP5 ({row['device']})."
        note += " The paper's figure is for Virtex-5." * bool(paper_value)
        values = {"scheme": f"{row['architecture']}/{row['sbox']}", "paper_value": paper_value, "measured": row["mhz"]}
        verdict = Verdict.DIFFERENT_SETUP if paper_value else Verdict.BASELINE
        yield _row(result, "table2.mhz", verdict, "clock", note, **values)

    cited, best = (
        PAPER["text.cited"].values,
        max(routed, key=lambda row: (row["architecture"] == "built-in", row["mhz"])),
    )
    papers_best = results.table2()["gbit_per_s"].astype(float).max()
    note = (
        "Gbit/s on the ECP5 at one block a cycle, beside GCM's goal. The appliances' {} to {} Gbit/s are only cited; "
        "the paper's best is {}."
    ).format(*cited["appliances"], papers_best)
    values = {"paper_value": cited["goal"], "measured": round(best["mhz"] * BLOCK_BITS / 1000, 1)}
    scheme = f"{best['architecture']}/{best['sbox']}"
    yield _row(result, "text.cited", Verdict.DIFFERENT_SETUP, "clock", note, scheme=scheme, **values)
