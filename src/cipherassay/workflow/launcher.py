"""Snakemake's own command, but over a second quicker to start and end. `runner` runs this module as a program."""

import gc
import threading


def main() -> None:
    gc.set_threshold(200_000)  # collections would take a quarter of the time that its imports do
    from snakemake import cli

    try:
        cli.main()
    finally:
        gc.freeze()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):  # the scheduler leaves one running, and Python would wait for it
                thread.cancel()


if __name__ == "__main__":
    main()
