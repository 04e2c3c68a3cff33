"""The slides' four modes as whole MACs on a narrow field, and forgery games against them."""
