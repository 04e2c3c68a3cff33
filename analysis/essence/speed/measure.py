"""All schemes are timed side by side, so analysis/comparisons/speed/measure.py measures for this topic."""
