"""The script behind every rule: it calls the function that the rule names in `params: call(...)`.

The function gets the rule's settings, named inputs and named outputs as keyword arguments, files as `Path`. It also
gets `threads` and the wildcards, if it has parameters of those names.
"""

import gc
import importlib
import inspect
import os
import resource
import sys
import traceback
from pathlib import Path
from typing import Any

from cipherassay.errors import Error
from cipherassay.support.locations import root
from cipherassay.workflow import FAILURE


def run(job: Any) -> None:
    call = job.params[0]
    module, _, name = call["function"].partition(":")
    function = getattr(importlib.import_module(module), name)
    files = {
        key: Path(value) if isinstance(value, str) else [Path(item) for item in value]
        for key, value in [*job.input.items(), *job.output.items()]
    }
    offered = {"threads": job.threads, **dict(job.wildcards.items())}
    wanted = {key: value for key, value in offered.items() if key in inspect.signature(function).parameters}
    function(**(wanted | call["settings"] | files))


def cost() -> str:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return f"Done in {seconds:.1f} s of CPU time, and at most {max(usage.ru_maxrss for usage in usages) >> 10} MiB."


def main(job: Any) -> None:
    gc.set_threshold(200_000)  # imports and figures make many objects that last, and scanning them is wasted
    sys.path.insert(0, str(root()))
    os.environ["CIPHERASSAY_THREADS"] = str(job.threads)
    with Path(job.log[0]).open("w", buffering=1) as log, os.fdopen(os.dup(2), "w") as console:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            run(job)
        except Exception as error:
            cause = str(error) if isinstance(error, Error | OSError) else f"{type(error).__name__}: {error}"
            print(FAILURE, *cause.splitlines(), f"(see {Path(job.log[0]).resolve()})", file=console, flush=True)
            traceback.print_exc()
            sys.exit(2)
        print(cost())


if __name__ == "__main__":
    main(globals()["snakemake"])
