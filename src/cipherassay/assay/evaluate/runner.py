"""An evaluation from start to end: open, time, plan, measure and judge."""

import functools
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cipherassay.assay.evaluate import attacks, batteries, pictures, plan, progress, rows, speed, subjects, tags
from cipherassay.assay.evaluate.images import Picture
from cipherassay.assay.evaluate.journal import Steps
from cipherassay.assay.evaluate.result import Outcomes
from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant, Step
from cipherassay.assay.workers import Job, Workers
from cipherassay.errors import BadInput
from cipherassay.schemes.spec import Spec

SHOWN_IMAGES = 4
"""So many of the images get figures."""

_LONGEST_CALL, _SPEED_SHARE = 0.01, 0.04  # of the time for all


class Evaluator:
    def __init__(self, settings: Settings, journal: Steps) -> None:
        self._settings, self._journal, self._started = settings, journal, time.monotonic()

    def evaluate(self, specs: Sequence[Spec], against: Sequence[Spec] | None, images: pictures.Versions) -> Outcomes:
        """Without `against` or `images`, the usual ones are taken."""
        settings, everyone = self._settings, self._open(specs, against)
        ciphers = any(subject.encrypts and not subject.baseline for subject in everyone)
        if images and not ciphers:
            raise BadInput(f"images are for ciphers, and {everyone[0].name} is of kind {everyone[0].kind}")
        versions = (images or pictures.defaults()) if ciphers and "statistics" not in settings.skip else {}
        everyone = self._time(everyone, versions)
        chosen, notes = pictures.choose(versions, everyone)
        result = Outcomes(settings, everyone, chosen, plan.allot(everyone, chosen, settings))
        result.notes += notes + [note for allowance in result.allowances.values() for note in allowance.notes]
        if self._journal.reused:
            progress.say("resuming: steps that are already in the output folder are reused; --fresh measures anew")
        for note in result.notes:
            progress.say(note)
        shots = [Picture(label, image, settings) for label, image in chosen.items()]
        self._measure(result, shots)
        entries = self._rows(result, shots)
        for subject in everyone:
            if effort := result.allowances[subject.name].effort:
                entries[subject.name] += self._audit(result, subject, effort)
        if "speed" not in settings.skip:
            (outcome,) = self._run("Timing by size", [speed.step(everyone, _SPEED_SHARE * plan.budget(settings))], 1)
            result.timings = speed.timings(outcome)
            result.notes += outcome["notes"]
        for subject in everyone:
            result.entries += [*rows.judged(entries[subject.name]), *speed.entries(subject.name, result.timings)]
        return result

    def _open(self, specs: Sequence[Spec], against: Sequence[Spec] | None) -> list[Participant]:
        own = self._described(specs, baseline=False)
        if against is None:
            against = list(dict.fromkeys(spec for subject in own for spec in subjects.baselines(subject)))
        evaluated = {str(spec) for spec in specs if spec.builtin}
        others = [spec for spec in against if not (spec.builtin and str(spec) in evaluated)]
        everyone: dict[str, Participant] = {}
        for subject in [*own, *self._described(others, baseline=True)]:
            name, number = subject.name, 1
            while name in everyone:
                name = f"{subject.name} ({(number := number + 1)})"
            everyone[name] = replace(subject, name=name)
        return list(everyone.values())

    def _described(self, specs: Sequence[Spec], *, baseline: bool) -> list[Participant]:
        jobs = [Job(spec, functools.partial(subjects.describe, spec)) for spec in specs]
        with progress.shown("Loading") as advance:
            facts = Workers(self._settings.cores, self._settings.patience).run(jobs, advance)
        return [Participant(spec, baseline=baseline, **each) for spec, each in zip(specs, facts, strict=True)]

    def _time(self, everyone: Sequence[Participant], versions: pictures.Versions) -> list[Participant]:
        longest = _LONGEST_CALL * plan.budget(self._settings)
        key = ("costs", longest, *(image.shape for sizes in versions.values() for image in sizes))
        steps = [Step(each, key, functools.partial(subjects.time_calls, each, versions, longest)) for each in everyone]
        return [replace(each, costs=costs) for each, costs in zip(everyone, self._run("Timing", steps), strict=True)]

    def _measure(self, result: Outcomes, shots: Sequence[Picture]) -> None:
        """All but the audit and the speeds, which need the cores to themselves."""
        seed, groups = self._settings.seed, defaultdict[tuple[str, ...], list[Step]](list)
        for picture in shots:
            groups["plain", picture.label].append(picture.reference(result.subjects[-1]))
        for subject in result.subjects:
            allowance = result.allowances[subject.name]
            groups["tags", subject.name] += tags.steps(subject, allowance.tag_keys, seed)
            for number, picture in enumerate(shots):
                if allowance.image_keys and pictures.takes(subject, picture.image):
                    shown = number < SHOWN_IMAGES and not subject.baseline
                    groups["images", subject.name, picture.label] += picture.steps(subject, allowance, shown=shown)
            for step in batteries.steps(subject, allowance, seed):
                groups[step.key[0], subject.name].append(step)
        outcomes = iter(self._run("Measuring", [step for steps in groups.values() for step in steps]))
        result.measured |= {group: [next(outcomes) for _ in steps] for group, steps in groups.items() if steps}

    def _rows(self, result: Outcomes, shots: Sequence[Picture]) -> dict[str, list[ResultRow]]:
        found, entries = result.measured, defaultdict[str, list[ResultRow]](list)
        for subject in result.subjects:
            name = subject.name
            both = bool(shots) and subject.encrypts
            entries[name] += tags.entries(subject, found.get(("tags", name), []), beside_images=both)
            for picture in shots:
                (reference,) = found["plain", picture.label]
                entries[name] += picture.entries(subject, found.get(("images", name, picture.label), []), reference)
            for battery in plan.TITLES:
                entries[name] += batteries.entries(subject, battery, found.get((battery, name), []))
                result.notes += batteries.notes(subject, battery, found.get((battery, name), []))
        return entries

    def _audit(self, result: Outcomes, subject: Participant, effort: int) -> list[ResultRow]:
        key = _journal_key(subject, ("audit", effort, self._settings.seed, self._settings.minutes))
        if (audit := self._journal.recall(key)) is None:
            with progress.shown(f"Auditing {subject.name}") as advance:
                audit = self._journal.keep(
                    key, attacks.measure(subject, effort, self._settings, self._started, advance)
                )
        if not audit:
            result.notes.append(f"{subject.name}: stopped the audit, to save time. `cipherassay audit` runs it whole.")
            return []
        result.measured["audit", subject.name] = [audit]
        return [attacks.entry(subject, audit)]

    def _run(self, title: str, steps: Sequence[Step], cores: int = 0) -> list[Any]:
        """The steps' outcomes, from the journal or else from workers. The longest start first."""
        keys = [_journal_key(step.subject, step.key) for step in steps]
        outcomes = [self._journal.recall(key) for key in keys]
        pending = sorted((i for i, outcome in enumerate(outcomes) if outcome is None), key=lambda i: -steps[i].seconds)
        total = sum(steps[i].seconds for i in pending)

        def finished(number: int, outcome: Any) -> None:
            outcomes[pending[number]] = self._journal.keep(keys[pending[number]], outcome)

        def done() -> float:
            return sum(steps[i].seconds for i in pending if outcomes[i] is not None) / total

        jobs = [Job(steps[i].subject.spec, steps[i].task, checked=False) for i in pending]
        with progress.shown(title) as advance:
            workers = Workers(cores or self._settings.cores, self._settings.patience)
            workers.run(jobs, lambda _: advance(done()), finished)
        return outcomes


def _journal_key(subject: Participant, key: tuple[Any, ...]) -> str:
    """Empty for a scheme whose steps cannot be kept."""
    return subject.identity and ascii((subject.identity, *key))
