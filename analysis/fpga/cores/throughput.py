"""The paper's main claim, throughput for each unit of area, from the routed cores and their simulated cycles."""

from collections.abc import Iterator

import pandas as pd

from analysis.fpga.cores import results
from analysis.fpga.cores.results import BLOCK_BITS, COUNTERPARTS, Cycles
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.report.records import Measurement

LONG = 256
"""Blocks in the messages on which cores are compared. Long ones favour the pipelined rival."""
CLEAR = 1.1
"""The least ratio of clock rates or throughputs that is not a tie, since each core is routed with one seed."""

OWN, PLAIN, PIPELINED = (f"{COUNTERPARTS[design]}/bram" for design in ("own", "ref8", "ref9"))


def routed(clock: Measurement, cycles: dict[str, Cycles]) -> pd.DataFrame:
    """Tabulate each core that was both routed and simulated, by its name."""
    frame = clock.frame.set_index(clock.frame["architecture"] + "/" + clock.frame["sbox"])
    frame = frame[frame.index.isin(cycles)].copy()
    frame["blocks_per_cycle"] = [cycles[core].rate(LONG) for core in frame.index]
    frame["gbit_per_s"] = frame["mhz"] * BLOCK_BITS * frame["blocks_per_cycle"] / 1000
    frame["per_lut"] = frame["gbit_per_s"] * 1000 / frame["luts"]
    return frame


def recharged(cycles: dict[str, Cycles]) -> pd.DataFrame:
    """Recompute Table II's five comparisons with Zhou 2009, with our cores' blocks per cycle in place of Eq. 1.

    The columns are the ratios of the paper's core to Zhou 2009, in throughput and in throughput per slice.
    """
    table = results.table2().set_index(["design", "family", "sbox"])
    own, rival = table.xs("own"), table.xs("ref9")
    lead = own["mhz"].astype(float) / rival["mhz"].astype(float) * cycles[OWN].rate(LONG) / cycles[PIPELINED].rate(LONG)
    return pd.DataFrame(
        {
            "printed_throughput": own["computed_gbit_per_s"] / rival["computed_gbit_per_s"],
            "printed_per_slice": own["computed_per_slice"] / rival["computed_per_slice"],
            "throughput": lead,
            "per_slice": lead * rival["slices"] / own["slices"],
        }
    )


def rows(clock: Measurement | None, cycles: dict[str, Cycles]) -> Iterator[Row]:
    if {OWN, PIPELINED} <= cycles.keys():
        yield from _recharged_rows(cycles)
    cores = routed(clock, cycles).to_dict("index") if clock else {}
    for claim, quantity, what, better, worse in (
        ("per_area", "per_lut", "Mbit/s for each LUT", OWN, PIPELINED),
        ("per_area", "per_lut", "Mbit/s for each LUT", OWN, PLAIN),
        ("throughput", "gbit_per_s", "Gbit/s", OWN, PIPELINED),
        ("pipelining", "mhz", "MHz", PIPELINED, PLAIN),
    ):
        claim_id = f"fpga.text.{claim}"
        if not (clock and {OWN, PIPELINED, worse} <= cores.keys()):
            remedy = "This needs the cores both routed and simulated: run `cipherassay reproduce fpga --profile full`."
            yield ledger.not_run(claim_id, remedy, scheme=worse)
            continue
        high, low = cores[better][quantity], cores[worse][quantity]
        note = (
            f"Routed on a Lattice ECP5, with messages of {LONG} blocks, {better} reaches {high:.3g} {what} and {worse} "
            f"{low:.3g}. The value is their ratio."
        )
        # The claim on throughput alone is about the cycles of Zhou 2009, which our pipelined core does not share.
        verdict = Verdict.DIFFERENT_SETUP if claim == "throughput" else _leads(high / low)
        yield clock.row(claim_id, worse, "over 1", round(high / low, 2), "clock", note, verdict)


def _leads(ratio: float) -> Verdict:
    return Verdict.DOUBTFUL if 1 / CLEAR < ratio < CLEAR else Verdict.exact(ratio > 1)


def _recharged_rows(cycles: dict[str, Cycles]) -> Iterator[Row]:
    ratios, rate = recharged(cycles), cycles[PIPELINED].rate(LONG)
    for claim, column, what in (
        ("throughput", "throughput", "throughput"),
        ("per_area", "per_slice", "throughput per slice"),
    ):
        ahead = int((ratios[column] > 1).sum())
        note = (
            f"We count the rows of Table II in which the paper's core would have the higher {what}, if Zhou 2009 did "
            f"{rate:.2f} blocks a cycle as our pipelined core does. The ratios run from {ratios[column].min():.2f} to "
            f"{ratios[column].max():.2f}."
        )
        yield Row(
            id=f"fpga.text.{claim}.long_messages",
            paper_value=len(ratios),
            measured=ahead,
            verdict=Verdict.checked(ahead == len(ratios)),
            source=Source.DERIVED,
            artifact="rival",
            note=note,
        )
    for name, column in (("printed", "printed_per_slice"), ("recharged", "per_slice")):
        note = "These are the leads over Zhou 2009 in throughput per slice, from Table II's slices and clock rates."
        found = f"{ratios[column].min():.2f} to {ratios[column].max():.2f}"
        claim_id, verdict = f"fpga.text.per_area.{name}", Verdict.BASELINE
        yield Row(id=claim_id, measured=found, verdict=verdict, source=Source.DERIVED, artifact="rival", note=note)
