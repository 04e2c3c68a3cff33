"""Users' schemes, from Python files and from compiled code."""
