"""The built-in schemes, a family to a file. The registry finds every class here that sets a `name`.

The first line of a class's docstring is its entry in `cipherassay list`.
"""
