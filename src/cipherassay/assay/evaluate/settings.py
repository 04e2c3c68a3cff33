"""What a user chose for an evaluation."""

import math
from dataclasses import dataclass

from cipherassay.assay.evaluate import MINUTES, MOST_KEYS, PARTS, PATIENCE
from cipherassay.checks.statistics.channels import WINDOWS
from cipherassay.errors import BadInput, unknown


@dataclass(frozen=True)
class Settings:
    keys: int | None = None
    """If given, it is never cut."""
    minutes: float = MINUTES
    skip: tuple[str, ...] = ()
    ssim: str = WINDOWS[0]
    seed: int = 0
    cores: int = 1
    patience: float = PATIENCE

    def __post_init__(self) -> None:
        limits = {"keys": (1, MOST_KEYS), "seed": (0, 2**64 - 1), "cores": (1, 4096)}
        for name, (least, most) in limits.items():
            value = getattr(self, name)
            if not (value is None or (hasattr(value, "__index__") and least <= value <= most)):
                raise BadInput(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
        for name, value in (("minutes", self.minutes), ("timeout", self.patience)):
            if not (isinstance(value, int | float) and 0 < value < math.inf):
                raise BadInput(f"{name} must be a positive number, not {value!r}")
        for part in set(self.skip) - set(PARTS):
            raise unknown("part", part, PARTS)
        if set(self.skip) == set(PARTS):
            raise BadInput("every part is skipped, so there is nothing to evaluate")
        if self.ssim not in WINDOWS:
            raise unknown("SSIM window", self.ssim, WINDOWS)
