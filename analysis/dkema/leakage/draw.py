"""Tabulates the lines of DKEMA's kernels that depend on the key."""

import functools

from analysis.shared.leakage.draw import table

draw = functools.partial(table, paper="dkema")
