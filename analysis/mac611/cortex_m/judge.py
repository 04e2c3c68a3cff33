"""The ledger's rows for the three tables: their own arithmetic, and then our figures beside theirs."""

import re
from collections.abc import Iterator
from pathlib import Path

from analysis.mac611.cortex_m import slides
from analysis.mac611.cortex_m.results import COMMAND, Costs, load
from analysis.mac611.cortex_m.slides import SIZES, Benchmark, number
from analysis.mac611.emulator.programs import Cortex
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Verdict

SLACK = 0.1
"""How far "Long" may lie outside a line's slopes, as the slides do not say how long it is and round to two figures."""


def judge(found: list[Path]) -> Iterator[Row]:
    yield from _memory()
    for core in Cortex:
        yield _totals(core)
        yield _slopes(core)
    if not (costs := load(found)):
        note = f"Needs the `embedded` extra: install it, and run `{COMMAND}`."
        yield from (ledger.not_run(f"mac611.table.{table}", note) for table in ("field", *Cortex))
        return
    for core in Cortex:
        yield from _multiplications(core, costs)
        yield from _benchmarks(core, costs)
        yield _order(core, costs)


def table_bytes(n: int, u: int) -> int:
    """The slides' n^2 2^u / u bits."""
    return n * n * (1 << u) // u // 8


def _memory() -> Iterator[Row]:
    lines = slides.multiplications()
    fits = [number(line.memory) == table_bytes(*line.chunks) for line in lines if line.chunks]
    note = "The number of table sizes that follow the slides' formula."
    yield ledger.exact("mac611.table.field.memory", len(fits), sum(fits), all(fits), note)
    (stated,) = (size for line in slides.benchmarks(Cortex.M0) for size in re.findall(r"\d+[KM]B", line.implementation))
    size = table_bytes(64, 8)
    note = "The size of MAC611's tables, by the same formula for chunks of 8 bits. A misprint."
    yield ledger.exact("mac611.table.m0.memory", stated, f"{size >> 10}KB", number(stated) == size, note)


def _totals(core: Cortex) -> Row:
    lines = slides.benchmarks(core)
    wrong = [line for line in lines if line.mac + line.noekeon != line.total]
    note = "The number of totals that are the sum of their parts." + "".join(
        f" {line}: {line.mac} + {line.noekeon} is {line.mac + line.noekeon}, not {line.total}." for line in wrong
    )
    return ledger.exact(f"mac611.table.{core}.totals", len(lines), len(lines) - len(wrong), not wrong, note)


def consistent(line: Benchmark) -> bool:
    """The two slopes differ if the cost has a step, as when tables are made for a new subkey."""
    return 0 < (1 - SLACK) * min(line.slopes) <= number(line.long) <= (1 + SLACK) * max(line.slopes)


def _slopes(core: Cortex) -> Row:
    lines = slides.benchmarks(core)
    wrong = [line for line in lines if not consistent(line)]
    note = f"The number of lines whose cycles grow with the size, at slopes that enclose “Long” to {SLACK:.0%}."
    note += "".join(f" {line}: {line.slopes[0]:.1f} and {line.slopes[1]:.1f} against {line.long}." for line in wrong)
    return ledger.exact(f"mac611.table.{core}.slopes", len(lines), len(lines) - len(wrong), not wrong, note)


def _multiplications(core: Cortex, costs: Costs) -> Iterator[Row]:
    """The lines for whole MACs repeat the other tables, and are judged there."""
    for line in slides.multiplications():
        if line.chunks and line.per_byte[core] != "-":
            program = line.program(core)
            ours = costs[program]
            note = f"Modelled cycles a byte. The tables take {ours['setup']} cycles (slides: {line.table[core]})."
            scheme = f"{program.name} {program.variant}"
            yield costs.row(
                f"mac611.table.field.{core}", scheme, line.per_byte[core], ours["long"], "table_field", note
            )


def _benchmarks(core: Cortex, costs: Costs) -> Iterator[Row]:
    for line in slides.benchmarks(core):
        ours = costs[line.program]
        cycles = ", ".join(
            f"{ours[f'cycles_{size}']:.0f} ({printed}) at {size} B"
            for size, printed in zip(SIZES, line.cycles, strict=True)
        )
        note = (
            f"Modelled cycles a byte of our code, against the slides' “{line.implementation}” on a board. "
            f"With theirs in brackets: {ours['code']} ({line.total}) bytes of code; cycles {cycles}."
        )
        scheme = f"{line.program.name} {line.program.variant}"
        yield costs.row(f"mac611.table.{core}.long", scheme, line.long, ours["long"], f"table_{core}", note)


def _order(core: Cortex, costs: Costs) -> Row:
    """Among the best variant of each. A model that disagreed would be no counter-example to a board."""
    columns = {f"{size} B": f"cycles_{size}" for size in SIZES} | {"long messages": "long"}

    def lead(rival: str, column: str) -> float:
        return costs.best(core, rival, column) / costs.best(core, "mac611", column)

    least = min(lead(rival, column) for rival in ("poly1305", "gmac") for column in columns.values())
    lost = [where for where, column in columns.items() if lead("chaskey-12", column) < 1]
    note = (
        f"MAC611's least lead over Poly1305 and GMAC at any size, in modelled cycles. On long messages it leads them "
        f"by {lead('poly1305', 'long'):.1f} and {lead('gmac', 'long'):.1f} times."
    )
    if lost:
        note += f" Chaskey-12 is faster for {'every size' if len(lost) == len(columns) else ', '.join(lost)}."
    verdict = Verdict.REPRODUCED if least > 1 else Verdict.DIFFERENT_SETUP
    return costs.row(f"mac611.table.{core}.order", "mac611", "faster", f"{least:.2f}×", f"table_{core}", note, verdict)
