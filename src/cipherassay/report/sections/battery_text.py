"""A battery's result as plain text."""

import decimal
from collections.abc import Iterator, Mapping
from typing import Any

from cipherassay.checks.batteries import verdicts
from cipherassay.checks.batteries.assessment import Assessment
from cipherassay.checks.batteries.nist.table import ALPHA, BINS, NistTable
from cipherassay.engine.result import INCOMPLETE, VERDICTS, Result
from cipherassay.support.text import counted, p_equals, printable, shown_p

_MOST_LINES = 30


def text(result: Result, origin: Mapping[str, Any], *, brief: bool = False) -> str:
    """Return all but the verdict. If it is `brief`, NIST's table has only the lines that stand out."""
    assessment = result.detail
    body = _nist(assessment, brief) if isinstance(assessment, NistTable) else _flags(assessment)
    return "\n".join([*heading(result, origin), *body, *remarks(result)])


def tested(origin: Mapping[str, Any]) -> str:
    """Name the file, or the scheme and its source, on one line."""
    return printable(origin.get("file") or f"{origin['scheme']} ({origin['source']})").replace("\n", "\\n")


def heading(result: Result, origin: Mapping[str, Any]) -> list[str]:
    assessment, battery = result.detail, result.detail.battery
    keys = f", {assessment.keys} keys" if assessment.keys > 1 else ""
    lines = [f"{battery.title} on {tested(origin)}, view {origin['view']}{keys}"]
    lines += [f"Read as {origin['format']}"] if "format" in origin else []
    return [*lines, f"{battery.version}; {battery.word_order}", extent(assessment)]


def extent(assessment: Assessment) -> str:
    """Say how many sequences, tests or statistics were run."""
    if isinstance(assessment, NistTable):
        changed = "".join(f", {name} = {value}" for name, value in assessment.parameters.unusual.items())
        return f"{counted(assessment.sequences, 'sequence')} of {assessment.parameters.length:,} bits{changed}"
    counts = f"{len(assessment.statistics)} statistics, {len(assessment.flagged)} flagged"
    if assessment.graded:
        return counts
    tests = f"{assessment.tests} of {assessment.battery.tests * assessment.keys} tests"
    return f"{tests}, {counts} (chance: {assessment.flags_by_chance:.2g})"


def remarks(result: Result) -> list[str]:
    assessment, lines = result.detail, []
    if isinstance(assessment, NistTable) and assessment.sequences == 1:
        p_values = assessment.p_values
        lines.append(
            f"{sum(p < ALPHA for p in p_values)} of {len(p_values)} p-values are below {ALPHA}, where chance gives "
            f"{ALPHA * len(p_values):.2g}. The verdict allows for all of them."
        )
    elif isinstance(assessment, NistTable):
        lines += [_pass_rates(assessment), _stars(assessment)]
    elif assessment.keys >= verdicts.LEAST_KEYS and not assessment.graded:
        count = len(assessment.uniformity)
        lines.append(f"{count} statistics are known to be uniform at this size, and were checked for it across keys.")
    basis = ", by PractRand's own grades" if assessment.graded else ""
    return [*lines, *result.notes, false_alarms(assessment.false_alarms) + basis]


def summary(result: Result) -> str:
    """Say what a battery found, and whether that covers all its tests."""
    if result.verdict == INCOMPLETE:
        return f"{result.detail.headline}, but some tests lacked data"
    partial = not (result.detail.whole or result.detail.battery.chosen)
    return f"{result.detail.headline}{', in the tests that were run' if partial else ''}"


def false_alarms(rates: Mapping[str, float]) -> str:
    """State the rates of false alarms. They are limits, so they are rounded up."""
    upward = decimal.Context(prec=2, rounding=decimal.ROUND_UP)
    suspect, fail = (float(upward.create_decimal(f"{rates[verdict]:.9g}")) for verdict in ("suspect", "fail"))
    return f"False alarms on random data: at most {suspect:.2g} for suspect, and {fail:.2g} for fail"


