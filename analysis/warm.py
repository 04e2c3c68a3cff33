"""Runs jobs as forks of one process that has loaded the large libraries, which would cost each job about a second.

`cipherassay reproduce` starts it with a listening socket as standard input. `job.py` sends it a job and waits for one
byte, the exit status. Each job still has a process of its own, and loads the papers' code afresh.
"""

import gc
import importlib
import os
import pickle
import signal
import socket

from analysis import step

LIBRARIES = (
    "pandas",
    "scipy.special",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
)


def next_job() -> step.RuleJob:
    """Returns only in a new process, which has the folder, the environment and the standard error of a job."""
    with socket.socket(fileno=os.dup(0)) as listener, open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            client, _ = listener.accept()
            if not os.fork():
                break
            client.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with client, client.makefile("rb") as request:
        if worker := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
            client.sendall(bytes([status if status >= 0 else 128 - status]))
            os._exit(0)
        _, [stderr], *_ = socket.recv_fds(client, 1, 1)
        job, folder, environment = pickle.load(request)
    os.dup2(stderr, 2)
    os.close(stderr)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    return step.RuleJob(**job)


if __name__ == "__main__":
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    step.main(next_job())
