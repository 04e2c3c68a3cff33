"""Attacks on DKEMA. docs/dkema.md gives the argument behind each."""
