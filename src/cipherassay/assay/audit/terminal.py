"""An audit, for a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from cipherassay.assay.audit.replay import Replayed
from cipherassay.assay.audit.report import CAVEAT, Report
from cipherassay.checks.probes.witness import Severity

_STYLES = {Severity.BREAK: "bold red", Severity.WEAKNESS: "bold yellow", Severity.MISUSE: "yellow"}


@contextlib.contextmanager
def progress(what: str) -> Iterator[Callable[[float], object]]:
    """A percentage on standard error. Rich's bar needs a thread, which must not be running when workers fork."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    show(what)
    try:
        yield lambda share: show(f"{what}: {share:.0%}")
    finally:
        show("")


def print_report(report: Report) -> None:
    console, subject = _console(), report.subject
    console.print(Text.assemble((subject.name, "bold"), f": {subject.kind}, {subject.sizes}"), *subject.notes, sep="\n")
    _print_rows(console, [(Text(f.severity, _STYLES[f.severity]), f.probe, f.evidence) for f in report.findings])
    for check in report.checks:
        if check.result == "not-run":
            console.print(f"Not run: {check.probe} ({check.measured})", style="dim")
    passed = [check.probe for check in report.checks if check.result == "pass"]
    console.print(f"Passed: {', '.join(passed) or 'nothing'}.")
    meanings = (f"{severity}: {severity.meaning}" for severity in dict.fromkeys(f.severity for f in report.findings))
    explained = f" ({'; '.join(meanings)})" if report.findings else ""
    console.print(Text.assemble((f"Result: {report.headline}", "bold"), f" in {report.queries:,} queries{explained}."))
    console.print(CAVEAT)


def print_replay(results: Sequence[Replayed]) -> None:
    console = _console()
    verdicts = (Text(each.severity, _STYLES[each.severity]) if each.holds else Text("gone") for each in results)
    _print_rows(
        console, [(verdict, each.probe, each.evidence) for verdict, each in zip(verdicts, results, strict=True)]
    )
    console.print(f"{sum(each.holds for each in results)} of {len(results)} witnesses hold.")


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    return console


def _print_rows(console: Console, rows: Sequence[tuple[Text, str, str]]) -> None:
    table = Table(Column(no_wrap=True), Column(no_wrap=True), "", box=None, show_header=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console.print(*(["", table, ""] if rows else []))
