"""Where the built-in schemes run: a package for each backend, and in it a module for each family of schemes."""
