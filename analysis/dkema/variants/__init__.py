"""The forms of DKEMA that the paper defines but does not measure: Algorithm 1, and longer blocks."""
