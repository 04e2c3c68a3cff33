from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput, unknown
from cipherassay.support import parsing

app = typer.Typer()

_USUAL_SIZE = {"cpu": "1MiB", "cuda": "256MiB"}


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
    mode: Annotated[str | None, typer.Option(metavar="kernel|end-to-end", help="By default, both.")] = None,
    cores: Annotated[
        str | None, typer.Option(metavar="N|all", help="Cores for each call on the cpu backend. By default, one.")
    ] = None,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
    as_json: options.Json = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write a page, results.csv, LaTeX tables and figures.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--name", metavar="TEXT", help="The name in tables and figures; one a scheme.")
    ] = None,
    style: Annotated[Path | None, typer.Option(metavar="FILE", help="A Matplotlib style for the figures.")] = None,
) -> None:
    """Time schemes beside the hardware's ceilings, after checking their output.

    A built-in scheme also takes the parameters key_size=32, output=keystream, record_size=10 (a hash of many messages)
    and kernel=plain (the paper's own GPU kernel). Give them with -p, or to one scheme as in 'aes-ctr[key_size=32]'.
    """
    from cipherassay.checks.speed import timings, workloads
    from cipherassay.report import export, speeds
    from cipherassay.schemes.spec import named

    if backend not in _USUAL_SIZE:
        raise unknown("backend", backend, _USUAL_SIZE)
    if mode not in (None, *timings.MODES):
        raise unknown("mode", str(mode), timings.MODES)
    if cores is not None and backend != "cpu":
        raise BadInput("--cores applies to the cpu backend only")
    if parameters and not names:
        raise BadInput("-p sets a parameter of a scheme, but none is named")
    modes = [mode] if mode else timings.MODES
    lengths = sorted({size for text in sizes or [_USUAL_SIZE[backend]] for size in _sizes(text)})
    specs = [options.spec(name, parameters, backend) for name in names or workloads.builtin_specs(backend)]
    if style:
        export.check_style(style)
    chosen = [workloads.Workload.of(spec, spec.name) for spec in dict.fromkeys(named(specs, labels or []))]
    for workload in (workload for workload in chosen if workload.function.scheme.backend != backend):
        raise BadInput(f"{workload.name} runs on the GPU, so it needs --backend cuda")
    for workload in chosen if names else ():
        workload.usable(lengths[0])

    rows: list[timings.Timing] = []
    if backend == "cpu":
        from cipherassay.checks.speed.cpu import CpuBench

        on_cpu, count = CpuBench(timings.Effort()), _cores(cores or "1")
    else:
        from cipherassay.checks.speed.gpu import GpuBench

        on_gpu = GpuBench(timings.Effort(), whole_calls=not all(each.function.builtin for each in chosen))
    for size in reversed(lengths):  # the largest first, so that memory is allocated once
        fitting = [workload for workload in chosen if workload.unit <= size]
        if backend == "cpu":
            rows = on_cpu.measure(fitting, size, modes, count, ceilings=True) + rows
        else:
            rows = on_gpu.measure(fitting, size, modes) + on_gpu.ceilings(size, modes) + rows
    if as_json:
        print(timings.to_json(rows), end="")
    else:
        speeds.print_tables(rows)
    if out:
        from cipherassay.report import speed_exhibits

        speed_exhibits.write(out, rows, style)


def _sizes(text: str) -> list[int]:
    first, dots, last = text.partition("..")
    least, most = parsing.size(first), parsing.size(last if dots else first)
    if not 1 <= least <= most:
        raise BadInput(f"a size is at least 1 byte, and a range goes upwards, unlike {text!r}")
    return [*(least << doublings for doublings in range((most // least).bit_length())), most]


def _cores(text: str) -> int:
    from cipherassay.backends import cpu

    if text == "all":
        return cpu.threads()
    if not (text.isdecimal() and 1 <= int(text) <= 4096):
        raise BadInput(f"--cores must be 'all' or a number from 1 to 4096, not {text!r}")
    return int(text)
