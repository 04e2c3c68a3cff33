import functools
import hashlib
import json
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherassay import files, parsing, registry
from cipherassay.cli import options, stream_options
from cipherassay.errors import BadInput

if TYPE_CHECKING:
    from cipherassay.batteries.catalog import Battery

app = typer.Typer()

_SPARE_PARTS = 4  # room in a file for repeats


@app.command()
def battery(
    name: Annotated[
        str,
        typer.Argument(
            metavar="BATTERY", help="smallcrush, crush, bigcrush, rabbit, alphabit, practrand or dieharder."
        ),
    ],
    subject: Annotated[
        str,
        typer.Argument(
            metavar="SCHEME|FILE|-", help="A name from `cipherassay list`, FILE.py:CLASS, a file, or standard input."
        ),
    ],
    size: Annotated[
        str | None,
        typer.Option(
            "--bytes",
            metavar="SIZE",
            help="How far practrand goes (1GiB), or what each test of rabbit and alphabit reads (1MiB). "
            "A file gives what it has.",
        ),
    ] = None,
    tests: Annotated[
        str | None, typer.Option("--test", metavar="N,N-N", help="Only these tests, in this order.")
    ] = None,
    keys: Annotated[int, typer.Option(metavar="N", min=1, help="Run under so many keys, and judge them together.")] = 1,
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    source: stream_options.Source = "",
    view: stream_options.View = "all",
    seed: stream_options.Seed = 0,
    journal_file: Annotated[
        Path | None,
        typer.Option("--journal", metavar="FILE", help="Keep each finished test here, and skip those already in it."),
    ] = None,
    cores: Annotated[int | None, typer.Option(metavar="N", min=1, help="Tests at a time. Default: all cores.")] = None,
    as_json: options.Json = False,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Run a battery of TestU01, PractRand or dieharder. Exit with status 1 if it fails.

    If a run on a scheme is killed, the same command resumes it.
    """
    from cipherassay import batteries
    from cipherassay.batteries import catalog, session
    from cipherassay.batteries.feeds import Input
    from cipherassay.batteries.journal import Journal
    from cipherassay.batteries.report import Report
    from cipherassay.batteries.runner import Runner
    from cipherassay.cli import battery_display
    from cipherassay.workflow.runner import usable_cores

    chosen = catalog.battery(name, None if size is None else parsing.size(size))
    selected = chosen.selected(None if tests is None else _numbers(tests))
    described: dict[str, Any]
    if file := _file(subject):
        for_schemes = {
            "--keys": keys > 1,
            "--key": key or key_file,
            "--nonce": nonce,
            "--source": source,
            "-p": parameters,
        }
        if given := [option for option, value in (for_schemes | {"--journal": journal_file}).items() if value]:
            raise BadInput(f"{given[0]} is for a scheme, not for a file or standard input")
        if subject == "-" and sys.stdin.isatty():
            raise BadInput("standard input is a terminal; pipe a generator into it")
        chosen = chosen if size else _fitted(chosen, file, view, len(selected))
        described = {"file": "standard input" if subject == "-" else subject, "view": view}
        program = batteries.program(chosen)
        with files.reading(file) as data, battery_display.progress(chosen, len(selected)) as progress:
            runs = Runner(chosen, program, Journal(), progress).on_input(Input(data, described["file"], view), selected)
    else:
        if keys > 1 and (key is not None or key_file is not None):
            raise BadInput("--keys draws its keys from --seed, so it cannot be combined with --key")
        scheme = options.open_scheme(subject, parameters, backend)
        streams = stream_options.keyed(scheme, key, key_file, nonce, source, view, seed)
        spec = f"{subject}[{','.join(parameters)}]" if parameters else subject
        first = streams(0)
        described = {
            "scheme": spec,
            "source": first.source,
            "view": view,
            "seed": None if first.key_number is None else seed,
        }
        program = batteries.program(chosen)
        path = journal_file or _own_journal(chosen, described)
        journal = Journal(path, functools.partial(session.describe, chosen, program, described, _command()))
        # A CUDA context belongs to one thread.
        cores = 1 if backend != "cpu" else cores or len(usable_cores())
        with battery_display.progress(chosen, keys * len(selected)) as progress:
            runs = Runner(chosen, program, journal, progress).on_streams(streams, range(keys), selected, cores)
        if journal_file is None:
            path.unlink(missing_ok=True)

    report = Report(chosen, runs)
    if as_json:
        origin = {"program": program.version, "stream": described | {"word_order": chosen.word_order}}
        print(json.dumps(origin | report.as_json(), indent=1))
    else:
        print(battery_display.text(report, described, program.version))
    if report.verdict == "fail":
        raise typer.Exit(1)


def _file(subject: str) -> Path | None:
    """A scheme's name wins over a file's; ./NAME is always the file."""
    name, _ = registry.split_spec(subject)
    if name.lower() in registry.builtins() or registry.source_file(name) or name.endswith((".py", ".so")):
        return None
    return Path(subject) if subject == "-" or Path(subject).exists() or re.search("[/.]", subject) else None


def _fitted(chosen: "Battery", file: Path, view: str, tests: int) -> "Battery":
    """A battery that takes a size, sized to what a file holds."""
    from cipherassay.streams import narrowing

    if not chosen.size or str(file) == "-" or not file.is_file():
        return chosen
    parts = 1 if chosen.program == "practrand" else tests + _SPARE_PARTS
    if (size := file.stat().st_size // narrowing(view) // parts) < chosen.least:
        needed = parsing.format_size(chosen.least * parts * narrowing(view))
        raise BadInput(f"{file} is too short: {chosen.name} needs at least {needed}")
    return chosen.sized(size)


def _numbers(text: str) -> list[int]:
    ranges = [re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", item.strip()) for item in text.split(",")]
    spans = [range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0) for match in ranges]
    if not all(spans):
        raise BadInput(f"{text!r} is not a list of tests; write it like 7 or 1-5,12")
    return [number for span in spans for number in span]


def _own_journal(chosen: "Battery", described: dict[str, Any]) -> Path:
    """Where a run keeps its finished tests until it is through."""
    return files.cache("journals") / f"{chosen.name}-{hashlib.sha256(repr(described).encode()).hexdigest()[:16]}.jsonl"


def _command() -> str:
    """The command line, less any key and the journal's place."""
    words = shlex.join(["cipherassay", *sys.argv[1:]])
    return re.sub(r"(--key|--key-file|--journal)[ =]('[^']*'|\S+)", r"\1 ...", words)
