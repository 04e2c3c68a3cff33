"""The exceptions that the library raises on purpose. The command line prints each as one line."""

import difflib
from collections.abc import Iterable


class Error(Exception):
    """Base class. The message names the cause and, where there is one, the remedy."""


class BadInput(Error, ValueError):
    """A key, size, name, setting or file is not acceptable."""


class Unavailable(Error, RuntimeError):
    """A device, compiler or external program is missing, or has failed."""


class InvalidTag(Error):
    """The tag does not authenticate the message."""


def unknown(what: str, name: str, valid: Iterable[str], advice: str = "") -> BadInput:
    """Make the error for a name that is not among the valid ones. It suggests the nearest of them.

    If none is near, it gives the `advice`, or else lists them all.
    """
    names = sorted(valid)
    if nearest := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return BadInput(f"unknown {what} {name!r}; did you mean {nearest[0]!r}?")
    listed = f"choose from {', '.join(names)}" if names else "there are none"
    return BadInput(f"unknown {what} {name!r}; {advice or listed}")
