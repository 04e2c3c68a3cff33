"""The attacks on DKEMA, against its sections 5.3 and 6."""
