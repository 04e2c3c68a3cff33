from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput

app = typer.Typer()


@app.command()
def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SCHEME]...", help="By default, all that run on the backend.")
    ] = None,
    sizes: Annotated[
        list[str] | None,
        typer.Option(
            "--size",
            metavar="SIZE",
            help="A message size, or LEAST..MOST for every doubling. Repeatable. By default 1MiB, or 256MiB on cuda.",
        ),
    ] = None,
    mode: Annotated[
        str | None, typer.Option(metavar="kernel|end-to-end|batch|call", help="By default, the first two.")
    ] = None,
    cores: Annotated[
        str | None, typer.Option(metavar="N|all", help="Cores for each call on the cpu backend. By default, one.")
    ] = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
    as_json: options.Json = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write a page, results.csv, LaTeX tables and figures.")
    ] = None,
    labels: options.Names = None,
    style: options.Style = None,
) -> None:
    """Time schemes beside the hardware's ceilings, after checking their output.

    A built-in scheme also takes the parameters key_size=32, output=keystream, record_size=10 (a hash of many messages)
    and kernel=plain (the paper's own GPU kernel). Give them with -p, or to one scheme as in 'aes-ctr[key_size=32]'.
    """
    from cipherassay.api import bench

    if parameters and not names:
        raise BadInput("-p sets a parameter of a scheme, but none is named")
    specs = [options.spec(name, parameters, backend) for name in names or ()]
    report = bench.bench(
        specs, backend=backend, sizes=sizes or (), mode=mode, cores=cores, names=labels or (), style=style, out=out
    )
    if out:
        report.write(out)
    options.finish(report, as_json)
