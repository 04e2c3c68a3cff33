import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import hashing, options
from cipherassay.errors import BadInput
from cipherassay.interface import Hash
from cipherassay.support import buffers, files, parsing, pipes

app = typer.Typer()


@app.command("hash")
def hash_file(
    name: options.SchemeName,
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The input; - is standard input.")] = Path("-"),
    record_size: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Hash each record of this size, such as 10 or 8KiB.")
    ] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Hash each line, without its LF or CR LF.")] = False,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Print the digest of a file, or of each of its records or lines, in hex.

    Records and lines are hashed side by side. For one large file, only parallelhash128 and parallelhash256 can use
    vectors, several cores or the GPU.
    """
    if lines and record_size is not None:
        raise BadInput("give either --record-size or --lines, not both")
    function = options.open_scheme(name, parameters, backend, Hash)
    scheme = function.scheme
    with files.reading(file) as source, contextlib.suppress(BrokenPipeError):  # the reader has seen enough
        if record_size is not None:
            batches = hashing.of_records(scheme, source, parsing.size(record_size))
        else:
            batches = (hashing.of_lines if lines else hashing.of_whole)(scheme, source)
        for digests in function.guard.each(batches, files.PIECE):
            text = digests.tobytes().hex("\n", digests.shape[1]) + "\n"
            pipes.write_all(sys.stdout.fileno(), buffers.view(text.encode()))
