import importlib.util
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

from cipherassay.backends import cuda
from cipherassay.cli import options
from cipherassay.errors import BadInput, Unavailable
from cipherassay.interface import BlockCipher, Mac, StreamCipher
from cipherassay.support.locations import root

app = typer.Typer()


@app.command()
def reproduce(
    papers: Annotated[list[str] | None, typer.Argument(metavar="[PAPER]...", help="By default, all of them.")] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="quick|paper|full", help="How much to run. The default is paper.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where results/, figures/ and logs/ go.")] = Path(),
    images: Annotated[list[Path] | None, typer.Option("--image", metavar="FILE", help="Add an image.")] = None,
    schemes: Annotated[list[str] | None, typer.Option("--scheme", metavar="SCHEME", help="Add a scheme.")] = None,
    parameters: options.Parameters = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as seed=7.")
    ] = None,
    config_file: Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings in YAML.")] = None,
    backend: Annotated[
        str | None, typer.Option(metavar="cpu|cuda", help="By default, the GPU if there is one.")
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, metavar="N", help="By default, all.")] = None,
    measure_only: Annotated[bool, typer.Option("--measure-only", help="Do not judge or draw.")] = False,
    no_recorded: Annotated[bool, typer.Option("--no-recorded", help="Use no published records.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run.")] = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit the jobs to Slurm.")] = False,
    snakemake: Annotated[str, typer.Option(metavar="OPTIONS", help="Further options for Snakemake.")] = "",
) -> None:
    """Regenerate the papers' tables and figures, and judge every claim."""
    from cipherassay.workflow import runner, settings

    given = settings.load(config_file) if config_file else {}
    for assignment in assignments or []:
        given = settings.merge(given, settings.from_assignment(assignment))
    flags = {"papers": papers, "profile": profile, "backend": backend, "measure_only": measure_only}
    given |= {name: value for name, value in flags.items() if value} | ({"recorded": False} if no_recorded else {})
    config = settings.resolve(given)
    if parameters and not schemes:
        raise BadInput("-p sets a parameter of a --scheme, but there is none")
    suffix = f"[{','.join(parameters)}]" if parameters else ""
    config["schemes"] = _checked_schemes([*config["schemes"], *(scheme + suffix for scheme in schemes or [])])
    config["images"] = _checked_images([*map(Path, config["images"]), *(images or [])])
    if config["backend"] == "auto":  # this machine says nothing about a cluster's nodes
        config["backend"] = "cpu" if slurm else cuda.default_backend()
    if config["backend"] == "cuda" and not (slurm or snakemake or dry_run):  # on a cluster, the GPU is elsewhere
        cuda.try_out()

    extra = (_slurm_options() if slurm else []) + ["--quiet", "rules", "--dry-run"] * dry_run + shlex.split(snakemake)
    runner.run(config, out.resolve(), cores, extra, raw=bool(extra))
    if not (dry_run or snakemake):  # Snakemake's options may stop short of the report
        _summarise(config, out)


def _slurm_options() -> list[str]:
    if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
        raise Unavailable("--slurm needs Snakemake's Slurm plugin: install the `slurm` extra")
    if not shutil.which("sbatch"):
        raise Unavailable("--slurm needs Slurm's sbatch, which is not on PATH")
    return ["--profile", str(root() / "configs" / "slurm")]


def _checked_schemes(specs: list[str]) -> list[str]:
    """Refuse a bad scheme before any job starts. Jobs run in the output folder, so paths become absolute."""
    checked = []
    for text in specs:
        options.open_scheme(text, None, "cpu", Mac, StreamCipher, BlockCipher)
        checked.append(str(Path.cwd() / text) if options.spec(text, None, "cpu").path else text)
    return list(dict.fromkeys(checked))


def _checked_images(paths: list[Path]) -> list[str]:
    from cipherassay.inputs import images

    sources = list(dict.fromkeys(str(path.absolute()) for path in paths))
    for source in sources:
        images.read(source)
    return sources


def _summarise(config: dict[str, Any], out: Path) -> None:
    from cipherassay.report import terminal

    results, figures = (out / top / config["profile"] for top in ("results", "figures"))
    if config["measure_only"]:
        print(f"Measurements: {results}")
        return
    terminal.print_verdicts(results / "claims.csv")
    print(f"Ledger: {results / 'claims.csv'}\nPaper:  {figures / 'paper.pdf'}\nReport: {figures / 'report.html'}")
