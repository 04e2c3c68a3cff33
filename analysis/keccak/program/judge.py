"""Rows on the authors' program. We cannot run their compiler, so the rows on the missing store only compare."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis.comparisons.speed.runs import SpeedRun, last
from analysis.keccak.program import model, results
from analysis.keccak.program.model import PROGRAM
from analysis.keccak.program.results import WITH_STORE, WITHOUT_STORE, Instructions
from analysis.keccak.speed.paper import MESSAGE, SIZES
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.report.speeds import duration, figures


def judge(counts: list[Path], gpu: list[Path]) -> Iterator[Row]:
    yield _function()
    if instructions := Instructions.load(counts, portable=True):
        yield from _instructions(instructions)
    else:
        remedy = "This needs nvcc and the `embedded` extra. Run: cipherassay reproduce keccak --set keccak.compile=true"
        yield from (ledger.not_run(f"keccak.table3.{row}", remedy) for row in ("instructions", "budget"))
    if run := results.timed(gpu):
        yield _time(run)
    else:
        remedy = "This needs an NVIDIA GPU. On a machine with one, run: cipherassay reproduce keccak --backend cuda"
        yield ledger.not_run("keccak.table3.store", remedy)


def _function() -> Row:
    message = bytes(range(MESSAGE))
    theirs, standard = model.digest(message), hashlib.sha3_256(message).digest()
    note = (
        "The authors' cpu.c and gpu.cu absorb each message twice, and pad it without SHA-3's suffix. The first time, "
        "they read a whole block from a buffer that holds only the message. This is the digest of the bytes 0 to 9 in "
        "our model of those programs, with zeros beyond the buffer. The ideal is SHA3-256."
    )
    found, ideal = (f"{digest[:6].hex()}…" for digest in (theirs, standard))
    same = standard.startswith(theirs)
    return ledger.exact("keccak.text.program", "SHA-3", found, same, note, ideal=ideal, source=Source.MODELLED)


def _instructions(counts: Instructions) -> Iterator[Row]:
    note = (
        f"We count the instructions that {counts.compiler} leaves of our SHA3-256 kernel if, like the authors', it "
        "stores no digest. The ideal is the count with the store."
    )
    without, whole = counts[WITHOUT_STORE], counts[WITH_STORE]
    cells: dict[str, Any] = {"artifact": "store_instructions", "verdict": Verdict.DIFFERENT_SETUP}
    yield counts.row("keccak.table3.instructions", "", None, without, note=note, ideal=whole, **cells)
    note = (
        "This is the most instructions a message that the paper's GPU can run in the time printed for the largest "
        f"file. The ideal is what the program's {PROGRAM['permutations']} permutations would take at our kernel's "
        "cost, which was counted for a newer GPU."
    )
    needed = PROGRAM["permutations"] * whole
    found = round(results.budget())
    yield Row(id="keccak.table3.budget", measured=found, ideal=needed, source=Source.DERIVED, note=note, **cells)


def _time(run: SpeedRun) -> Row:
    whole, without = run.on_gpu(WITH_STORE), run.on_gpu(WITHOUT_STORE)
    note = (
        f"This is our kernel's time with the store over that without it, on {max(whole) // MESSAGE:,} messages. On the "
        f"paper's largest file the two take {duration(whole[SIZES[-1]].seconds)} and "
        f"{duration(without[SIZES[-1]].seconds)}."
    )
    ratio = figures(last(whole).seconds / last(without).seconds)
    return run.row("keccak.table3.store", "", None, ratio, "store", note, Verdict.DIFFERENT_SETUP)
