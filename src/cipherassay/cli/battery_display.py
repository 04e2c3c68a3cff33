"""A battery's progress bar and its result as text."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cipherassay.checks.batteries import runner, verdicts
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.journal import Run
from cipherassay.checks.batteries.report import Report
from cipherassay.checks.batteries.verdicts import Judged
from cipherassay.support import terminal
from cipherassay.support.parsing import format_size

_MOST_LINES = 30


class _Bar(runner.Progress):
    """Counts tests; for PractRand, whose tests all run at once, bytes."""

    def __init__(self, show: Callable[[float, str], None], battery: Battery, jobs: int) -> None:
        self._show, self._battery, self._jobs, self._read, self._finished = show, battery, jobs, 0, 0

    def read(self, count: int) -> None:
        self._read += count
        done = self._read / self._battery.size if self._battery.program == "practrand" else self._finished
        self._show(done / self._jobs, format_size(self._read))

    def finished(self, runs: Sequence[Run]) -> None:
        self._finished += 1


@contextlib.contextmanager
def progress(battery: Battery, jobs: int) -> Iterator[runner.Progress]:
    with terminal.progress(battery.title) as show:
        yield _Bar(show, battery, jobs)


def text(report: Report, stream: dict[str, Any], program: str) -> str:
    battery = report.battery
    subject = stream.get("file") or f"{stream['scheme']} ({stream['source']})"
    extent = "" if report.graded else f"{report.tests} of {battery.tests * report.keys} tests, "
    flagged = f"{len(report.flagged)} flagged" + ("" if report.graded else f" (chance: {report.flags_by_chance:.2g})")
    shown = report.flagged + [each for each in report.uniformity if each.verdict != "pass"]
    shown.sort(key=lambda each: -verdicts.VERDICTS.index(each.verdict))
    alarms = report.false_alarms
    lines = [
        f"{battery.title} on {subject}, view {stream['view']}" + (f", {report.keys} keys" if report.keys > 1 else ""),
        f"{program}; {battery.word_order}",
        f"{extent}{len(report.statistics)} statistics, {flagged}",
        *(_line(report, each) for each in shown[:_MOST_LINES]),
        *([f"  and {len(shown) - _MOST_LINES} more; --json lists all"] if len(shown) > _MOST_LINES else []),
        *(
            [f"{len(report.uniformity)} continuous statistics checked for uniformity across keys"]
            * bool(report.uniformity)
        ),
        f"False alarms on random data: suspect {alarms['suspect']:.0e}, fail {alarms['fail']:.0e}",
        f"{report.verdict}: {report.headline}" + ("" if report.whole else ", in the tests that were run"),
    ]
    return "\n".join(lines)


def _line(report: Report, judged: Judged) -> str:
    where = "" if report.graded else f"test {judged.test:<3} "
    if judged in report.uniformity:
        where, remark = f"{'all keys':<9}{where}", "not uniform"
    else:
        where = f"key {judged.key:<5}{where}" if report.keys > 1 else where
        repeats = ", ".join(map(_p, judged.repeats))
        unrepeated = "" if judged.verdict == "fail" else "not repeated"
        remark = judged.grade if report.graded else f"on fresh data: {repeats}" if repeats else unrepeated
    return f"  {judged.verdict:<8}{where}{judged.name:<32} p = {_p(judged.p):<12}{remark}".rstrip()


def _p(p: float) -> str:
    return f"1 - {1 - p:.2g}" if 0.99 < p < 1 else f"{p:.2g}"
