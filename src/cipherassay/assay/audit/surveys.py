"""Checks that give a p-value and no relation. Their witness is the check itself, run again under fresh keys."""

import dataclasses
import math
from dataclasses import dataclass

from cipherassay.checks.batteries import BatteryCheck
from cipherassay.checks.check import Check, Finding, Result, Severity
from cipherassay.checks.probes.oracle import oracles
from cipherassay.checks.probes.witness import Confirmation
from cipherassay.checks.statistics.birthday import Birthday
from cipherassay.checks.statistics.ciphertexts import ImageStatistics
from cipherassay.checks.statistics.generators import BirthdaySpacings, LinearComplexity
from cipherassay.checks.statistics.inner_collisions import InnerCollisions
from cipherassay.checks.statistics.tags import TagStatistics
from cipherassay.inputs import images
from cipherassay.schemes.function import Function
from cipherassay.stats.significance import fisher

WORTH_A_RERUN = 1e-4
RERUNS = 3
BATTERY_EFFORT, BATTERY_BYTES = 2, 1 << 16
MEASUREMENTS = (
    *("histogram", "entropy", "correlation", "psnr", "npcr", "uaci", "message-sensitivity", "key-sensitivity"),
    *("rabbit", "alphabit", "birthday", "inner-collisions", "linear-complexity", "birthday-spacings"),
)
"""The results that an audit keeps. Each is one more chance of a false alarm."""


@dataclass(frozen=True)
class Survey(Check):
    name: str
    checks: dict[str, tuple[Check, ...]]
    """For each output that it can examine."""
    prefix: str = "audit/search"
    """It starts the labels of the random inputs, so changing it would change every seed's results."""

    def applies(self, function: Function) -> bool:
        return bool(self._chosen(function)[1])

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        results = []
        fresh: list[Result] = []
        for result in self.measure(function, seed, effort, self.name):
            if result.p is not None and result.p < WORTH_A_RERUN:
                test = result.detail.worst.test if isinstance(self._chosen(function)[1][0], BatteryCheck) else 0
                witness = Rerun(self.name, result.check, effort, test)
                fresh = fresh or witness.runs(function, seed, f"audit/confirm/{self.name}")
                confirmation = witness.judge(fresh)
                evidence = f"It shows {result.looks_for}: {result.summary}. {confirmation.text}"
                finding = Finding(result.check, result.severity, evidence, confirmation.p, dataclasses.asdict(witness))
                findings = (finding,) if confirmation.holds else ()
                result = dataclasses.replace(result, findings=findings, dismissed=1 - len(findings))
            results.append(dataclasses.replace(result, detail=None))
        return results

    def measure(self, function: Function, seed: int, effort: int, label: str, test: int = 0) -> list[Result]:
        """With a `test`, a battery runs only that one."""
        results, has_secret = [], function.key_size > 0
        function, checks = self._chosen(function)
        for check in checks:
            if not isinstance(check, BatteryCheck):
                results += check.run(function, seed, effort, f"{self.prefix}/{label}")
            elif effort < BATTERY_EFFORT:
                results.append(Result(check.name, "", f"it needs an effort of {BATTERY_EFFORT}", p=math.nan))
            else:
                chosen = dataclasses.replace(check, tests=(test,) if test else ())
                results += chosen.run(function.from_start(), seed, effort, f"{self.prefix}/{label}")
        kept = [result for result in results if result.check in MEASUREMENTS and result.p is not None]
        return kept if has_secret else [dataclasses.replace(result, severity=Severity.BREAK) for result in kept]

    def _chosen(self, function: Function) -> tuple[Function, list[Check]]:
        """The function as the checks are to see it, and those that apply."""
        for oracle in oracles(function):
            if listed := self.checks.get(oracle.output):
                return oracle.function, [check for check in listed if check.applies(oracle.function)]
        return function, []


class _FittedImage(Check):
    """The image statistics, on `camera` in a size and with the planes that an image cipher is known to take."""

    name = ImageStatistics.name

    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        camera, side = images.read("camera"), math.isqrt(function.usual_size // function.planes)
        step = camera.shape[1] // side
        return ImageStatistics(camera[:, ::step, ::step].repeat(function.planes, axis=0)).run(
            function, seed, effort, label
        )


def _battery(name: str, source: str) -> tuple[Check]:
    return (BatteryCheck(name, source, BATTERY_BYTES, apart=True),)


def _of_tags(*checks: Check) -> dict[str, tuple[Check, ...]]:
    return {"tag": checks, "digest": checks}


_STATISTICS = _of_tags(*map(TagStatistics, (None, "message", "key")))
SURVEYS = {
    survey.name: survey
    for survey in (
        Survey("statistics", _STATISTICS | {"keystream": (ImageStatistics(),), "image": (_FittedImage(),)}, "audit"),
        Survey("battery", _of_tags(*_battery("rabbit", "counter")) | {"keystream": _battery("rabbit", "keystream")}),
        Survey("battery-nonces", {"tag": _battery("alphabit", "nonces")}),
        Survey("birthday", dict.fromkeys(("tag", "digest", "keystream"), (Birthday(),))),
        Survey("inner-collisions", _of_tags(InnerCollisions())),
        Survey("linear-complexity", dict.fromkeys(("keystream", "ciphertext"), (LinearComplexity(),))),
        Survey("birthday-spacings", dict.fromkeys(("keystream", "ciphertext"), (BirthdaySpacings(),))),
    )
}


@dataclass(frozen=True)
class Rerun:
    """The witness of a failed measurement."""

    survey: str
    measurement: str
    effort: int
    test: int = 0

    def runs(self, function: Function, seed: int, label: str) -> list[Result]:
        measure = SURVEYS[self.survey].measure
        return [
            each for run in range(RERUNS) for each in measure(function, seed, self.effort, f"{label}/{run}", self.test)
        ]

    def judge(self, runs: list[Result]) -> Confirmation:
        values = [each.p for each in runs if each.check == self.measurement and each.p is not None and each.was_run]
        shown = ", ".join(f"{each:.1g}" if each >= 1e-300 else "0" for each in values)
        return Confirmation(fisher(values), f"Under fresh keys, {len(values)} more runs gave p = {shown}.")
