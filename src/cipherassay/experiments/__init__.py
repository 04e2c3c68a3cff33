"""Statistical experiments, written once against `Mac` and `StreamCipher`, and what an ideal scheme would give."""
