"""Repeats the statistics of tags on far more keys than the paper used."""
