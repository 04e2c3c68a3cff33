import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput
from cipherassay.interface import Mac
from cipherassay.support import files, parsing, terminal
from cipherassay.support.locations import make_papers_importable

app = typer.Typer()


@app.command()
def forge(
    name: Annotated[str, typer.Argument(metavar="SCHEME", help="dkema-listing or dkema.")],
    source: Annotated[Path, typer.Argument(metavar="IN", help="- is standard input.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="- is standard output.")],
    append: Annotated[str | None, typer.Option(metavar="TEXT", help="Add this text instead of moving blocks.")] = None,
    span: Annotated[str | None, typer.Option(metavar="SIZE", help="How much to move; by default, one block.")] = None,
    parameters: options.Parameters = None,
) -> None:
    """Write a different file with the same tag, without the key.

    The tag is the same under every key and nonce. For dkema-listing, the end of the file changes places with an earlier
    part; a file under 2080 bytes is extended instead. For dkema, only the padding changes.
    """
    scheme = options.open_scheme(name, parameters, "cpu", Mac).scheme
    if scheme.name not in ("dkema", "dkema-listing"):
        raise BadInput(f"no forgery of {scheme.name} is known here; `cipherassay audit` looks for one")
    chosen = [option for option in (append, span) if option is not None]
    if len(chosen) > 1 or (chosen and scheme.name != "dkema-listing"):
        raise BadInput("--append and --span exclude each other, and apply to dkema-listing only")
    with files.reading(source) as given, tempfile.TemporaryFile() as copy:
        message = given
        if not given.seekable() or given.tell():
            shutil.copyfileobj(given, message := copy)
        method, pieces = _forged(scheme, message, append, span)
        with files.writing(target) as writer:
            writer.writelines(pieces)
    terminal.say(f"{method}; the {scheme.name} tag is unchanged under every key and nonce")


def _forged(scheme: Mac, message: IO[bytes], append: str | None, span: str | None) -> tuple[str, Iterator[bytes]]:
    make_papers_importable()
    from analysis.dkema.attacks import forgery

    length = message.seek(0, io.SEEK_END)
    if scheme.name == "dkema":
        return "changed the padding", forgery.repadded(message, length, scheme.tag_size)
    if span is not None or (append is None and forgery.can_exchange(length)):
        size = forgery.BLOCK if span is None else parsing.size(span)
        return f"exchanged two runs of {size} bytes", forgery.exchanged(message, length, size)
    text = (append or "").encode(errors="surrogateescape")
    return "appended blocks that cancel", forgery.appended(message, length, text)
