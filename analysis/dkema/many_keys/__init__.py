"""The statistics of tags again, on far more keys than the paper used."""
