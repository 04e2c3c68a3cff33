"""Mathematics that knows no scheme: ideal laws, p-values and linear algebra over GF(2)."""
