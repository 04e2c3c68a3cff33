import os
import sys
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput
from cipherassay.support import parsing, terminal

app = typer.Typer()


@app.command()
def stream(
    name: options.SchemeName,
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    size: Annotated[str | None, typer.Option("--bytes", metavar="SIZE", help="Stop after so many bytes.")] = None,
    offset: Annotated[str, typer.Option(metavar="SIZE", help="Start at this byte.")] = "0",
    source: options.Source = "",
    view: options.View = "all",
    seed: options.StreamSeed = 0,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Write a keystream, or a MAC's tags, to standard output as raw bytes.

    Without --key, the stream is the one that `battery` tests.

    DKEMA and ESSENCE are objects of study. They must not protect data.
    """
    from cipherassay.inputs import streams
    from cipherassay.support import pipes

    scheme = options.open_scheme(name, parameters, backend)
    chosen = streams.by_key(scheme, **options.read_optional(key, key_file, nonce), source=source, view=view, seed=seed)(
        0
    )
    start = parsing.size(offset)
    stop = max(start, chosen.end) if size is None else start + parsing.size(size)
    if stop > chosen.end:
        raise BadInput(f"the stream of {scheme.name} ends at byte {chosen.end}, before byte {stop}")
    if os.isatty(output := sys.stdout.fileno()):
        raise BadInput("refusing to write raw bytes to a terminal; pipe them to a program, or redirect them to a file")
    if remark := chosen.remark(stop):
        terminal.say(remark)
    pipes.pour(chosen.read, start, stop, output)
