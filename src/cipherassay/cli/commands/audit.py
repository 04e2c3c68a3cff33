from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput

app = typer.Typer()

_LABELS = {".html": "Page:", ".png": "Plot:", ".csv": "Table:", ".json": "JSON:"}


@app.command()
def audit(
    name: options.SchemeName,
    as_json: options.Json = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the page and the JSON go. By default here, or with --json nowhere."),
    ] = None,
    saved: Annotated[
        Path | None, typer.Option("--replay", metavar="FILE", help="Only test the witnesses in an audit's JSON.")
    ] = None,
    swept: Annotated[
        str | None,
        typer.Option("--sweep", metavar="NAME=FROM..TO[:STEP]", help="Find a parameter's highest value with a break."),
    ] = None,
    kat: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Known answers to check. By default, a folder's own.")
    ] = None,
    effort: Annotated[
        int,
        typer.Option(min=1, max=256, metavar="N", help="Scales the samples. The default is 16."),
    ] = 16,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the keys and messages.")] = 0,
    timeout: Annotated[float, typer.Option(min=0.1, metavar="SECONDS", help="For one call.")] = 30.0,
    cores: Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="By default, all.")] = None,
    cost: options.Cost = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Attack a scheme as a black box, and test its statistics.

    The status is 1 for a break, a fault or a weakness. A clean audit does not prove that a scheme is secure.
    """
    from cipherassay.api import audit, given
    from cipherassay.engine.runner import Runner
    from cipherassay.report.layouts.audit import AuditLayout

    spec = options.spec(name, parameters, backend)
    layout = AuditLayout(spec, effort)
    out = None if saved else options.folder(out, as_json, Path())
    if saved and swept is not None:
        raise BadInput("--replay and --sweep exclude each other; the JSON of a sweep is replayed without --sweep")
    if kat and (saved or swept is not None):
        raise BadInput("--kat is for a plain audit, so it excludes --replay and --sweep")
    if out:
        layout.claim(out)
    with Runner(
        seed=seed, cores=cores, timeout=timeout, cost=given.cost(cost), resume=bool(out), faults=True
    ) as runner:
        if saved:
            report = audit.replay(runner, spec, saved)
        elif swept is not None:
            report = audit.sweep(runner, spec, audit.Span.parse(swept), effort)
        else:
            report = audit.attack(runner, spec, effort, controls=bool(out), kat=kat)
    paths = report.layout.write(report, out) if out else []
    lines = [f"{_LABELS[path.suffix]:<8}{path}" for path in paths]
    if paths:
        held = "Programs and LaTeX" if report.findings else "LaTeX"
        lines.append(f"{held}: {paths[-1].parent / report.as_json()['folder']}")
    if paths and report.findings:
        lines.append(f"Replay: {layout.replay_command(paths[-1])}")
    options.finish(report, as_json, *lines)
