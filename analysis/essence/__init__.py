"""ESSENCE, by Couturier, Noura and Chehab."""
