"""Chooses how many threads a call of native code uses. CIPHERASSAY_THREADS limits them, and never changes a result."""

import os

from cipherassay.errors import BadInput

BYTES_PER_THREAD = 1 << 20
"""The least work that repays starting a thread."""


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0))


def threads(size: int | None = None) -> int:
    """Return how many threads share work on `size` bytes or, without a size, the most that any call uses."""
    if size is not None and size < 2 * BYTES_PER_THREAD:
        return 1
    if setting := os.environ.get("CIPHERASSAY_THREADS"):
        if not (setting.isdecimal() and 1 <= int(setting) <= 4096):
            raise BadInput(f"CIPHERASSAY_THREADS must be a number from 1 to 4096, not {setting!r}")
        limit = int(setting)
    else:
        limit = cores()
    return limit if size is None else min(limit, size // BYTES_PER_THREAD)
