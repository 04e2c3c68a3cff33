"""Attacks on DKEMA. docs/findings.md gives the argument behind each."""
