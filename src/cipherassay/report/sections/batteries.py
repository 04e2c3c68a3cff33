"""The batteries of an evaluation, with a column for each scheme."""

from collections.abc import Iterator

from cipherassay.checks.batteries.catalog import EVALUATED
from cipherassay.checks.batteries.nist.table import NistTable
from cipherassay.engine.result import Result
from cipherassay.report.export import Item
from cipherassay.report.report import Report
from cipherassay.report.sections import cells
from cipherassay.support.text import listed, p_equals, shown_p

_STREAMS = {
    "keystream": "the keystream",
    "counter": "the outputs for the inputs 0, 1, 2 and so on",
    "nonces": "the outputs for zeros under successive nonces",
}
_CAPTIONS = {
    "nist": "NIST SP 800-22 on {units} sequences of a million bits: how many pass, and the p-value of their "
    "uniformity. A test with several lines shows the one that the fewest pass. NIST's program would star those "
    "marked *, as it does some of its 188 lines on good data too.",
    "quick": "The p-values of cipherassay's quick battery on up to {units} MiB. Only small ones count.",
    "smallcrush": "The p-values of TestU01's SmallCrush. One too near 1 is as bad as one too near 0.",
}


def items(report: Report) -> Iterator[Item]:
    for battery in EVALUATED:
        if ran := [each for each in report.results if each.part == battery.part and each.detail]:
            columns = {each.scheme: _column(each) for each in ran}
            names = dict.fromkeys(name for column in columns.values() for name in column)
            lines = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
            verdicts = "; ".join(f"{each.scheme}: {each.verdict or 'none'}, {p_equals(each.p)}" for each in ran)
            readers = {source: listed(e.scheme for e in ran if e.detail.source == source) for source in _STREAMS}
            read = [f"For {names} it read {_STREAMS[source]}." for source, names in readers.items() if names]
            keyed = any(subject.key_size for subject in report.own)
            text = cells.caption(
                _CAPTIONS.get(battery.name, f"The p-values of {battery.title}.").format(units=ran[0].units),
                "Each scheme ran under one random key, if it takes one." if keyed else "",
                *read,
                *(f"For {each.scheme} it {each.cut_short}." for each in ran if each.cut_short),
                f"Verdicts: {verdicts}.",
                cells.left_out(each for each in report.results if each.part == battery.part),
            )
            yield Item(battery.name, battery.title, text, [["Test", *columns], *lines])


def _column(result: Result) -> dict[str, str]:
    """Return one scheme's cells, by the names of the tests."""
    if not isinstance(result.detail, NistTable):
        return {each.check: _shown(each.p) for each in result.detail.statistics}
    column = {}
    for name, lines in result.detail.by_test.items():
        if judged := [line for line in lines if line.verdict]:
            tally = min(judged, key=lambda line: (line.detail.tally.passed, line.p)).detail.tally
            uniformity = "" if tally.uniformity is None else f" ({_shown(tally.uniformity)})"
            column[name] = f"{tally.passed}/{tally.sequences}{uniformity}{' *' if tally.stars else ''}"
    return column


def _shown(p: float) -> str:
    """Write a p-value with four decimals, unless they would round it to 0 or 1."""
    return f"{p:.4f}" if 1e-4 <= p <= 1 - 1e-4 or p == 1 else shown_p(p)
