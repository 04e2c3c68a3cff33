"""The test batteries on ESSENCE's keystream."""
