"""PractRand's RNG_test, which the user installs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.feeds import Feed
from cipherassay.checks.batteries.journal import Statistic
from cipherassay.checks.batteries.program import Piped, Program, ProgramOutput
from cipherassay.errors import Unavailable
from cipherassay.support.parsing import format_size

VARIABLE = "CIPHERASSAY_PRACTRAND"
FIRST_REPORT = 1 << 20

_UNITS = {"kilo": 1 << 10, "mega": 1 << 20, "giga": 1 << 30, "tera": 1 << 40, "peta": 1 << 50, "exa": 1 << 60}
_LENGTH = re.compile(r"length= *([\d.]+) (\w+?)bytes? .*time= *([\d.]+) seconds")
_RESULT = re.compile(r'  (\S+) +R[=<>] *\S+ +(?:p[ ~]= *(1-)?([\d.]+(?:e-\d+)?)|"(pass|fail)")? *(.*?) *')


def locate(path: str = "") -> str:
    wanted = path or os.environ.get(VARIABLE) or "RNG_test"
    if found := shutil.which(Path(wanted).expanduser().absolute() if os.sep in wanted else wanted):
        return str(found)
    raise Unavailable(
        f"PractRand's {wanted} was not found; get it from https://sourceforge.net/projects/pracrand/files/, "
        f"and put RNG_test on PATH or its path in {VARIABLE}"
    )


class PractRand(Program):
    def __init__(self, path: str = "", multithreaded: bool = False) -> None:
        self._threading = "-multithreaded" if multithreaded else "-singlethreaded"
        self._path = found = locate(path)
        answer = subprocess.run([found, "--version"], stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if not (version := re.search(r"(?:PractRand|RNG_test) version (\S+)", answer.stdout)):
            raise Unavailable(f"{found} is not PractRand's RNG_test: it does not tell its version")
        self.version = f"PractRand {version[1]}"

    def run(self, battery: Battery, test: int, feed: Feed) -> Iterator[ProgramOutput]:
        first, last = (f"{size >> 10}KB" for size in (min(FIRST_REPORT, battery.size), battery.size))
        piped = Piped([self._path, "stdin64", "-a", "-tlmin", first, "-tlmax", last, "-tlfail", self._threading], feed)
        reached = 0
        for outcome in parse(piped.lines()):
            if abs(outcome.bytes - battery.size) < battery.size / 1500:  # a length is printed to three decimals
                outcome = outcome._replace(bytes=battery.size)
            if piped.ended and outcome.bytes > feed.served:  # 0.93 goes on without input, and tests its own memory
                break
            reached = outcome.bytes
            yield outcome
            if outcome.bytes == battery.size or failed(outcome.statistics):
                return
        # RNG_test's status is 0 even when its input has ended, so only the length that it reached counts.
        short = (
            f"RNG_test stopped with status {piped.status} after {format_size(reached)} of {format_size(battery.size)}"
        )
        raise piped.ended or Unavailable(short)


def parse(lines: Iterable[str]) -> Iterator[ProgramOutput]:
    """Each whole report in RNG_test's output, with the seconds since the one before. An empty line ends a report."""
    length = None
    statistics: list[Statistic] = []
    before = 0.0
    for line in map(str.rstrip, lines):
        if match := _LENGTH.match(line):
            length, statistics = match, []
        elif match := _RESULT.fullmatch(line):
            name, complement, value, word, grade = match.groups()
            p = float(value) if value else 0.0 if word == "fail" else 0.5
            statistics.append(Statistic(name, 1 - p if complement else p, grade))
        elif length and not line:
            yield ProgramOutput(
                tuple(statistics), round(float(length[1]) * _UNITS[length[2]]), float(length[3]) - before
            )
            before, length = float(length[3]), None


def failed(statistics: Iterable[Statistic]) -> bool:
    return any(statistic.grade.startswith("FAIL") for statistic in statistics)
