from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.interface import Mac, check_tag
from cipherassay.support import files, parsing

app = typer.Typer()


@app.command()
def mac(
    name: options.SchemeName,
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The message; - is standard input.")] = Path("-"),
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    verify: Annotated[
        str | None, typer.Option(metavar="HEX", help="Exit with status 1 unless this is the tag.")
    ] = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Print a file's tag in hex, or verify one.

    DKEMA is an object of study. It must not protect data.
    """
    scheme = options.open_scheme(name, parameters, backend, Mac)
    claimed = None if verify is None else parsing.hex_bytes(verify, "the tag")
    state = scheme.prepare(options.read_key(key, key_file), options.read_nonce(nonce)).start()
    with files.reading(file) as source:
        for piece in files.pieces(source):
            state.update(piece)
    tag = state.finalize()
    if claimed is not None:
        check_tag(tag, claimed)  # a failed check must not reveal the right tag
    print(tag.hex())
    options.warn_if_unsafe(scheme)
