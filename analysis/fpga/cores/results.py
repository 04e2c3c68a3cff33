"""Reads the cores' measurements and the paper's Table II, for judging and drawing."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cipherassay.report import claims, records
from cipherassay.report.ledger import Source
from cipherassay.report.records import Measurement

PAPER = claims.load("fpga")
BLOCK_BITS = 128
FAMILIES = {"virtex4": "Virtex-4", "virtex5": "Virtex-5"}
SBOXES = {"bram": "block RAM", "lut": "LUT", "composite": "composite"}
ARCHITECTURES = {"built-in": "key built in", "karatsuba": "Karatsuba", "pipelined": "pipelined Karatsuba"}
DESIGNS = {"own": "the paper's", "ref9": "Zhou 2009", "ref8": "Zhou 2007", "ref11": "Lemsitzer 2007"}
COUNTERPARTS = {"own": "built-in", "ref8": "karatsuba", "ref9": "pipelined"}
"""The architecture of ours that stands for each design in Table II."""


def table2() -> pd.DataFrame:
    """The paper's rows, with the throughput that its own formula gives for each clock rate."""
    values, eq1 = PAPER["table2"].values, PAPER["text.eq1"].values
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
    """Select the rows of the one design that was synthesised with several keys."""
    return area.frame.query("family == 'virtex5' and sbox == 'bram' and architecture == 'built-in'")


def grouped(found: list[Path], column: str, source: Source) -> dict[str, tuple[Measurement, pd.DataFrame]]:
    """Group rows by `column`, taking each group from the first file that has it, so that the record fills gaps."""
    groups: dict[str, tuple[Measurement, pd.DataFrame]] = {}
    for file in found:
        whole = records.provenance_file(file).exists() and Measurement.load([file], source, portable=True)
        origin = whole or Measurement(file, source, "")
        for value, rows in origin.frame.groupby(column, sort=False):
            groups.setdefault(str(value), (origin, rows))
    return groups


@dataclass(frozen=True)
class Cycles:
    """The cycles that one core takes for messages of each length, sent back to back."""

    origin: Measurement
    by_blocks: dict[int, int]
    latency: int

    @property
    def steady_rate(self) -> float:
        """Blocks per cycle within a message: the slope between the two longest."""
        *_, shorter, longer = sorted(self.by_blocks)
        return (longer - shorter) / (self.by_blocks[longer] - self.by_blocks[shorter])

    @property
    def overhead(self) -> int:
        """The cycles that the longest message takes beyond one for each block."""
        longest = max(self.by_blocks)
        return self.by_blocks[longest] - longest

    def rate(self, blocks: int) -> float:
        """Blocks per cycle for messages of this length. The overhead is the same at every length that we simulate."""
        return blocks / self.by_blocks.get(blocks, blocks + self.overhead)


def cycles_of(found: list[Path]) -> dict[str, Cycles]:
    """Read each core's cycles, by its name, such as built-in/bram."""
    return {
        core: Cycles(origin, dict(zip(rows["blocks"], rows["cycles"], strict=True)), int(rows["latency"].iloc[0]))
        for core, (origin, rows) in sorted(grouped(found, "core", Source.MEASURED).items())
    }


def outcomes_of(found: list[Path]) -> dict[tuple[str, str], tuple[Measurement, bool]]:
    """Read whether each scenario succeeded, for each form of transfer."""
    return {
        (transfer, scenario): (origin, succeeded)
        for origin, rows in grouped(found, "transfer", Source.MODELLED).values()
        for transfer, scenario, succeeded in rows.to_numpy()
    }
