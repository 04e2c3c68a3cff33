"""The base class of the audit's probes and surveys. Their unit of work is one unit of effort."""

import functools
from dataclasses import KW_ONLY, dataclass, replace

from cipherassay.checks.probes.budget import DEFAULT_EFFORT, CallCost
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.cost import INTERPRETED
from cipherassay.engine.result import Result
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.function import Function

_MESSAGE, _IMAGE = 64, 32 * 32  # the usual sizes of a query


@dataclass(frozen=True)
class AuditCheck(Check):
    """A check that looks for findings in some outputs of a scheme. Subclasses implement `attack`."""

    name: str
    outputs: tuple[str, ...]
    calls: int
    """About how many calls it makes for each unit of effort, beside any search that has a budget."""
    _: KW_ONLY
    effort: int = DEFAULT_EFFORT
    cost: CallCost = CallCost(*INTERPRETED)  # noqa: RUF009 (a tuple)

    part, share, for_baselines = "audit", 0.02, False

    def applies(self, subject: SchemeSubject) -> bool:
        return bool(set(subject.outputs) & set(self.outputs))

    def obstacle(self, subject: SchemeSubject) -> str:
        return "it has no key" if subject.encrypts and not subject.key_size else ""

    def demand(self, subject: SchemeSubject) -> Demand:
        size = _IMAGE if "image" in subject.outputs else _MESSAGE
        return Demand(self.calls * subject.cost.seconds(size), self.effort, "units of effort")

    def steps(self, subject: SchemeSubject, plan: Allowance) -> list[Step]:
        return [Step(functools.partial(replace(self, cost=CallCost(*subject.cost))._counted, plan.seed, plan.units))]

    def attack(self, function: Function, seed: int, effort: int) -> list[Result]:
        raise NotImplementedError

    def _cuts(self, function: Function, effort: int) -> list[str]:
        """Say what a slow scheme made this check do without."""
        cuts = [f"it had an effort of {effort}, not {self.effort}"] if effort < self.effort else []
        if not function.takes_images and (affordable := self.cost.affordable(effort)) < effort:
            cuts.append(f"any fixed samples were those of effort {affordable}")
        if not function.takes_images and (reach := self.cost.reach(effort)) < CallCost(0, 0).reach(effort):
            cuts.append(f"any long messages reached only {reach:,} bytes")
        return cuts

    def _counted(self, seed: int, effort: int, function: Function) -> list[Result]:
        """Attack, and credit the first result with all the queries."""
        before = function.calls.total()
        results, cuts = self.attack(function, seed, effort), self._cuts(function, effort)
        results = [replace(each, cut_short="; ".join(filter(None, [each.cut_short, *cuts]))) for each in results]
        if results:
            results[0] = replace(results[0], queries=function.calls.total() - before)
        return results
