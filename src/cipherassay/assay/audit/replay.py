"""The witnesses of a saved audit, tested again under new keys. That shows a finding, or that it has been mended."""

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple

from cipherassay.assay.audit.runner import Auditor
from cipherassay.assay.audit.surveys import SURVEYS, Rerun
from cipherassay.assay.workers import Job
from cipherassay.checks.check import Severity
from cipherassay.checks.probes.oracle import Oracle
from cipherassay.checks.probes.witness import MOST_KEYS, Relation
from cipherassay.errors import BadInput, Unavailable
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.support import parsing

_LARGEST_FILE = 1 << 26


class Replayed(NamedTuple):
    probe: str
    severity: Severity
    holds: bool
    evidence: str


def replay(auditor: Auditor, spec: Spec, path: Path) -> list[Replayed]:
    """`path` holds an audit's JSON, or one of its findings."""
    text = parsing.text_file(path, _LARGEST_FILE)
    try:
        saved = json.loads(text)
        findings = [(str(each["probe"]), _witness(each["witness"])) for each in saved.get("findings", [saved])]
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise BadInput(f"{path} is not the JSON of an audit ({type(error).__name__}: {error})") from None
    auditor.subjects([spec])
    return auditor.workers.run([Job(spec, functools.partial(_test, *each, auditor.seed)) for each in findings])


def _witness(fields: dict[str, Any]) -> Relation | Rerun:
    if "survey" not in fields:
        if (relation := Relation.from_json(fields)).keys > MOST_KEYS:
            raise ValueError(f"a witness has at most {MOST_KEYS} keys")
        return relation
    if fields["survey"] not in SURVEYS or int(fields["effort"]) < 1:
        raise ValueError(f"there is no survey {fields['survey']!r} of effort {fields['effort']}")
    return Rerun(fields["survey"], str(fields["measurement"]), int(fields["effort"]), int(fields["test"]))


def _test(probe: str, witness: Relation | Rerun, seed: int, function: Function) -> Replayed:
    label, oracle = f"audit/replay/{probe}", Oracle(function)
    misfit = BadInput(f"the witness of {probe} is malformed, or is not for the kind and sizes of {function.name}")
    if isinstance(witness, Relation):
        if not witness.is_fair(oracle):
            raise misfit
        severity, confirmation = witness.severity(oracle), witness.test(oracle, seed, label)
    else:
        runs = [each for each in witness.runs(function, seed, label) if each.check == witness.measurement]
        if not runs:
            raise misfit
        if not runs[0].was_run:
            raise Unavailable(f"{probe} cannot be run again: {runs[0].summary}")
        severity, confirmation = runs[0].severity, witness.judge(runs)
    return Replayed(probe, severity, confirmation.holds, confirmation.text)
