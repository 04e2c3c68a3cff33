"""The audit, as a part of an evaluation."""

from collections.abc import Callable
from typing import Any

from cipherassay.assay.audit.report import outcome
from cipherassay.assay.audit.runner import Auditor
from cipherassay.assay.evaluate.rows import Entry
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.checks.check import Severity


def measure(
    subject: Participant, effort: int, settings: Settings, progress: Callable[[float], object]
) -> dict[str, Any]:
    (audit,) = Auditor(effort, settings.seed, settings.cores, settings.patience).audit([subject.spec], progress)
    return {
        "findings": audit.as_json()["findings"],
        "checks": [[check.check, check.looks_for, outcome(check)] for check in audit.checks],
        "queries": audit.queries,
        "headline": audit.headline,
    }


def entry(subject: Participant, audit: dict[str, Any]) -> Entry:
    """Its value is the number of breaks and weaknesses."""
    count = float(sum(Severity(finding["severity"]).fails for finding in audit["findings"]))
    return Entry(subject.name, "audit", value=count, n=audit["queries"], ideal=0.0, verdict="fail" if count else "pass")
