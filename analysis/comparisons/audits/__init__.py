"""The audit of the built-in schemes, and of schemes with planted flaws."""
