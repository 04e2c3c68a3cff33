"""The statistics of images again, on far more keys than the paper used."""
