"""Generic attacks and statistical tests on any MAC or stream cipher. docs/audit.md describes them.

`probes` and `surveys` search under keys of their own, and `runner` puts what they see to fresh keys. Whatever holds
there is a finding, with a `witness` that `replay` tests again.
"""

DEFAULT_EFFORT = 16
DEFAULT_PATIENCE = 30.0
"""Seconds that one call of a scheme may take."""
