"""What the authors' benchmark computes, and what its timer can have measured."""
