"""The rows on ESSENCE's kernels."""

import functools

from analysis.shared.leakage.judge import rows

judge = functools.partial(rows, "essence")
