"""The rows on DKEMA's kernels."""

import functools

from analysis.shared.leakage.judge import rows

judge = functools.partial(rows, "dkema")
