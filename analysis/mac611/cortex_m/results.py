"""What `measure` wrote, in this run or for the published record."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from analysis.mac611.emulator.programs import MACS, PROGRAMS, Core, Program
from cipherassay.report import records
from cipherassay.report.ledger import Source
from cipherassay.support import files

COMMAND = "cipherassay reproduce mac611"
KERNELS = ["kernels/cortex_m/**/*", "analysis/mac611/emulator/*.py"]


class Costs:
    def __init__(self, path: Path) -> None:
        record = records.Record.load(path)
        self.data = [path]
        self.source = record.source(Source.MODELLED)
        # The host plays no part in a modelled figure, so only a record says where it is from.
        self.origin = f" {record.describe()}" if record.recorded else ""
        self._rows = {
            Program(Core(row["core"]), row["algorithm"], row["variant"]): row
            for row in files.read_frame(path).to_dict("records")
        }

    def __getitem__(self, program: Program) -> dict[Hashable, Any]:
        return self._rows[program]

    def best(self, core: Core, name: str, column: str) -> float:
        return float(min(self[program][column] for program in macs(core) if program.name == name))


def macs(core: Core) -> list[Program]:
    return [program for program in PROGRAMS if program.core is core and program.name in MACS]
