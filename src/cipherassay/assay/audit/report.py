"""The result of an audit, and its JSON."""

import dataclasses
import math
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.witness import Severity

CAVEAT = "No finding is no proof of security: the audit tries a fixed list of generic attacks, with bounded effort."


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str
    key_size: int
    nonce_size: int
    tag_size: int
    """Zero for a stream cipher."""
    notes: list[str]

    @property
    def sizes(self) -> str:
        sizes = {"key": self.key_size, "nonce": self.nonce_size} | ({"tag": self.tag_size} if self.tag_size else {})
        return ", ".join(f"{size}-byte {what}" if size else f"no {what}" for what, size in sizes.items())


@dataclass(frozen=True)
class Finding:
    probe: str
    severity: Severity
    evidence: str
    p: float
    """At most this is the chance that an ideal function does as well under the fresh keys."""
    witness: dict[str, Any]


@dataclass(frozen=True)
class Check:
    """One probe, or one measurement of a survey."""

    probe: str
    looks_for: str
    findings: list[Finding]
    measured: str = ""
    p: float | None = None
    """A measurement's, under the first keys. NaN if it could not be taken."""
    dismissed: int = 0
    """Leads that fresh keys did not confirm."""
    matrices: dict[str, NDArray[np.float64]] = field(default_factory=dict, compare=False)

    @property
    def result(self) -> str:
        if self.p is not None and math.isnan(self.p):
            return "not-run"
        return next((severity for severity in Severity if any(f.severity is severity for f in self.findings)), "pass")

    def as_json(self) -> dict[str, Any]:
        measurement = {} if self.p is None else {"measured": self.measured, "p": None if math.isnan(self.p) else self.p}
        return {"probe": self.probe, "result": self.result, "dismissed": self.dismissed} | measurement


@dataclass(frozen=True)
class Report:
    spec: str
    parameters: tuple[str, ...]
    subject: Subject
    seed: int
    effort: int
    checks: list[Check]
    queries: int
    false_alarms: float
    """A bound on the chance that an ideal function gets any finding."""

    @property
    def findings(self) -> list[Finding]:
        """The gravest first."""
        found = (finding for check in self.checks for finding in check.findings)
        return sorted(found, key=lambda finding: list(Severity).index(finding.severity))

    @property
    def failed(self) -> bool:
        return any(finding.severity.fails for finding in self.findings)

    @property
    def headline(self) -> str:
        """'2 break, 1 misuse', or 'no finding'."""
        counts = {severity: sum(finding.severity is severity for finding in self.findings) for severity in Severity}
        return ", ".join(f"{count} {severity}" for severity, count in counts.items() if count) or "no finding"

    def replay_command(self, saved: Path) -> str:
        flags = (word for parameter in self.parameters for word in ("-p", parameter))
        return shlex.join(["cipherassay", "audit", self.spec, *flags, "--replay", str(saved)])

    def as_json(self) -> dict[str, Any]:
        return {
            "scheme": self.spec,
            "parameters": self.parameters,
            **dataclasses.asdict(self.subject),
            "seed": self.seed,
            "effort": self.effort,
            "queries": self.queries,
            "false_alarms": self.false_alarms,
            "caveat": CAVEAT,
            "checks": [check.as_json() for check in self.checks],
            "findings": [dataclasses.asdict(finding) for finding in self.findings],
        }
