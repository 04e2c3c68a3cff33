"""A benchmark: a table for each mode, and a row of JSON or CSV for each timing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.checks.speed import timings
from cipherassay.checks.speed.timings import Timing
from cipherassay.report import speeds
from cipherassay.report.report import Layout, Report

_SUFFIXES = ("", *(f"-{mode}*" for mode in (*timings.MODES, *timings.CALL_MODES)))


@dataclass(frozen=True)
class BenchLayout(Layout):
    style: Path | None = None

    command = "bench"
    columns = (
        *("scheme", "backend", "mode", "memory", "operation", "bytes", "seconds", "spread", "gb_per_s"),
        *("cycles_per_byte", "counter", "setup_seconds", "caller", "cores", "hardware", "library", "always_sets_up"),
    )
    names = Layout.exported(
        [stem + suffix for stem in ("speed", "cycles") for suffix in _SUFFIXES],
        [f"speed-by-size{suffix}" for suffix in _SUFFIXES],
    )

    def text(self, report: Report) -> str:
        faults = (f"\n{finding.scheme}: fail. {finding.evidence}" for finding in report.findings)
        return "\n".join([*speeds.tables(_timings(report)), *report.left_out, *faults])

    def fields(self, report: Report) -> dict[str, Any]:
        return {"results": self.rows(report)}

    def json_text(self, report: Report) -> str:
        """A benchmark's JSON is a list, so each timing states the format and its scheme's verdict."""
        return timings.to_json(_timings(report), {finding.scheme for finding in report.findings}).rstrip()

    def rows(self, report: Report) -> list[dict[str, Any]]:
        return [{name: getattr(row, name) for name in self.columns} for row in _timings(report)]

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections import speed

        self.write_rows(report, out)
        method = "Each scheme's output was checked before it was timed."
        export.write(report, out, {"Speed": speed.items(_timings(report))}, "Benchmark", method)


def _timings(report: Report) -> list[Timing]:
    """List the timings size by size, so that those to be compared stand together."""
    return sorted(speeds.timings(report.results), key=lambda row: row.bytes)
