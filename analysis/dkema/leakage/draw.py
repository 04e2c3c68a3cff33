"""The table of DKEMA's kernels."""

import functools

from analysis.shared.leakage.draw import table

draw = functools.partial(table, paper="dkema")
