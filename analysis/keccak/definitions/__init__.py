"""The paper's Section 3, against FIPS 202."""
