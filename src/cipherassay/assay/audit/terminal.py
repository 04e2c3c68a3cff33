"""An audit, for a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Column
from rich.text import Text

from cipherassay.assay.audit.replay import Replayed
from cipherassay.assay.audit.report import CAVEAT, Audit, outcome
from cipherassay.checks.check import Severity
from cipherassay.support import terminal

_STYLES = {Severity.BREAK: "bold red", Severity.WEAKNESS: "bold yellow", Severity.MISUSE: "yellow"}


def print_report(report: Audit) -> None:
    console, subject = terminal.console(), report.subject
    console.print(Text.assemble((subject.name, "bold"), f": {subject.kind}, {subject.sizes}"), *report.notes, sep="\n")
    _print_rows(console, [(Text(f.severity, _STYLES[f.severity]), f.probe, f.evidence) for f in report.findings])
    for check in report.checks:
        if outcome(check) == "not-run":
            console.print(f"Not run: {check.check} ({check.summary})", style="dim")
    passed = [check.check for check in report.checks if outcome(check) == "pass"]
    console.print(f"Passed: {', '.join(passed) or 'nothing'}.")
    for check in report.checks:
        if check.p is None and check.summary and outcome(check) == "pass":
            console.print(f"  {check.check}: {check.summary}", style="dim")
    meanings = (f"{severity}: {severity.meaning}" for severity in dict.fromkeys(f.severity for f in report.findings))
    explained = f" ({'; '.join(meanings)})" if report.findings else ""
    console.print(Text.assemble((f"Result: {report.headline}", "bold"), f"{explained}."))
    console.print(f"Spent: {report.spent}.")
    console.print(CAVEAT)


def print_sweep(headline: str, cells: Sequence[Sequence[str]]) -> None:
    """`cells` is a header and then rows. All columns but the last hold numbers."""
    console, ((*numbers, last), *rows) = terminal.console(), cells
    table = terminal.table(*(Column(name, justify="right") for name in numbers), last)
    for row in rows:
        table.add_row(*row)
    console.print(table, "", Text(headline, "bold"), CAVEAT, sep="\n")


def print_replay(results: Sequence[Replayed]) -> None:
    console = terminal.console()
    verdicts = (Text(each.severity, _STYLES[each.severity]) if each.holds else Text("gone") for each in results)
    _print_rows(
        console, [(verdict, each.probe, each.evidence) for verdict, each in zip(verdicts, results, strict=True)]
    )
    console.print(f"{sum(each.holds for each in results)} of {len(results)} witnesses hold.")


def _print_rows(console: Console, rows: Sequence[tuple[Text, str, str]]) -> None:
    table = terminal.table(Column(no_wrap=True), Column(no_wrap=True), "", header=False)
    for row in rows:
        table.add_row(*row)
    console.print(*(["", table, ""] if rows else []))
