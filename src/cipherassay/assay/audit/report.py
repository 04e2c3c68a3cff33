"""The result of an audit, and its JSON."""

import dataclasses
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cipherassay.checks.check import Finding, Result, Severity
from cipherassay.checks.probes import meter
from cipherassay.checks.probes.budget import CallCost
from cipherassay.checks.probes.oracle import oracles
from cipherassay.checks.probes.salted import SALT_SIZE
from cipherassay.errors import BadInput
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.support.trials import draw

if TYPE_CHECKING:
    import pandas as pd

CAVEAT = "A clean audit does not prove that a scheme is secure. It tries generic attacks only, with bounded effort."
_ONE_TIME = (
    "It is a one-time authenticator, but the audit asks for many tags under one key. "
    "A finding that needs two of them shows only that a key must not be used twice."
)
_LEAST_KEY_SIZE, _LEAST_TAG_SIZE, _LEAST_BLOCK_SIZE, _LEAST_DIGEST_SIZE = 16, 8, 8, 28


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str
    key_size: int
    nonce_size: int
    tag_size: int
    """Of a tag or a digest. It is zero for a cipher without one."""
    block_size: int
    outputs: tuple[str, ...]
    """What the probes can ask it for."""
    cost: CallCost
    notes: list[str]

    @property
    def sizes(self) -> str:
        sizes = {"key": self.key_size, "nonce": self.nonce_size} if self.key_size else {}
        if size := self.tag_size or self.block_size * ("block" in self.outputs):
            sizes[self.outputs[0]] = size
        return ", ".join(f"{size}-byte {what}" if size else f"no {what}" for what, size in sizes.items())

    @classmethod
    def of(cls, function: Function) -> "Subject":
        if not (outputs := tuple(oracle.output for oracle in oracles(function))):
            raise BadInput(f"{function.name} has no key, but an audit of a cipher needs one")
        sizes = function.key_size, function.nonce_size, function.tag_size, function.block_size
        return cls(function.name, function.kind, *sizes, outputs, meter.cost(function), _notes(function, outputs))


def _notes(function: Function, outputs: tuple[str, ...]) -> list[str]:
    """Mostly limits that the sizes themselves set. They are the designer's choice, and no findings."""
    key, tag, block = function.key_size, function.tag_size, function.block_size
    short_block = "block" in outputs and block < _LEAST_BLOCK_SIZE
    repeats = outputs[-1] in ("image", "ciphertext") and not function.nonce_size
    notes = {
        f"It has no key, so {SALT_SIZE} random bytes before each message take the place of one.": not key,
        "Where a check speaks of a message and its tag, that message is associated data.": function.takes_associated,
        f"Its key can be found in 2^{8 * key} tries, whatever the design.": 0 < key < _LEAST_KEY_SIZE,
        f"One guess in 2^{8 * tag} is a valid tag, whatever the design.": key and 0 < tag < _LEAST_TAG_SIZE,
        f"A collision takes about 2^{4 * tag} tries, whatever the design.": not key and tag < _LEAST_DIGEST_SIZE,
        f"A mode that uses it leaks after about 2^{4 * block} blocks, whatever the design.": short_block,
        "It takes no nonce, so a key may encrypt only one message.": function.has_keystream and not function.nonce_size,
        _ONE_TIME: getattr(function.scheme, "one_time", False),
        "It takes no nonce, so equal plaintexts give equal ciphertexts.": repeats,
        "Its decrypt does not give back what was encrypted.": function.invertible and not _round_trips(function),
        function.scheme.warning: function.scheme.warning and not function.builtin,
    }
    return [note for note in notes if notes[note]]


def _round_trips(function: Function) -> bool:
    sizes = {"key": function.key_size, "nonce": function.nonce_size, "message": function.trial_sizes[-1]}
    key, nonce, message = (draw(0, f"audit/round-trip/{what}", size) for what, size in sizes.items())
    return function.inverse(key, nonce, function(key, nonce, message))[0].tobytes() == message


def outcome(result: Result) -> str:
    """The gravest finding's severity, or else `note`, `pass` or `not-run`."""
    found = (severity for severity in Severity if any(each.severity is severity for each in result.findings))
    return next(found, "note" if result.notes else "pass" if result.was_run else "not-run")


def _as_json(result: Result) -> dict[str, Any]:
    fields = {"probe": result.check, "result": outcome(result), "dismissed": result.dismissed}
    if result.p is None:
        return fields | {"queries": result.n} | ({"measured": result.summary} if result.summary else {})
    return fields | {"measured": result.summary, "p": result.p if result.was_run else None}


@dataclass(frozen=True, repr=False)
class Audit:
    """What `cipherassay.audit` returns."""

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
        """The gravest first, and of those the attacks before the statistics."""
        found = (finding for check in self.checks for finding in check.findings)
        return sorted(found, key=lambda finding: (list(Severity).index(finding.severity), finding.bias is None))

    @property
    def notes(self) -> list[str]:
        """What the designer should know, though it is no finding."""
        cost, slow = self.subject.cost, []
        if (effort := cost.affordable(self.effort)) < self.effort:
            slow.append(f"It is slow, so the checks with fixed samples ran at effort {effort}.")
        if "image" not in self.subject.outputs and (reach := cost.reach(self.effort)) < CallCost(0, 0).reach(
            self.effort
        ):
            slow.append(f"It is slow on long messages, so they reached only {reach:,} bytes.")
        return [*self.subject.notes, *slow, *(note for check in self.checks for note in check.notes)]

    @property
    def spent(self) -> str:
        """What the audit cost, and why its searches had the budgets that they had."""
        call, byte = self.subject.cost
        return f"{self.queries:,} queries, budgeted at {call:,} steps for a call and {byte:,} for each byte"

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each check. `result` is the severity of its finding, or `note`, `pass` or `not-run`."""
        import pandas as pd

        return pd.DataFrame(
            {
                "check": check.check,
                "result": str(outcome(check)),
                "looks_for": check.looks_for,
                "measured": check.summary,
                "p": min((finding.p for finding in check.findings), default=check.p),
                "evidence": " ".join([*(finding.evidence for finding in check.findings), *check.notes]),
            }
            for check in self.checks
        )

    def __repr__(self) -> str:
        lines = [f"{finding.severity}, {finding.probe}: {finding.evidence}" for finding in self.findings]
        return "\n".join([f"Audit of {self.subject.name}: {self.headline}", *lines, *self.notes])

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
            "cost": self.subject.cost._asdict(),
            "notes": self.notes,
            "seed": self.seed,
            "effort": self.effort,
            "queries": self.queries,
            "false_alarms": self.false_alarms,
            "caveat": CAVEAT,
            "checks": [_as_json(check) for check in self.checks],
            "findings": [dataclasses.asdict(finding) for finding in self.findings],
        }
