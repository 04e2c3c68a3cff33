"""A paper's evaluation section for a user's scheme, beside sound ones. docs/evaluate.md is its guide.

`runner` takes it from start to end. `subjects` opens and times the schemes, and `plan` shares out the time. Each of
`tags`, `images`, `batteries`, `attacks` and `speed` lists its steps, and turns what they measured into rows.
`tables`, `figures` and `result` present them.
"""

PARTS = ("statistics", "nist", "smallcrush", "audit", "speed")
"""What can be skipped."""
TAG_KEYS, IMAGE_KEYS, MOST_KEYS = 10_000, 100, 1_000_000
MINUTES = 5.0
PATIENCE = 120.0
"""Seconds that one call of a scheme may take."""
