"""Running Snakemake on behalf of `cipherassay reproduce`."""

import functools
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, cast

import filelock

from cipherassay.backends import cpu
from cipherassay.errors import BadInput, Unavailable
from cipherassay.support import files, terminal
from cipherassay.support.locations import root
from cipherassay.workflow import FAILURE, launcher, settings
from cipherassay.workflow.processes import process_group

_STARTED = re.compile(r"(?:local)?rule (\w+):")
_FINISHED = re.compile(r"(\d+) of (\d+) steps")
_TOTAL = re.compile(r"total\s+(\d+)")
_SYSTEM_ERROR = re.compile(r"\[Errno \d+\] (.*)")

_GRACE = 5  # seconds in which Snakemake can cancel a cluster's jobs
_LOCK_PATIENCE = 1  # seconds; a run that was just killed needs a moment to let go


def run(config: settings.Config, out: Path, cores: int | None, extra: Sequence[str] = ()) -> None:
    """Bring the outputs under `out` up to date. `extra` options go to Snakemake, whose own output is then shown."""
    files.cache("workflow")  # Snakemake and Matplotlib keep their caches beside it, and fail far less clearly
    given = out / ".snakemake" / f"cipherassay-{config['profile']}.yaml"
    command = [sys.executable, "-m", launcher.__name__, "--snakefile", str(root() / "Snakefile")]
    command += ["--directory", str(out), "--configfile", str(given), "--cores", str(cores or cpu.cores())]
    command += ["--rerun-triggers", "mtime", "params", "input"]  # a hash in `params` stands in for a script's date
    command += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy", "--nocolor", *extra]
    submits = any(option.startswith(("--profile", "--executor")) for option in extra)
    try:
        lock = filelock.FileLock(given.with_name("cipherassay.lock"))  # Snakemake's own lock outlives a killed run
        held = lock.acquire(_LOCK_PATIENCE)
    except filelock.Timeout:
        raise BadInput(f"another run is at work in {out}") from None
    with held, process_group(_GRACE if submits else 0) as members:
        settings.save(given, config)
        start = functools.partial(subprocess.Popen, command, stdin=subprocess.DEVNULL, process_group=members)
        if not extra:
            process = start(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
            _follow(process, out / "logs" / config["profile"] / "snakemake.log")
        elif start().wait():
            raise Unavailable("the workflow failed")


def _follow(process: "subprocess.Popen[Any]", log: Path) -> None:
    """Show Snakemake's progress until it ends, and name the cause if it fails."""
    console, lines = terminal.console(stderr=True), []
    with terminal.progress("Reproducing") as show, cast("IO[str]", process.stdout) as output:
        rule, done, total = "planning", 0, 0
        for line in output:
            lines.append(line)
            if counted := _TOTAL.match(line):
                total = int(counted[1])
            elif finished := _FINISHED.match(line):
                done = int(finished[1])
            elif (started := _STARTED.match(line)) and started[1] != "all":
                rule = started[1]
                if not console.is_terminal:
                    console.print(f"[{done}/{total}] {started[1]}")
            show(done / (total or 1), rule)
    files.write(log, "".join(lines))
    if process.wait():
        causes = [line.partition(FAILURE)[2].strip() for line in lines if FAILURE in line]
        causes += [f"{refusal[1]} (see {log})" for line in lines if (refusal := _SYSTEM_ERROR.search(line))]
        raise Unavailable(causes[0] if causes else f"the workflow failed; see {log}")
