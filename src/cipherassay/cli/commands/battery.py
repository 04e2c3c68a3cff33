import functools
import hashlib
import json
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherassay.cli import NEGATIVE, options, stream_options
from cipherassay.errors import BadInput
from cipherassay.support import files, parsing

if TYPE_CHECKING:
    from cipherassay.checks.batteries.catalog import Battery
    from cipherassay.checks.batteries.program import Program
    from cipherassay.checks.batteries.report import Report
    from cipherassay.inputs.streams import Stream

app = typer.Typer()

_SPARE_PARTS = 4  # room in a file for repeats

Name = Annotated[
    str,
    typer.Argument(metavar="BATTERY", help="smallcrush, crush, bigcrush, rabbit, alphabit, practrand or dieharder."),
]
Subject = Annotated[
    str,
    typer.Argument(metavar="SCHEME|FILE|-", help="A name from `cipherassay list`, FILE.py:CLASS, a file or a pipe."),
]
Size = Annotated[
    str | None,
    typer.Option(
        "--bytes",
        metavar="SIZE",
        help="How far practrand goes (1GiB), or what each test of rabbit and alphabit reads (1MiB). "
        "For a file, by default all that it has.",
    ),
]
Tests = Annotated[str | None, typer.Option("--test", metavar="N,N-N", help="Only these tests, in this order.")]
Keys = Annotated[int, typer.Option(metavar="N", min=1, help="Run under so many keys, and judge them together.")]
JournalFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Keep each finished test here, and skip those already in it.")
]
Cores = Annotated[int | None, typer.Option(metavar="N", min=1, help="Tests at a time. By default, one on each core.")]


@app.command()
def battery(
    name: Name,
    subject: Subject,
    size: Size = None,
    tests: Tests = None,
    keys: Keys = 1,
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    source: stream_options.Source = "",
    view: stream_options.View = "all",
    seed: stream_options.Seed = 0,
    journal: JournalFile = None,
    cores: Cores = None,
    as_json: options.Json = False,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Run a battery of TestU01, PractRand or dieharder. Exit with status 1 if it fails.

    If a run on a scheme is killed, the same command resumes it.
    """
    from cipherassay.backends import cpu
    from cipherassay.checks import batteries
    from cipherassay.checks.batteries import catalog
    from cipherassay.cli import battery_display

    chosen = catalog.battery(name, None if size is None else parsing.size(size))
    selected = chosen.selected(None if tests is None else _numbers(tests))
    cores, key_given = cores or cpu.cores(), key is not None or key_file is not None
    described: dict[str, Any]
    if file := _file(subject):
        unfit = {"--key": key_given, "--keys": keys > 1, "--nonce": nonce, "--source": source, "--journal": journal}
        for option in (option for option, value in (unfit | {"-p": parameters}).items() if value):
            raise BadInput(f"{option} is for a scheme, not for a file or standard input")
        if subject != "-":
            file.stat()  # name a missing file before anything is built
        chosen = chosen if size else _fitted(chosen, file, view, len(selected))
        described = {"file": "standard input" if subject == "-" else subject, "view": view}
        run = functools.partial(_on_file, file)
    else:
        if keys > 1 and key_given:
            raise BadInput("--keys draws its keys from --seed, so it cannot be combined with --key")
        scheme = options.open_scheme(subject, parameters, backend)
        streams = stream_options.keyed(scheme, key, key_file, nonce, source, view, seed)
        spec = f"{subject}[{','.join(parameters)}]" if parameters else subject
        described = {"scheme": spec, "source": streams(0).source, "view": view, "seed": None if key_given else seed}
        workers = cores if backend == "cpu" else 1  # a CUDA context belongs to one thread
        run = functools.partial(_on_scheme, streams, keys, workers, journal)

    program = batteries.program(chosen, multithreaded=cores > keys)
    report = run(chosen, selected, program, described)
    if as_json:
        origin = {"program": program.version, "stream": described | {"word_order": chosen.word_order}}
        print(json.dumps(origin | report.as_json(), indent=1))
    else:
        print(battery_display.text(report, described, program.version))
    if report.verdict == "fail":
        raise typer.Exit(NEGATIVE)


def _on_file(
    file: Path, chosen: "Battery", tests: list[int], program: "Program", described: dict[str, Any]
) -> "Report":
    from cipherassay.checks.batteries import Journal, Report, Runner
    from cipherassay.checks.batteries.feeds import Input
    from cipherassay.cli import battery_display

    with files.reading(file) as data:
        if data.isatty():
            raise BadInput(f"{described['file']} is a terminal; pipe a generator into the command")
        source = Input(data, described["file"], described["view"])
        with battery_display.progress(chosen, len(tests)) as progress:
            return Report(chosen, Runner(chosen, program, Journal(), progress).on_input(source, tests))


def _on_scheme(
    streams: Callable[[int], "Stream"],
    keys: int,
    cores: int,
    kept: Path | None,
    chosen: "Battery",
    tests: list[int],
    program: "Program",
    described: dict[str, Any],
) -> "Report":
    from cipherassay.checks.batteries import Journal, Report, Runner, session
    from cipherassay.cli import battery_display

    # With no journal of the user's, finished tests wait in the cache until the same request is through.
    request = hashlib.sha256(repr((chosen, tests, keys, described)).encode()).hexdigest()
    path = kept or files.cache("journals") / f"{chosen.name}-{request[:16]}.jsonl"
    if kept:
        kept.open("a").close()  # a missing folder should not cost a finished test
    journal = Journal(path, functools.partial(session.describe, chosen, program, described, _command()))
    with battery_display.progress(chosen, keys * len(tests)) as progress:
        runs = Runner(chosen, program, journal, progress).on_streams(streams, range(keys), tests, cores)
    if kept is None:
        path.unlink(missing_ok=True)
    return Report(chosen, runs)


def _file(subject: str) -> Path | None:
    """A scheme's name wins over a file's; ./NAME is always the file."""
    from cipherassay.schemes.spec import Spec

    if Spec(subject).builtin or Spec(subject).path:
        return None
    return Path(subject) if subject == "-" or Path(subject).is_file() or re.search("[/.]", subject) else None


def _fitted(chosen: "Battery", file: Path, view: str, tests: int) -> "Battery":
    """A battery that takes a size, sized to what a file holds."""
    from cipherassay.inputs.streams import narrowing

    if not chosen.size or str(file) == "-" or not file.is_file():
        return chosen
    parts = narrowing(view) * (1 if chosen.program == "practrand" else tests + _SPARE_PARTS)
    if (size := file.stat().st_size // parts) < chosen.least:
        raise BadInput(f"{file} is too short: {chosen.name} needs {parsing.format_size(chosen.least * parts)}")
    return chosen.sized(size)


def _numbers(text: str) -> list[int]:
    ranges = [re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", item.strip()) for item in text.split(",")]
    spans = [range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0) for match in ranges]
    if not all(spans):
        raise BadInput(f"{text!r} is not a list of tests; write it like 7 or 1-5,12")
    return [number for span in spans for number in span]


def _command() -> str:
    """The command line, less any key and the journal's place."""
    words = shlex.join(["cipherassay", *(part for word in sys.argv[1:] for part in _option_and_value(word))])
    return re.sub(r"(--key|--key-file|--journal) ('[^']*'|\S+)", r"\1 ...", words)


def _option_and_value(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]
