from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput, unknown
from cipherassay.support import parsing

if TYPE_CHECKING:
    from cipherassay.checks.speed.timings import Timing
    from cipherassay.checks.speed.workloads import Workload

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
    from cipherassay.report import speeds
    from cipherassay.schemes.spec import named

    if backend not in _USUAL_SIZE:
        raise unknown("backend", backend, _USUAL_SIZE)
    if mode not in (None, *timings.MODES, *timings.CALL_MODES):
        raise unknown("mode", str(mode), timings.MODES + timings.CALL_MODES)
    if cores is not None and backend != "cpu":
        raise BadInput("--cores applies to the cpu backend only")
    if parameters and not names:
        raise BadInput("-p sets a parameter of a scheme, but none is named")
    modes = [mode] if mode else timings.MODES
    lengths = sorted({size for text in sizes or [_USUAL_SIZE[backend]] for size in _sizes(text)})
    specs = [options.spec(name, parameters, backend) for name in names or workloads.builtin_specs(backend)]
    if style:
        from cipherassay.report import style_file

        style_file.read(style)  # so that a bad one costs no time
    chosen = [workloads.Workload.of(spec, spec.name) for spec in dict.fromkeys(named(specs, labels or []))]
    for workload in (workload for workload in chosen if workload.function.scheme.backend != backend):
        raise BadInput(f"{workload.name} runs on the GPU, so it needs --backend cuda")
    for workload in chosen if names else ():
        workload.usable(lengths[0])

    if mode in timings.CALL_MODES:
        count = _cores(cores or ("1" if backend == "cpu" else "all"))
        rows = _call_rows(chosen, bool(names), str(mode), lengths, count)
    else:
        rows = _stream_rows(chosen, backend, modes, lengths, _cores(cores or "1"))
    if as_json:
        print(timings.to_json(rows), end="")
    else:
        speeds.print_tables(rows)
    if out:
        from cipherassay.report import speed_exhibits

        speed_exhibits.write(out, rows, style)


def _stream_rows(
    chosen: "list[Workload]", backend: str, modes: Sequence[str], lengths: list[int], cores: int
) -> "list[Timing]":
    from cipherassay.checks.speed.cpu import CpuBench
    from cipherassay.checks.speed.gpu import GpuBench
    from cipherassay.checks.speed.timings import Effort

    users, rows = not all(workload.function.builtin for workload in chosen), list["Timing"]()
    bench = CpuBench(Effort()) if backend == "cpu" else GpuBench(Effort(), whole_calls=users)
    for size in reversed(lengths):  # the largest first, so that memory is allocated once
        fitting = [workload for workload in chosen if workload.unit <= size]
        if isinstance(bench, CpuBench):
            rows = bench.measure(fitting, size, modes, cores, ceilings=True) + rows
        else:
            rows = bench.measure(fitting, size, modes) + bench.ceilings(size, modes) + rows
    return rows


def _call_rows(chosen: "list[Workload]", named: bool, mode: str, lengths: list[int], cores: int) -> "list[Timing]":
    from cipherassay.checks.speed import calls
    from cipherassay.checks.speed.host import Host
    from cipherassay.checks.speed.timings import BATCH, Effort

    fitting, host = [workload for workload in chosen if calls.applies(workload, mode)], Host()
    if not fitting or (named and fitting != chosen):
        kinds = "built-in MACs and stream ciphers" if mode == BATCH else "MACs on the cuda backend"
        raise BadInput(f"--mode {mode} times only {kinds}")
    if mode == BATCH:
        return [row for size in lengths for row in calls.batches(fitting, size, cores, Effort(), host)]
    return [row for size in lengths for row in calls.device_calls(fitting, size, Effort(), host)]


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
