"""The measurements as judging and drawing see them, beside the paper's Table II."""

import pandas as pd

from cipherassay.report import claims
from cipherassay.report.records import Measurement

BLOCK_BITS = 128
FAMILIES = {"virtex4": "Virtex-4", "virtex5": "Virtex-5"}
SBOXES = {"bram": "block RAM", "lut": "LUT", "composite": "composite"}
ARCHITECTURES = {"built-in": "key built in", "karatsuba": "Karatsuba", "pipelined": "pipelined Karatsuba"}
DESIGNS = {"own": "the paper's", "ref9": "[9]", "ref8": "[8]", "ref11": "[11]"}
COUNTERPARTS = {"own": "built-in", "ref8": "karatsuba", "ref9": "pipelined"}
"""Which of our architectures stands for a design in Table II."""


def table2() -> pd.DataFrame:
    """The paper's rows, with the throughput that its own formula gives for each clock rate."""
    paper = claims.load("fpga")
    values, eq1 = paper["table2"].values, paper["text.eq1"].values
    frame = pd.DataFrame(values["rows"], columns=values["columns"])
    frame["blocks_per_cycle"] = [eq1["blocks"] / eq1["cycles"] if name == "ref9" else 1 for name in frame["design"]]
    frame["computed_gbit_per_s"] = frame["mhz"].astype(float) * BLOCK_BITS * frame["blocks_per_cycle"] / 1000
    frame["computed_per_slice"] = frame["computed_gbit_per_s"] * 1000 / frame["slices"]
    return frame


def areas(area: Measurement) -> pd.DataFrame:
    """A row for each family, S-box and architecture, with block RAMs in the family's own unit, as in Table II."""
    frame = area.frame[area.frame["key"] == 0].copy()
    frame["block_rams"] = [
        -(-count // 2) if family == "virtex5" else count  # two halves of 18 kbit make a block of Virtex-5
        for count, family in zip(frame["block_rams"], frame["family"], strict=True)
    ]
    return frame.set_index(["family", "sbox", "architecture"]).sort_index()


def over_keys(area: Measurement) -> pd.DataFrame:
    """The one design that was synthesised with several keys."""
    return area.frame.query("family == 'virtex5' and sbox == 'bram' and architecture == 'built-in'")


def cycles_of(cycles: Measurement) -> dict[str, dict[int, int]]:
    """For each core, the cycles that a message of so many blocks takes among others."""
    groups = cycles.frame.groupby("core", sort=False)
    return {str(core): dict(zip(rows["blocks"], rows["cycles"], strict=True)) for core, rows in groups}


def steady_rate(cycles: dict[int, int]) -> float:
    """Blocks per cycle within a message: the slope between the two longest."""
    *_, shorter, longer = sorted(cycles)
    return (longer - shorter) / (cycles[longer] - cycles[shorter])


def outcomes_of(outcomes: Measurement) -> dict[tuple[str, str], bool]:
    """For each form of transfer and each scenario, whether the scenario succeeded."""
    return {(transfer, scenario): succeeded for transfer, scenario, succeeded in outcomes.frame.to_numpy()}
