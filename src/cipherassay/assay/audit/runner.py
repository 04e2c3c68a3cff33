"""An audit from start to end: the contract, then every check as a job of its own."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cipherassay.assay.audit import DEFAULT_EFFORT, DEFAULT_PATIENCE, surveys
from cipherassay.assay.audit.report import Audit, Subject
from cipherassay.assay.workers import Job, Workers
from cipherassay.checks.check import Check, Result, Severity
from cipherassay.checks.probes import PROBES
from cipherassay.checks.probes.probe import ATTEMPTS
from cipherassay.checks.probes.witness import LEVEL
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec

CHECKS: list[Check] = [*surveys.SURVEYS.values(), *PROBES]
MAC_BASELINES, CIPHER_BASELINES = ("hmac-sha256", "aes-cmac", "aes-gcm"), ("aes-ctr", "chacha20")
BASELINE_EFFORT = 2
FALSE_ALARMS = (len(PROBES) * len(Severity) * ATTEMPTS + len(surveys.MEASUREMENTS)) * LEVEL
"""The most confirmations that an audit can try, times the chance that one succeeds on an ideal function."""


@dataclass(frozen=True)
class Auditor:
    """Results depend on `effort` and `seed` alone."""

    effort: int = DEFAULT_EFFORT
    seed: int = 0
    cores: int = 1
    patience: float = DEFAULT_PATIENCE

    @property
    def workers(self) -> Workers:
        return Workers(self.cores, self.patience)

    def subjects(self, specs: Sequence[Spec]) -> list[Subject]:
        """What the schemes are. Raises `BadInput` unless they keep their contract, and can be audited."""
        return self.workers.run([Job(spec, Subject.of, thorough=True) for spec in specs])

    def audit(self, specs: Sequence[Spec], progress: Callable[[float], object] = lambda share: None) -> list[Audit]:
        subjects = self.subjects(specs)
        jobs = [Job(spec, functools.partial(self._counted, check)) for spec in specs for check in CHECKS]
        outcomes, audits = iter(self.workers.run(jobs, progress)), []
        for spec, subject in zip(specs, subjects, strict=True):
            parts = list(itertools.islice(outcomes, len(CHECKS)))
            results, queries = [result for part, _ in parts for result in part], sum(count for _, count in parts)
            audits.append(Audit(spec, subject, self.seed, self.effort, results, queries, FALSE_ALARMS))
        return audits

    def baselines(self, audit: Audit, progress: Callable[[float], object]) -> list[Audit]:
        """Sound schemes of the same kind, to show beside it. They need less effort than the scheme in question."""
        names = MAC_BASELINES if audit.subject.tag_size else CIPHER_BASELINES
        auditor = replace(self, effort=min(self.effort, BASELINE_EFFORT))
        return auditor.audit([Spec(name) for name in names if name != audit.scheme], progress)

    def _counted(self, check: Check, function: Function) -> tuple[list[Result], int]:
        before = function.calls.total()
        results = check.run(function, self.seed, self.effort) if check.applies(function) else []
        return results, function.calls.total() - before
