"""Wang and Chu: SHA-3 in batches on a GPU."""
