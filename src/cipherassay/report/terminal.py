"""Prints the findings on the papers' claims on a terminal."""

from collections.abc import Mapping, Sequence

from rich.table import Column, Table
from rich.text import Text

from cipherassay.report.claims import Ruling
from cipherassay.report.verdicts import Judgement, Opening
from cipherassay.support import terminal

_WIDTH = 120
_STYLES = {Ruling.FAILS: "red", Ruling.UNSETTLED: "yellow", Ruling.HOLDS: "green", Ruling.UNTESTED: "dim"}


def print_openings(openings: Sequence[Opening], origins: Mapping[str, str]) -> None:
    """Print each paper's summary under the settings that made it, then how many of its claims have each finding."""
    console = terminal.console(_WIDTH)
    for opening in openings:
        console.print(Text.assemble("\n", (opening.paper.short, "bold"), (f"  ({origins[opening.paper.name]})", "dim")))
        console.print(Text(opening.verdict))
        table = _table()
        for judgement in opening.main:
            _add(table, judgement, "Main claim: ")
        for judgement in (*opening.concerns, *opening.strengths):
            _add(table, judgement)
        console.print(table)

    counts = terminal.table("Claims", *(Column(opening.paper.short, justify="right") for opening in openings))
    for finding in openings[0].counts:
        counts.add_row(_named(finding), *(str(opening.counts[finding]) for opening in openings))
    console.print("", counts, "")


def print_judgement(judgement: Judgement) -> None:
    table = _table()
    _add(table, judgement)
    terminal.console(_WIDTH).print(table)


def _table() -> Table:
    return terminal.table(Column(no_wrap=True, min_width=max(map(len, Ruling))), Column(overflow="fold"), header=False)


def _add(table: Table, judgement: Judgement, title: str = "") -> None:
    claim = judgement.claim
    table.add_row(_named(judgement.finding), Text.assemble((title + claim.says, "bold"), (f" ({claim.id})", "dim")))
    table.add_row("", Text(judgement.because))


def _named(finding: Ruling) -> Text:
    return Text(finding, _STYLES.get(finding, ""))
