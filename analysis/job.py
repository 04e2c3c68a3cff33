"""The script behind every rule: it calls the function that the rule names in `params: call(...)`.

The function gets those of the rule's settings, named inputs, named outputs, wildcards and `threads` for which it has
a parameter; files come as `Path`. A topic's `judge` returns its rows, and its `draw` first gets the `Exhibits` to fill.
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
from cipherassay.report import ledger
from cipherassay.report.exhibits import Exhibits
from cipherassay.schemes.loaders import pulse
from cipherassay.support.locations import root
from cipherassay.workflow import FAILURE


def run(job: Any) -> None:
    call = job.params[0]
    module, _, name = call["function"].partition(":")
    function = getattr(importlib.import_module(module), name or module.rpartition(".")[2])
    files = {
        key: Path(value) if isinstance(value, str) else [Path(item) for item in value]
        for key, value in [*job.input.items(), *job.output.items()]
    }
    offered = {"threads": job.threads, **dict(job.wildcards.items())} | call["settings"] | files
    wanted = {key: value for key, value in offered.items() if key in inspect.signature(function).parameters}
    if job.rule == "judge":
        ledger.write(offered["part"], list(function(**wanted)))
    elif job.rule == "draw":
        with Exhibits(offered["manifest"]) as exhibits:
            function(exhibits, **wanted)
    else:
        function(**wanted)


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

        def fail(cause: str) -> int:
            print(FAILURE, *cause.splitlines(), f"(see {Path(job.log[0]).resolve()})", file=console, flush=True)
            return 2

        pulse.supervise(fail)
        try:
            run(job)
        except Exception as error:
            traceback.print_exc()
            sys.exit(fail(str(error) if isinstance(error, Error | OSError) else f"{type(error).__name__}: {error}"))
        print(cost())


if __name__ == "__main__":
    main(globals()["snakemake"])
