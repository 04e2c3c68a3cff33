"""Papers share the batteries' controls, so analysis/shared/batteries/measure.py measures for this topic."""
