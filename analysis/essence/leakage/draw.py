"""Tabulates the lines of ESSENCE's kernels that depend on the key."""

import functools

from analysis.shared.leakage.draw import table

draw = functools.partial(table, paper="essence")
