"""The script behind every rule. It hands the job to the server of `warm.py` if the run has one, or else runs it here.

It starts for every job, so it imports nothing but the standard library until it has to.
"""

import os
import pickle
import socket
import sys
from pathlib import Path
from typing import Any


def described(snakemake: Any) -> dict[str, Any]:
    """The fields of `step.RuleJob`."""
    files = [*snakemake.input.items(), *snakemake.output.items()]
    return {
        "rule": snakemake.rule,
        "function": snakemake.params[0]["function"],
        "settings": dict(snakemake.wildcards.items()) | snakemake.params[0]["settings"],
        "files": {key: Path(value) if isinstance(value, str) else list(map(Path, value)) for key, value in files},
        "threads": snakemake.threads,
        "log": Path(snakemake.log[0]),
    }


def main(job: dict[str, Any]) -> None:
    with socket.socket(socket.AF_UNIX) as server:
        if (address := os.environ.pop("CIPHERASSAY_WARM", "")) and not server.connect_ex(address):
            socket.send_fds(server, [b"\0"], [sys.stderr.fileno()])
            server.sendall(pickle.dumps((job, Path.cwd(), dict(os.environ))))
            sys.exit((server.recv(1) or b"\1")[0])
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from analysis import step

    step.main(step.RuleJob(**job))


if __name__ == "__main__":
    main(described(globals()["snakemake"]))
