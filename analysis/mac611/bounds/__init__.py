"""How often the slides' hashes collide, and how often their modes can be forged."""
