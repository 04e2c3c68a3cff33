import inspect

import typer

from cipherassay.interface import KINDS, kind
from cipherassay.schemes import registry

app = typer.Typer()


@app.command("list")
def list_schemes() -> None:
    """List the built-in schemes, with their usual sizes in bytes."""
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    table = Table(
        Column("Scheme", no_wrap=True), "Kind", "Key", "Nonce", "Runs on", "Parameters", "", box=None, pad_edge=False
    )
    order = list(KINDS.values())
    classes = sorted(registry.builtins().values(), key=lambda cls: order.index(kind(cls)))
    for cls in classes:
        table.add_row(
            cls.name + "*" * bool(cls.warning),
            kind(cls),
            str(cls.key_size or "-"),
            str(cls.nonce_size or "-"),
            " ".join(cls.backends()),
            " ".join(f"{name}={value.default}" for name, value in inspect.signature(cls).parameters.items()),
            (cls.__doc__ or "").partition("\n")[0],
        )
    console.print(table)
    console.print("\n* An object of study or a bad control. It must not protect data.")
