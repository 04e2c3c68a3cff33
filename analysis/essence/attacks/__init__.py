"""Attacks on ESSENCE. docs/essence.md gives the argument behind each."""