def nist_cells(line: Result, sequences: int) -> list[str]:
    """Return a line's histogram, P-VALUE and PROPORTION, with stars. With one sequence, P-VALUE is that sequence's."""
    tally = line.detail.tally
    shown = line.p if sequences == 1 and tally.sequences else tally.uniformity
    uniformity = "----" if shown is None else f"{shown:.6f}"
    proportion = f"{tally.passed}/{tally.sequences}" if tally.sequences else "------"
    starred = (
        f"{cell} *" if column in tally.stars else cell
        for column, cell in (("uniformity", uniformity), ("proportion", proportion))
    )
    return [*map(str, tally.bins), *starred]


def _nist(table: NistTable, brief: bool) -> Iterator[str]:
    width = max(3, len(str(max(max(line.detail.tally.bins) for line in table.statistics))))
    shares = max(10, 2 * len(str(table.sequences)) + 3)

    def row(*cells: str) -> str:
        *bins, uniformity, proportion, name = cells
        return f"{' '.join(each.rjust(width) for each in bins)}  {uniformity:<10}  {proportion:<{shares}}  {name}"

    lines = [
        line for line in table.statistics if not brief or line.detail.tally.stars or line.verdict in ("suspect", "fail")
    ]
    if not lines:
        return
    header = row(*(f"C{number + 1}" for number in range(BINS)), "P-VALUE", "PROPORTION", "STATISTICAL TEST")
    yield from (rule := "-" * (len(header) + 16), header, rule)
    for line in lines[:_MOST_LINES] if brief else lines:
        judged = {"pass": "", "": "  (not judged)"}.get(line.verdict, f"  <- {line.verdict}: {line.detail.note}")
        yield row(*nist_cells(line, table.sequences), line.check + judged)
    if brief and len(lines) > _MOST_LINES:
        yield f"and {len(lines) - _MOST_LINES} more; `battery nist` prints all"
    yield rule


def _pass_rates(table: NistTable) -> str:
    least = {
        line.detail.tally.sequences: line.detail.tally.allowed[0]
        for line in table.statistics
        if line.detail.tally.sequences
    }
    usual, *others = (f"{passes} of {count}" for count, passes in sorted(least.items(), reverse=True))
    return f"NIST's minimum pass rate is {usual}" + "".join(f", and {each} for the excursions" for each in others) + "."


def _stars(table: NistTable) -> str:
    lines = len(table.statistics)
    return (
        f"NIST's program would star {len(table.flagged)} of these {lines} lines, where chance gives "
        f"{table.flags_by_chance:.2g}. The verdict allows for all {lines}."
    )


def _flags(assessment: Assessment) -> Iterator[str]:
    shown = [*assessment.flagged, *(each for each in assessment.uniformity if each.verdict != "pass")]
    shown.sort(key=lambda each: -VERDICTS.index(each.verdict))
    yield from (_flag(assessment, each) for each in shown[:_MOST_LINES])
    if len(shown) > _MOST_LINES:
        yield f"  and {len(shown) - _MOST_LINES} more; --json lists all"


def _flag(assessment: Assessment, judged: Result) -> str:
    where = "" if assessment.graded else f"test {judged.detail.test:<3} "
    if any(judged is each for each in assessment.uniformity):
        where, remark = f"{'all keys':<9}{where}", "not uniform"
    else:
        where = f"key {judged.detail.key:<5}{where}" if assessment.keys > 1 else where
        repeats = ", ".join(map(shown_p, judged.detail.repeats))
        unrepeated = judged.summary or ("" if judged.verdict == "fail" else "not repeated")
        remark = judged.detail.grade if assessment.graded else f"on fresh data: {repeats}" if repeats else unrepeated
    return f"  {judged.verdict:<8}{where}{judged.check:<32} {p_equals(judged.p):<16}{remark}".rstrip()
