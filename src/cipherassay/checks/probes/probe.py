"""A probe searches under keys of its own. What it sees there is a finding once it holds under fresh keys."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cipherassay.checks.check import Check, Finding, Result, Severity
from cipherassay.checks.probes.oracle import Oracle
from cipherassay.checks.probes.search import Lead, Search
from cipherassay.schemes.function import Function

ATTEMPTS = 4
"""Of each severity, a probe may put this many leads to fresh keys."""


@dataclass(frozen=True)
class Probe(Check):
    name: str
    leads: Callable[[Search], Iterator[Lead]]
    looks_for: str
    outputs: tuple[str, ...] = ("tag", "keystream")

    def applies(self, function: Function) -> bool:
        return (function.has_keystream or function.tag_size > 0) and Oracle(function).output in self.outputs

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        """The first lead of each severity that fresh keys confirm. After a break, the lesser ones say nothing new."""
        oracle, label = Oracle(function), label or "audit"
        search = Search(oracle, effort, seed, f"{label}/search/{self.name}")
        found: dict[Severity, Finding] = {}
        tried = Counter[Severity]()
        for says, relation in self.leads(search):
            severity = relation.severity(oracle)
            if severity in found or tried[severity] == ATTEMPTS or not relation.is_fair(oracle):
                continue
            tried[severity] += 1
            confirmation = relation.test(oracle, seed, f"{label}/confirm/{self.name}/{tried.total()}")
            if confirmation.holds:
                evidence = f"{says} {confirmation.text}"
                found[severity] = Finding(self.name, severity, evidence, confirmation.p, relation.as_json())
            if Severity.BREAK in found:
                break
        findings = (found[Severity.BREAK],) if Severity.BREAK in found else tuple(found.values())
        dismissed = tried.total() - len(found)
        return [Result(self.name, self.looks_for, findings=findings, dismissed=dismissed, detail=search.matrices)]
