"""The paper's Section 3 and its program, against FIPS 202."""
