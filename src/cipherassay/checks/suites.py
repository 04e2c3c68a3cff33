"""The list of checks behind each command. A new probe or battery is one more line in a table that these read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from cipherassay.checks.batteries.catalog import EVALUATED
from cipherassay.checks.implementations import Implementations
from cipherassay.checks.known_answers import KnownAnswers
from cipherassay.checks.leakage.check import Leakage
from cipherassay.checks.metrics.given_key import GivenKey, UnderGivenKey
from cipherassay.checks.metrics.images import ImageStatistics
from cipherassay.checks.metrics.key_space import KeySpace
from cipherassay.checks.metrics.pictures import Pictures
from cipherassay.checks.metrics.recovery import Decryptions
from cipherassay.checks.metrics.tags import TagStatistics
from cipherassay.checks.probes import PROBES
from cipherassay.checks.probes.audit_check import AuditCheck
from cipherassay.checks.probes.budget import DEFAULT_EFFORT
from cipherassay.checks.probes.probe import ATTEMPTS
from cipherassay.checks.probes.surveys import MEASUREMENTS, SURVEYS
from cipherassay.checks.probes.witness import LEVEL
from cipherassay.checks.round_trip import RoundTrip
from cipherassay.checks.speed.check import SpeedBySize
from cipherassay.checks.valid_inputs import ValidInputs
from cipherassay.engine.check import Check
from cipherassay.engine.result import Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.spec import Spec

ATTACKS: tuple[AuditCheck, ...] = (*SURVEYS.values(), *PROBES)

_OUTPUTS = ({"tag", "ciphertext"}, {"digest"}, {"keystream"}, {"block"}, {"image"})
_MOST_PROBES = max(sum(not outputs.isdisjoint(probe.outputs) for probe in PROBES) for outputs in _OUTPUTS)
FALSE_ALARMS = (_MOST_PROBES * (len(Severity) - 1) * ATTEMPTS + len(MEASUREMENTS)) * LEVEL
"""The most confirmations that an audit of any kind can try, times the chance that one succeeds on an ideal function.

A `fault` is no matter of chance, so it does not count among the severities.
"""

BASELINES = {
    "tag": ("hmac-sha256", "aes-cmac", "aes-gcm"),
    "digest": ("sha3-256", "hmac-sha256", "aes-gcm"),
    "block": ("aes-ecb", "aes-gcm"),
    **dict.fromkeys(("keystream", "ciphertext", "image"), ("aes-ctr", "chacha20", "aes-gcm")),
}
"""Sound schemes that do the same job as one with this output."""
_ON_GPU = {"tag": {"hmac-sha256": "aes-gmac", "aes-cmac": "poly1305"}, "digest": {"hmac-sha256": "parallelhash128"}}


def baselines(subject: SchemeSubject) -> list[Spec]:
    """List the usual baselines. Beside a scheme on the GPU, they are those that run there too."""
    output = subject.outputs[-1]
    replaced = _ON_GPU.get(output, {}) if subject.on_gpu else {}
    return [Spec(replaced.get(name, name), name="aes" if name == "aes-ecb" else "") for name in BASELINES[output]]


def attacks(effort: int = DEFAULT_EFFORT, only: Collection[str] = ()) -> list[Check]:
    """List the surveys and probes at an effort: all of them, or `only` those named."""
    chosen = (attack for attack in ATTACKS if attack.name in only or not only)
    return [replace(attack, effort=effort) for attack in chosen]


def audit(effort: int = DEFAULT_EFFORT, answers: KnownAnswers | None = None) -> list[Check]:
    return [*attacks(effort), *of_code(answers), RoundTrip()]


def of_code(answers: KnownAnswers | None = None) -> list[Check]:
    """List the checks that judge the code, and not the design."""
    return [ValidInputs(), answers or KnownAnswers(), Implementations(), Leakage()]


def evaluation(
    keys: int | None, pictures: Pictures, window: str, own: Sequence[Check], given: Mapping[str, GivenKey], alone: bool
) -> list[Check]:
    """List the checks of `evaluate`, with the user's `own` among them. `given` has some ciphers' own keys.

    Batteries may stop early only for a scheme that is evaluated `alone`, since several schemes share their tables.
    """
    of_images = ImageStatistics(pictures, keys, window), Decryptions(pictures, keys)
    return [
        RoundTrip(),
        TagStatistics(keys, beside_images=bool(pictures.images)),
        *of_images,
        *(UnderGivenKey(check, given) for check in of_images),
        KeySpace(),
        *own,
        *(replace(battery, may_stop=alone) for battery in EVALUATED),
        *attacks(),
        *of_code(),
        SpeedBySize(),
    ]
