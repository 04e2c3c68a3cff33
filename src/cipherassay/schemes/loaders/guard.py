"""Runs a user's code so that any error in it becomes a one-line message, and what it prints goes to standard error.

This guards against accidents. It is no sandbox: the code runs with the user's rights.
"""

import contextlib
import ctypes
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from cipherassay.errors import BadInput, Error, InvalidTag
from cipherassay.schemes.loaders import pulse
from cipherassay.schemes.loaders.calls import Call
from cipherassay.schemes.loaders.python import Neighbourhood, is_users
from cipherassay.support.locations import PACKAGE

T = TypeVar("T")

_ONE_AT_A_TIME = threading.RLock()  # a user's scheme may keep state that threads must not share
_LIBC = ctypes.CDLL(None)

REFUSALS = (ValueError, AssertionError, NotImplementedError)
"""The exceptions with which code turns an input down on purpose."""


class SchemeFault(BadInput):
    """A user's scheme gave a wrong answer, or none."""

    call: Call | None = None
    """The call that failed, if it was traced."""
    repeats = True
    """Whether the fault is repeatable. It is False if the same work was done again and succeeded."""


class SchemeStalled(SchemeFault):
    """A user's scheme took longer than the timeout."""

    size = 0
    """The bytes of the call."""
    seconds = 0.0
    """How long it was waited for."""
    at_start = False
    """Whether it happened while loading, or in the first call of a process."""


class SchemeRaised(SchemeFault):
    """A user's scheme raised an exception, or tried to exit."""


class SchemeRefused(SchemeRaised):
    """A user's scheme raised one of the `REFUSALS`, or in C returned a status other than 0."""


class Guard:
    """Guards the calls inside `with guard(size):`. A built-in scheme's guard has no name, and does nothing."""

    def __init__(self, name: str = "", neighbourhood: Neighbourhood | None = None) -> None:
        self.name, self.neighbourhood = name, neighbourhood

    def __call__(self, size: int, *, verifying: bool = False) -> contextlib.AbstractContextManager[None]:
        """Guard calls for `size` bytes in all. While `verifying`, the scheme may raise `InvalidTag`."""
        return self._guarding(size, verifying) if self.name else contextlib.nullcontext()

    def beat(self, size: int) -> None:
        """Note that one more call begins inside `with`, since the timeout is for one call and not for a batch."""
        if self.name:
            pulse.current.beat(size)

    def each(self, items: Iterator[T], size: int, *, verifying: bool = False) -> Iterator[T]:
        """Yield the items, with the guard active only while each one is being made."""
        while True:
            with self(size, verifying=verifying):
                if (item := next(items, None)) is None:
                    return
            yield item

    @contextlib.contextmanager
    def _guarding(self, size: int, verifying: bool) -> Iterator[None]:
        with _ONE_AT_A_TIME, _printing_to_stderr(), self.neighbourhood or contextlib.nullcontext():
            before = pulse.current.size
            pulse.current.enter(self.name, size)
            try:
                yield
                pulse.current.has_answered |= size != pulse.LOADING
            except (Exception, SystemExit) as error:
                if isinstance(error, SchemeFault) or (verifying and isinstance(error, InvalidTag)):
                    raise
                raise _as_fault(error) from error.__cause__
            finally:
                pulse.current.beat(before)


def _as_fault(error: BaseException) -> BaseException:
    """Turn an error into a `SchemeFault` that names its place. Our own errors, other than `BadInput`, are kept."""
    frames = traceback.extract_tb(error.__traceback__)
    place = next((frame for frame in reversed(frames) if is_users(Path(frame.filename))), None)
    if Path(frames[-1].filename).is_relative_to(PACKAGE) and isinstance(error, Error | OSError | SystemExit):
        return SchemeFault(str(error)) if isinstance(error, BadInput) else error
    where = f", at {Path(place.filename).name}:{place.lineno}" if place else ""
    if isinstance(error, SystemExit):
        return SchemeRaised(pulse.current.says(f"exited with status {error.code}") + where)
    blame = SchemeRefused if isinstance(error, REFUSALS) else SchemeRaised
    return blame(f"{pulse.current.says(f'raised {type(error).__name__}')}{where}: {error}".removesuffix(": "))


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Send standard output to standard error: Python's `print`, and C's `printf`, which has its own buffer."""
    sys.stdout.flush()
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        _LIBC.fflush(None)
        os.dup2(output, 1)
        os.close(output)
