import inspect
from typing import Annotated

import typer

app = typer.Typer()


@app.command("list")
def list_command(
    claims: Annotated[bool, typer.Option("--claims", help="List the papers' claims instead.")] = False,
) -> None:
    """List the built-in schemes, with their usual sizes in bytes."""
    if claims:
        _list_claims()
    else:
        _list_schemes()


def _list_claims() -> None:
    from cipherassay.report import claims

    listed = claims.testable()
    width = max(len(claim.id) for claim in listed)
    for claim in listed:
        print(f"{claim.id:<{width}}  {claim.weight:<10}  {claim.says}")


def _list_schemes() -> None:
    from rich.table import Column

    from cipherassay.schemes.builtin import BUILTINS
    from cipherassay.schemes.kinds import KINDS, adapter
    from cipherassay.support import terminal

    console = terminal.console(200)
    table = terminal.table(Column("Scheme", no_wrap=True), "Kind", "Key", "Nonce", "Runs on", "Parameters", "")
    classes = sorted(BUILTINS.values(), key=lambda cls: KINDS.index(adapter(cls)))
    for cls in classes:
        table.add_row(
            f"{cls.name}*" if cls.warning else cls.name,
            adapter(cls).kind,
            str(cls.key_size or "-"),
            str(cls.nonce_size or "-"),
            " ".join(cls.backends()),
            " ".join(f"{name}={getattr(cls(), name) or ''}" for name in inspect.signature(cls).parameters),
            cls.__doc__,
        )
    console.print(table)
    console.print("\n* An object of study or a bad control. It must not protect data.")
