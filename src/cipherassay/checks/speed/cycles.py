"""Cycles, where the machine can count them."""

import statistics
import time

from cipherassay import _native
from cipherassay.checks.speed.timings import Sampler

COUNTERS = {
    "core": "the core's own counter, in user mode",
    "time-stamp": "the time-stamp counter, which ticks at a fixed rate even when the core runs faster",
}


class Counted:
    """A sampler that also notes how many cycles pass in a second of its samples."""

    def __init__(self, sampler: Sampler) -> None:
        self._sampler, self._cycles = sampler, _native.Cycles()
        self._rates: list[float] = []

    def __call__(self) -> float:
        start, before = time.perf_counter(), self._cycles.now()
        seconds = self._sampler()
        self._rates.append((self._cycles.now() - before) / (time.perf_counter() - start))
        return seconds

    @property
    def counter(self) -> str | None:
        return self._cycles.counter if self.hertz else None

    @property
    def hertz(self) -> float | None:
        return round(statistics.median(self._rates), -5) if self._cycles.counter and min(self._rates) > 0 else None
