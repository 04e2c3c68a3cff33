"""Whether the implementations in one primitive's folder agree."""

import functools
import signal
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cipherassay.checks import valid_inputs
from cipherassay.checks.known_answers import mismatch
from cipherassay.engine import faults
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import BadInput
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import layout
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.schemes.spec import Spec
from cipherassay.support.text import counted, listed
from cipherassay.support.trials import Trials

WITNESS = "implementation"
"""The field that marks this check's witness. It names the other implementation, whose call the rest describes."""
MOST_OTHERS = 16

_BUILD_SECONDS, _LENGTHS = 1.0, 80


class Implementations(Check):
    """Compares a primitive with its other implementations, or one that was named with the usual one."""

    name, part, for_baselines, resumes, expects_faults = "implementations", "audit", False, False, True
    looks_for = "implementations in one folder that disagree"

    def applies(self, subject: SchemeSubject) -> bool:
        return bool(others(subject.spec)) and not subject.fault

    def demand(self, subject: SchemeSubject) -> Demand:
        seconds = _BUILD_SECONDS + 4 * _LENGTHS * subject.cost.seconds(1000)
        return Demand(seconds, min(len(others(subject.spec)), MOST_OTHERS), "implementations")

    def steps(self, subject: SchemeSubject, plan: Allowance) -> Iterator[Step]:
        trials = Trials(plan.seed, self.name, _LENGTHS)
        for folder in others(subject.spec)[: plan.units]:
            work = functools.partial(self._compare, spec_of(subject.spec, folder), folder.name, trials)
            yield Step(work, 1 / plan.units)

    def _compare(self, spec: Spec, name: str, trials: Trials, function: Function) -> Finding | int:
        """Return the first disagreement, or else the number of calls that agree. That is 0 if it does not build."""
        try:
            other = spec.open(checked=False)
        except BadInput:
            return 0
        calls = list(valid_inputs.calls(function, trials))
        if other.scheme.operation != function.scheme.operation:
            return 0
        for size, (macro, *_) in function.scheme.sizes.items():
            mine, theirs = (getattr(type(each.scheme), size) for each in (function, other))
            if mine != theirs and macro != "CRYPTO_ABYTES":  # that one is only a bound
                evidence = f"Its {macro} is {mine}, but that of its implementation {name} is {theirs}."
                return Finding(self.name, Severity.FAULT, evidence, 0.0, {"macro": macro, "size": mine})
        for call in calls:
            expected, output = (each.answer(call) or b"" for each in (function, other))
            if output != expected:
                finding = mismatch(self.name, "the one audited", call, output, expected)
                return replace(finding, evidence=f"Its implementation {name}{finding.evidence.removeprefix('It')}")
        return len(calls)

    def results(self, subject: SchemeSubject, outcomes: list[Any]) -> Iterator[Result]:
        folders, findings, agreeing = others(subject.spec), [], {}
        for folder, outcome in zip(folders, outcomes, strict=False):
            if isinstance(outcome, SchemeFault):
                outcome = self._of_failure(subject, folder, outcome)
            if isinstance(outcome, Finding):
                findings.append(replace(outcome, witness={WITNESS: str(folder)} | outcome.witness))
            elif outcome:
                agreeing[folder.name] = outcome
        untried = len(folders) - len(findings) - len(agreeing)
        summary = [f"agrees with {listed(agreeing)}"] if agreeing else []
        summary += [f"{counted(untried, 'other')} could not be built or run here"] if untried else []
        queries = 2 * sum(agreeing.values()) + len(findings)
        result = Result(self.name, looks_for=self.looks_for, summary="; ".join(summary), queries=queries)
        yield result.with_findings(findings) if findings or agreeing else replace(result, left_out=result.summary)

    failed = results  # another implementation's crash is one more outcome

    def _of_failure(self, subject: SchemeSubject, folder: Path, fault: SchemeFault) -> Finding | None:
        """Return the other implementation's fault, unless it is one for a processor that this is not."""
        other = replace(subject, spec=spec_of(subject.spec, folder), name="")
        if not fault.call or str(signal.strsignal(signal.SIGILL)) in str(fault):
            return None
        if not str(fault).startswith((f"{other.spec.source} ", f"{folder.parent.name} ")):
            return None
        if not (findings := faults.result(self.name, other, fault).findings):
            return None
        return replace(findings[0], evidence=f"Its implementation {folder.name} fails. {findings[0].evidence}")


def others(spec: Spec) -> list[Path]:
    """List the folders of the implementations that a scheme is compared with."""
    return [each.folder for each in layout.others(path)] if (path := spec.path) and path.is_dir() else []


def spec_of(spec: Spec, folder: Path) -> Spec:
    """Return the same function, with the same macros, of another implementation."""
    return Spec(":".join(filter(None, [str(folder), spec.function_name])), values=spec.parameters)
