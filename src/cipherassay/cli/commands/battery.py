import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.errors import BadInput
from cipherassay.support import parsing, terminal

app = typer.Typer()

Name = Annotated[
    str,
    typer.Argument(
        metavar="BATTERY",
        help="quick, nist, smallcrush, crush, bigcrush, rabbit, alphabit, practrand, dieharder, or all.",
    ),
]
Subject = Annotated[
    str,
    typer.Argument(
        metavar="SCHEME|FILE|-", help="A name from `cipherassay list`, FILE.py:CLASS, a C folder, a file or a pipe."
    ),
]
FormatName = Annotated[
    str,
    typer.Option(
        "--format",
        metavar="NAME",
        help="How to read a file: auto; raw (as it is); bytes (unpacked, then raw); bits, hex, base64, dieharder or "
        "npy; uintN or intN (integers of N bits); float, or float:N (their top N bits); range:LOW-HIGH.",
    ),
]
Column = Annotated[
    str | None,
    typer.Option(metavar="NAME|NUMBER", help="A table's column of data, counted from 1; a span such as 2-17; or all."),
]
ItemType = Annotated[
    str | None, typer.Option("--dtype", metavar="TYPE", help="Read a binary file as an array of this NumPy type.")
]
Size = Annotated[
    str | None,
    typer.Option(
        "--bytes",
        metavar="SIZE",
        help="How far quick (128MiB) and practrand (1GiB) go, what each test of rabbit and alphabit reads (1MiB), "
        "what nist reads, or what each battery of all may read (1GiB). For a file, by default all that it has.",
    ),
]
Tests = Annotated[str | None, typer.Option("--test", metavar="N,N-N", help="Only these tests, in this order.")]
Sequences = Annotated[
    str | None, typer.Option(metavar="N", help="nist's sequences: 100 for a scheme, all for a file. At most 100,000.")
]
Length = Annotated[str | None, typer.Option(metavar="BITS", help="Of each of nist's sequences: 1e6. At most 1e8.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="TEST=BITS",
        help="The block length of one of nist's tests: block-frequency (128), non-overlapping-template (9), "
        "overlapping-template (9), approximate-entropy (10), serial (16) or linear-complexity (500).",
    ),
]
Keys = Annotated[int, typer.Option(metavar="N", help="Run under so many keys, up to 100,000, and judge them together.")]
JournalFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Keep each finished test here, and skip those already in it.")
]
Cores = Annotated[int | None, typer.Option(metavar="N", help="Tests at a time. By default, one on each core.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write every statistic here as CSV, LaTeX and a page.")]


@app.command()
def battery(
    name: Name,
    subject: Subject,
    format_name: FormatName = "auto",
    column: Column = None,
    dtype: ItemType = None,
    size: Size = None,
    tests: Tests = None,
    sequences: Sequences = None,
    length: Length = None,
    settings: Settings = None,
    keys: Keys = 1,
    key: options.Key = None,
    key_file: options.KeyFile = None,
    nonce: options.Nonce = None,
    source: options.Source = "",
    view: options.View = "all",
    seed: options.StreamSeed = 0,
    journal: JournalFile = None,
    cores: Cores = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one call of a scheme: 120.")] = 120.0,
    out: Out = None,
    as_json: options.Json = False,
    parameters: options.Parameters = None,
    backend: options.Backend = "cpu",
) -> None:
    """Test a file, a pipe or a scheme with NIST SP 800-22, TestU01, PractRand or dieharder.

    The status is 1 if it fails. If a long run on a scheme is killed, the same command resumes it.
    """
    from cipherassay.api import battery as api

    if (file := api.file_named(subject, format_name)) and parameters:
        raise BadInput("-p is for a scheme, not for captured bits")
    report = api.battery(
        name,
        file or options.spec(subject, parameters, backend),
        format=format_name,
        column=column,
        dtype=dtype,
        size=size,
        tests=() if tests is None else _numbers(tests),
        sequences=None if sequences is None else parsing.count(sequences),
        length=None if length is None else parsing.count(length),
        parameters={test: parsing.count(bits) for test, bits in map(parsing.assignment, settings or ())},
        keys=keys,
        **options.read_optional(key, key_file, nonce),
        stream=source,
        view=view,
        seed=seed,
        cores=cores,
        timeout=timeout,
        journal=journal,
        out=out,
        command=_command(),
    )
    if out:
        terminal.say(f"wrote {out / 'index.html'}, with the tables and plots beside it")
    options.finish(report, as_json)


def _numbers(text: str) -> tuple[int, ...]:
    ranges = [re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", item.strip()) for item in text.split(",")]
    spans = [range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0) for match in ranges]
    if not all(spans):
        raise BadInput(f"{text!r} is not a list of tests; write it like 7 or 1-5,12")
    return tuple(number for span in spans for number in span)


def _command() -> str:
    """Return the command line, with any key and the journal's path hidden."""
    words = shlex.join(["cipherassay", *(part for word in sys.argv[1:] for part in _option_and_value(word))])
    return re.sub(r"(--key|--key-file|--journal) ('[^']*'|\S+)", r"\1 ...", words)


def _option_and_value(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]
