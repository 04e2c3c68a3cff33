"""Where the built-in schemes run: a package for each backend, and in it a module for each family of schemes."""

SHORT = 1 << 20
"""Up to this many bytes, the CPU finishes an item of a batch sooner than the GPU would receive it and answer."""
