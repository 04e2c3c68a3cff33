"""Speed as a check."""

from dataclasses import dataclass

from cipherassay.checks.check import Check, Result
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.timings import END_TO_END, Effort
from cipherassay.checks.speed.workloads import Workload
from cipherassay.schemes.function import Function


@dataclass(frozen=True)
class Speed(Check):
    """GB/s on one core, for messages of `size` bytes. The result's `detail` is the `Timing`."""

    size: int = 1 << 20
    mode: str = END_TO_END
    name = "speed"

    def applies(self, function: Function) -> bool:
        return function.block_size <= self.size

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        """`effort` is the number of samples."""
        (row,) = CpuBench(Effort(samples=effort)).measure([Workload(function)], self.size, [self.mode])
        return [
            Result(self.name, summary=f"{row.gb_per_s:.3g} GB/s", value=row.gb_per_s, n=len(row.samples), detail=row)
        ]
