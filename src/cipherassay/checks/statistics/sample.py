"""A statistic's values over many trials, judged against their ideal law."""

import math
from typing import NamedTuple

from cipherassay.checks.check import Result, Severity
from cipherassay.stats.ideal import Distribution, Floats


class Sample(NamedTuple):
    """The `detail` of a statistic's result."""

    statistic: str
    tally: Distribution
    law: Distribution | None
    trials: Floats | None = None
    """The value in each trial, where they are kept."""

    def result(self, name: str, looks_for: str, p: float | None, severity: Severity) -> Result:
        tally, ideal = self.tally, self.law.mean if self.law else math.nan
        return Result(
            name, looks_for, self._beside(), tally.mean, tally.sd, tally.count, ideal, p, severity, detail=self
        )

    def _beside(self) -> str:
        """'49.9 ± 3.1 (ideal 50.0 ± 3.1)'."""
        if not (self.law and self.law.sd):
            return f"{self.tally.mean:.4g}"
        digits = max(0, 1 - math.floor(math.log10(self.law.sd)))
        ours, ideal = (f"{each.mean:z.{digits}f} ± {each.sd:.{digits}f}" for each in (self.tally, self.law))
        return f"{ours} (ideal {ideal})"
