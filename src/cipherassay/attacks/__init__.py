"""Attacks on DKEMA and ESSENCE. docs/findings.md gives the argument behind each."""
