"""A run of one battery, or of all that fit: every statistic, and what was not run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cipherassay.checks.batteries.assessment import Assessment
from cipherassay.checks.batteries.catalog import BATTERIES
from cipherassay.checks.batteries.mishaps import CaptureMishaps
from cipherassay.engine.result import FAIL, PASS, SUSPECT, Result, worst
from cipherassay.report.report import Conclusion, Layout, Report
from cipherassay.report.sections import battery_text
from cipherassay.support import files

_CAVEAT = "A pass shows that these tests found nothing. It does not show that a generator is secure."


@dataclass(frozen=True)
class BatteryLayout(Layout):
    origin: Mapping[str, Any] = field(default_factory=dict)
    """Where the data came from: the JSON's `stream`."""
    everything: bool = False
    """Whether the user asked for `all` batteries."""

    command = "battery"
    names = (
        *Layout.exported(
            [*BATTERIES, *(f"{name}-statistics-*" for name in BATTERIES)], [f"{name}-p-values" for name in BATTERIES]
        ),
        *("results.json", "results.tex", "nist-p-values.csv"),
    )

    def text(self, report: Report) -> str:
        lines = []
        for each in _ran(report):
            lines.append(battery_text.text(each, self.origin, brief=self.everything))
            if self.everything:
                lines.append(f"{each.verdict}: {battery_text.summary(each)}\n")
        if not_run := _not_run(report):
            lines += ["Not run:", *(f"  {name:<12}{reason}" for name, reason in not_run.items())]
        if self.everything:
            lines.append(f"{battery_text.false_alarms(_false_alarms(report))}, for these batteries together")
        lines += [*_mishaps(report), *(finding.evidence for finding in report.findings)]
        return "\n".join([*lines, f"{report.verdict}: {self._headline(report)}"])

    def notes(self, report: Report) -> list[str]:
        return [*_mishaps(report), *super().notes(report)]

    def fields(self, report: Report) -> dict[str, Any]:
        each = [self._battery_fields(report, result) for result in _ran(report)]
        shared = {"verdict": report.verdict, "findings": list(map(asdict, report.findings))}
        if not self.everything:
            shared |= {"notes": [*_mishaps(report), *each[0]["notes"]]}
            overruled = report.verdict != each[0]["verdict"] or report.findings
            return each[0] | shared | ({"summary": self._headline(report)} if overruled else {})
        return shared | {
            "battery": "all",
            "summary": self._headline(report),
            "false_alarms": _false_alarms(report),
            "batteries": each,
            "not_run": [{"battery": name, "reason": reason} for name, reason in _not_run(report).items()],
        }

    def rows(self, report: Report) -> list[dict[str, Any]]:
        """Return a row for each statistic. NIST's rows also have `p_values`, with one for each sequence."""
        rows = []
        for found in (each.detail for each in _ran(report)):
            entries = [found.entry(each) for each in found.statistics]
            entries += [found.entry(each) | {"name": f"{each.check}, uniformity"} for each in found.uniformity]
            columns = [name for name in (*found.COLUMNS, "p_values") if name in entries[0]]
            rows += [{"battery": found.battery.name} | {name: each[name] for name in columns} for each in entries]
        return rows

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections import battery_page

        cells = report.table.drop(columns="p_values", errors="ignore").convert_dtypes()
        joined = cells.map(lambda cell: " ".join(map(str, cell)) if isinstance(cell, list) else cell)
        files.write_frame(out / "results.csv", joined)
        files.write_json(out / "results.json", report.as_json())
        battery_page.write_all_statistics(out, [each.detail for each in _ran(report)])
        sections, conclusions = {}, [Conclusion(report.verdict, "Verdict", self._headline(report), _mishaps(report))]
        for each in _ran(report):
            sections[each.detail.battery.title] = battery_page.items(each, self.origin)
            lines = [*battery_text.heading(each, self.origin)[1:], *battery_text.remarks(each)]
            conclusions.append(Conclusion(each.verdict, each.detail.battery.title, battery_text.summary(each), lines))
        notes = [f"{name}: {reason}" for name, reason in _not_run(report).items()]
        title = f"Randomness tests of {battery_text.tested(self.origin)}"
        export.write(report, out, sections, title, _CAVEAT, conclusions, notes=notes)

    def _headline(self, report: Report) -> str:
        ran = _ran(report)
        if report.findings:
            return "it does not decrypt its own output"
        if (faults := _capture_faults(report)) and all(each.verdict != FAIL for each in ran):
            return faults[0].partition(";")[0]
        if not self.everything:
            return battery_text.summary(ran[0]) + "".join(f", with {each} skipped" for each in report.skipped)
        found = worst(each.detail.verdict for each in ran)
        titles = ", ".join(each.detail.battery.title for each in ran if each.detail.verdict == found)
        words = {PASS: "clean in", SUSPECT: "suspect in", FAIL: "fails"}[found]
        return f"{words} {titles}{'' if found == report.verdict else ', but some tests lacked data or a program'}"

    def _battery_fields(self, report: Report, result: Result) -> dict[str, Any]:
        found: Assessment = result.detail
        stream = {**self.origin, "word_order": found.battery.word_order}
        if "file" in stream:
            capture = report.own[0].capture
            stream["unread"] = capture.size - found.bytes if capture.ended else None
        own = {"verdict": result.verdict, "program": found.battery.version, "stream": stream, "notes": [*result.notes]}
        return found.as_json() | own | ({"keys": stream["seeds"]} if "seeds" in stream else {})


def _ran(report: Report) -> list[Result]:
    """Return a result for each battery that was run."""
    return [each for each in report.results if isinstance(each.detail, Assessment)]


def _capture_faults(report: Report) -> list[str]:
    """Return what went wrong when the data was captured or saved, each as a clause."""
    return [each.summary for each in report.results if each.check == CaptureMishaps.name]


def _mishaps(report: Report) -> list[str]:
    """Return the capture's faults as sentences."""
    return [f"{fault[0].upper()}{fault[1:]}." for fault in _capture_faults(report)]


def _not_run(report: Report) -> dict[str, str]:
    return {each.check: each.left_out for each in report.results if each.left_out}


def _false_alarms(report: Report) -> dict[str, float]:
    rates = [each.detail.false_alarms for each in _ran(report)]
    return {verdict: min(1.0, sum(each[verdict] for each in rates)) for verdict in rates[0]}
