"""Judges DKEMA's claim on side channels, from what Valgrind found in our kernels."""

import functools

from analysis.shared.leakage.judge import rows

judge = functools.partial(rows, "dkema")
