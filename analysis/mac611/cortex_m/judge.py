"""The ledger's rows for the three tables: their own arithmetic, and then our figures beside theirs."""

import itertools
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
        note = f"This needs the `embedded` extra, and `mac611.emulate` on. Run `{COMMAND}`."
        claims = [f"table.{table}" for table in ("field", *Cortex)] + ["text.faster", "text.chunks", "text.small_field"]
        yield from (ledger.not_run(f"mac611.{claim}", note) for claim in claims)
        return
    for core in Cortex:
        yield from _multiplications(core, costs)
        yield from _trends(core, costs)
        yield from _benchmarks(core, costs)
        yield _order(core, costs)


def table_bytes(n: int, u: int) -> int:
    """The slides' n^2 2^u / u bits."""
    return n * n * (1 << u) // u // 8


def _memory() -> Iterator[Row]:
    lines = slides.multiplications()
    fits = [number(line.memory) == table_bytes(*line.chunks) for line in lines if line.chunks]
    note = "We count the table sizes that follow the slides' formula."
    yield ledger.checked("mac611.table.field.memory", len(fits), sum(fits), all(fits), note)
    (stated,) = (size for line in slides.benchmarks(Cortex.M0) for size in re.findall(r"\d+[KM]B", line.implementation))
    size = table_bytes(64, 8)
    note = "We derive the size of MAC611's tables by the same formula for chunks of 8 bits."
    yield ledger.checked("mac611.table.m0.memory", stated, f"{size >> 10}KB", number(stated) == size, note)


def _totals(core: Cortex) -> Row:
    lines = slides.benchmarks(core)
    wrong = [line for line in lines if line.mac + line.noekeon != line.total]
    note = "We count the totals that are the sum of their parts." + "".join(
        f" {line}: {line.mac} + {line.noekeon} is {line.mac + line.noekeon}, not {line.total}." for line in wrong
    )
    return ledger.checked(f"mac611.table.{core}.totals", len(lines), len(lines) - len(wrong), not wrong, note)


def consistent(line: Benchmark) -> bool:
    """The two slopes differ if the cost has a step, as when tables are made for a new subkey."""
    return 0 < (1 - SLACK) * min(line.slopes) <= number(line.long) <= (1 + SLACK) * max(line.slopes)


def _slopes(core: Cortex) -> Row:
    lines = slides.benchmarks(core)
    wrong = [line for line in lines if not consistent(line)]
    note = f"We count the lines whose cycles grow with the size, at slopes that enclose “Long” to {SLACK:.0%}."
    note += "".join(f" {line}: {line.slopes[0]:.1f} and {line.slopes[1]:.1f} against {line.long}." for line in wrong)
    return ledger.checked(f"mac611.table.{core}.slopes", len(lines), len(lines) - len(wrong), not wrong, note)


def _multiplications(core: Cortex, costs: Costs) -> Iterator[Row]:
    """The lines for whole MACs repeat the other tables, and are judged there."""
    for line in slides.multiplications():
        if line.chunks and line.per_byte[core] != "-":
            program = line.program(core)
            ours = costs[program]
            note = f"Our cycles are modelled. Our tables take {ours['setup']} to make, and theirs {line.table[core]}."
            scheme = f"{program.name} {program.variant}"
            yield costs.row(
                f"mac611.table.field.{core}", scheme, line.per_byte[core], ours["long"], "table_field", note
            )


def _trends(core: Cortex, costs: Costs) -> Iterator[Row]:
    """Among the multiplications by table. Each row has the least gain of any step that the slides say is a gain."""
    cycles = {line.chunks: costs[line.program(core)]["long"] for line in slides.multiplications() if line.chunks}
    fields, chunks = (sorted(set(bits)) for bits in zip(*cycles, strict=True))
    wider = [cycles[n, u] / cycles[n, v] for n in fields for u, v in itertools.pairwise(chunks)]
    smaller = [cycles[fields[-1], u] / cycles[fields[0], u] for u in chunks]
    for claim, gains, step in (
        ("chunks", wider, "the next wider chunks"),
        ("small_field", smaller, f"GF(2^{fields[0]}) in place of GF(2^{fields[-1]})"),
    ):
        note = f"This is the least gain from {step}, in modelled cycles a byte. The most is {max(gains):.2f}."
        least = round(min(gains), 2)
        yield costs.row(f"mac611.text.{claim}.{core}", "", "faster", least, "table_field", note, _agreeing(least))


def _agreeing(lead: float) -> Verdict:
    """A model that disagreed would cast doubt, but be no counter-example to a board."""
    return Verdict.REPRODUCED if lead > 1 else Verdict.DOUBTFUL


def _benchmarks(core: Cortex, costs: Costs) -> Iterator[Row]:
    for line in slides.benchmarks(core):
        ours = costs[line.program]
        cycles = ", ".join(
            f"{ours[f'cycles_{size}']:.0f} ({printed}) cycles at {size} B"
            for size, printed in zip(SIZES, line.cycles, strict=True)
        )
        note = (
            f"Our code's cycles a byte are modelled, and the slides measured “{line.implementation}” on a board. With "
            f"their figures in brackets, ours has {ours['code']} ({line.total}) bytes and takes {cycles}."
        )
        scheme = f"{line.program.name} {line.program.variant}"
        yield costs.row(f"mac611.table.{core}.long", scheme, line.long, ours["long"], f"table_{core}", note)


def _order(core: Cortex, costs: Costs) -> Row:
    """Among the best variant of each."""
    columns = {f"{size} B": f"cycles_{size}" for size in SIZES} | {"long messages": "long"}

    def lead(rival: str, column: str) -> float:
        return costs.best(core, rival, column) / costs.best(core, "mac611", column)

    least = min(lead(rival, column) for rival in ("poly1305", "gmac") for column in columns.values())
    lost = [where for where, column in columns.items() if lead("chaskey-12", column) < 1]
    note = (
        f"This is MAC611's least lead over Poly1305 and GMAC at any size, in modelled cycles. On long messages it "
        f"leads them by {lead('poly1305', 'long'):.1f} and {lead('gmac', 'long'):.1f} times."
    )
    if lost:
        note += f" Chaskey-12 is faster for {'every size' if len(lost) == len(columns) else ', '.join(lost)}."
    found = round(least, 2)
    return costs.row(f"mac611.table.{core}.order", "mac611", "faster", found, f"table_{core}", note, _agreeing(least))
