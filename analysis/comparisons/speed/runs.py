"""Looks things up in a benchmark's rows, and compares them under one convention.

Both sides of a ratio are treated alike. Either the data is in place and the key prepared, or the data starts and ends
in ordinary host memory and the key's set-up is timed. A GPU is held against one core and against all of its host's.
"""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Self, TypeAlias

from analysis.comparisons.speed.measure import TRANSFERRED_PART
from cipherassay.checks.speed import timings
from cipherassay.checks.speed.timings import DEVICE, END_TO_END, KERNEL, Timing
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Source
from cipherassay.report.records import Measurement
from cipherassay.report.speeds import figures
from cipherassay.support.parsing import format_size

Curve: TypeAlias = dict[int, Timing]
"""One scheme's rows by size, smallest first."""


class SpeedRun(Measurement):
    """The timings that one machine gave. Those of a GPU are a record, which `load` opens."""

    @classmethod
    def of_cpu(cls, file: Path) -> Self:
        return cls(file, Source.MEASURED, f"Run on {timings.load(file)[0].hardware}.")

    @functools.cached_property
    def rows(self) -> list[Timing]:
        """The timings, except those of batches and calls, which cannot be compared with a kernel's."""
        return [row for row in timings.load(self.file) if row.mode in timings.MODES]

    def hardware(self, backend: str) -> str:
        return next(row.hardware for row in self.rows if row.backend == backend)

    @property
    def largest(self) -> int:
        return max(row.bytes for row in self.rows if row.backend == "cuda")

    @property
    def transferred(self) -> int:
        """The size at which all schemes ran end to end on the GPU."""
        return self.largest // TRANSFERRED_PART

    @property
    def path(self) -> str | None:
        """The CPU path that the machine takes by itself."""
        return next(row.path for row in self.rows if row.backend == "cpu")

    @property
    def cores(self) -> int:
        return max(row.cores or 1 for row in self.rows)

    @property
    def cpu_size(self) -> int:
        """The size at which all schemes ran side by side on the CPU."""
        return next(row.bytes for row in self.rows if (row.backend, row.scheme) == ("cpu", timings.READ))

    def on_gpu(self, scheme: str, memory: str = DEVICE) -> Curve:
        """Find a scheme's timings: of its kernel alone, or end to end if `memory` is the host's."""
        return _curve([row for row in self.rows if (row.scheme, row.backend, row.memory) == (scheme, "cuda", memory)])

    def on_cpu(self, scheme: str, cores: int = 1, *, setup: bool = False, path: str | None = None) -> Curve:
        wanted = (scheme, cores, END_TO_END if setup else KERNEL, path or self.path)
        return _curve([row for row in self.rows if (row.scheme, row.cores, row.mode, row.path) == wanted])

    def leads(self, scheme: str, memory: str, rival: str, cores: int = 1) -> dict[int, float]:
        """Compute the speed of `scheme` on the GPU over that of `rival` on the CPU, by size.

        From host memory the GPU's time includes its key's set-up, so the rival's set-up is added to the rival's time.
        """
        setups = (row.setup_seconds or 0 for row in self.on_cpu(rival, setup=True).values())
        setup = 0 if memory == DEVICE else next(setups, 0)
        slower = {size: row.sampled([row.seconds + setup]) for size, row in self.on_cpu(rival, cores).items()}
        return speed_ups(self.on_gpu(scheme, memory), slower)

    def essence_by_thread(self, *, plain: bool = False) -> str:
        """The name of ESSENCE with a lane for each of this GPU's threads."""
        names = (row.scheme for row in self.rows if row.scheme.startswith("essence[lanes="))
        return next(name for name in names if ("kernel=plain" in name) == plain)


def _curve(rows: list[Timing]) -> Curve:
    """Index timings by their size. If a size was timed twice, the later row counts."""
    return {row.bytes: row for row in sorted(rows, key=lambda row: row.bytes)}


def peak(curve: Curve) -> Timing:
    return max(curve.values(), key=lambda row: row.gb_per_s)


def last(curve: Curve) -> Timing:
    return curve[max(curve)]


def speed(row: Timing) -> str:
    return f"{figures(row.gb_per_s)} GB/s"


def speed_at(row: Timing) -> str:
    return f"{speed(row)} at {format_size(row.bytes)}"


def speed_ups(faster: Curve, slower: Curve) -> dict[int, float]:
    """Divide one curve's speeds by another's, at the sizes that both have."""
    return {size: slower[size].seconds / row.seconds for size, row in faster.items() if size in slower}


def span(values: Mapping[int, float]) -> str:
    return f"{figures(min(values.values()))} to {figures(max(values.values()))}"


def without_gpu(paper: str, *claim_ids: str) -> list[Row]:
    remedy = (
        "This needs an NVIDIA GPU, or the record results/published/bench-cuda.json, which --no-recorded leaves out. "
        f"On a machine with a GPU, run: cipherassay reproduce {paper} --backend cuda"
    )
    return [ledger.not_run(f"{paper}.{claim_id}", remedy) for claim_id in claim_ids]
