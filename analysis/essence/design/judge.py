"""Verdicts on the design. The listing is examined through reference/essence.py, which follows it line by line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis.essence import bounds
from analysis.essence.attacks.essence_bias import GROUP, SELECTORS
from analysis.essence.design.measure import COMMAND
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.report.records import Measurement
from cipherassay.support.trials import draw
from reference.essence import Essence, jump

PAPER, SUBJECT = claims.load("essence"), "essence"


def judge(outcomes: list[Path], seed: int) -> Iterator[Row]:
    cipher = Essence(draw(seed, "essence design", 64), lanes=GROUP)
    yield bounds.row()
    yield from periods(cipher, PAPER["text.bounds"].values["period_bits"])
    yield _dependence(cipher)
    yield _pboxes()
    yield from _generators(Measurement.load(outcomes, portable=True))


def periods(cipher: Essence, bits: int) -> Iterator[Row]:
    """Jump a group's states ahead by the generator's period, and by each of its largest divisors."""
    period = 2**bits - 1

    def repeats(steps: int) -> bool:
        return cipher.outputs([jump(state, steps) for state in cipher.seeds]) == cipher.outputs(cipher.seeds)

    at_most = all(jump(state, period) == state for state in cipher.seeds)
    shorter = any(repeats(period // prime) for prime in bounds.mersenne_factors(bits))
    found = "shorter" if shorter else f"2^{bits} − 1 steps" if at_most else "another"
    cells: dict[str, Any] = {"scheme": SUBJECT, "source": Source.MEASURED}
    note = "The period of the words of 32 threads under one key, found by jumping ahead. A step gives a word a thread."
    yield ledger.exact("essence.text.period", "high", found, not shorter, note, **cells)
    note = "The P-boxes and the partners' words never enter a state, so all states come back when the generator's does."
    yield ledger.exact("essence.text.period.mixing", f"over 2^{bits} − 1", found, not at_most, note, **cells)


def _dependence(cipher: Essence) -> Row:
    changed = 0
    for lane, (x, y) in enumerate(cipher.seeds):
        others = [*cipher.seeds[:lane], (x ^ 1 << 63, y), *cipher.seeds[lane + 1 :]]
        pairs = enumerate(zip(cipher.outputs(others), cipher.outputs(cipher.seeds), strict=True))
        changed += sum(new != old for other, (new, old) in pairs if other != lane)
    note = "How many other threads' first words change, on average, when one thread's seed does."
    cells: dict[str, Any] = {"scheme": SUBJECT, "source": Source.MEASURED, "n": GROUP}
    return ledger.exact("essence.text.independent", 0, changed / GROUP, not changed, note, **cells)


def _pboxes() -> Row:
    stated = PAPER["text.pboxes"].values["count"]
    used = len({index for low in range(SELECTORS) for index in (low & 15, 16 + low & 15)})
    note = "The values of Algorithm 3's two indices. In `16+xoro.y&15` the addition binds before the AND."
    return ledger.checked("essence.text.pboxes", stated, used, used == stated, note, scheme=SUBJECT)


def _generators(found: Measurement | None) -> Iterator[Row]:
    claim = "essence.text.generators"
    if not found:
        yield ledger.not_run(claim, f"It needs TestU01: {COMMAND}", scheme=SUBJECT)
        return
    lines: Any = found.frame
    control_passes = (lines[lines.scheme == SUBJECT].verdict == "pass").all()
    for line in lines.itertuples():
        control, failed = line.scheme == SUBJECT, f"{line.failed} of {line.statistics}"
        judged = Verdict.exact(line.verdict == "fail") if control_passes else Verdict.DOUBTFUL
        note = f"Failed statistics of SmallCrush. Among {line.words:,} words, {line.equal_pairs:,} pairs are equal."
        stated, verdict = (None, Verdict.BASELINE) if control else ("fails", judged)
        yield found.row(claim, line.scheme, stated, failed, "generators", note, verdict, n=line.statistics)
