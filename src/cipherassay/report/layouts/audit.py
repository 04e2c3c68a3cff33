"""An audit: its findings, the outcome of each check, and a page beside the JSON that holds the witnesses."""

import contextlib
import hashlib
import itertools
import json
import math
import os
import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from cipherassay.checks import suites
from cipherassay.checks.probes import limits
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import BadInput
from cipherassay.report import folder, migrations, proofs
from cipherassay.report.report import Layout, Report
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.text import listed

CAVEAT = "A clean audit does not prove that a scheme is secure. It tries generic attacks only, with bounded effort."

_WIDTH = 120
_SIZES = ("name", "kind", "key_size", "nonce_size", "tag_size", "block_size", "outputs")


@dataclass(frozen=True)
class AuditFiles(Layout):
    """What an audit and a sweep share: JSON under results/audit/, and what is drawn from it under figures/audit/."""

    spec: Spec
    effort: int

    command = "audit"
    drawn: ClassVar[tuple[str, ...]] = ("html",)
    """The suffixes of the files under figures/audit/."""

    def heading(self, report: Report) -> dict[str, Any]:
        """Return the fields that say what was audited. `location` tells apart files that have one relative path."""
        location = self.spec.path and hashlib.sha256(os.fsencode(self.spec.path.resolve())).hexdigest()[:16]
        given = {"scheme": self.scheme, "parameters": self.parameters, "location": location}
        return given | {"seed": report.seed, "effort": self.effort, "caveat": CAVEAT, "folder": self.companion}

    @property
    def scheme(self) -> str:
        """The scheme as the user named it, without the parameters that were given apart."""
        return str(replace(self.spec, flags=(), values={}))

    @property
    def parameters(self) -> list[str]:
        return [*self.spec.flags, *(f"{name}={value}" for name, value in self.spec.values.items())]

    @property
    def words(self) -> list[str]:
        """The words from which the names of the output files are made."""
        return [Path(self.scheme).name, *self.parameters]

    @property
    def stem(self) -> str:
        return re.sub(r"[^\w.=-]+", "-", " ".join(self.words)).strip("-.")[:100]

    @property
    def companion(self) -> str:
        """The folder beside the JSON, for programs and LaTeX. A hash tells apart schemes that have one name."""
        place = os.fsencode(self.spec.path.resolve()) if self.spec.path else b""
        return f"{self.stem}-{hashlib.sha256(place + ascii(self.words).encode()).hexdigest()[:6]}"

    def folders(self, report: Report) -> dict[SchemeSubject, str]:
        """Return where the programs of each subject lie, within the `companion`."""
        return dict.fromkeys(report.own, "")

    def claim(self, out: Path, reads: Sequence[Path] = ()) -> None:
        """Refuse `out` if it is read-only, or has an edited file in the `companion`. Other taken names get numbers."""
        for part in ("results", "figures"):
            folder.require_writable(out / part / "audit")
        names = (*proofs.NAMES, "*.tex", "*.csv", "*.png", "*.pdf")
        folder.claim(out / "results" / "audit" / self.companion, self.command, [f"**/{each}" for each in names])

    def write(self, report: Report, out: Path) -> list[Path]:
        """Write under the first name that is free, or that an earlier audit of this scheme has."""
        stem, companion = self.stem, out / "results" / "audit" / self.companion
        for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
            names = [f"figures/audit/{stem}{suffix}.{each}" for each in self.drawn]
            names.append(f"results/audit/{stem}{suffix}.json")
            if not any(os.path.lexists(out / name) for name in names) or self._wrote(report, out / names[-1]):
                break
        with folder.staged(out, self.command, names) as stage, folder.replacing(companion, self.command) as inner:
            files.write_json(stage / names[-1], report.as_json())
            for subject, name in self.folders(report).items():
                proofs.write(report, subject, inner / name)
            self.draw(report, [stage / name for name in names], inner, out / names[-1])
        return [out / name for name in names]

    def summary(self, report: Report, subject: SchemeSubject) -> dict[str, Any]:
        """Return the fields of the JSON that an audit shares with each step of a sweep."""
        return {
            "effort": effort_of(report, subject),
            "queries": sum(each.queries for each in report.of(subject)),
            "cost_class": str(subject.cost),
            "audited": proofs.audited(subject),
            "notes": [*limits_of(report, subject), *report.remarks(subject)],
            "findings": proofs.findings(report, subject, Path(self.companion, self.folders(report)[subject])),
        }

    def draw(self, report: Report, paths: list[Path], companion: Path, saved: Path) -> None:
        """Write the `drawn` files to the first `paths`, and any others into `companion`. The JSON will be `saved`."""
        raise NotImplementedError

    def replay_command(self, saved: Path) -> str:
        flags = (word for parameter in self.parameters for word in ("-p", parameter))
        return shlex.join(["cipherassay", "audit", self.scheme, *flags, "--replay", str(saved)])

    def _wrote(self, report: Report, path: Path) -> bool:
        """Say whether the file is an earlier audit of this very scheme."""
        now = self.heading(report)
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, BadInput):
            saved = migrations.audit(json.loads(path.read_bytes()), path)
            same = all(saved[field] == now[field] for field in ("scheme", "parameters", "caveat"))
            return same and saved["location"] in (None, now["location"])
        return False


