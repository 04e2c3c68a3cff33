"""Plumbing that knows nothing of cryptography: buffers, files, parsing, the terminal and seeded randomness."""
