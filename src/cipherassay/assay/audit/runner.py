"""An audit from start to end: the contract, then every probe and survey as a job of its own."""

import dataclasses
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from cipherassay.assay import workers
from cipherassay.assay.audit import DEFAULT_EFFORT, DEFAULT_PATIENCE, contract, surveys
from cipherassay.assay.audit.report import Check, Finding, Report, Subject
from cipherassay.assay.audit.surveys import SURVEYS, Rerun
from cipherassay.assay.workers import Job, Pulse
from cipherassay.checks.probes import PROBES
from cipherassay.checks.probes.oracle import Oracle
from cipherassay.checks.probes.search import Search
from cipherassay.checks.probes.witness import LEVEL, Severity

T = TypeVar("T")

MAC_BASELINES, CIPHER_BASELINES = ("hmac-sha256", "aes-cmac", "aes-gcm"), ("aes-ctr", "chacha20")
BASELINE_EFFORT = 2

ATTEMPTS = 4
"""Of each severity, a probe may put this many leads to fresh keys."""

FALSE_ALARMS = (len(PROBES) * len(Severity) * ATTEMPTS + len(surveys.LOOKS_FOR)) * LEVEL
"""The most confirmations that an audit can try, times the chance that one succeeds on an ideal function."""


@dataclasses.dataclass(frozen=True)
class Auditor:
    """Results depend on `effort` and `seed` alone."""

    effort: int = DEFAULT_EFFORT
    seed: int = 0
    parameters: tuple[str, ...] = ()
    """Of the scheme, each as NAME=VALUE."""
    backend: str = "cpu"
    cores: int = 1
    patience: float = DEFAULT_PATIENCE

    def subjects(self, specs: Sequence[str]) -> list[Subject]:
        """What the schemes are. Raises `BadInput` unless they keep their contract."""
        return self.run([self.job(spec, functools.partial(contract.check, seed=self.seed)) for spec in specs])

    def audit(self, specs: Sequence[str], progress: Callable[[float], object] = lambda share: None) -> list[Report]:
        subjects = self.subjects(specs)
        tasks = [functools.partial(self.survey, name) for name in SURVEYS]
        tasks += [functools.partial(self.probe, name) for name in PROBES]
        jobs = [self.job(spec, functools.partial(_counted, task)) for spec in specs for task in tasks]
        done = itertools.count(1)
        results = iter(self.run(jobs, lambda: progress(next(done) / len(jobs))))
        reports = []
        for spec, subject in zip(specs, subjects, strict=True):
            parts = list(itertools.islice(results, len(tasks)))
            checks, queries = [check for part, _ in parts for check in part], sum(count for _, count in parts)
            reports.append(
                Report(spec, self.parameters, subject, self.seed, self.effort, checks, queries, FALSE_ALARMS)
            )
        return reports

    def baselines(self, report: Report, progress: Callable[[float], object]) -> list[Report]:
        """Sound schemes of the same kind, to show beside it. They need less effort than the scheme in question."""
        auditor = Auditor(min(self.effort, BASELINE_EFFORT), self.seed, cores=self.cores)
        names = MAC_BASELINES if report.subject.tag_size else CIPHER_BASELINES
        return auditor.audit([name for name in names if name != report.spec], progress)

    def job(self, spec: str, task: Callable[[Oracle], T]) -> Job[T]:
        return Job(spec, lambda pulse: task(_oracle(spec, self.parameters, self.backend, pulse)))

    def run(self, jobs: Sequence[Job[T]], finished: Callable[[], object] = lambda: None) -> list[T]:
        return workers.run(jobs, self.cores, self.patience, finished)

    def probe(self, name: str, oracle: Oracle) -> list[Check]:
        """The first lead of each severity that fresh keys confirm. After a break, the lesser ones say nothing new."""
        probe, search = PROBES[name], Search(oracle, self.effort, self.seed, name)
        if oracle.output not in probe.outputs:
            return []
        found: dict[Severity, Finding] = {}
        tried = Counter[Severity]()
        for says, relation in probe.leads(search):
            severity = relation.severity(oracle)
            if severity in found or tried[severity] == ATTEMPTS or not relation.is_fair(oracle):
                continue
            tried[severity] += 1
            confirmation = relation.test(oracle, self.seed, f"audit/confirm/{name}/{tried.total()}")
            if confirmation.holds:
                evidence = f"{says} {confirmation.text}"
                found[severity] = Finding(name, severity, evidence, confirmation.p, relation.as_json())
            if Severity.BREAK in found:
                break
        findings = [found[Severity.BREAK]] if Severity.BREAK in found else list(found.values())
        return [Check(name, probe.looks_for, findings, dismissed=tried.total() - len(found), matrices=search.matrices)]

    def survey(self, survey: str, oracle: Oracle) -> list[Check]:
        checks = []
        fresh: list[surveys.Measurement] = []
        for name, value, p, severity, test in SURVEYS[survey](Search(oracle, self.effort, self.seed, survey)):
            looks_for, findings = surveys.LOOKS_FOR[name], []
            if suspect := p < surveys.SUSPECT:
                witness = Rerun(survey, name, self.effort, test)
                fresh = fresh or witness.runs(oracle, self.seed, f"audit/confirm/{survey}")
                if (confirmation := witness.judge(fresh)).holds:
                    evidence = f"It shows {looks_for}: {value}. {confirmation.text}"
                    findings = [Finding(name, severity, evidence, confirmation.p, dataclasses.asdict(witness))]
            checks.append(Check(name, looks_for, findings, value, p, suspect - len(findings)))
        return checks


@functools.cache
def _oracle(spec: str, parameters: tuple[str, ...], backend: str, pulse: Pulse) -> Oracle:
    """Each worker loads a scheme once. The parent never does."""
    return Oracle(spec, parameters, backend, pulse)


def _counted(task: Callable[[Oracle], T], oracle: Oracle) -> tuple[T, int]:
    before = oracle.queries
    return task(oracle), oracle.queries - before
