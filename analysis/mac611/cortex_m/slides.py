"""The slides' three tables, and which of our programs answers to each of their lines."""

import itertools
from dataclasses import dataclass

from analysis.mac611.emulator.programs import Cortex, Firmware
from cipherassay.report import claims

PAPER = claims.load("mac611")
SIZES: list[int] = PAPER["table.m0"].values["sizes"]

_UNITS = {"k": 1000, "KB": 1 << 10, "MB": 1 << 20, "B": 1}
_VARIANTS = {"Small": "small", "-Os": "small", "Tables": "tables"}


def number(printed: str) -> float:
    unit = next((unit for unit in _UNITS if printed.endswith(unit)), "")
    return float(printed.removesuffix(unit)) * _UNITS.get(unit, 1)


@dataclass(frozen=True)
class Benchmark:
    core: Cortex
    algorithm: str
    implementation: str
    mac: int
    noekeon: int
    total: int
    cycles: list[str]
    long: str

    def __str__(self) -> str:
        return f"{self.algorithm} {self.implementation}"

    @property
    def program(self) -> Firmware:
        named = (variant for word, variant in _VARIANTS.items() if word in self.implementation)
        otherwise = "small" if self.implementation == "OpenSSL" else "fast"  # those lines have the small Noekeon
        return Firmware(self.core, self.algorithm.lower(), next(named, otherwise))

    @property
    def slopes(self) -> list[float]:
        """Compute the cycles for each further byte, from each size to the next."""
        points = itertools.pairwise(zip(SIZES, map(number, self.cycles), strict=True))
        return [(after - before) / (larger - smaller) for (smaller, before), (larger, after) in points]


@dataclass(frozen=True)
class Multiplication:
    field: str
    implementation: str
    memory: str
    per_byte: dict[Cortex, str]
    table: dict[Cortex, str]

    @property
    def chunks(self) -> tuple[int, int] | None:
        """Return the slides' n and u, the bits of an element and of a chunk, or None for a whole MAC."""
        if "chunks" not in self.implementation:
            return None
        return int(self.field.removeprefix("GF(2^").removesuffix(")")), int(self.implementation[0])

    def program(self, core: Cortex) -> Firmware:
        if self.chunks:
            return Firmware(core, f"gf{self.chunks[0]}", f"{self.chunks[1]}-bit")
        return Firmware(core, self.implementation.lower().removesuffix("-aes"), "fast")


def benchmarks(core: Cortex) -> list[Benchmark]:
    return [
        Benchmark(core, algorithm, implementation, mac, noekeon, total, cycles, long)
        for algorithm, implementation, mac, noekeon, total, *cycles, long in PAPER[f"table.{core}"].values["rows"]
    ]


def multiplications() -> list[Multiplication]:
    return [
        Multiplication(field, implementation, memory, {Cortex.M0: m0, Cortex.M4: m4}, {Cortex.M0: t0, Cortex.M4: t4})
        for field, implementation, memory, m0, t0, m4, t4 in PAPER["table.field"].values
    ]
