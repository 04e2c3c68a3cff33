"""The campaign that the configuration describes: its entries, their jobs, and what they will cost."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherassay.checks.batteries import catalog, practrand, testu01_build
from cipherassay.checks.batteries import runs as kept
from cipherassay.checks.batteries.fed import FedBattery
from cipherassay.engine.journal import Journal
from cipherassay.errors import Unavailable
from cipherassay.support.locations import published

PAPERS = ("dkema", "essence")
GOOD_CONTROL, BAD_CONTROL = "aes-ctr", "lcg"

_SPLIT = ("crush", "bigcrush", "dieharder")  # one job for each test; the other batteries' tests are too short


@dataclass(frozen=True)
class Entry:
    """One battery on one source of one scheme."""

    battery: str
    label: str
    scheme: str
    source: str = ""
    keys: int = 1
    bytes: int | None = None
    tests: list[int] = field(default_factory=list)
    """The numbers of the tests to run. If it is empty, all are run."""

    @property
    def name(self) -> str:
        return f"{self.battery}-{self.label}"

    @property
    def record(self) -> str:
        return f"batteries/{self.name}.jsonl"

    @property
    def command(self) -> str:
        """The command that runs or resumes this entry."""
        return f"cipherassay reproduce dkema essence --set batteries.run={self.battery}"

    def sized(self) -> FedBattery:
        battery: FedBattery = catalog.battery(self.battery, self.bytes)
        return battery

    def jobs(self) -> Iterator[tuple[int, int]]:
        """Yield each job's key and test. Test 0 stands for all tests."""
        tests = self.tests or self.sized().selected if self.battery in _SPLIT else [0]
        return ((key, test) for key in range(self.keys) for test in tests)

    @property
    def job_seconds(self) -> float:
        battery = self.sized()
        return battery.pace * battery.need() / (battery.tests if battery.name in _SPLIT else 1)


def entries(settings: dict[str, Any], papers: list[str]) -> list[Entry]:
    found = [
        Entry(battery, label, **{"scheme": label} | fields)
        for battery, listed in settings["campaign"].items()
        for label, fields in listed.items()
    ]
    return [entry for entry in found if entry.keys and set(papers_of(entry.scheme)) & set(papers)]


def papers_of(scheme: str) -> tuple[str, ...]:
    """Name the papers whose tables show a scheme. GMAC is there to be compared with DKEMA's tags."""
    own = tuple(paper for paper in PAPERS if scheme.startswith(paper))
    return own or (("dkema",) if scheme == "aes-gmac" else PAPERS)


def running(listed: Iterable[Entry], settings: dict[str, Any]) -> list[Entry]:
    """Return the entries that this run works on. If PractRand is not installed, its published records are used."""
    batteries = set(settings["run"])
    if "practrand" in batteries:
        try:
            practrand.locate(settings["rng_test"])
        except Unavailable as missing:
            if settings["rng_test"]:
                raise
            print(f"Leaving out PractRand: {missing}", file=sys.stderr)
            batteries.remove("practrand")
    return [entry for entry in listed if entry.battery in batteries]


def part(folder: str, entry: Entry, key: int, test: int) -> str:
    return f"{folder}/parts/{entry.name}/{key}-{test}.jsonl"


def estimate(running: list[Entry], folder: str, recorded: bool) -> str:
    """Describe the jobs that are left to do, with their cost in CPU hours."""
    lines, total = [], 0.0
    for entry in running:
        jobs = list(entry.jobs())
        held = _held(entry) if recorded else set()
        left = sum(job not in held and not Path(part(folder, entry, *job)).exists() for job in jobs)
        total += (hours := left * entry.job_seconds / 3600)
        lines.append(f"  {entry.name:<32}{left:>6} of {len(jobs):>5} jobs to do {hours:>9.2f} CPU hours")
    return "\n".join(["The batteries' campaign:", *lines, f"  Estimate: {total:.1f} CPU hours in all."])


def _held(entry: Entry) -> set[tuple[int | None, int]]:
    """List the jobs whose results the published record already has."""
    battery, runs = entry.sized(), kept.read(Journal(published() / entry.record))
    if isinstance(battery, practrand.PractRand):
        return {(run.key, 0) for run in runs if run.size >= battery.size or run.failed}
    return {(run.key, run.test if battery.name in _SPLIT else 0) for run in runs}


def retry_if_obtained(missing: Path) -> None:
    """Delete the file that says why TestU01 was missing once it is installed, so that the workflow runs it again."""
    if missing.exists() and missing.stat().st_size and testu01_build.at_hand():
        missing.unlink()
