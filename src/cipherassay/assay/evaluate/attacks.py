"""The audit, as a part of an evaluation."""

import time
from collections.abc import Callable
from typing import Any

from cipherassay.assay.audit.report import outcome
from cipherassay.assay.audit.runner import Auditor
from cipherassay.assay.evaluate import plan
from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.checks.check import Severity
from cipherassay.errors import BadInput

_LEAST_SECONDS = 90


def measure(
    subject: Participant, effort: int, settings: Settings, started: float, progress: Callable[[float], object]
) -> dict[str, Any]:
    """Empty if it was stopped. Its cost is only an estimate, so it must end with the time of the whole evaluation."""
    deadline = max(time.monotonic() + _LEAST_SECONDS, started + plan.budget(settings) / min(2, settings.cores))

    def watch(share: float) -> None:
        progress(share)
        if time.monotonic() > deadline and share < 1:
            raise TimeoutError

    try:
        (audit,) = Auditor(effort, settings.seed, settings.cores, settings.patience).audit([subject.spec], watch)
    except TimeoutError:
        return {}
    except BadInput as error:
        raise BadInput(f"{error} (in the audit, which --skip audit leaves out)") from None
    return {
        "findings": audit.as_json()["findings"],
        "checks": [[check.check, check.looks_for, outcome(check)] for check in audit.checks],
        "queries": audit.queries,
        "headline": audit.headline,
        "notes": audit.notes,
    }


def entry(subject: Participant, audit: dict[str, Any]) -> ResultRow:
    """Its value is the number of breaks and weaknesses."""
    count = float(sum(Severity(finding["severity"]).fails for finding in audit["findings"]))
    verdict = "fail" if count else "pass"
    return ResultRow(subject.name, "audit", value=count, n=audit["queries"], ideal=0.0, verdict=verdict)
