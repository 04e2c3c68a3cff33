from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options

app = typer.Typer()

_USUAL_FOLDER = Path("measurement")


@app.command()
def measure(
    context: typer.Context,
    plain: Annotated[Path, typer.Argument(metavar="PLAIN", help="The image, or a folder of them.")],
    cipher: Annotated[Path, typer.Argument(metavar="CIPHER", help="Its ciphertext, or a folder with the same names.")],
    changed: Annotated[
        Path | None, typer.Option(metavar="FILE|DIR", help="The ciphertext after one pixel of the image changed.")
    ] = None,
    other_key: Annotated[
        Path | None, typer.Option(metavar="FILE|DIR", help="The ciphertext under a slightly different key.")
    ] = None,
    decrypted: Annotated[Path | None, typer.Option(metavar="FILE|DIR", help="Any decryption.")] = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="The cipher's name in tables and figures.")] = "Proposed",
    quoted: options.Quoted = None,
    style: options.Style = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"By default {_USUAL_FOLDER}/, or with --json nowhere.")
    ] = None,
    as_json: options.Json = False,
    ssim: options.Ssim = "uniform",
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the pairs of pixels, and AES's key.")] = 0,
) -> None:
    """Measure encrypted images from their files alone, beside AES. The status is 1 if a check fails."""
    from cipherassay.api import measure

    out = options.folder(out, as_json, _USUAL_FOLDER)
    report = measure.measure(out=out, **options.passed_on(context, "out", "as_json"))
    options.finish(report, as_json, *options.exported(out))
