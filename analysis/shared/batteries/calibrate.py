"""Runs the batteries on good data, and records how each statistic behaves. The verdicts rest on that record.

    python -m analysis.shared.batteries.calibrate FOLDER [--as-they-are]

It takes about two CPU hours, and resumes from what it has kept in FOLDER. With `--as-they-are` it runs nothing, and
records what is there. It prints the table for docs/battery-methods.md.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay.checks.batteries import calibration, catalog
from cipherassay.checks.batteries import runs as kept
from cipherassay.checks.batteries.assessment import Assessment
from cipherassay.checks.batteries.nist.parameters import USUAL_SEQUENCES
from cipherassay.checks.batteries.nist.table import ALPHA, NistTable
from cipherassay.checks.batteries.runs import Run
from cipherassay.engine.journal import Journal
from cipherassay.engine.result import FAIL, PASS, SUSPECT
from cipherassay.support import files
from cipherassay.support.parsing import format_size


@dataclass(frozen=True)
class BatteryCalibration:
    battery: str
    size: int
    """For NIST, the bits of a sequence. Otherwise the bytes that a test reads, or 0 if they are fixed."""
    keys: int
    seed: int

    @property
    def arguments(self) -> list[str]:
        sizing = f"--length {self.size} --sequences 1" if self.battery == "nist" else f"--bytes {self.size}"
        words = f"battery {self.battery} aes-ctr --keys {self.keys} --seed {self.seed}".split()
        return words + sizing.split() if self.size else words

    def file(self, folder: Path) -> Path:
        return folder / f"{self.battery}-{self.size}.{'json' if self.battery == 'nist' else 'jsonl'}"

    def run(self, folder: Path) -> None:
        command, file = [sys.executable, "-m", "cipherassay", *self.arguments], self.file(folder)
        if self.battery != "nist":
            subprocess.run([*command, "--journal", file], check=False)
        elif not file.exists():
            files.write(file, subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=False).stdout)


PLAN = (
    BatteryCalibration("nist", 100_000, 5000, 1),
    BatteryCalibration("nist", 10**6, 10_000, 2),
    BatteryCalibration("nist", 2**20, 1000, 3),
    BatteryCalibration("alphabit", 1 << 16, 1000, 1),
    BatteryCalibration("alphabit", 1 << 20, 1000, 2),
    BatteryCalibration("rabbit", 1 << 16, 1000, 1),
    BatteryCalibration("smallcrush", 0, 1000, 1),
)


def _nist(planned: BatteryCalibration, file: Path) -> dict[str, Any]:
    report = json.loads(file.read_bytes())
    lines = report["statistics"]
    judged = [line for line in lines if line["verdict"]]
    places = Counter[int]()
    statistics = {}
    for line in lines:
        if line["verdict"]:
            label = calibration.label(line["test"], places[line["test"]], line["name"])
            statistics[label] = astuple(calibration.Behaviour.of(line["p_values"]))
        places[line["test"]] += 1

    # The output does not say to which sequences the excursions apply, so theirs are spread evenly.
    columns = np.full((planned.keys, len(lines)), np.nan)
    for column, line in zip(columns.T, lines, strict=True):
        column[np.linspace(0, planned.keys - 1, line["sequences"]).astype(int)] = line["p_values"]
    battery = catalog.battery("nist").tuned(None, {"length": planned.size})
    tables = np.split(np.hstack([columns, report["scores"]]), planned.keys // USUAL_SEQUENCES)
    return {
        "program": "cipherassay",
        "most_rejected": round(max(float(np.mean(np.less(line["p_values"], ALPHA))) for line in judged), 4),
        "verdicts": _verdicts(NistTable(battery, each) for each in tables),
        "statistics": statistics,
    }


def _outside(planned: BatteryCalibration, file: Path) -> dict[str, Any]:
    battery = catalog.battery(planned.battery, planned.size or None)
    # Other processes may have taken some of the tests.
    journals = list(map(Journal, sorted(file.parent.glob(f"{file.stem}.*jsonl"))))
    by_key: dict[int | None, list[Run]] = defaultdict(list)
    p_values: dict[str, list[float]] = defaultdict(list)
    for run in sorted(kept.read(*journals), key=lambda run: (run.test, run.key or 0, run.attempt)):
        by_key[run.key].append(run)
        for place, statistic in enumerate(map(kept.rescaled, run.statistics if not run.attempt else ())):
            p_values[calibration.label(run.test, place, statistic.name)].append(statistic.p)
    return {
        "program": journals[-1].sessions[-1]["program"],
        "verdicts": _verdicts(battery.judge(runs) for runs in by_key.values()),
        "statistics": {label: astuple(calibration.Behaviour.of(values)) for label, values in p_values.items()},
    }


def _verdicts(assessments: Iterable[Assessment]) -> dict[str, int]:
    """Count the verdicts of single keys, or of sets of 100 NIST sequences. They are judged by the previous record."""
    counts = Counter(each.verdict for each in assessments)
    return {verdict: counts[verdict] for verdict in (PASS, SUSPECT, FAIL)}


def record(folder: Path) -> str:
    """Return JSON with a line for each battery and size. A statistic has its samples, its distance and its flags."""
    entries = (
        {"battery": each.battery, "size": each.size, "command": " ".join(["cipherassay", *each.arguments])}
        | (_nist if each.battery == "nist" else _outside)(each, each.file(folder))
        for each in PLAN
        if each.file(folder).exists()
    )
    return "[\n" + ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries) + "\n]\n"


def table() -> str:
    """Format the record as the table in docs/battery-methods.md."""
    lines = [
        "| Battery | Size | Keys for each statistic | Statistics | Uniform | Runs | Suspect | Fail |",
        "|---" * 8 + "|",
    ]
    for entry in json.loads(calibration.RECORD.read_bytes()):
        behaviours = [calibration.Behaviour(*each) for each in entry["statistics"].values()]
        least, most = (extreme(each.samples for each in behaviours) for extreme in (min, max))
        size = f"{entry['size']:,} bits" if entry["battery"] == "nist" else format_size(entry["size"])
        cells = [
            entry["battery"],
            size if entry["size"] else "",
            f"{least:,} to {most:,}" if least < most else f"{most:,}",
            *(len(behaviours), sum(each.uniform for each in behaviours), f"{sum(entry['verdicts'].values()):,}"),
            *(entry["verdicts"]["suspect"], entry["verdicts"]["fail"]),
        ]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--as-they-are", action="store_true")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    if not given.as_they_are:
        for planned in PLAN:
            planned.run(given.folder)
    files.write(calibration.RECORD, record(given.folder))
    print(table())
