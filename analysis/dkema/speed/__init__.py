"""DKEMA's Section 7: Figs. 16 to 18."""
