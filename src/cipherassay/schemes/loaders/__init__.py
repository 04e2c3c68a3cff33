"""Loads users' schemes from Python files and from compiled code."""
