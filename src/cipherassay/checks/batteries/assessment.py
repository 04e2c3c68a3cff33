"""What the result of every battery offers, whichever program ran it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from cipherassay.checks.batteries import verdicts
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.verdicts import Judged
from cipherassay.support.parsing import format_size


class Assessment(ABC):
    """It speaks of the tests that were run, and of no others."""

    COLUMNS: ClassVar[tuple[str, ...]]
    """The fields of a statistic that a table shows."""

    battery: Battery
    statistics: Sequence[Judged]
    uniformity: Sequence[Judged] = ()
    keys: int
    graded = False
    """Whether the program's own grades decide, as PractRand's do."""

    @property
    @abstractmethod
    def tests(self) -> int:
        """Tests finished."""

    @property
    @abstractmethod
    def whole(self) -> bool:
        """Whether every test was run and judged."""

    @property
    @abstractmethod
    def bytes(self) -> int: ...

    @property
    @abstractmethod
    def flagged(self) -> Sequence[Judged]:
        """What the battery's own program would draw attention to."""

    @property
    @abstractmethod
    def flags_by_chance(self) -> float: ...

    @property
    @abstractmethod
    def false_alarms(self) -> dict[str, float]:
        """Upper limits on the chance that random data gets each verdict."""

    @property
    def verdict(self) -> str:
        return verdicts.worst(each.verdict for each in (*self.statistics, *self.uniformity))

    @property
    def reach(self) -> int:
        """How far into a stream the tests have read."""
        return self.bytes // self.keys

    @property
    def worst(self) -> Judged:
        return min(self.statistics, key=lambda statistic: statistic.corrected)

    @property
    def p(self) -> float | None:
        """The least corrected p-value. PractRand's p-values are too rough to give one."""
        return None if self.graded else min(each.corrected for each in (*self.statistics, *self.uniformity))

    @property
    def p_values(self) -> list[float]:
        """Every first attempt, for a plot."""
        return [each.p for each in self.statistics]

    @property
    def headline(self) -> str:
        """'clean up to 64 GiB', or 'fails at 1 MiB'."""
        words = {"pass": "clean up to", "suspect": "suspect at", "fail": "fails at"}[self.verdict]
        return f"{words} {format_size(self._headline_bytes())}"

    def as_json(self) -> dict[str, Any]:
        return {
            "battery": self.battery.name,
            "verdict": self.verdict,
            "summary": self.headline,
            "bytes": self.bytes,
            "keys": self.keys,
            "tests": self.tests,
            "whole": self.whole,
            "false_alarms": self.false_alarms,
            "statistics": [self.entry(each) for each in self.statistics],
            "uniformity": [self.entry(each) for each in self.uniformity],
        }

    @abstractmethod
    def entry(self, judged: Any) -> dict[str, Any]:
        """A statistic's fields, as JSON can hold them."""

    def _headline_bytes(self) -> int:
        return self.bytes
