"""Arguments and options that several commands share."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cipherassay.errors import BadInput
from cipherassay.interface import KINDS, Scheme, kind
from cipherassay.schemes import registry
from cipherassay.support import parsing

SchemeName = Annotated[
    str, typer.Argument(metavar="SCHEME", help="A name from `cipherassay list`, FILE.py:CLASS or LIBRARY.so.")
]
Parameters = Annotated[
    list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter of the scheme.")
]
Backend = Annotated[str, typer.Option(metavar="cpu|cuda", help="Where the scheme runs.")]
Key = Annotated[str | None, typer.Option(metavar="HEX", help="The key.")]
KeyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A file that holds the key in hex.")]
Nonce = Annotated[str | None, typer.Option(metavar="HEX", help="The nonce, for a scheme that takes one.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def open_scheme(name: str, parameters: list[str] | None, backend: str, *kinds: type) -> Any:
    """The scheme that a command was given, which must be of one of `kinds`."""
    name, bracketed = registry.split_spec(name)
    scheme = registry.scheme(name, backend, **(bracketed | parsing.parameters(parameters or [])))
    if kinds and not isinstance(scheme, kinds):
        wanted = " or ".join(text for cls, text in KINDS.items() if cls in kinds)
        raise BadInput(f"{scheme.name} is of kind {kind(type(scheme))}, but this command needs: {wanted}")
    return scheme


def read_key(key: str | None, key_file: Path | None) -> bytes:
    if key is not None and key_file is None:
        return parsing.hex_bytes(key, "the key")
    if key is None and key_file is not None:
        return parsing.hex_bytes(parsing.text_file(key_file), f"the key in {key_file}")
    raise BadInput("give the key with either --key or --key-file")


def read_nonce(nonce: str | None) -> bytes:
    return parsing.hex_bytes(nonce or "", "the nonce")


def warn_if_unsafe(scheme: Scheme) -> None:
    if scheme.warning:
        print(f"cipherassay: warning: {scheme.name} is {scheme.warning}", file=sys.stderr)
