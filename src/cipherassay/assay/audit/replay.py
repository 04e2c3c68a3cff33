"""The witnesses of a saved audit, tested again under new keys. That shows a finding, or that it has been mended."""

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple

from cipherassay.assay.audit import MOST_EFFORT
from cipherassay.assay.audit.runner import Auditor
from cipherassay.assay.audit.surveys import SURVEYS, Rerun
from cipherassay.assay.workers import Job
from cipherassay.checks.check import Severity
from cipherassay.checks.probes.coincidence import Coincidence
from cipherassay.checks.probes.cubes import Cube
from cipherassay.checks.probes.forgery import Forgery
from cipherassay.checks.probes.oracle import oracles
from cipherassay.checks.probes.relation import Relation
from cipherassay.checks.probes.witness import MOST_KEYS, Witness
from cipherassay.errors import BadInput, Unavailable
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.support import parsing

_LARGEST_FILE = 1 << 26
_KINDS: dict[str, type[Witness]] = {"sealed": Forgery, "combine": Coincidence, "cube": Cube}
"""The witnesses other than a `Relation`, by a field that only they have."""


class Replayed(NamedTuple):
    probe: str
    severity: Severity
    holds: bool
    evidence: str


def replay(auditor: Auditor, spec: Spec, path: Path) -> list[Replayed]:
    """`path` holds the JSON of an audit or of a sweep, or one finding."""
    text = parsing.text_file(path, _LARGEST_FILE)
    try:
        saved = json.loads(text)
        specs, jobs = [], []
        for step in saved.get("steps", [saved]):
            where = f" at {saved['swept']}={int(step['value'])}" if step is not saved else ""
            specs.append(spec.with_parameter(saved["swept"], int(step["value"])) if where else spec)
            for each in step.get("findings", [step]):
                test = functools.partial(tested, f"{each['probe']}{where}", *parsed(each["witness"]), auditor.seed)
                jobs.append(Job(specs[-1], test))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise BadInput(f"{path} is not the JSON of an audit ({type(error).__name__}: {error})") from None
    auditor.subjects(specs)
    return auditor.workers.run(jobs)


def parsed(fields: dict[str, Any]) -> tuple[Witness | Rerun, str]:
    """With the output that it concerns, if it names one."""
    if "survey" not in fields:
        witness = next((kind for field, kind in _KINDS.items() if field in fields), Relation).from_json(fields)
        if witness.keys > MOST_KEYS:
            raise ValueError(f"a witness has at most {MOST_KEYS} keys")
        return witness, str(fields.get("output", ""))
    if fields["survey"] not in SURVEYS or not 1 <= int(fields["effort"]) <= MOST_EFFORT:
        raise ValueError(f"there is no survey {fields['survey']!r} of effort {fields['effort']}")
    return Rerun(fields["survey"], str(fields["measurement"]), int(fields["effort"]), int(fields["test"])), ""


def tested(probe: str, witness: Witness | Rerun, output: str, seed: int, function: Function) -> Replayed:
    label = f"audit/replay/{probe}"
    misfit = BadInput(f"the witness of {probe} is malformed, or is not for the kind and sizes of {function.name}")
    if isinstance(witness, Witness):
        oracle = next((each for each in oracles(function) if output in ("", each.output)), None)
        if not (oracle and witness.is_fair(oracle)):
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
