"""Every check of every audited scheme, as one table."""

from collections.abc import Iterator
from pathlib import Path

from analysis.comparisons.audits import flawed
from cipherassay import files
from cipherassay.audit.report import Report
from cipherassay.audit.runner import Auditor
from cipherassay.errors import BadInput, unknown

COLUMNS = ("scheme", "flaw", "probe", "result", "measured", "p", "evidence")


def audit(checks: Path, schemes: list[str], flaws: list[str], effort: int, seed: int, threads: int) -> None:
    """No `flaws` means all of them. A scheme that cannot be audited gets one row that says why."""
    planted = {cls.name: (cls.__doc__ or "").partition("\n")[0] for cls in flawed.PLANTED}
    for name in set(flaws) - planted.keys():
        raise unknown("planted flaw", name, planted)
    subjects = {spec: (spec, "") for spec in schemes}
    subjects |= {flawed.spec(name): (name, planted[name]) for name in flaws or planted}
    auditor = Auditor(effort, seed, cores=threads)
    rows: list[tuple[object, ...]] = []
    for spec, labels in subjects.items():
        try:
            rows += [(*labels, *row) for row in _rows(*auditor.audit([spec]))]
        except BadInput as error:
            rows.append((*labels, "contract", "not-run", str(error), None, ""))
    files.write_rows(checks, COLUMNS, rows)


def _rows(report: Report) -> Iterator[tuple[object, ...]]:
    for check in report.checks:
        yield check.probe, check.result, check.measured, check.p, " ".join(each.evidence for each in check.findings)
