"""Which branches and addresses of our CPU kernels depend on the key, for the papers' claims on side channels."""
