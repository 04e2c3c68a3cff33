"""Tables 2 and 3, and what they leave out."""
