"""What `measure` wrote, in this run or for the published record."""

import functools
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from analysis.mac611.emulator.programs import MACS, PROGRAMS, Cortex, Firmware
from cipherassay.report.ledger import Source
from cipherassay.report.records import Measurement

COMMAND = "cipherassay reproduce mac611"
KERNELS = ["kernels/cortex_m/**/*", "analysis/mac611/emulator/*.py"]


class Costs(Measurement):
    @functools.cached_property
    def _rows(self) -> dict[Firmware, dict[Hashable, Any]]:
        rows = self.frame.to_dict("records")
        return {Firmware(Cortex(row["core"]), row["algorithm"], row["variant"]): row for row in rows}

    def __getitem__(self, program: Firmware) -> dict[Hashable, Any]:
        return self._rows[program]

    def best(self, core: Cortex, name: str, column: str) -> float:
        return float(min(self[program][column] for program in macs(core) if program.name == name))


def load(found: list[Path]) -> Costs | None:
    return Costs.load(found, Source.MODELLED, portable=True)


def macs(core: Cortex) -> list[Firmware]:
    return [program for program in PROGRAMS if program.core is core and program.name in MACS]
