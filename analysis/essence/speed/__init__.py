"""ESSENCE's Section 7: Tables 2 and 3, and Fig. 9."""
