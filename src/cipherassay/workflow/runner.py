"""Running Snakemake on behalf of `cipherassay reproduce`."""

import contextlib
import fcntl
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from cipherassay.backends import cpu
from cipherassay.errors import BadInput, Unavailable
from cipherassay.support import files, terminal
from cipherassay.support.locations import root
from cipherassay.workflow import FAILURE, settings

_STARTED = re.compile(r"(?:local)?rule (\w+):")
_FINISHED = re.compile(r"(\d+) of (\d+) steps")
_TOTAL = re.compile(r"total\s+(\d+)")


def run(config: settings.Config, out: Path, cores: int | None, extra: Sequence[str] = (), *, raw: bool = False) -> None:
    """Bring the outputs under `out` up to date. `extra` goes to Snakemake, and `raw` shows its own output."""
    state = out / ".snakemake"
    state.mkdir(parents=True, exist_ok=True)
    with _exclusive(state / "cipherassay.lock") as lock:
        given = state / f"cipherassay-{config['profile']}.yaml"
        settings.save(given, config)
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(root() / "Snakefile"), "--directory", str(out)]
        command += ["--configfile", str(given), "--cores", str(cores or cpu.cores())]
        command += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy", "--nocolor", *extra]
        if raw:
            if subprocess.run(command, pass_fds=[lock], check=False).returncode:
                raise Unavailable("the workflow failed")
        else:
            _run_with_progress(command, lock, out / "logs" / config["profile"] / "snakemake.log")


@contextlib.contextmanager
def _exclusive(path: Path) -> Iterator[int]:
    """Stands in for Snakemake's lock, which outlives a killed run. This one ends with the processes that hold it."""
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"another run is at work in {path.parents[1]}") from None
        yield lock.fileno()


def _run_with_progress(command: list[str], lock: int, log: Path) -> None:
    console, lines = terminal.console(stderr=True), []
    with (
        terminal.progress("Reproducing") as show,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            pass_fds=[lock],
        ) as process,
    ):
        rule, done, total = "planning", 0, 0
        try:
            for line in process.stdout or ():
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
        except BaseException:
            process.terminate()
            raise
    files.write(log, "".join(lines))
    if process.returncode:
        causes = (line.partition(FAILURE)[2].strip() for line in lines if FAILURE in line)
        raise Unavailable(next(causes, f"the workflow failed; see {log}"))
