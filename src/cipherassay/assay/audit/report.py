"""The result of an audit, and its JSON."""

import dataclasses
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.checks.check import Finding, Result, Severity
from cipherassay.errors import BadInput
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec

CAVEAT = "No finding is no proof of security: the audit tries a fixed list of generic attacks, with bounded effort."
_LEAST_KEY_SIZE, _LEAST_TAG_SIZE = 16, 8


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

    @classmethod
    def of(cls, function: Function) -> "Subject":
        """The notes are limits that the sizes themselves set. They are the designer's choice, and no findings."""
        name, key_size, nonce_size, tag_size = function.name, function.key_size, function.nonce_size, function.tag_size
        if not (key_size and (tag_size or function.has_keystream)):
            what = f"{name} is of kind {function.kind}" if key_size else f"{name} has no key"
            raise BadInput(f"{what}, but an audit needs a MAC, a stream cipher or an AEAD; build one from it")
        notes = {
            "Audited as a MAC of its associated data. Its encryption is not examined.": function.takes_associated,
            f"Its key can be found in 2^{8 * key_size} tries, whatever the design.": key_size < _LEAST_KEY_SIZE,
            f"One guess in 2^{8 * tag_size} is a valid tag, whatever the design.": 0 < tag_size < _LEAST_TAG_SIZE,
            "It takes no nonce, so a key may encrypt only one message.": function.has_keystream and not nonce_size,
        }
        return cls(name, function.kind, key_size, nonce_size, tag_size, [note for note in notes if notes[note]])


def outcome(result: Result) -> str:
    """The gravest finding's severity, or else `pass` or `not-run`."""
    found = (severity for severity in Severity if any(each.severity is severity for each in result.findings))
    return next(found, "pass" if result.was_run else "not-run")


def _as_json(result: Result) -> dict[str, Any]:
    measurement = {} if result.p is None else {"measured": result.summary, "p": result.p if result.was_run else None}
    return {"probe": result.check, "result": outcome(result), "dismissed": result.dismissed} | measurement


@dataclass(frozen=True)
class Audit:
    spec: Spec
    subject: Subject
    seed: int
    effort: int
    checks: list[Result]
    queries: int
    false_alarms: float
    """A bound on the chance that an ideal function gets any finding."""

    @property
    def scheme(self) -> str:
        """As the user named it, without the flags."""
        return str(dataclasses.replace(self.spec, flags=()))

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
        flags = (word for parameter in self.spec.flags for word in ("-p", parameter))
        return shlex.join(["cipherassay", "audit", self.scheme, *flags, "--replay", str(saved)])

    def as_json(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme,
            "parameters": self.spec.flags,
            **dataclasses.asdict(self.subject),
            "seed": self.seed,
            "effort": self.effort,
            "queries": self.queries,
            "false_alarms": self.false_alarms,
            "caveat": CAVEAT,
            "checks": [_as_json(check) for check in self.checks],
            "findings": [dataclasses.asdict(finding) for finding in self.findings],
        }
