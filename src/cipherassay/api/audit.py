"""Attacks a scheme as a black box: once, for each value of a parameter, or by replaying saved findings."""

import json
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from cipherassay.api import given
from cipherassay.api.given import Given
from cipherassay.checks import implementations, suites
from cipherassay.checks.known_answers import KnownAnswers
from cipherassay.checks.probes import replay as witnesses
from cipherassay.checks.probes.budget import DEFAULT_EFFORT, MOST_EFFORT
from cipherassay.checks.round_trip import RoundTrip
from cipherassay.checks.valid_inputs import ValidInputs
from cipherassay.engine.check import Check
from cipherassay.engine.options import Cores, Positive, Seed, validated, whole
from cipherassay.engine.result import Result, Severity
from cipherassay.engine.runner import Runner
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import BadInput
from cipherassay.report import migrations
from cipherassay.report.layouts.audit import AuditLayout, ReplayLayout
from cipherassay.report.layouts.sweep import SweepLayout
from cipherassay.report.report import Report
from cipherassay.schemes.spec import Spec
from cipherassay.support import parsing

PATIENCE = 30.0
MOST_VALUES = 256
SCREENING_EFFORT, CONTROL_EFFORT = 1, 2
CLEAN_VALUES = 2
"""A sweep stops auditing at full effort after this many values in a row without a break."""

_LARGEST_FILE = 1 << 26
_SPAN = re.compile(r"\s*([A-Za-z_]\w{0,63})\s*=\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*(?::\s*(\d{1,9})\s*)?", re.ASCII)


@validated
def audit(
    scheme: Given,
    /,
    *,
    effort: Annotated[int, whole(1, MOST_EFFORT)] = DEFAULT_EFFORT,
    seed: Seed = 0,
    cores: Cores = None,
    timeout: Positive = PATIENCE,
    cost: str | None = None,
    kat: str | os.PathLike[str] | None = None,
    **parameters: Any,
) -> Report:
    """Attack a scheme as a black box, as `cipherassay audit` does, and return a `Report`.

    `scheme` is a name, a class or an object, and `kat` a file of known answers. Other keywords are the scheme's
    parameters. Nothing is written to disk.
    """
    with Runner(seed=seed, cores=cores, timeout=timeout, cost=given.cost(cost), faults=True) as runner:
        return attack(runner, given.spec(scheme, parameters), effort, kat=None if kat is None else Path(kat))


def attack(runner: Runner, spec: Spec, effort: int, *, controls: bool = False, kat: Path | None = None) -> Report:
    """Audit one scheme. With `controls`, sound schemes get a short audit too, for the page."""
    subjects = [_auditable(runner, spec)]
    suite = suites.audit(effort, KnownAnswers.given(kat, subjects[0]))
    results = runner.run(suite, subjects, f"Auditing {subjects[0].name}")
    report = Report(AuditLayout(spec, effort), subjects, results, runner.seed, list(runner.notes))
    if not controls or "image" in subjects[0].outputs:  # no built-in scheme takes the probes of images
        return report
    specs = [each for each in suites.baselines(subjects[0]) if str(each) != str(spec)]
    brief = min(effort, CONTROL_EFFORT)
    sound = [replace(each, baseline=False) for each in runner.examine(specs, baseline=True)]
    checked = Report(AuditLayout(spec, brief), sound, runner.run(suites.attacks(brief), sound, "Auditing the controls"))
    return replace(report, layout=AuditLayout(spec, effort, checked))


class Span(NamedTuple):
    """The values of a parameter that a sweep tries."""

    name: str
    values: range

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _SPAN.fullmatch(text)):
            raise BadInput(f"{text[:80]!r} is not a sweep; write it like ROUNDS=1..32, or ROUNDS=64..1152:64")
        first, last, step = int(match[2]), int(match[3]), int(match[4] or 1)
        if first > last or not step:
            raise BadInput(f"a sweep must go up, but this one goes from {first} to {last} in steps of {step}")
        if len(values := range(first, last + 1, step)) > MOST_VALUES:
            advice = "add a step, as in 1..999:10"
            raise BadInput(f"a sweep has at most {MOST_VALUES} values, not {len(values):,}; {advice}")
        return cls(match[1], values)


def sweep(runner: Runner, spec: Spec, span: Span, effort: int, only: Collection[str] = ()) -> Report:
    """Audit every value briefly. Then audit those above the highest break at full effort, until they stay clean."""
    if span.name in spec.parameters:
        raise BadInput(f"{span.name} is swept, so it cannot be given as a parameter too")
    subjects: dict[int, list[SchemeSubject]] = {}
    results: dict[tuple[int, int], list[Result]] = {}

    def broken(value: int, effort: int) -> bool:
        try:
            if value not in subjects:
                subjects[value] = [_auditable(runner, spec.with_parameter(span.name, value))]
            if (value, effort) not in results:
                suite = [*suites.attacks(effort, only), RoundTrip(), ValidInputs()]
                results[value, effort] = runner.run(suite, subjects[value], f"Auditing {span.name}={value}")
        except BadInput as error:
            raise BadInput(f"with {span.name}={value}: {error}") from None
        return any(each.severity is Severity.BREAK for row in results[value, effort] for each in row.findings)

    highest, clean = max((value for value in span.values if broken(value, SCREENING_EFFORT)), default=-1), 0
    for value in (value for value in span.values if value > highest):
        clean = 0 if broken(value, effort) else clean + 1
        if clean == CLEAN_VALUES:
            break
    rows = [row for value in span.values for row in results.get((value, effort), results[value, SCREENING_EFFORT])]
    everyone = [subjects[value][0] for value in span.values]
    return Report(SweepLayout(spec, effort, span.name, span.values), everyone, rows, runner.seed)


def replay(runner: Runner, spec: Spec, path: Path) -> Report:
    """Test saved witnesses under new keys. `path` holds the JSON of an audit, sweep or evaluation, or one finding."""
    text, specs, found = parsing.text_file(path, _LARGEST_FILE), [], []
    try:
        saved = migrations.audit(json.loads(text), path)
        for step in saved.get("steps", [saved]):
            where = f" at {saved['swept']}={int(step['value'])}" if step is not saved else ""
            specs.append(spec.with_parameter(saved["swept"], int(step["value"])) if where else spec)
            found.append([(f"{each['probe']}{where}", each["witness"]) for each in step.get("findings", [step])])
            for _, fields in found[-1]:
                witnesses.parsed(fields)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise BadInput(f"{path} is not the JSON of an audit ({type(error).__name__}: {error})") from None
    subjects = given.distinct([_auditable(runner, each) for each in specs])
    compared = any(implementations.WITNESS in fields for own in found for _, fields in own)
    suite: list[Check] = [RoundTrip(), *([implementations.Implementations()] if compared else [])]
    for subject, own in zip(subjects, found, strict=True):
        suite += [
            witnesses.SavedWitness(probe, subject.name, fields) for probe, fields in own if witnesses.parsed(fields)
        ]
    return Report(ReplayLayout(spec), subjects, runner.run(suite, subjects, "Replaying"), runner.seed)


def _auditable(runner: Runner, spec: Spec) -> SchemeSubject:
    (subject,) = runner.examine([spec], thorough=True)
    if subject.encrypts and not subject.key_size:
        raise BadInput(f"{subject.name} has no key, but an audit of a cipher needs one")
    return subject
