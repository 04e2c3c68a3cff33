"""Runs batteries of randomness tests on a scheme, a file or a generator."""

import contextlib
import functools
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from numpy.typing import DTypeLike

from cipherassay.checks.batteries import catalog, runs
from cipherassay.checks.batteries.battery import LOOK_AHEAD, Battery, Examined
from cipherassay.checks.batteries.mishaps import CaptureMishaps
from cipherassay.checks.batteries.nist.parameters import MOST_SEQUENCES
from cipherassay.checks.round_trip import RoundTrip
from cipherassay.engine.journal import Journal
from cipherassay.engine.options import Cores, Positive, Seed, validated, whole
from cipherassay.engine.result import FAIL, INCOMPLETE, Result
from cipherassay.engine.runner import PATIENCE, Runner
from cipherassay.engine.subjects import CaptureSubject, SchemeSubject
from cipherassay.errors import BadInput, Unavailable
from cipherassay.inputs import streams
from cipherassay.inputs.captures import capture, seeded
from cipherassay.inputs.captures.decoded import Format
from cipherassay.interface import Scheme
from cipherassay.report.report import Report
from cipherassay.schemes.spec import Spec
from cipherassay.support import parsing
from cipherassay.support.cores import threads
from cipherassay.support.text import listed

MOST_KEYS, MOST_FOR_ALL = 100_000, 1 << 50
BUDGET = 1 << 30
"""What each battery of `all` may read under one key, unless the user says otherwise."""
_LONGEST_NAME = 4096
_BRIEF_SECONDS = 1.5  # less work does not repay starting workers
_LONG_BYTES = 10**8  # a battery that reads more will want all the workers, so they start at once


