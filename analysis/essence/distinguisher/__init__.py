"""Telling ESSENCE's keystream from random without the key, and reading its S-box. docs/essence.md has the argument."""
