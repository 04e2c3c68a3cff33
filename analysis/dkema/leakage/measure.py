"""Both papers' kernels are run together, so analysis/shared/leakage/measure.py measures for this topic."""
