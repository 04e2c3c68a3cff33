"""The verdicts, for a terminal."""

from collections import defaultdict
from pathlib import Path

from rich.table import Column
from rich.text import Text

from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Verdict
from cipherassay.support import terminal

_STYLES = {Verdict.CONTRADICTED: "red", Verdict.DOUBTFUL: "yellow", Verdict.NOT_RUN: "dim"}


def print_verdicts(path: Path) -> None:
    """The claims that have a row which needs a look, then how many rows of each paper have each verdict."""
    rows = ledger.read(path)
    console = terminal.console(140)

    notable = terminal.table(Column(no_wrap=True), Column(no_wrap=True), "", header=False)
    for verdict, style in _STYLES.items():
        schemes: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for row in (row for row in rows if row.verdict is verdict):
            paper = claims.load(row.paper)
            schemes[f"{paper.short}, {paper[row.id].label}", paper[row.id].says][row.scheme] = None
        for (label, says), names in schemes.items():
            about = ", ".join(filter(None, names))
            notable.add_row(Text(verdict, style), label, Text.assemble(says, (f" ({about})" if about else "", "dim")))
    console.print(notable)

    papers = list(dict.fromkeys(row.paper for row in rows))
    counts = terminal.table("Rows", *(Column(claims.load(paper).short, justify="right") for paper in papers))
    tallies = [ledger.tally(row for row in rows if row.paper == paper) for paper in papers]
    for verdict in Verdict:
        counts.add_row(Text(verdict, _STYLES.get(verdict, "")), *(tally[verdict] for tally in tallies))
    console.print("", counts, "")
