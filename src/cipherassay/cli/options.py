"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherassay import cli
from cipherassay.errors import BadInput
from cipherassay.interface import Scheme
from cipherassay.support import parsing
from cipherassay.support.terminal import say
from cipherassay.support.text import printable

if TYPE_CHECKING:
    from cipherassay.report.report import Report
    from cipherassay.schemes.function import Function
    from cipherassay.schemes.spec import Spec

SchemeName = Annotated[
    str,
    typer.Argument(metavar="SCHEME", help="A name from `cipherassay list`, FILE.py:CLASS, a C folder or LIBRARY.so."),
]
Parameters = Annotated[
    list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter of the scheme.")
]
Backend = Annotated[str, typer.Option(metavar="cpu|cuda", help="Where the scheme runs.")]
Key = Annotated[str | None, typer.Option(metavar="HEX", help="The key.")]
KeyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A file that holds the key in hex.")]
Nonce = Annotated[str | None, typer.Option(metavar="HEX", help="The nonce, for a scheme that takes one.")]
Cost = Annotated[
    str | None,
    typer.Option(metavar="CLASS", help="The class of cost that an earlier report gave, in place of a timing."),
]
Names = Annotated[
    list[str] | None, typer.Option("--name", metavar="TEXT", help="The name in tables and figures; one a scheme.")
]
Style = Annotated[Path | None, typer.Option(metavar="FILE", help="A Matplotlib style for the figures.")]
Ssim = Annotated[
    str, typer.Option(metavar="uniform|gaussian", help="SSIM's window: scikit-image's, or Wang's and MATLAB's.")
]
Quoted = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Other papers' numbers for the image tables, as CSV.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Source = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        show_default=False,
        help="For a cipher: keystream (the default), or lane:N of ESSENCE. "
        "For a MAC, tags over: nonces (the default if it has a nonce), counter, low-weight or one-bit-apart.",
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
StreamSeed = Annotated[int, typer.Option(metavar="N", help="Draws the key and the nonce, where they are not given.")]


def passed_on(context: typer.Context, *handled: str) -> dict[str, Any]:
    """Return a command's arguments as keywords for its function in `api`, except those that it has `handled`."""
    return {name: value for name, value in context.params.items() if name not in handled and value not in (None, ())}


def finish(report: "Report", as_json: bool, *lines: str) -> None:
    """Print a report, and after its text some further lines. A failure gives status 1."""
    print(report.layout.json_text(report) if as_json else printable("\n".join([str(report), *lines])), flush=True)
    if report.failed:
        raise typer.Exit(cli.NEGATIVE)


def folder(out: Path | None, as_json: bool, usual: Path) -> Path | None:
    """Return where a command writes: `--out`, or else its usual folder, or with `--json` nowhere."""
    return out or (None if as_json else usual)


def exported(out: Path | None) -> list[str]:
    """Return the lines that say where a page and its tables are."""
    if out is None:
        return []
    return [f"Page:    {out / 'index.html'}", f"Results: {out / 'results.csv'}, with tables/ and figures/ beside it"]


def spec(name: str, parameters: list[str] | None, backend: str) -> "Spec":
    """Return the `Spec` that a command was given."""
    from cipherassay.schemes.spec import Spec

    return Spec(name, tuple(parameters or ()), backend)


def open_scheme(name: str, parameters: list[str] | None, backend: str, *bases: type[Scheme]) -> "Function":
    """Open the scheme that a command was given. If `bases` are named, refuse a scheme of any other kind."""
    from cipherassay.schemes.kinds import KINDS

    if not (given := spec(name, parameters, backend)).builtin:
        cli.supervise()
    function = given.open()
    if bases and function.base not in bases:
        wanted = " or ".join(kind.kind for kind in KINDS if kind.base in bases)
        raise BadInput(f"{function.name} is of kind {function.kind}, but this command needs: {wanted}")
    return function


def read_key(key: str | None, key_file: Path | None) -> bytes:
    if (key is None) == (key_file is None):
        raise BadInput("give the key with either --key or --key-file")
    if key_file is None:
        return parsing.hex_bytes(key or "", "the key")
    try:
        return parsing.hex_bytes(parsing.text_file(key_file), f"the key in {key_file}")
    except BadInput as error:
        raise BadInput(f"{error}; a key file holds the key in hex, as `xxd -p` writes it") from None


def read_nonce(nonce: str | None) -> bytes:
    return parsing.hex_bytes(nonce or "", "the nonce")


def read_optional(key: str | None, key_file: Path | None, nonce: str | None) -> dict[str, Any]:
    """Read the key and the nonce. One that is not given is None."""
    given_key = None if key is None and key_file is None else read_key(key, key_file)
    return {"key": given_key, "nonce": None if nonce is None else read_nonce(nonce)}


def warn_if_unsafe(function: "Function", key: bytes) -> None:
    if not key:
        say("warning: the key is empty, so anyone can compute the result")
    if warning := function.scheme.warning:
        say(f"warning: {warning}" if function.compiled else f"warning: {function.name} is {warning}")
