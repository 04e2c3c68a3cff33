"""What the property tests share."""

import hashlib
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import cipherassay

keys = st.binary(min_size=16, max_size=64)
nonces = st.binary(min_size=1, max_size=64)

# Words, blocks, vectors, groups and tiles all span a power of two of bytes.
lengths = st.builds(
    lambda power, times, near: max(0, times * 2**power + near),
    st.sampled_from(range(14)),
    st.sampled_from([1, 2, 3]),
    st.sampled_from([0, -1, 1, -8, 8]),
)

dkema_params = st.fixed_dictionaries(
    {"words": st.sampled_from([4, 2, 8, 16]), "seeds": st.sampled_from([256, 1, 7, 63, 64, 65, 1000])}
)
essence_params = st.fixed_dictionaries(
    {"lanes": st.sampled_from([32, 64, 96, 160]), "pboxes": st.sampled_from([16, 32])}
)


def noise(length):
    return hashlib.shake_128(str(length).encode()).digest(length)


def unaligned(data, shift):
    """A writable copy that starts `shift` bytes into its allocation."""
    return np.frombuffer(bytearray(shift) + data, np.uint8)[shift:]


def value_or_one_line(parse, seconds=5, memory=1 << 30):
    """What `parse` returns, or None if it refuses in one line. It runs under a cap on CPU time and on new memory."""

    def too_slow(*_):
        pytest.fail(f"no answer after {seconds} CPU seconds")

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGPROF, too_slow)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + memory, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return parse()
    except cipherassay.Error as error:
        assert str(error) and "\n" not in str(error)
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)
