"""Inputs for the property tests of schemes."""

import hashlib

import numpy as np
from hypothesis import strategies as st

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
