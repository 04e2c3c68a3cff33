"""The `cipherassay` command."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
import traceback
from typing import Annotated

import typer

from cipherassay.cli import commands
from cipherassay.errors import Error, InvalidTag
from cipherassay.support import files, terminal
from cipherassay.support.text import printable

NEGATIVE, TROUBLE = 1, 2
"""Exit statuses: a negative answer, and bad input or a missing tool."""

_may_fork = False

_HELP = """Re-run cryptography papers claim by claim, and put your own schemes through the same tests.

DKEMA and ESSENCE are objects of study. They must not protect data.

Exit status: 0 fine, 1 a negative answer (a wrong tag, a failed battery, a finding), 2 bad input or a missing tool.
"""


class BrokenPipeSafeStdout(io.TextIOWrapper):
    """Standard output whose reader may leave, as `head` does. The command goes on, so its status stays true."""

    def write(self, text: str, /) -> int:
        try:
            super().write(text)
            self.flush()
        except BrokenPipeError:
            files.discard_output(self)
        return len(text)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"cipherassay {metadata.version('cipherassay')}")
        raise typer.Exit


def _common_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Declare the options that stand before a command's name. Each does its work as it is read."""


def application() -> typer.Typer:
    app = typer.Typer(
        callback=_common_options,
        help=_HELP,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for entry in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{entry.name}").app)
    return app


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. Expected failures become one line on standard error."""
    global _may_fork
    _may_fork = arguments is None  # a program that calls this with arguments keeps its process to itself
    arguments = sys.argv[1:] if arguments is None else arguments
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as it is under nohup
            signal.signal(ending, lambda number, _: sys.exit(128 + number))  # so that partial files are removed
    if _may_fork:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # SciPy's threads would spin on the cores that workers need
        atexit.register(gc.freeze)  # a last collection would only delay the exit
    if _may_fork and sys.stdout:
        sys.stdout = BrokenPipeSafeStdout(sys.stdout.buffer, sys.stdout.encoding, sys.stdout.errors)
    try:
        return int(application()(arguments or ["--help"], prog_name="cipherassay", standalone_mode=False) or 0)
    except InvalidTag as error:
        return _fail(str(error), NEGATIVE)
    except Error as error:
        return _fail(str(error))
    except typer.TyperException as error:
        return _fail(error.format_message())
    except OSError as error:
        return _fail(
            f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error.strerror or error)
        )
    except MemoryError:
        return _fail("out of memory")
    except Exception as error:  # status 1 would read as a verdict
        print(printable(traceback.format_exc()), end="", file=sys.stderr)
        return _fail(f"this is a fault in cipherassay, not a result: {type(error).__name__}")


def supervise() -> None:
    """Continue in a child process, so that a crash or exit in a user's code can be reported. Call it before loading."""
    from cipherassay.schemes.loaders import pulse

    global _may_fork
    if _may_fork:
        _may_fork = False
        pulse.supervise(_fail)


def _fail(message: str, status: int = TROUBLE) -> int:
    terminal.say(message)
    return status
