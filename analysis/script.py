"""Connects a script to the Snakemake rule that names it. A script ends with `script.run(measure)`."""

import gc
import inspect
import os
import resource
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from cipherassay.errors import Error
from cipherassay.schemes.loaders import pulse
from cipherassay.workflow import FAILURE

Returned = TypeVar("Returned")

if hasattr(sys.modules["__main__"], "snakemake"):
    gc.set_threshold(200_000)  # imports and figures make many objects that last, and scanning them is wasted


def run(function: Callable[..., None]) -> None:
    """Call `function` with those of the rule's settings, named files, wildcards and `threads` that it takes.

    Its output goes to the rule's log. A failure, or a scheme that crashes, is reported in one line, with status 2.
    """
    job = sys.modules["__main__"].snakemake
    offered = {"threads": job.threads, **job.wildcards, **job.params[0], **paths({**job.input, **job.output})}
    os.environ["CIPHERASSAY_THREADS"] = str(job.threads)
    gc.freeze()
    with Path(job.log[0]).open("w", buffering=1) as log, os.fdopen(os.dup(2), "w") as console:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)

        def fail(cause: str) -> int:
            print(FAILURE, *cause.splitlines(), f"(see {Path(log.name).resolve()})", file=console, flush=True)
            return 2

        pulse.supervise(fail)
        try:
            call(function, offered)
        except Exception as error:
            traceback.print_exc()
            sys.exit(fail(str(error) if isinstance(error, Error | OSError) else f"{type(error).__name__}: {error}"))
        print(_cost())
    gc.freeze()


def call(function: Callable[..., Returned], offered: Mapping[str, Any]) -> Returned:
    """Call `function` with the offered values for which it has a parameter."""
    wanted = inspect.signature(function).parameters
    return function(**{name: value for name, value in offered.items() if name in wanted})


def paths(files: Mapping[str, str | list[str]]) -> dict[str, Path | list[Path]]:
    """Turn each name of a file, or list of them, into `Path`s."""
    return {name: Path(file) if isinstance(file, str) else list(map(Path, file)) for name, file in files.items()}


def _cost() -> str:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return f"Done in {seconds:.1f} s of CPU time, and at most {max(usage.ru_maxrss for usage in usages) >> 10} MiB."
