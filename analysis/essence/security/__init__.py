"""The attacks on ESSENCE, against its section 6.4."""
