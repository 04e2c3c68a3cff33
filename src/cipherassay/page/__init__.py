"""Figures, tables and self-contained pages, in one style."""
