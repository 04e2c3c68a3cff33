import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherassay.assay.audit import DEFAULT_EFFORT, DEFAULT_PATIENCE, MOST_EFFORT
from cipherassay.cli import NEGATIVE, options
from cipherassay.errors import BadInput
from cipherassay.support import files

if TYPE_CHECKING:
    from cipherassay.assay.audit.runner import Auditor
    from cipherassay.schemes.spec import Spec

app = typer.Typer()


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
    effort: Annotated[
        int,
        typer.Option(min=1, max=MOST_EFFORT, metavar="N", help=f"Scales the samples. The default is {DEFAULT_EFFORT}."),
    ] = DEFAULT_EFFORT,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the keys and messages.")] = 0,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help=f"For one call. The default is {DEFAULT_PATIENCE:g}.")
    ] = DEFAULT_PATIENCE,
    cores: Annotated[int | None, typer.Option(min=1, metavar="N", help="By default, all.")] = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Attack a scheme as a black box, and test its statistics.

    The status is 1 for a break or a weakness. A clean audit does not prove that a scheme is secure.
    """
    from cipherassay.assay.audit.runner import Auditor
    from cipherassay.backends import cpu
    from cipherassay.schemes.spec import Spec

    auditor = Auditor(effort, seed, cores or cpu.threads(), timeout)
    spec = Spec(name, tuple(parameters or ()), backend)
    out = out or (None if as_json else Path())
    if saved and swept is not None:
        raise BadInput("--replay and --sweep exclude each other; the JSON of a sweep is replayed without --sweep")
    if saved:
        failed = _replay(auditor, spec, saved, as_json)
    elif swept is not None:
        failed = _sweep(auditor, spec, swept, out, as_json)
    else:
        failed = _audit(auditor, spec, out, as_json)
    if failed:
        raise typer.Exit(NEGATIVE)


def _audit(auditor: "Auditor", spec: "Spec", out: Path | None, as_json: bool) -> bool:
    from cipherassay.assay.audit import page, terminal
    from cipherassay.support.terminal import progress

    with progress(f"Auditing {spec}", forks=True) as advance:
        (report,) = auditor.audit([spec], advance)
    if as_json:
        print(json.dumps(report.as_json(), indent=1), flush=True)
    else:
        terminal.print_report(report)
    if out is not None:
        saved, shown = _paths(out, report.scheme, spec.flags, "html")
        files.write_json(saved, report.as_json())
        with progress("Auditing the baselines", forks=True) as advance:
            page.write(shown, report, auditor.baselines(report, advance), saved)
        if not as_json:
            print(f"Page:   {shown}\nJSON:   {saved}")
            if report.findings:
                print(f"Replay: {report.replay_command(saved)}")
    return report.failed


def _sweep(auditor: "Auditor", spec: "Spec", swept: str, out: Path | None, as_json: bool) -> bool:
    from cipherassay.assay import sweep
    from cipherassay.assay.audit import terminal
    from cipherassay.support.terminal import progress

    span = sweep.Span.parse(swept)
    with progress(f"Sweeping {spec}", forks=True) as advance:
        result = sweep.sweep(auditor, spec, span, advance)
    fields = result.as_json()
    if as_json:
        print(json.dumps(fields, indent=1), flush=True)
    else:
        terminal.print_sweep(f"{result.steps[span.values[0]].subject.name}: {result.headline}", sweep.table(fields))
    if out is not None:
        saved, shown = _paths(out, fields["scheme"], (*spec.flags, "sweep", span.name), "png")
        files.write_json(saved, fields)
        header, *rows = sweep.table(fields)
        files.write_rows(shown.with_suffix(".csv"), header, rows)
        with files.writing(shown) as file:
            sweep.plot(fields).savefig(file, format="png", metadata={"Software": None})
        if not as_json:
            print(f"Plot:   {shown}\nTable:  {shown.with_suffix('.csv')}\nJSON:   {saved}")
    return result.failed


def _paths(out: Path, scheme: str, words: tuple[str, ...], suffix: str) -> tuple[Path, Path]:
    """Where the JSON goes, and what is drawn from it."""
    stem = re.sub(r"[^\w.=-]+", "-", " ".join([Path(scheme).name, *words])).strip("-.")[:100]
    return out / "results" / "audit" / f"{stem}.json", out / "figures" / "audit" / f"{stem}.{suffix}"


def _replay(auditor: "Auditor", spec: "Spec", saved: Path, as_json: bool) -> bool:
    from cipherassay.assay.audit import replay, terminal

    results = replay.replay(auditor, spec, saved)
    if as_json:
        print(json.dumps({"scheme": spec.given, "witnesses": [result._asdict() for result in results]}, indent=1))
    else:
        terminal.print_replay(results)
    return any(result.holds and result.severity.fails for result in results)
