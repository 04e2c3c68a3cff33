"""An evaluation: a few lines for each scheme, results.csv, and a section of tables and figures for each part."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cipherassay.checks.batteries.catalog import EVALUATED
from cipherassay.checks.metrics.tables import TABLES
from cipherassay.checks.speed.timings import Timing
from cipherassay.engine.check import Check
from cipherassay.engine.result import FAIL, Result, worst
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.report import proofs, speeds
from cipherassay.report.layouts import audit
from cipherassay.report.layouts.statistics import METHOD, StatisticsLayout, tally
from cipherassay.report.report import Conclusion, Report, as_row
from cipherassay.support import files, formats
from cipherassay.support.parsing import format_size
from cipherassay.support.text import listed

CAVEAT = "Passing these checks does not prove that a scheme is secure."

_BATTERIES = {battery.part: battery.title for battery in EVALUATED}
_TABLES = (
    *("schemes", "images", "tags", "sensitivity", "equal-bytes", "byte-counts", "checks", "audit"),
    *(stem + suffix for stem in ("speed", "cycles") for suffix in ("", "-end-to-end-*")),
    *(table.name for table in TABLES),
    *("key-space", "given-key-[1-4]"),
    *_BATTERIES,
)
_FIGURES = (
    *(
        "output-laws*",
        "sensitivity-laws*",
        "recurrence",
        "secret-image*",
        "speed-by-size",
        "speed-by-size-end-to-end-*",
    ),
    *(f"{stem}-[1-4]*" for stem in ("histograms", "correlation", "recovery")),
)


class EvaluationLayout(StatisticsLayout):
    command = "evaluate"
    names = (
        *StatisticsLayout.exported(_TABLES, _FIGURES),
        "findings.json",
        *(f"proofs/**/{each}" for each in proofs.NAMES),
    )

    def text(self, report: Report) -> str:
        return "\n".join([*map(str, _conclusions(report)), *report.left_out, *self.notes_on_quoted(report), CAVEAT])

    def notes(self, report: Report) -> list[str]:
        return [*super().notes(report), *self.notes_on_quoted(report)]

    def fields(self, report: Report) -> dict[str, Any]:
        return super().fields(report) | _record(report)

    def rows(self, report: Report) -> list[dict[str, Any]]:
        """Return a row for each result. A scheme's audit becomes one row, whose value counts the findings that fail."""
        rows = []
        for (name, part), group in itertools.groupby(report.results, lambda each: (each.scheme, each.part)):
            results = [each for each in group if each.findings or not each.left_out]
            if part != "audit":
                rows += [each for each in results if each.verdict or not math.isnan(each.value)]
            elif queries := sum(each.queries for each in results):
                count = sum(finding.severity.fails for each in results for finding in each.findings)
                verdict = worst(each.verdict for each in report.results if (each.scheme, each.part) == (name, part))
                rows.append(Result("audit", float(count), 0.0, queries, verdict=verdict, scheme=name))
        return list(map(as_row, rows))

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections import batteries, general, recovery, speed, tags

        self.write_rows(report, out)
        files.write_json(out / "findings.json", {"format": formats.CURRENT, **_record(report)})
        for subject, place in _program_folders(report).items():
            proofs.write(report, subject, out / place)
        sections = {
            **self.first_sections(report),
            "Tags, digests and blocks": tags.items(report),
            "Your checks": general.own_checks(report),
            "Batteries": batteries.items(report),
            "Audit": [*recovery.items(report), *general.attacks(report)],
            "Speed": speed.items(speeds.timings(report.results)),
        }
        costs = "; ".join(f"{subject.cost} for {subject.name}" for subject in report.own)
        method = f"{METHOD} The seed is {report.seed}, and the class of cost {costs}. {CAVEAT}"
        title = f"Evaluation of {', '.join(subject.name for subject in report.own)}"
        export.write(report, out, sections, title, method, _conclusions(report), findings=_findings(report))


def _conclusions(report: Report) -> list[Conclusion]:
    skipped = f", with {listed(report.skipped)} skipped" if report.skipped else ""
    return [
        Conclusion(report.verdict_of(each), each.name, each.about, [*_lines(report, each)], skipped)
        for each in report.own
    ]


def _record(report: Report) -> dict[str, Any]:
    """Return the findings, with what it takes to get the same results again."""
    schemes = [
        {"name": s.name, "verdict": report.verdict_of(s), "cost_class": str(s.cost), "audited": proofs.audited(s)}
        for s in report.own
    ]
    return {"findings": _findings(report), "seed": report.seed, "schemes": schemes}


def _findings(report: Report) -> list[dict[str, Any]]:
    return [
        each for subject, place in _program_folders(report).items() for each in proofs.findings(report, subject, place)
    ]


def _program_folders(report: Report) -> dict[SchemeSubject, Path]:
    """Return the folder of each scheme's programs, which has its number if there are several schemes."""
    return {each: Path("proofs", str(n) if len(report.own) > 1 else "") for n, each in enumerate(report.own, 1)}


def _lines(report: Report, subject: SchemeSubject) -> Iterator[str]:
    """Yield a line or two on each part of a scheme's evaluation."""
    statistics = [*report.of(subject, "statistics"), *report.of(subject, "round-trip")]
    yield from tally("Statistics", statistics)
    yield from (finding.evidence for each in report.of(subject) if each.part != "audit" for finding in each.findings)
    if excused := [each.check for each in report.of(subject) if not each.verdict and not math.isnan(each.p)]:
        yield f"Far from ideal only when a nonce is repeated, which is no failure: {listed(excused)}."
    yield from tally("Your checks", report.of(subject, Check.part))
    ran = [each for each in report.of(subject) if each.part in _BATTERIES and each.verdict and not each.left_out]
    if ran:
        yield " ".join(f"{_BATTERIES[each.part]}: {each.verdict}." for each in ran)
    yield from (f"{_BATTERIES[each.part]} {each.summary}." for each in ran if each.verdict == FAIL)
    if queries := sum(each.queries for each in report.of(subject, "audit")):
        findings = [finding for each in report.of(subject, "audit") for finding in each.findings]
        probes = f" ({listed((finding.probe for finding in findings), 99)})" if findings else ""
        yield f"Audit: {audit.headline(findings)}{probes} in {queries:,} queries."
        yield from audit.limits_of(report, subject)
    yield from _speed(speeds.timings(report.results), subject.name)
    yield from report.remarks(subject)
    if subject.warning:
        yield subject.warning


def _speed(timings: list[Timing], name: str) -> Iterator[str]:
    """Yield a line on the longest message that was timed."""
    if own := [each for each in timings if each.scheme == name]:
        row = own[-1]
        cycles = "" if row.cycles_per_byte is None else f" ({speeds.figures(row.cycles_per_byte)} cycles per byte)"
        beside = [each for each in timings if (each.bytes, each.caller) == (row.bytes, row.caller) and each is not row]
        others = "".join(f"; {each.scheme} {speeds.figures(1e3 * each.gb_per_s)} MB/s" for each in beside)
        place = f"at {format_size(row.bytes)} on {'the GPU' if row.backend == 'cuda' else 'one core'}"
        yield f"Speed {place}: {speeds.figures(1e3 * row.gb_per_s)} MB/s{cycles}{others}."
