"""Runs a probe: it searches under keys of its own, and a lead becomes a finding if it holds under fresh keys."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from cipherassay.checks.probes import budget
from cipherassay.checks.probes.audit_check import AuditCheck
from cipherassay.checks.probes.oracle import Oracle, oracles
from cipherassay.checks.probes.search import TOO_COSTLY, Lead, NotRun, Search
from cipherassay.engine.check import Demand
from cipherassay.engine.cost import STEP
from cipherassay.engine.result import INCOMPLETE, Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.function import Function

ATTEMPTS = 4
"""For each severity, a probe may put this many leads to fresh keys."""


@dataclass(frozen=True)
class Probe(AuditCheck):
    """One generic attack: a function that yields leads, which fresh keys may then confirm."""

    leads: Callable[[Search], Iterator[Lead]]
    looks_for: str
    searching: float = 0
    """Its share of the long searches' budget. It is 0 for a probe with a fixed list of queries."""
    offers: bool = False
    """Whether it only makes offers to a `decrypt` or `verify`. It then attacks tags only if there is a `verify`."""
    expects_faults: bool = False

    def applies(self, subject: SchemeSubject) -> bool:
        offered = subject.verifies or ("ciphertext" in self.outputs and subject.takes_associated)
        return super().applies(subject) and (offered or not self.offers)

    def demand(self, subject: SchemeSubject) -> Demand:
        fixed = super().demand(subject)
        return fixed._replace(seconds=fixed.seconds + self.search_steps(subject) * STEP / self.effort)

    def search_steps(self, subject: SchemeSubject) -> float:
        """Return the most that its search will spend on this subject."""
        return self.searching * budget.steps(self.effort)

    def attack(self, function: Function, seed: int, effort: int) -> list[Result]:
        cost, chosen = self.cost, [oracle for oracle in oracles(function) if oracle.output in self.outputs]
        chosen = chosen[-1:] if self.offers else chosen
        steps = int(budget.steps(effort) * self.searching / len(chosen))
        sizes = cost.affordable(effort), cost.reach(effort), cost, steps
        searches = [Search(oracle, seed, f"audit/search/{self.name}", *sizes) for oracle in chosen]
        result = self._confirmed(searches, seed)
        if all(search.lacks for search in searches):
            # Below the default, the user has chosen an effort that leaves the long searches out.
            lacks_time = searches[-1].lacks == TOO_COSTLY and self.effort >= budget.DEFAULT_EFFORT
            return [replace(result, left_out=searches[-1].lacks, verdict=INCOMPLETE if lacks_time else "")]
        summary = "; ".join(dict.fromkeys(search.covered for search in searches if search.covered))
        return [replace(result, summary=summary, detail=searches[0].matrices)]

    def _all_leads(self, searches: list[Search]) -> Iterator[tuple[Oracle, Lead]]:
        for search in searches:
            try:
                yield from ((search.oracle, lead) for lead in self.leads(search))
            except NotRun as reason:
                search.lacks = str(reason)

    def _confirmed(self, searches: list[Search], seed: int) -> Result:
        """Keep the first lead of each severity that fresh keys confirm. A break makes the lesser ones redundant."""
        found: dict[Severity, Finding] = {}
        tried = Counter[Severity]()
        for oracle, (says, witness) in self._all_leads(searches):
            severity = witness.severity(oracle)
            if severity in found or tried[severity] == ATTEMPTS or not witness.is_fair(oracle):
                continue
            tried[severity] += 1
            test = witness.test(oracle, seed, f"audit/confirm/{self.name}/{tried.total()}")
            if test.holds:
                fields = {"output": oracle.output, **witness.as_json()}
                found[severity] = Finding(self.name, severity, f"{says} {test.text}", test.p, fields, test.bias)
            if Severity.BREAK in found or (self.searching and tried[Severity.BREAK] == ATTEMPTS):
                break
        findings = (found[Severity.BREAK],) if Severity.BREAK in found else tuple(found.values())
        return Result(self.name, looks_for=self.looks_for).with_findings(findings, tried.total() - len(found))


class KeyBitsProbe(Probe):
    """A probe whose search makes one call for each bit of the key, and so seldom needs its whole budget."""

    def search_steps(self, subject: SchemeSubject) -> float:
        return min(super().search_steps(subject), 8 * subject.key_size * subject.cost.of(subject.usual_size))
