"""The test batteries on DKEMA's tags and keystream."""
