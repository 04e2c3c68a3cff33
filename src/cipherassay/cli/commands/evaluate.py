from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options

app = typer.Typer()

_USUAL_FOLDER = Path("evaluation")


@app.command()
def evaluate(
    context: typer.Context,
    schemes: Annotated[
        list[str],
        typer.Argument(metavar="SCHEME...", help="FILE.py:CLASS, a C folder, LIBRARY.so or a built-in name."),
    ],
    against: Annotated[
        list[str] | None, typer.Option(metavar="SCHEME", help="A baseline, in place of the usual ones. Repeatable.")
    ] = None,
    image: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|DIR", help="For a cipher. Repeatable. By default, two samples."),
    ] = None,
    keys: Annotated[
        int | None, typer.Option(metavar="N", help="By default 10,000 for tags, and 100 for images.")
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="HEX|NAME=VALUE,...", help="A cipher's key for the figures, and a column.")
    ] = None,
    quoted: options.Quoted = None,
    name: options.Names = None,
    checks: Annotated[
        list[str] | None, typer.Option("--check", metavar="FILE.py:CLASS", help="A check of your own. Repeatable.")
    ] = None,
    style: options.Style = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"By default {_USUAL_FOLDER}/, or with --json nowhere.")
    ] = None,
    as_json: options.Json = False,
    minutes: Annotated[float, typer.Option(metavar="N", help="Cut samples to about this time on two cores.")] = 5.0,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="statistics, nist, quick, smallcrush, audit or speed. Repeatable."),
    ] = None,
    ssim: options.Ssim = "uniform",
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the keys and messages.")] = 0,
    cores: Annotated[int | None, typer.Option(metavar="N", help="By default, all.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one call.")] = 120.0,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start over, even if an interrupted run could be resumed.")
    ] = False,
    cost: options.Cost = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Make a paper's evaluation section for a scheme: statistics, batteries, attacks and speed, beside baselines.

    The status is 1 if a check fails, or if the audit finds a break, a fault or a weakness.
    """
    from cipherassay.api import evaluate

    out = options.folder(out, as_json, _USUAL_FOLDER)
    specs = [options.spec(scheme, parameters, backend) for scheme in schemes]
    others = options.passed_on(context, "schemes", "parameters", "backend", "out", "as_json")
    report = evaluate.evaluate(specs, out=out, **others)
    options.finish(report, as_json, *options.exported(out))
