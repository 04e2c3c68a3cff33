"""TestU01, PractRand and dieharder, on any scheme, with one kind of result.

report = batteries.run("alphabit", mac, size=1 << 16)
report.verdict, report.headline, report.flagged
"""

from collections.abc import Iterable

from cipherassay.checks.batteries import catalog
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.dieharder import Dieharder
from cipherassay.checks.batteries.journal import Journal
from cipherassay.checks.batteries.practrand import PractRand
from cipherassay.checks.batteries.program import Program
from cipherassay.checks.batteries.report import Report
from cipherassay.checks.batteries.runner import Runner
from cipherassay.checks.batteries.testu01 import TestU01
from cipherassay.inputs import streams
from cipherassay.interface import Scheme

__all__ = ["Journal", "Report", "Runner", "program", "run"]


def program(battery: Battery, rng_test: str = "", *, multithreaded: bool = False) -> Program:
    """The program that runs a battery. Raises `Unavailable`, with the remedy, if it is missing."""
    if battery.program == "practrand":
        return PractRand(rng_test, multithreaded)
    return TestU01() if battery.program == "testu01" else Dieharder()


def run(
    name: str,
    scheme: Scheme,
    *,
    size: int | None = None,
    source: str = "",
    view: str = "all",
    seed: int = 0,
    tests: Iterable[int] | None = None,
) -> Report:
    """One battery under one key drawn from `seed`, on one core. Each test of Rabbit or Alphabit reads `size` bytes."""
    battery = catalog.battery(name, size)
    runner = Runner(battery, program(battery), Journal())
    return Report(
        battery,
        runner.on_streams(streams.by_key(scheme, source=source, view=view, seed=seed), [0], battery.selected(tests), 1),
    )
