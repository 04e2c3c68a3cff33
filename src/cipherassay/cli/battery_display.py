"""A battery's progress bar."""

import contextlib
from collections.abc import Callable, Iterator

from cipherassay.checks.batteries import runner
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.support import terminal
from cipherassay.support.parsing import format_size


class _Bar(runner.Progress):
    """Counts tests or sequences; for PractRand, whose tests all run at once, bytes."""

    def __init__(self, show: Callable[[float, str], None], battery: Battery, jobs: int) -> None:
        self._show, self._battery, self._jobs, self._read, self._finished = show, battery, jobs, 0, 0

    def read(self, count: int) -> None:
        self._read += count
        done = self._read / self._battery.size if self._battery.program == "practrand" else self._finished
        self._show(done / self._jobs, format_size(self._read) if self._read else "")

    def finished(self) -> None:
        self._finished += 1
        self.read(0)


@contextlib.contextmanager
def progress(battery: Battery, jobs: int) -> Iterator[runner.Progress]:
    with terminal.progress(battery.title) as show:
        yield _Bar(show, battery, jobs)
