"""The tables that any report can have: its schemes, a user's own checks, and the outcome of each attack."""

import math
from collections.abc import Iterator

from cipherassay.engine.check import Check
from cipherassay.engine.result import FAIL, INCOMPLETE, PASS, SUSPECT, Result, Severity
from cipherassay.report.export import Item
from cipherassay.report.report import Report
from cipherassay.report.sections import cells
from cipherassay.support.text import listed, shown_p


def overview(report: Report) -> Iterator[Item]:
    rows, lines = report.layout.rows(report), []
    for subject in report.subjects:
        verdicts = [row["verdict"] for row in rows if row["scheme"] == subject.name]
        kind, _, sizes = subject.about.partition(", ")
        lines.append([subject.name, kind, sizes, *map(verdicts.count, (PASS, SUSPECT, FAIL))])
    header = ["Scheme", "Kind", "Sizes", "Pass", "Suspect", "Fail"]
    lacking = listed(each.check for each in report.results if each.left_out and each.verdict == INCOMPLETE)
    caption = cells.caption(
        "The schemes, and how many of their checks pass, are suspect and fail.",
        "The audit counts as one check." if any(row["check"] == "audit" for row in rows) else "",
        f"Skipped: {listed(report.skipped)}." if report.skipped else "",
        f"Left out for lack of time or of a program: {lacking}." if lacking else "",
    )
    yield Item("schemes", "Schemes", caption, [header, *lines])


def own_checks(report: Report) -> Iterator[Item]:
    """Yield one table of all results that belong to no built-in part."""
    rows = [each for each in report.results if each.part == Check.part and not each.left_out]
    order = [each.check for each in rows]
    rows.sort(key=lambda each: order.index(each.check))
    lines = [
        [
            each.check,
            each.input,
            each.scheme,
            *map(_number, (each.value, each.ideal)),
            str(each.n),
            shown_p(each.p),
            each.verdict,
        ]
        for each in rows
    ]
    if lines:
        header = ["Check", "Input", "Scheme", "Value", "Ideal", "n", "p", "Verdict"]
        titles = dict.fromkeys(f"{each.check}: {each.looks_for}." for each in rows if each.looks_for)
        caption = " ".join(["Further checks.", cells.CORRECTED, *titles])
        yield Item("checks", "Further checks", caption, cells.without_empty_columns([header, *lines]))


def attacks(report: Report, part: str = "audit") -> Iterator[Item]:
    """Yield the table of outcomes of one part's checks, or of all checks if `part` is empty."""
    everyone = {subject.name: report.of(subject, part) for subject in report.own}
    audited = {name: rows for name, rows in everyone.items() if any(row.queries for row in rows)}
    checks = {row.check: row.looks_for for rows in audited.values() for row in rows}
    outcomes = [{row.check: _outcome(row) for row in rows} for rows in audited.values()]
    lines = [[check, looks_for, *(each.get(check, "") for each in outcomes)] for check, looks_for in checks.items()]
    if lines:
        spent = listed((f"{sum(r.queries for r in rows):,} queries to {name}" for name, rows in audited.items()), 8)
        words = {word for each in outcomes for outcome in each.values() for word in outcome.split()}
        caption = cells.caption(
            f"Generic black-box attacks, with {spent}. A finding counts only once fresh trials confirm it.",
            *(f"{each.capitalize()}: {each.meaning}." for each in Severity if each in words),
            "Note: no finding, but a remark in the report." if "note" in words else "",
            "† marks an attack that was cut short." if "†" in words else "",
        )
        yield Item("audit", "Attacks", caption, [["Attack", "It looks for", *audited], *lines])


def _outcome(result: Result) -> str:
    return f"{result.outcome} †" if result.cut_short and not result.left_out else result.outcome


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.6g}"