@dataclass(frozen=True)
class AuditLayout(AuditFiles):
    controls: Report | None = None
    """A shorter audit of sound schemes, for the page."""

    def text(self, report: Report) -> str:
        (subject,), results, findings = report.own, report.results, report.findings
        lines = [
            f"{subject.name}: {subject.about}",
            *(note for note in self.notes(report) if note not in report.left_out),
        ]
        if findings:
            lines += ["", *evidence([(each.severity, each.probe, each.evidence) for each in findings]), ""]
        passed = [each for each in results if each.outcome == "pass"]
        names = ", ".join(each.check for each in passed) or "nothing"
        lines.append(textwrap.fill(f"Passed: {names}.", _WIDTH, break_on_hyphens=False))
        lines += [f"  {each.check}: {each.summary}" for each in passed if each.summary and math.isnan(each.p)]
        lines += [*report.left_out, *cut_short(results)]
        meanings = "; ".join(dict.fromkeys(f"{each.severity}: {each.severity.meaning}" for each in findings))
        lines.append(f"Result: {headline(findings)}{f' ({meanings})' if findings else ''}.")
        lines += [f"Verdict: {report.verdict}.", f"Spent: {spent(report, subject)}."]
        return "\n".join([*lines, textwrap.fill(audited(report, subject), _WIDTH, subsequent_indent="  "), CAVEAT])

    def fields(self, report: Report) -> dict[str, Any]:
        (subject,) = report.own
        return {
            **self.heading(report),
            **{name: getattr(subject, name) for name in _SIZES},
            **self.summary(report, subject),
            "notes": self.notes(report),
            "cost": subject.cost._asdict(),
            "false_alarms": suites.FALSE_ALARMS,
            "checks": list(map(_check, report.results)),
        }

    def rows(self, report: Report) -> list[dict[str, Any]]:
        return [
            {
                "check": each.check,
                "result": each.outcome,
                "looks_for": each.looks_for,
                "measured": each.summary or each.left_out,
                "p": min((finding.p for finding in each.findings), default=each.p),
                "evidence": " ".join([*(finding.evidence for finding in each.findings), *each.notes]),
            }
            for each in report.results
        ]

    def draw(self, report: Report, paths: list[Path], companion: Path, saved: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections import audit_page, recovery

        sections = {"recovery": recovery.items(report), "tables": audit_page.tables(report)}
        pictures = export.save(companion, sections).get("recovery", [])
        audit_page.write(paths[0], report, self, paths[-1], self.replay_command(saved), pictures)

    def notes(self, report: Report) -> list[str]:
        (subject,) = report.own
        return [*limits_of(report, subject), *filter(None, [subject.warning]), *super().notes(report)]


class ReplayLayout(Layout):
    """Shows which saved witnesses still hold."""

    command = "audit"

    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def text(self, report: Report) -> str:
        rows = self.rows(report)
        lines = evidence([(row["severity"] if row["holds"] else "gone", row["probe"], row["evidence"]) for row in rows])
        return "\n".join([*lines, f"{sum(row['holds'] for row in rows)} of {len(rows)} witnesses hold."])

    def fields(self, report: Report) -> dict[str, Any]:
        return {"scheme": str(self._spec.given), "witnesses": self.rows(report)}

    def rows(self, report: Report) -> list[dict[str, Any]]:
        return [
            {
                "probe": each.check,
                "severity": each.findings[0].severity if each.findings else each.severity,
                "holds": bool(each.findings),
                "evidence": each.findings[0].evidence if each.findings else each.summary,
            }
            for each in report.results
            if each.part == "replay" or each.findings
        ]


def headline(findings: Sequence[Finding]) -> str:
    """Count findings by severity, as in '2 break, 1 misuse'."""
    counts = {severity: sum(finding.severity is severity for finding in findings) for severity in Severity}
    return ", ".join(f"{count} {severity}" for severity, count in counts.items() if count) or "no finding"


def cut_short(results: Sequence[Result]) -> Iterator[str]:
    """Name the checks that ran but did without something, grouped by what that was."""
    for cut in dict.fromkeys(each.cut_short for each in results if each.cut_short and not each.left_out):
        names = listed(each.check for each in results if each.cut_short == cut and not each.left_out)
        yield textwrap.fill(f"Cut short: {names}; {cut}.", _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def effort_of(report: Report, subject: SchemeSubject) -> int:
    """Return the greatest effort of any attack. Checks of the code are left aside, since their units differ."""
    of_code = {check.name for check in suites.of_code()}
    return max((each.units for each in report.of(subject, "audit") if each.check not in of_code), default=0)


def limits_of(report: Report, subject: SchemeSubject) -> list[str]:
    """Return sentences on what the audit could not examine in this scheme."""
    return limits.notes(subject, effort_of(report, subject))


def spent(report: Report, subject: SchemeSubject) -> str:
    """Say what the audit cost, and which class of cost gave its searches their budgets."""
    return f"{sum(each.queries for each in report.of(subject)):,} queries, with budgets for --cost {subject.cost}"


def evidence(rows: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    """Lay out findings as a word, a probe and wrapped evidence."""
    for word, probe, text in rows:
        start = f"{word:<{max(len(row[0]) for row in rows)}}  {probe:<{max(len(row[1]) for row in rows)}}  "
        yield textwrap.fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))


def _check(result: Result) -> dict[str, Any]:
    fields = {"probe": result.check, "result": result.outcome, "dismissed": result.dismissed, "queries": result.queries}
    fields |= {"measured": result.summary or result.left_out, "cut_short": result.cut_short}
    return fields | {"p": None if math.isnan(result.p) else result.p}


def audited(report: Report, subject: SchemeSubject) -> str:
    """Name what was audited, with hashes cut short. The JSON and the page have them whole."""
    fields = proofs.audited(subject)
    sources = listed(f"{file} (SHA-256 {digest[:12]})" for file, digest in fields["sources"].items()) or subject.name
    built = f", built by {fields['compiler']}" if fields["compiler"] else ""
    return f"Audited: {sources}{built}, with cipherassay {fields['versions']['cipherassay']} and seed {report.seed}."
