"""Drives a core cycle by cycle, in Amaranth's simulator."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.fpga.hardware.designs import fpga
from analysis.fpga.hardware.traffic import Beat, Output
from cipherassay.errors import Error

PATIENCE = 500
"""Cycles without a transfer after which a core counts as stuck."""


@dataclass(frozen=True)
class Trace:
    accepted: list[int]
    """The cycle in which each beat went in."""
    outputs: list[Output]


def pauses(pattern: bytes) -> Iterator[tuple[bool, bool]]:
    """Yield whether the source and the sink hold back in each cycle. Two bits of the pattern's byte decide each."""
    return ((byte & 3 == 3, byte & 12 == 12) for byte in itertools.cycle(pattern or b"\0"))


def expected_outputs(beats: Sequence[Beat]) -> int:
    return sum(beat.kind in (fpga.Kind.TEXT, fpga.Kind.TAG) for beat in beats)


class Bench:
    """A core that is compiled once, and starts each run from power-on."""

    def __init__(self, core: "fpga.Core") -> None:
        from amaranth.sim import Simulator

        self._core, self._used = core, False
        self._simulator = Simulator(core)
        self._simulator.add_clock(1e-8)
        self._simulator.add_testbench(self._drive)

    def run(self, beats: Sequence[Beat], stalls: bytes = b"") -> Trace:
        """Offer the beats in order until all their outputs are back. `stalls` is a pattern for `pauses`."""
        self._beats, self._stalls, self._trace = beats, stalls, Trace([], [])
        if self._used:
            self._simulator.reset()
        self._used = True
        self._simulator.run()
        return self._trace

    async def _drive(self, context: Any) -> None:
        from amaranth import Cat

        core, beats, trace = self._core, self._beats, self._trace
        inputs = Cat(core.in_valid, core.out_ready, core.in_kind, core.in_empty, core.in_data)
        watched = (core.in_ready, core.out_valid, core.out_tag, core.out_authentic, core.out_empty, core.out_data)
        wanted, offering, last_transfer = expected_outputs(beats), False, 0
        for cycle, (source_waits, sink_waits) in enumerate(pauses(self._stalls)):
            if len(trace.accepted) == len(beats) and len(trace.outputs) == wanted:
                return
            if cycle - last_transfer > PATIENCE:
                raise Error(f"the core is stuck after {len(trace.accepted)} of {len(beats)} beats")
            offering = offering or (len(trace.accepted) < len(beats) and not source_waits)
            # While nothing is offered, the lines carry noise of every kind.
            kind, empty, data = beats[len(trace.accepted)] if offering else Beat(cycle % 8, cycle % 16, cycle << 100)
            context.set(inputs, offering | (not sink_waits) << 1 | kind << 2 | empty << 5 | data << 9)
            _, _, ready, valid, *output = await context.tick().sample(*watched)
            if offering and ready:
                trace.accepted.append(cycle)
                offering, last_transfer = False, cycle
            if valid and not sink_waits:
                trace.outputs.append(Output(cycle, *output))
                last_transfer = cycle
