import json
from pathlib import Path
from typing import Annotated

import typer

from cipherassay.assay.evaluate import IMAGE_KEYS, MINUTES, PARTS, PATIENCE, TAG_KEYS
from cipherassay.cli import NEGATIVE, options

app = typer.Typer()

_USUAL_FOLDER = Path("evaluation")


@app.command()
def evaluate(
    schemes: Annotated[
        list[str],
        typer.Argument(metavar="SCHEME...", help="FILE.py:CLASS, a C folder, LIBRARY.so or a built-in name."),
    ],
    against: Annotated[
        list[str] | None, typer.Option(metavar="SCHEME", help="A baseline, in place of the usual ones. Repeatable.")
    ] = None,
    images: Annotated[
        list[str] | None,
        typer.Option("--image", metavar="FILE|DIR", help="For a cipher. Repeatable. By default, two samples."),
    ] = None,
    keys: Annotated[
        int | None, typer.Option(metavar="N", help=f"By default {TAG_KEYS:,} for tags, and {IMAGE_KEYS} for images.")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="TEXT", help="The name in tables and figures; one a scheme.")
    ] = None,
    style: Annotated[Path | None, typer.Option(metavar="FILE", help="A Matplotlib style for the figures.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"By default {_USUAL_FOLDER}/, or with --json nowhere.")
    ] = None,
    as_json: options.Json = False,
    minutes: Annotated[
        float, typer.Option(metavar="N", help=f"Cut samples to about this time on two cores. By default {MINUTES:g}.")
    ] = MINUTES,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="PART", help=f"One of {', '.join(PARTS)}. Repeatable.")
    ] = None,
    ssim: Annotated[
        str, typer.Option(metavar="uniform|gaussian", help="SSIM's window: scikit-image's, or Wang's and MATLAB's.")
    ] = "uniform",
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the keys and messages.")] = 0,
    cores: Annotated[int | None, typer.Option(metavar="N", help="By default, all.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help=f"For one call. The default is {PATIENCE:g}.")
    ] = PATIENCE,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse nothing of an earlier run in the folder.")] = False,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Make a paper's evaluation section for a scheme: statistics, batteries, attacks and speed, beside baselines.

    The status is 1 if a check fails, or if the audit finds a break or a weakness.
    """
    from cipherassay.assay.evaluate import api
    from cipherassay.report import export
    from cipherassay.schemes.spec import Spec

    out = out or (None if as_json else _USUAL_FOLDER)
    result = api.evaluate(
        [Spec(name, tuple(parameters or ()), backend) for name in schemes],
        against=against or None,
        image=images or None,
        keys=keys,
        name=names or (),
        style=style,
        out=out,
        minutes=minutes,
        skip=skip or (),
        ssim=ssim,
        seed=seed,
        cores=cores,
        timeout=timeout,
        fresh=fresh,
    )
    if as_json:
        print(json.dumps(result.as_json(), indent=1))
    elif out:
        print(result, f"Page:    {out / export.PAGE}", sep="\n")
        print(f"Results: {out / 'results.csv'}, with tables/ and figures/ beside it")
    if result.failed:
        raise typer.Exit(NEGATIVE)
