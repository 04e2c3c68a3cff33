"""Progress: a bar on a terminal, and elsewhere a line now and then, so that a job never sits silent."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from cipherassay.support import terminal

_FIRST_SECONDS, _LATER_SECONDS = 5, 15  # between lines


def say(text: str) -> None:
    print(f"cipherassay: {text}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def shown(title: str) -> Iterator[Callable[[float], None]]:
    """Call the result with the share that is done."""
    if sys.stderr.isatty():
        with terminal.progress(title, forks=True) as advance:
            advance(0)
            yield advance
        return
    start = last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last >= (_FIRST_SECONDS if last == start else _LATER_SECONDS):
            last = time.monotonic()
            say(f"{title}: {share:.0%} after {last - start:.0f} s")

    yield report
