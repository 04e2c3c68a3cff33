"""Evaluates schemes beside baselines: statistics, batteries, attacks and speed."""

import importlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cipherassay.api import given
from cipherassay.api.given import Given
from cipherassay.checks import suites
from cipherassay.checks.batteries.catalog import EVALUATED
from cipherassay.checks.metrics import given_key, pictures
from cipherassay.checks.users import MOST_CHECKS, UserCheck
from cipherassay.engine import plan
from cipherassay.engine.options import Cores, Positive, Seed, validated, whole
from cipherassay.engine.runner import PATIENCE, Runner
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import BadInput, unknown
from cipherassay.report.layouts.evaluation import EvaluationLayout
from cipherassay.report.report import Report
from cipherassay.schemes.spec import Spec, named

PARTS = ("statistics", *(battery.part for battery in EVALUATED), "audit", "speed")
"""The parts of an evaluation that `skip` may name."""
MOST_SCHEMES, MOST_KEYS = 8, 1_000_000

_LONGEST_CALL = 0.01  # of the time allowed; a sample image that would take longer is reduced


@validated
def evaluate(
    scheme: Given | Sequence[Given],
    *more: Given,
    against: Given | Sequence[Given] | None = None,
    image: Any = None,
    keys: Annotated[int | None, whole(1, MOST_KEYS)] = None,
    key: str | bytes | Mapping[str, float] | None = None,
    quoted: str | os.PathLike[str] | None = None,
    name: str | Sequence[str] = (),
    checks: Any = (),
    parameters: Mapping[str, object] | None = None,
    style: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    minutes: Positive = 5.0,
    skip: str | Sequence[str] = (),
    ssim: str = "uniform",
    seed: Seed = 0,
    cost: str | None = None,
    cores: Cores = None,
    timeout: Positive = PATIENCE,
    fresh: bool = False,
) -> Report:
    """Run a paper's evaluation section on one or more schemes, beside sound ones, and return a `Report`.

    A scheme is a class, an object, or a name as on the command line, and `parameters` go to its constructor. `image` is
    a file, a folder or a uint8 array, a list of them, or a dict of labelled ones. `checks` are your own subclasses of
    `Check`. `key` is bytes, or a dict of a cipher's secrets. Files are written only if `out` is given. The other
    arguments are the options of `cipherassay evaluate`.
    """
    own = named([given.spec(each, parameters) for each in (*given.several(scheme), *more)], given.several(name))
    others = None if against is None else list(map(given.spec, given.several(against)))
    skipped, further = _skipped(given.several(skip), bool(checks)), list(map(UserCheck, given.several(checks)))
    for what, count, least, most in (
        ("schemes", len(own), 1, MOST_SCHEMES),
        ("baselines", len(others or ()), 0, MOST_SCHEMES),
        ("checks", len(further), 0, MOST_CHECKS),
    ):
        if not least <= count <= most:
            raise BadInput(
                f"{count} {what} were given, and the limit is {most}" if count else "name at least one scheme"
            )
    layout = EvaluationLayout(given.window(ssim), given.style(style), given.quoted(quoted))
    versions = {} if image is None else pictures.given(image)
    if (key is not None or quoted) and "statistics" in skipped:
        raise BadInput("a key and quoted values are for the statistics, which are skipped")
    if out is not None:
        layout.claim(Path(out), [Path(quoted)] if quoted else [])

    options: dict[str, Any] = {"seed": seed, "cores": cores, "timeout": timeout, "minutes": minutes, "fresh": fresh}
    with Runner(**options, cost=given.cost(cost), resume=out is not None, faults="audit" not in skipped) as runner:
        runner.start(suites.__name__)
        if out is not None:  # load the plotting libraries while the workers start
            importlib.import_module("cipherassay.report.sections.speed")
        subjects = _subjects(runner, own, others)
        ciphers = [subject for subject in subjects if subject.encrypts and not subject.baseline]
        if (versions or key is not None or quoted) and not ciphers:
            what = "images" if versions else "a key and quoted values"
            raise BadInput(f"{what} are for ciphers, and {subjects[0].name} is of kind {subjects[0].kind}")
        own_keys = {subject.name: given_key.parsed(key, subject) for subject in ciphers if key is not None}
        versions = (versions or pictures.defaults()) if ciphers and "statistics" not in skipped else {}
        chosen = pictures.choose(versions, subjects, runner, _LONGEST_CALL * 60 * minutes * plan.CORES)
        suite = suites.evaluation(keys, chosen, ssim, further, own_keys, alone=len(own) == 1)
        results = runner.run([check for check in suite if check.part not in skipped], subjects)
        layout = replace(layout, images=chosen.images, workers=runner.workers)
        report = Report(layout, subjects, results, seed, runner.notes, skipped)
        if out is not None:  # the workers that measured also draw
            report.write(out)
    return report


def _skipped(parts: list[str], has_checks: bool) -> list[str]:
    if wrong := [part for part in parts if part not in PARTS]:
        raise unknown("part", wrong[0], PARTS)
    if set(parts) == set(PARTS) and not has_checks:
        raise BadInput("every part is skipped, so there is nothing to evaluate")
    return [part for part in PARTS if part in parts]


def _subjects(runner: Runner, specs: Sequence[Spec], against: Sequence[Spec] | None) -> list[SchemeSubject]:
    """Examine the schemes, and then the baselines: those that were named, or else the usual ones for their kinds."""
    own = runner.examine(specs)
    if against is None:
        against = list(dict.fromkeys(spec for subject in own for spec in suites.baselines(subject)))
    evaluated = {str(spec) for spec in specs if spec.builtin}
    others = [spec for spec in against if not (spec.builtin and str(spec) in evaluated)]
    return given.distinct([*own, *runner.examine(others, baseline=True)])
