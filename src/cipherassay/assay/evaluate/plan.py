"""How much of each part a scheme gets, so that a slow one ends in time.

A plan follows from the settings and from the timings, which the journal keeps. So a resumed run has the same plan, and
the number of cores has no part in it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cipherassay.assay.audit import DEFAULT_EFFORT
from cipherassay.assay.evaluate import IMAGE_KEYS, TAG_KEYS, pictures
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.checks.statistics import recovery
from cipherassay.checks.statistics.channels import ENCRYPTIONS
from cipherassay.support.buffers import ByteArray

SEQUENCES, SEQUENCE_BYTES = 100, 125_000
TITLES = {"nist": "NIST SP 800-22", "smallcrush": "SmallCrush"}
RECOVERY_KEYS = 10
TAG_CALLS = 9
"""For each key, in all the experiments on tags."""

_CORES = 2
_SHARES = {"tags": 0.15, "images": 0.45, "nist": 0.1, "smallcrush": 0.15, "audit": 0.2}
"""Of a scheme's time. Few schemes have every part, and the rest is for timing them and for drawing."""
_PIXEL_SECONDS = {"uniform": 1e-8, "gaussian": 8e-8}  # for the metrics of one trial
_AUDIT_CALLS, _AUDIT_IMAGES = 1 << 15, 25  # for each unit of effort
_FIXED_IMAGES = 120
_SMALLCRUSH_BYTES, _SMALLCRUSH_SECONDS, _RUNNING_UP = 910_000_000, 8, 5
_LEAST_BLOCK = {"nist": 4, "smallcrush": 8}


@dataclass
class Allowance:
    """Zero means that a part is left out."""

    tag_keys: int = 0
    image_keys: int = 0
    sequences: int = 0
    smallcrush: int = 0
    effort: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def recovery_keys(self) -> int:
        return min(RECOVERY_KEYS, -(-self.image_keys // RECOVERY_KEYS))


def budget(settings: Settings) -> float:
    """Seconds of one core."""
    return 60 * settings.minutes * _CORES


def smallcrush_seconds(subject: Participant) -> float:
    """Its tests read far apart, so a cipher that cannot seek makes several times what they read."""
    size = _SMALLCRUSH_BYTES * (_RUNNING_UP if subject.costs.get("runs_up") else 1)
    return _SMALLCRUSH_SECONDS + size * float(subject.costs["byte"])


def trial_seconds(subject: Participant, image: ByteArray, settings: Settings) -> float:
    """For one key on one image, with its part of the decryptions."""
    calls = ENCRYPTIONS - (not subject.nonce_size) + subject.invertible * (1 + len(recovery.CASES)) / RECOVERY_KEYS
    return calls * float(subject.costs[str(image.shape)]) + _PIXEL_SECONDS[settings.ssim] * image.size


def allot(subjects: Sequence[Participant], images: Mapping[str, ByteArray], settings: Settings) -> dict[str, Allowance]:
    """A baseline gets no more than the schemes that it stands beside, and neither SmallCrush nor the audit."""
    own = [subject for subject in subjects if not subject.baseline]
    plans = {subject.name: _Planner(subject, settings, budget(settings) / len(own)).plan(images) for subject in own}
    most = {
        name: max(getattr(plan, name) for plan in plans.values()) for name in ("tag_keys", "image_keys", "sequences")
    }
    for subject in (subject for subject in subjects if subject.baseline):
        planner = _Planner(subject, settings, budget(settings) / (len(subjects) - len(own)), most)
        plans[subject.name] = planner.plan(images)
    return plans


@dataclass
class _Planner:
    subject: Participant
    settings: Settings
    seconds: float
    most: Mapping[str, int] | None = None
    notes: list[str] = field(default_factory=list)

    def plan(self, images: Mapping[str, ByteArray]) -> Allowance:
        subject, costs, plan = self.subject, self.subject.costs, Allowance(notes=self.notes)
        if "statistics" not in self.settings.skip:
            if subject.tag_size or subject.in_blocks:
                plan.tag_keys = self._keys("tags", "tag_keys", TAG_KEYS, TAG_CALLS * costs["call"])
            if taken := [image for image in images.values() if pictures.takes(subject, image)]:
                each = sum(trial_seconds(subject, image, self.settings) for image in taken)
                plan.image_keys = self._keys("images", "image_keys", IMAGE_KEYS, each)
        if self._suits("nist"):
            wanted = self.most["sequences"] if self.most else SEQUENCES
            plan.sequences = self._fit("nist", wanted, SEQUENCE_BYTES * costs["byte"], TITLES["nist"], "sequences")
        if not subject.baseline:
            if self._suits("smallcrush"):
                plan.smallcrush = self._fit("smallcrush", 1, smallcrush_seconds(subject), TITLES["smallcrush"])
            if self._suits("audit"):
                calls, fixed = _AUDIT_CALLS, 0
                if subject.kind == "image cipher":  # most of its attacks take a fixed number of images
                    calls, fixed = _AUDIT_IMAGES, 8 * subject.key_size + _FIXED_IMAGES
                each, start = calls * costs["call"], fixed * costs["call"]
                plan.effort = self._fit("audit", DEFAULT_EFFORT, each, "the audit", "units of effort", start=start)
        return plan

    def _keys(self, part: str, name: str, usual: int, each: float) -> int:
        wanted = self.most[name] if self.most else self.settings.keys or usual
        return wanted if self.settings.keys else self._fit(part, wanted, each, f"the statistics of {part}", "keys", 1)

    def _fit(
        self, part: str, wanted: int, each: float, title: str, unit: str = "", least: int = 0, start: float = 0
    ) -> int:
        """As many of `wanted` as the part has time for, after the `start` that any number of them takes."""
        available, needed = _SHARES[part] * self.seconds, start + wanted * each
        if needed <= available or (count := max(least, _round_down((available - start) / each))) == wanted:
            return wanted
        minutes = _round_up(1.25 * self.settings.minutes * needed / available)
        done = f"cut {title} to {count:,} of {wanted:,} {unit}" if count else f"left out {title}"
        remedy = f"--keys {wanted} or --minutes {minutes}" if least else f"--minutes {minutes}"
        self.notes.append(f"{self.subject.name}: {done}, to save time. {remedy} asks for all of it.")
        return count

    def _suits(self, part: str) -> bool:
        subject = self.subject
        if part in self.settings.skip:
            return False
        if subject.one_time:
            reason = "a one-time MAC gives only one tag for a key"
        elif subject.in_blocks and subject.block_size < _LEAST_BLOCK.get(part, 0):
            reason = "even an ideal permutation of so few blocks fails it, by never repeating one"
        elif part == "audit" and subject.encrypts and not subject.key_size:
            reason = "it has no key"
        else:
            return True
        self.notes.append(f"{subject.name}: left out {TITLES.get(part, 'the audit')}, since {reason}.")
        return False


def _round_down(count: float) -> int:
    """To 1, 2, 3, 5 or 7 times a power of ten, so that a slightly different timing seldom changes a plan."""
    scale = 10 ** int(math.log10(max(count, 1)))
    return max((step * scale for step in (1, 2, 3, 5, 7) if step * scale <= count), default=0)


def _round_up(minutes: float) -> int:
    """To one significant figure."""
    scale: int = 10 ** int(math.log10(max(minutes, 1)))
    return math.ceil(minutes / scale) * scale
