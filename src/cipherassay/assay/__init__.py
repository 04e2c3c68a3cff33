"""What is asked of a user's scheme, as lists of checks."""
