"""Measures the size and the cycles of every program. A figure counts only if the program's tag is right."""

import functools
from collections.abc import Callable
from pathlib import Path

from analysis import script
from analysis.mac611 import emulator
from analysis.mac611.cortex_m.results import COMMAND, KERNELS
from analysis.mac611.cortex_m.slides import SIZES
from analysis.mac611.emulator.machine import STACK, STATE, Board, Fault
from analysis.mac611.emulator.programs import ALGORITHMS, FIELDS, PROGRAMS, SLOW_MULTIPLY, Cortex, Firmware
from analysis.mac611.emulator.timing import Cost
from cipherassay.report import records
from cipherassay.support import files
from cipherassay.support.trials import draw
from reference import mac611, rivals

CHUNK = mac611.LAMBDA * mac611.BLOCK
"""The bytes in a chunk. `long` is what a second chunk adds to a message, so it includes one change of subkey."""
FIELD_SPAN = 128
"""The span over which a bare multiplication is timed. It has no subkeys, so a few blocks are enough."""

REFERENCES: dict[str, Callable[[bytes, bytes, bytes], bytes]] = {
    "mac611": mac611.tag,
    "poly1305": rivals.poly1305,
    "gmac": rivals.gmac,
    "chaskey-12": lambda key, _, message: rivals.chaskey(key, message),
    "cbc-mac": lambda key, _, message: rivals.cbc_mac(key, message),
} | dict.fromkeys(FIELDS, lambda key, _, message: rivals.binary_hash(key, message))


def measure(costs: Path) -> None:
    rows = [benchmark(program) for program in PROGRAMS]
    files.write_rows(costs, list(rows[0]), ([row.get(column) for column in rows[0]] for row in rows))
    hardware = "emulated Cortex-M cores"
    records.stamp(costs, command=COMMAND, kernels=KERNELS, hardware=hardware, packages=emulator.TOOLS.values())


def benchmark(program: Firmware) -> dict[str, object]:
    device = Board(program, timed=True)
    device.setup(_case(program.name, 0)[0])
    setup = device.cost.cycles

    @functools.cache
    def cost(length: int) -> Cost:
        _, nonce, message, tag = _case(program.name, length)
        if device.tag(nonce, message) != tag:
            raise Fault(f"{program} gives a wrong tag for {length} bytes")
        return device.cost

    span, sizes = (FIELD_SPAN, ()) if program.name in FIELDS else (CHUNK, SIZES)
    cycles = cost(2 * span).cycles - cost(span).cycles
    waiting = (SLOW_MULTIPLY - 1) * (cost(2 * span).multiplications - cost(span).multiplications)
    return {
        "core": program.core,
        "algorithm": program.name,
        "variant": program.variant,
        "code": len(device.binary.image),
        "noekeon": device.binary.noekeon_size,
        "setup": setup,
        **{f"cycles_{size}": cost(size).cycles for size in sizes},
        "long": round(cycles / span, 3),
        "long_slow_multiplier": round((cycles + waiting) / span, 3) if program.core is Cortex.M0 else None,
        "state": device.used(STATE),
        "stack": device.used(STACK),
    }


@functools.cache
def _case(name: str, length: int) -> tuple[bytes, bytes, bytes, bytes]:
    """Make a key, a nonce, a message and its tag. No cost depends on them, so the run's seed plays no part."""
    key, nonce = draw(0, "key", ALGORITHMS[name].key_size), draw(0, "nonce", ALGORITHMS[name].nonce_size)
    message = draw(0, "message", length)
    return key, nonce, message, REFERENCES[name](key, nonce, message)


if __name__ == "__main__":
    script.run(measure)
