"""One job of the workflow: it calls the function that the rule names in `params: call(...)`.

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
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.errors import Error
from cipherassay.report import claims, ledger, verdicts
from cipherassay.report.exhibits import Exhibits
from cipherassay.schemes.loaders import pulse
from cipherassay.workflow import FAILURE


@dataclass(frozen=True)
class RuleJob:
    rule: str
    function: str
    settings: dict[str, Any]
    files: dict[str, Any]
    threads: int
    log: Path


def run(job: RuleJob) -> None:
    module, _, name = job.function.partition(":")
    function = getattr(importlib.import_module(module), name or module.rpartition(".")[2])
    offered: dict[str, Any] = {"threads": job.threads} | job.settings | job.files
    wanted = {key: value for key, value in offered.items() if key in inspect.signature(function).parameters}
    if job.rule == "judge":
        ledger.write(offered["part"], list(function(**wanted)))
    elif job.rule == "draw":
        if offered["style_file"]:
            from cipherassay.report import style_file

            style_file.apply(Path(offered["style_file"]))
        with _exhibits(offered) as exhibits:
            function(exhibits, **wanted)
    else:
        function(**wanted)


def _exhibits(offered: dict[str, Any]) -> Exhibits:
    """For single claims, only the exhibits that their rows name are saved, since saving is most of the work."""
    for other in offered["manifest"].parent.glob(f"{offered['topic']}.*json"):
        other.unlink()  # whole runs and single claims share the figures, so the other kind must draw again
    if not offered["chosen"]:
        return Exhibits(offered["manifest"])
    paper = claims.load(offered["paper"])
    rows = ledger.read(offered["judged"][0])
    names = {row.artifact for row in rows for key in offered["chosen"] if verdicts.bears_on(paper, paper[key], row)}
    return _Some(offered["manifest"], names)


class _Some(Exhibits):
    def __init__(self, manifest: Path, names: set[str]) -> None:
        super().__init__(manifest)
        self._wanted = names

    def add(self, name: str, *content: Any, **details: Any) -> None:
        if name in self._wanted:
            super().add(name, *content, **details)


def cost() -> str:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return f"Done in {seconds:.1f} s of CPU time, and at most {max(usage.ru_maxrss for usage in usages) >> 10} MiB."


def main(job: RuleJob) -> None:
    gc.set_threshold(200_000)  # imports and figures make many objects that last, and scanning them is wasted
    os.environ["CIPHERASSAY_THREADS"] = str(job.threads)
    with job.log.open("w", buffering=1) as log, os.fdopen(os.dup(2), "w") as console:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)

        def fail(cause: str) -> int:
            print(FAILURE, *cause.splitlines(), f"(see {job.log.resolve()})", file=console, flush=True)
            return 2

        pulse.supervise(fail)
        try:
            run(job)
        except Exception as error:
            traceback.print_exc()
            sys.exit(fail(str(error) if isinstance(error, Error | OSError) else f"{type(error).__name__}: {error}"))
        print(cost())
