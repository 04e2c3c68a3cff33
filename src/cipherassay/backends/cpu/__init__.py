"""The CPU backend: which instruction set its kernels use, and how many threads. Neither changes any result.

CIPHERASSAY_CPU names a path to use instead of the fastest. CIPHERASSAY_THREADS limits the threads of one call.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from cipherassay import _native
from cipherassay.errors import BadInput, Unavailable, unknown

PATHS = tuple(_native.paths())
"""Every path, slowest first."""

BYTES_PER_THREAD = 1 << 20
"""Less work than this does not repay starting a thread."""


def paths() -> list[str]:
    """The paths that this processor can run, slowest first."""
    return [name for name, available in _native.paths().items() if available]


def path() -> str:
    """The path in use."""
    return _native.current_path()


@contextmanager
def forced(name: str) -> Iterator[None]:
    """Use the given path for a while, in all threads."""
    before = path()
    _use(name)
    try:
        yield
    finally:
        _use(before)


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads(size: int | None = None) -> int:
    """How many threads share work on `size` bytes; without a size, the most that any call uses."""
    if size is not None and size < 2 * BYTES_PER_THREAD:
        return 1
    if setting := os.environ.get("CIPHERASSAY_THREADS"):
        if not (setting.isdecimal() and 1 <= int(setting) <= 4096):
            raise BadInput(f"CIPHERASSAY_THREADS must be a number from 1 to 4096, not {setting!r}")
        limit = int(setting)
    else:
        limit = cores()
    return limit if size is None else min(limit, size // BYTES_PER_THREAD)


def _use(name: str, what: str = "CPU path") -> None:
    if name not in PATHS:
        raise unknown(what, name, PATHS)
    if name not in paths():
        raise Unavailable(f"this processor cannot run the {what} {name!r}; it has {', '.join(paths())}")
    _native.use_path(PATHS.index(name))


if _name := os.environ.get("CIPHERASSAY_CPU"):
    _use(_name, "CIPHERASSAY_CPU path")
