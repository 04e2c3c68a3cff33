"""Attacks on ESSENCE. docs/findings.md gives the argument behind each."""
