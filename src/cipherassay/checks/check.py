"""What every statistic, probe, battery and timing has in common."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from cipherassay.schemes.function import Function
from cipherassay.stats.significance import verdict_of


class Severity(StrEnum):
    BREAK = "break"
    WEAKNESS = "weakness"
    MISUSE = "misuse"

    @property
    def meaning(self) -> str:
        return {
            "break": "a forgery or a distinguisher, with nonces respected",
            "weakness": "needs related keys",
            "misuse": "needs several tags under one nonce",
        }[self]

    @property
    def fails(self) -> bool:
        """Sound schemes, such as GMAC, do not survive misuse either."""
        return self is not Severity.MISUSE

    @classmethod
    def under_one_nonce(cls, function: Function) -> "Severity":
        """What it means if several outputs under one nonce show a flaw."""
        return cls.MISUSE if function.nonce_size and not function.has_keystream else cls.BREAK


@dataclass(frozen=True)
class Finding:
    """A flaw that fresh keys have confirmed."""

    probe: str
    severity: Severity
    evidence: str
    p: float
    """An ideal function does as well under the fresh keys with at most this probability."""
    witness: dict[str, Any]
    bias: float | None = None
    """How far the witness beat chance under those keys, from 0 (not at all) to 1 (always). A statistic has none."""


@dataclass(frozen=True)
class Result:
    check: str
    looks_for: str = ""
    summary: str = ""
    """The measurement in words, or why there is none."""
    value: float = math.nan
    sd: float = math.nan
    n: int = 0
    ideal: float = math.nan
    p: float | None = None
    """The chance of such a value from an ideal function. None if there is no test, and NaN if it could not be run."""
    severity: Severity = Severity.BREAK
    """What a failure of this test would mean."""
    findings: tuple[Finding, ...] = ()
    dismissed: int = 0
    """Leads that fresh keys did not confirm."""
    notes: tuple[str, ...] = ()
    """What the designer should know, though it is no finding and changes no verdict."""
    detail: Any = field(default=None, compare=False)
    """What figures are drawn from: a sample, matrices, a battery's report or a timing."""

    @property
    def was_run(self) -> bool:
        return self.p is None or not math.isnan(self.p)

    @property
    def verdict(self) -> str:
        """`pass`, `suspect` or `fail`, or empty where nothing was tested. It is not corrected for other checks."""
        if any(finding.severity.fails for finding in self.findings):
            return "fail"
        return verdict_of(self.p) if self.p is not None and self.was_run else ""


class Check(ABC):
    """It knows no particular scheme and no paper."""

    name: str

    def applies(self, function: Function) -> bool:
        return True

    @abstractmethod
    def run(self, function: Function, seed: int, effort: int, label: str = "") -> list[Result]:
        """`effort` scales the samples. Runs with different labels draw independent keys and messages."""
