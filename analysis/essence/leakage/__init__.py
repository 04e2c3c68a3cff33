"""ESSENCE's claim on side channels."""
