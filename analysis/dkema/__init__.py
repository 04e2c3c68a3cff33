"""DKEMA, by Noura, Couturier, Salman and Mazouzi."""
