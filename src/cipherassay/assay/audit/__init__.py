"""Generic attacks and statistical tests on any scheme. docs/audit.md describes them.

Probes and `surveys` search under keys of their own, and put what they see to fresh keys. Whatever holds there is a
finding, with a witness that `replay` tests again.
"""

DEFAULT_EFFORT, MOST_EFFORT = 16, 256
DEFAULT_PATIENCE = 30.0
"""Seconds that one call of a scheme may take."""
