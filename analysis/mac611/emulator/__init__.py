"""The programs in kernels/cortex_m/: built with Zig's Clang, run in Unicorn, and timed by a model.

`programs` lists them, `build` links one, `machine` runs it and `timing` prices its instructions. The last three need
the `embedded` extra.
"""

import importlib.util

TOOLS = {"ziglang": "ziglang", "unicorn": "unicorn", "capstone": "capstone", "elftools": "pyelftools"}
"""The modules of the `embedded` extra, and the package of each."""


def available() -> bool:
    return all(map(importlib.util.find_spec, TOOLS))
