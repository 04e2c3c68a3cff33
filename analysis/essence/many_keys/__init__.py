"""Repeats the statistics of images on far more keys than the paper used."""
