"""A sweep: one audited subject for each value of a parameter, and how far the attacks reach."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cipherassay.engine.result import Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.report.layouts import audit
from cipherassay.report.layouts.audit import AuditFiles
from cipherassay.report.report import Report
from cipherassay.support import files
from cipherassay.support.text import aligned, listed

SHOWN_PROBES = 3

_BIAS = "A bias of 1 is a prediction that held under every fresh key, and one of 0 is chance."


@dataclass(frozen=True)
class SweepLayout(AuditFiles):
    parameter: str
    values: range
    """The values that were tried, in the order of the report's subjects."""

    drawn = ("png", "csv")

    @property
    def words(self) -> list[str]:
        return [*super().words, "sweep", self.parameter]

    def folders(self, report: Report) -> dict[SchemeSubject, str]:
        return {subject: f"{self.parameter}={value}" for value, subject in zip(self.values, report.own, strict=True)}

    def text(self, report: Report) -> str:
        saved = self.fields(report)
        header, *_ = lines = table(saved)
        # A break shows in the table. Whatever else fails the scheme is shown once, with the values that have it.
        others: dict[tuple[str, str], list[tuple[int, str]]] = {}
        for step in saved["steps"]:
            for each in step["findings"]:
                if each["severity"].fails and each["severity"] is not Severity.BREAK:
                    others.setdefault((each["severity"], each["probe"]), []).append((step["value"], each["evidence"]))
        shown = [
            (*key, f"At {self.parameter}={listed(str(value) for value, _ in found)}: {found[-1][1]}")
            for key, found in others.items()
        ]
        name = report.own[0].name.partition("[")[0]
        body = [aligned(lines, right=header[:-1]), "", *audit.evidence(shown), f"{name}: {saved['headline']}"]
        return "\n".join([*body, f"Verdict: {report.verdict}.", audit.CAVEAT])

    def fields(self, report: Report) -> dict[str, Any]:
        pairs = zip(self.values, report.own, strict=True)
        steps = [{"value": value, **self.summary(report, subject)} for value, subject in pairs]
        reach = max((step["value"] for step in steps if biases(step)), default=None)
        lesser = [each for each in report.findings if each.severity.fails and each.severity is not Severity.BREAK]
        headline = self._headline(reach) + (f"; also {audit.headline(lesser)}" if lesser else "")
        return self.heading(report) | {"swept": self.parameter, "headline": headline, "reach": reach, "steps": steps}

    def rows(self, report: Report) -> list[dict[str, Any]]:
        header, *lines = table(self.fields(report))
        return [dict(zip(header, line, strict=True)) for line in lines]

    def draw(self, report: Report, paths: list[Path], companion: Path, saved: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections.sweep import plot

        fields, name = self.fields(report), report.own[0].name.partition("[")[0]
        caption = f"Generic black-box attacks on {name}, with seed {report.seed}: {fields['headline']}. {_BIAS}"
        items = [
            export.Item("sweep", "Sweep", caption, partial(plot, fields)),
            export.Item("sweep-steps", "Sweep", caption, table(fields)),
        ]
        for item, path in zip(export.save(companion, {"Sweep": items})["Sweep"], paths, strict=False):
            files.write(path, Path(item.files[0]).read_bytes())

    def _headline(self, reach: int | None) -> str:
        """Say up to which value the attacks succeed, and among which values that were tried."""
        name, first, last = self.parameter, self.values[0], self.values[-1]
        if first == last:
            return f"{'not ' if reach is None else ''}distinguished at {name}={first}, the only value tried"
        steps = f", in steps of {self.values.step}" if self.values.step > 1 else ""
        if reach is None:
            return f"not distinguished for any {name} from {first} to {last}{steps}"
        if "round" in name.lower():
            return f"distinguished up to {reach} of {last} rounds{steps}"
        return f"distinguished up to {name}={reach}, of {last}{steps}"


def table(saved: dict[str, Any]) -> list[list[str]]:
    """Return a header and a row for each value, from a sweep's JSON."""
    rows = [[saved["swept"], "Effort", "Queries", "Breaks", "Strongest bias", "Found by"]]
    for step in saved["steps"]:
        found = biases(step)
        strongest = max(found.values(), default=0)
        probes = listed(sorted(found, key=lambda probe: -found[probe]), SHOWN_PROBES)
        counts = step["value"], step["effort"], f"{step['queries']:,}", len(found)
        rows.append([*map(str, counts), f"{strongest:.2g}" if strongest else "", probes])
    return rows


def biases(step: dict[str, Any]) -> dict[str, float]:
    """Return the bias of each check that found a break. That of a statistic is zero."""
    return {each["probe"]: each["bias"] or 0 for each in step["findings"] if each["severity"] == Severity.BREAK}
