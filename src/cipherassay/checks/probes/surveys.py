"""The audit's surveys: statistical tests, whose low p-values are confirmed by running them again under fresh keys."""

import dataclasses
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from cipherassay.checks.batteries import catalog
from cipherassay.checks.metrics import images, tags
from cipherassay.checks.probes.audit_check import AuditCheck
from cipherassay.checks.probes.birthday import birthday
from cipherassay.checks.probes.generators import birthday_spacings, linear_recurrence
from cipherassay.checks.probes.inner_collisions import inner_collisions
from cipherassay.checks.probes.oracle import oracles
from cipherassay.checks.probes.witness import Confirmation
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.inputs import streams
from cipherassay.inputs.images import sample
from cipherassay.schemes.function import Function
from cipherassay.stats.significance import fisher
from cipherassay.support.text import shown_p
from cipherassay.support.trials import Trials, draw

WORTH_A_RERUN = 1e-4
RERUNS = 3
BATTERY_EFFORT, BATTERY_BYTES = 2, 1 << 16
MEASUREMENTS = (
    *("histogram", "entropy", "correlation", "psnr", "npcr", "uaci", "message-sensitivity", "key-sensitivity"),
    *("rabbit", "alphabit", "birthday", "inner-collisions", "linear-complexity", "birthday-spacings"),
)
"""The results that an audit keeps. Each is one more chance of a false alarm."""

_OF_ONE_TAG = ("histogram", "entropy")  # these take only one tag under each key
_TAG_TRIALS, _IMAGE_TRIALS = 128, 2  # for each unit of effort
_IMAGE_NAMES = {"chi-square": "histogram", "tile-entropy": "entropy", "correlation-horizontal": "correlation"}
_IMAGE_NAMES |= {name: name for name in ("psnr", "npcr", "uaci", "key-sensitivity")}


@dataclass(frozen=True)
class Survey(AuditCheck):
    """Computes some statistics of one of a scheme's outputs, and reruns any that looks suspect."""

    statistics: Callable[..., list[Result]]
    """Takes the function, a seed, the effort and a label for its random inputs. A battery also takes a `test`."""
    prefix: str = "audit/search"
    """The start of those labels. Changing it would change every seed's results."""

    def attack(self, function: Function, seed: int, effort: int) -> list[Result]:
        effort, results, fresh = self.cost.affordable(effort), [], list[Result]()
        for result in self.measure(function, seed, effort, self.name):
            findings, suspect = [], result.p < WORTH_A_RERUN
            if suspect:
                test = result.detail.worst.detail.test if result.check in ("rabbit", "alphabit") else 0
                witness = Rerun(self.name, result.check, effort, test)
                fresh = fresh or witness.runs(function, seed, f"audit/confirm/{self.name}")
                if (confirmation := witness.judge(fresh)).holds:
                    evidence = f"It shows {result.looks_for}: {result.summary}. {confirmation.text}"
                    fields = dataclasses.asdict(witness)
                    findings.append(Finding(result.check, result.severity, evidence, confirmation.p, fields))
            result = replace(result, detail=None)
            results.append(result if result.left_out else result.with_findings(findings, int(suspect and not findings)))
        return results

    def measure(self, function: Function, seed: int, effort: int, label: str, test: int = 0) -> list[Result]:
        """Compute the statistics that an audit keeps. With a `test`, a battery runs only that one."""
        oracle = next((each for each in oracles(function) if each.output in self.outputs), None)
        chosen = {"test": test} if test else {}
        results = self.statistics(oracle.function, seed, effort, f"{self.prefix}/{label}", **chosen) if oracle else []
        kept = [each for each in results if each.check in MEASUREMENTS and (each.left_out or not math.isnan(each.p))]
        if oracle and oracle.key_is_once:
            return [each if each.check in _OF_ONE_TAG else replace(each, severity=Severity.MISUSE) for each in kept]
        return kept if function.key_size else [replace(result, severity=Severity.BREAK) for result in kept]


@dataclass(frozen=True)
class Rerun:
    """The witness of a failed measurement."""

    survey: str
    measurement: str
    effort: int
    test: int = 0

    def runs(self, function: Function, seed: int, label: str) -> list[Result]:
        measure = functools.partial(SURVEYS[self.survey].measure, function, seed, self.effort)
        return [each for run in range(RERUNS) for each in measure(f"{label}/{run}", self.test)]

    def judge(self, runs: list[Result]) -> Confirmation:
        """Combine the p-values of the reruns by Fisher's method."""
        values = [each.p for each in runs if each.check == self.measurement and not each.left_out]
        shown = ", ".join(shown_p(p, 1) for p in values)
        return Confirmation(fisher(values), f"Under fresh keys, {len(values)} more runs gave these p-values: {shown}.")


def _statistics(function: Function, seed: int, effort: int, label: str) -> list[Result]:
    """Measure the papers' statistics: of tags, or else of `camera` in a size that the cipher is known to take."""
    if not function.encrypts:
        experiments = (tags.TagExperiment(change) for change in (None, "message", "key"))
        trials = Trials(seed, label, _TAG_TRIALS * effort)
        return [row for each in experiments if each.applies(function) for row in each.results(function, trials)]
    side = 128 if function.has_keystream else math.isqrt(function.usual_size // function.planes)
    image = sample(side, function.planes)
    results = images.of_whole(function, image, Trials(seed, label, 6 + _IMAGE_TRIALS * effort))
    return [replace(each, check=_IMAGE_NAMES[each.check]) for each in results if each.check in _IMAGE_NAMES]


def _battery(name: str, function: Function, seed: int, effort: int, label: str, test: int = 0) -> list[Result]:
    """Run Rabbit on a keystream or on the tags of a counter, or Alphabit on the tags under successive nonces."""
    source = "nonces" if name == "alphabit" else "keystream" if function.has_keystream else "counter"
    if source not in streams.sources(function):
        return []
    if effort < BATTERY_EFFORT:
        return [Result(name, left_out=f"it needs an effort of {BATTERY_EFFORT}")]
    battery = replace(catalog.battery(name, BATTERY_BYTES), source=source, chosen=(test,) if test else ())
    drawn = Trials(int.from_bytes(draw(seed, f"{label}/battery", 8)), label, 1)
    [result, *_] = battery.run(function.from_start(), drawn)
    return [replace(result, severity=Severity.BREAK if source == "nonces" else Severity.under_one_nonce(function))]


_TAGS, _STREAMS = ("tag", "digest"), ("keystream", "ciphertext")
SURVEYS = {
    survey.name: survey
    for survey in (
        Survey("statistics", (*_TAGS, "keystream", "image"), 640, _statistics, "audit"),
        Survey("battery", (*_TAGS, "keystream"), 8000, functools.partial(_battery, "rabbit")),
        Survey("battery-nonces", ("tag",), 3000, functools.partial(_battery, "alphabit")),
        Survey("birthday", (*_TAGS, "keystream"), 8000, birthday),
        Survey("inner-collisions", _TAGS, 4000, inner_collisions),
        Survey("linear-complexity", _STREAMS, 500, linear_recurrence),
        Survey("birthday-spacings", _STREAMS, 8000, birthday_spacings),
    )
}