@validated
def battery(
    name: str,
    source: Any,
    *,
    format: str = "auto",
    column: str | int | None = None,
    dtype: DTypeLike | None = None,
    size: int | str | None = None,
    tests: Iterable[int] = (),
    sequences: Annotated[int | None, whole(1, MOST_SEQUENCES)] = None,
    length: int | None = None,
    parameters: Mapping[str, int] | None = None,
    keys: Annotated[int, whole(1, MOST_KEYS)] = 1,
    key: bytes | None = None,
    nonce: bytes | None = None,
    stream: str = "",
    view: str = "all",
    seed: Seed = 0,
    cores: Cores = None,
    timeout: Positive = PATIENCE,
    journal: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    command: str = "",
) -> Report:
    """Run the battery `name`, such as "nist", or "all" that fit, and return a `Report`.

    `source` is a scheme or its name, a path, an open file, bytes, an array, a generator of NumPy or `random`, a
    function like `os.urandom`, or any iterable of bytes, arrays or numbers. A function whose parameter is called `seed`
    may return any of these, and is tested on `keys` seeds from `seed` on. The options are those of the command, where
    `size` is `--bytes`, `parameters` is `--set` and `stream` is `--source`. A journal records the `command`.
    """
    if not isinstance(name, str):
        raise BadInput(f'the first argument names the battery, such as "nist", but it is {type(name).__name__}')
    everything, limit = name.lower() == "all", None if size is None else parsing.size(str(size))
    chosen, source, cores = tuple(tests), _recognised(source, format), cores or threads()
    if everything and chosen:
        raise BadInput("--test needs one battery, since each numbers its own tests")
    if everything and not 0 <= (limit or 0) <= MOST_FOR_ALL:
        raise BadInput(f"--bytes must be from 0 to {parsing.format_size(MOST_FOR_ALL)}")
    if isinstance(source, Spec):
        unfit = {"--format": format != "auto", "--column": column is not None, "--dtype": dtype is not None}
        _refuse(unfit, f"a file, and there is none called {source}")
        if keys > 1 and key is not None:
            raise BadInput("--keys draws its keys from --seed, so it cannot be combined with --key")
        cores = cores if source.backend == "cpu" else 1  # each worker would take its own share of the GPU's memory
    else:
        of_seeds = seeded.takes_a_seed(source, keys)
        unfit = {"--key": key is not None, "--keys": keys > 1 and not of_seeds, "--nonce": bool(nonce)}
        _refuse(unfit | {"--source": stream, "--journal": journal}, "a scheme, not for captured bits")
    options: dict[str, Any] = {"keys": keys, "key": key, "nonce": nonce, "source": stream.lower(), "view": view}
    named = catalog.BATTERIES.values() if everything else [catalog.battery(name, limit)]
    plain = [replace(each, **options, chosen=chosen, cores=cores, strict=True) for each in named]
    settings = dict(parameters or {}) | ({} if length is None else {"length": length})
    suite = [each.tuned(sequences, settings) for each in plain]
    if (sequences or settings) and suite[0] is plain[0] and not everything:
        raise BadInput(f"--sequences, --length and --set are for nist, not for {name}")
    if journal and not any(each.journals for each in suite):
        raise BadInput(f"{name} keeps no journal, since its steps take only moments")

    with contextlib.ExitStack() as stack:
        cores = min(each.useful_cores for each in suite)
        runner = stack.enter_context(Runner(seed=seed, cores=cores, timeout=timeout, resume=not journal))
        if isinstance(source, Spec) and len(suite[0].selected) > 1 and suite[0].need() * keys > _LONG_BYTES:
            runner.start(catalog.__name__, *suite[0].imports)
        from cipherassay.report.layouts.battery import BatteryLayout  # it loads SciPy while any workers start

        if out is not None:
            BatteryLayout().claim(Path(out), [Path(each) for each in (source, journal) if isinstance(each, str | Path)])
        subject: Examined
        if isinstance(source, Spec):
            [subject] = runner.examine([source])
            used = stream.lower() or streams.usual_source(subject)
            origin = {"scheme": str(source), "source": used, "view": view, "seed": seed if key is None else None}
        else:
            wanted, called = Format.named(format).reading(column, dtype), ""
            if of_seeds:
                seeds, called = range(seed, seed + keys), f"the function {getattr(source, '__name__', '')}".strip()
                leader, source = seeded.joined(source, seeds, wanted, suite[0].over_seeds)
                suite = [leader, *(replace(each, keys=1) for each in suite[1:])]
            captured = stack.enter_context(capture.opened(source, wanted, view, called))
            subject = _held(captured, None if everything else suite[0], limit, not isinstance(source, Path))
            origin = {"file": captured.name, "view": view, "format": captured.form}
            origin |= {"seeds": keys} if of_seeds else {}
        suite, left_out = _fitting(suite, subject, limit) if everything else (suite, [])
        suite = [each.fitted(subject) if isinstance(subject, CaptureSubject) else each for each in suite]
        suite = [each if each.version else each.installed() for each in suite]
        if journal:
            suite = _journalled(suite, Path(journal), source, runner, origin, command)
        results = _run(runner, suite, subject)
    skipped = [f"all but test{'s' if len(chosen) > 1 else ''} {listed(map(str, chosen), 12)}"] if chosen else []
    report = Report(BatteryLayout(origin, everything), [subject], [*results, *left_out], seed, runner.notes, skipped)
    failed = any(each.verdict == FAIL for each in results if each.check != CaptureMishaps.name)
    if isinstance(subject, CaptureSubject) and subject.capture.copy and not failed:
        raise subject.capture.repetition(subject.capture.copy)
    if out is not None:
        report.write(out)
    return report


def file_named(subject: str, format: str) -> Path | None:
    """Return the file that a text names. A scheme's name wins unless a format is given, and ./NAME is always a file."""
    path, spec = Path(subject), Spec(subject)
    exists = os.path.exists(subject)  # noqa: PTH110 (pathlib raises for a name that is too long)
    if (spec.builtin or spec.path) and not (exists and format != "auto"):
        return None
    return path if subject == "-" or exists or re.search("[/.]", subject) else None


