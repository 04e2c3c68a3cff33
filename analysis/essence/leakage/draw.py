"""The table of ESSENCE's kernels."""

import functools

from analysis.shared.leakage.draw import table

draw = functools.partial(table, paper="essence")
