"""How often the slides' hashes collide, and what their bounds come to at full size."""
