"""DKEMA's claim on side channels."""
