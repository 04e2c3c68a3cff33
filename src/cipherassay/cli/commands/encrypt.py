from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.interface import Aead, BlockCipher, StreamCipher
from cipherassay.support import buffers, files, parsing

app = typer.Typer()

_WARNING = "ESSENCE and DKEMA are objects of study. They must not protect data."


@app.command("decrypt", help=f"Decrypt a file. With aes-gcm, nothing is written unless the tag verifies.\n\n{_WARNING}")
@app.command("encrypt", help=f"Encrypt a file. OUT appears whole or not at all, and may be IN.\n\n{_WARNING}")
def convert(
    context: typer.Context,
    name: options.SchemeName,
    source: Annotated[Path, typer.Argument(metavar="IN", help="- is standard input.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="- is standard output.")],
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    aad: Annotated[str | None, typer.Option(metavar="HEX", help="Associated data, for an AEAD.")] = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    function = options.open_scheme(name, parameters, backend, StreamCipher, BlockCipher, Aead)
    if aad is not None:
        function = function.with_associated(parsing.hex_bytes(aad, "the associated data"))
    secrets = options.read_key(key, key_file), options.read_nonce(nonce)
    with files.reading(source) as reader, files.writing(target) as writer:
        for piece in function.convert(*secrets, files.pieces(reader), inverse=context.info_name == "decrypt"):
            writer.write(buffers.view(piece).data)
    options.warn_if_unsafe(function, secrets[0])