def _recognised(source: Any, format: str) -> Any:
    """Turn a scheme into a `Spec`, and a file's name into a `Path`. Anything else is data."""
    if isinstance(source, str) and len(source) > _LONGEST_NAME:
        raise BadInput("the source is too long to name a scheme or a file; to test the text, pass source.encode()")
    if isinstance(source, str | os.PathLike):
        text = os.fsdecode(source)
        source = file_named(text, format) or text if isinstance(source, str) or Spec(text).path else Path(text)
    is_scheme = isinstance(source, str | Scheme) or (isinstance(source, type) and issubclass(source, Scheme))
    return Spec(source) if is_scheme else source


def _refuse(given: Mapping[str, object], purpose: str) -> None:
    if options := [option for option, value in given.items() if value]:
        raise BadInput(f"{options[0]} is for {purpose}")


def _held(captured: capture.Capture, only: Battery | None, limit: int | None, generated: bool) -> CaptureSubject:
    """Make a capture a subject. Read ahead as far as the `only` battery needs, or else all that several will share."""
    if only:
        captured.hold(only.look_ahead)
        available = captured.size if captured.ended else None
    else:
        captured.hold(min(capture.MOST_HELD, LOOK_AHEAD if limit is None else limit))
        captured.stop()
        available = captured.size if limit is None else min(captured.size, limit)
    return CaptureSubject(name=captured.name, capture=captured, available=available, generated=generated)


def _fitting(suite: Sequence[Battery], subject: Examined, limit: int | None) -> tuple[list[Battery], list[Result]]:
    """Return the batteries of `all` that can run, and a row with the reason for each of the others."""
    fitting, left_out, budget = [], [], BUDGET if limit is None else limit
    for each in suite:
        if isinstance(subject, CaptureSubject):
            fits, lack = each.shortest() <= (subject.available or 0), f"needs {parsing.format_size(each.shortest())}"
        else:
            each = each.within(budget)
            fits = each.need() <= budget
            lack = f"reads {parsing.format_size(each.need())}; run it by name, or raise --bytes"
        reasons = [] if fits else [lack]
        try:
            each = each.installed() if fits or each.optional else each  # fetch no program that would not run
        except Unavailable as missing:
            reasons.append(str(missing))
        if reasons:
            verdict = INCOMPLETE if fits and not each.optional else ""
            left_out.append(Result(each.name, left_out="; and ".join(reasons), verdict=verdict, scheme=subject.name))
        else:
            fitting.append(each)
    if not fitting:
        raise BadInput(f"no battery can be run: {left_out[0].check} {left_out[0].left_out}")
    return fitting, left_out


def _journalled(
    suite: Sequence[Battery], path: Path, spec: Spec, runner: Runner, origin: dict[str, Any], command: str
) -> list[Battery]:
    """Give each battery the user's journal, to reuse and to add to."""
    runs.read(Journal(path))
    path.open("a").close()  # a missing folder should not cost a finished test
    sources = "" if spec.builtin else runner.ask([(type(None), lambda _: runs.sources_of(spec))])[0]
    return [
        replace(each, journal=Journal(path, functools.partial(runs.session, each, origin, command)), sources=sources)
        if each.journals
        else each
        for each in suite
    ]


def _run(runner: Runner, suite: list[Battery], subject: Examined) -> list[Result]:
    title = suite[0].title if len(suite) == 1 else "Batteries"
    if isinstance(subject, SchemeSubject) and not subject.spec.builtin:
        return runner.run([RoundTrip(), *suite], [subject], title)
    demands = [each.demand(subject) for each in suite]
    brief = sum(each.seconds * each.units for each in demands) < _BRIEF_SECONDS
    mishaps = [CaptureMishaps()] if isinstance(subject, CaptureSubject) else []
    return runner.run([*mishaps, *(replace(each, local=brief) for each in suite)], [subject], title)
