"""A probe searches under keys of its own. What it sees there is a finding once it holds under fresh keys."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from cipherassay.checks.check import Check, Finding, Result, Severity
from cipherassay.checks.probes import budget, meter
from cipherassay.checks.probes.budget import CallCost
from cipherassay.checks.probes.oracle import Oracle, oracles
from cipherassay.checks.probes.search import Lead, NotRun, Search
from cipherassay.schemes.function import Function

ATTEMPTS = 4
"""Of each severity, a probe may put this many leads to fresh keys."""


@dataclass(frozen=True)
class Probe(Check):
    name: str
    leads: Callable[[Search], Iterator[Lead]]
    looks_for: str
    outputs: tuple[str, ...]
    share: float = 0
    """Its part of the budget, if its search grows with that."""
    cost: CallCost | None = None
    """The scheme's, if it has been measured already."""

    def applies(self, function: Function) -> bool:
        return bool(self._oracles(function))

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        cost, chosen, label = self.cost or meter.cost(function), self._oracles(function), label or "audit"
        sizes = cost.affordable(effort), cost.reach(effort), cost, int(budget.steps(effort) * self.share / len(chosen))
        searches = [Search(oracle, seed, f"{label}/search/{self.name}", *sizes) for oracle in chosen]
        result = self._confirmed(searches, seed, label)
        if all(search.lacks for search in searches):
            return [Result(self.name, self.looks_for, searches[-1].lacks, p=math.nan)]
        summary = "; ".join(dict.fromkeys(search.covered for search in searches if search.covered))
        return [replace(result, summary=summary, detail=searches[0].matrices)]

    def _all_leads(self, searches: list[Search]) -> Iterator[tuple[Oracle, Lead]]:
        for search in searches:
            try:
                yield from ((search.oracle, lead) for lead in self.leads(search))
            except NotRun as reason:
                search.lacks = str(reason)

    def _confirmed(self, searches: list[Search], seed: int, label: str) -> Result:
        """The first lead of each severity that fresh keys confirm. After a break, the lesser ones say nothing new."""
        found: dict[Severity, Finding] = {}
        tried = Counter[Severity]()
        for oracle, (says, witness) in self._all_leads(searches):
            severity = witness.severity(oracle)
            if severity in found or tried[severity] == ATTEMPTS or not witness.is_fair(oracle):
                continue
            tried[severity] += 1
            test = witness.test(oracle, seed, f"{label}/confirm/{self.name}/{tried.total()}")
            if test.holds:
                fields = {"output": oracle.output, **witness.as_json()}
                found[severity] = Finding(self.name, severity, f"{says} {test.text}", test.p, fields, test.bias)
            if Severity.BREAK in found or (self.share and tried[Severity.BREAK] == ATTEMPTS):
                break
        findings = (found[Severity.BREAK],) if Severity.BREAK in found else tuple(found.values())
        return Result(self.name, self.looks_for, findings=findings, dismissed=tried.total() - len(found))

    def _oracles(self, function: Function) -> list[Oracle]:
        return [oracle for oracle in oracles(function) if oracle.output in self.outputs]
