"""What `cipherassay.battery` returns."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cipherassay.assay.battery import terminal
from cipherassay.assay.battery.trial import Trial
from cipherassay.checks.batteries import verdicts

if TYPE_CHECKING:
    import pandas as pd


class BatteryResults:
    """The outcome of one battery, or of all that fit. Printing it gives what the command prints."""

    def __init__(self, trials: Sequence[Trial], not_run: Mapping[str, str], *, single: bool) -> None:
        self._trials, self._not_run, self._single = trials, not_run, single

    @property
    def verdict(self) -> str:
        """`pass`, `suspect` or `fail`."""
        return verdicts.worst(each.assessment.verdict for each in self._trials)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each statistic. NIST's rows also have `p_values`, with one for each sequence."""
        import pandas as pd

        rows = []
        for assessment in (each.assessment for each in self._trials):
            entries = [assessment.entry(each) for each in assessment.statistics]
            entries += [assessment.entry(each) | {"name": f"{each.name}, uniformity"} for each in assessment.uniformity]
            columns = [name for name in (*assessment.COLUMNS, "p_values") if name in entries[0]]
            rows += [{"battery": assessment.battery.name} | {name: each[name] for name in columns} for each in entries]
        return pd.DataFrame(rows)

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        if self._single:
            return self._trials[0].as_json()
        return {
            "battery": "all",
            "verdict": self.verdict,
            "summary": self._summary,
            "false_alarms": self._false_alarms,
            "batteries": [each.as_json() for each in self._trials],
            "not_run": [{"battery": name, "reason": reason} for name, reason in self._not_run.items()],
        }

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Save the tables, the plots and a page in a folder, as `--out` does. Returns the page."""
        from cipherassay.assay.battery.folder import write

        return write(Path(folder), self._trials, self._not_run, self.table, self.as_json())

    def __repr__(self) -> str:
        if self._single:
            return terminal.text(self._trials[0])
        left_out = [f"  {name:<12}{reason}" for name, reason in self._not_run.items()]
        return "\n".join(
            [
                *(f"{terminal.text(each, brief=True)}\n" for each in self._trials),
                *(["Not run:", *left_out] if left_out else []),
                f"{terminal.false_alarms(self._false_alarms)}, for these batteries together",
                f"{self.verdict}: {self._summary}",
            ]
        )

    @property
    def _summary(self) -> str:
        deciding = (each.assessment for each in self._trials if each.assessment.verdict == self.verdict)
        words = {"pass": "clean in", "suspect": "suspect in", "fail": "fails"}[self.verdict]
        return f"{words} {', '.join(each.battery.title for each in deciding)}"

    @property
    def _false_alarms(self) -> dict[str, float]:
        rates = [each.assessment.false_alarms for each in self._trials]
        return {verdict: min(1.0, sum(each[verdict] for each in rates)) for verdict in rates[0]}
