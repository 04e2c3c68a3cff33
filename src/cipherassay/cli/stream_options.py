"""How `stream` and `battery` choose a stream."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherassay.cli import options

if TYPE_CHECKING:
    from cipherassay.inputs.streams import Stream
    from cipherassay.schemes.function import Function

Source = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        show_default=False,
        help="For a cipher: keystream (the default), or lane:N of ESSENCE. "
        "For a MAC, tags over: counter (the default), low-weight, one-bit-apart or nonces.",
    ),
]
View = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="all; the low or high half of each 64-bit word; reversed (the bits of each 32-bit word), "
        "low-reversed or high-reversed.",
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="Draws the key and the nonce, where they are not given.")]


def keyed(
    function: "Function", key: str | None, key_file: Path | None, nonce: str | None, source: str, view: str, seed: int
) -> Callable[[int], "Stream"]:
    """The scheme's stream for each key number."""
    from cipherassay.inputs import streams

    given_key = None if key is None and key_file is None else options.read_key(key, key_file)
    given_nonce = None if nonce is None else options.read_nonce(nonce)
    return streams.by_key(function, given_key, given_nonce, source=source, view=view, seed=seed)
