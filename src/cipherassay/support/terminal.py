"""Prints messages, tables and progress on the terminal. Text is never read as markup."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from cipherassay.support.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Column, Table

_FIRST_SECONDS, _LATER_SECONDS = 5, 15  # between lines of progress


def say(text: str) -> None:
    """Print one line on standard error."""
    print(f"cipherassay: {printable(' '.join(text.splitlines()))}", file=sys.stderr, flush=True)


def console(width: int = 120, *, stderr: bool = False) -> "Console":
    """Make a console. It is `width` columns wide unless the output is a terminal."""
    from rich.console import Console

    made = Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not made.is_terminal:
        made.width = width
    return made


def table(*columns: "Column | str", header: bool = True) -> "Table":
    from rich.table import Table

    return Table(*columns, box=None, pad_edge=False, show_header=header)


@contextlib.contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Show progress on standard error: a bar on a terminal, and elsewhere a line now and then.

    Call the result with the share that is done, and maybe a note.
    """
    if sys.stderr.isatty():
        with _bar(printable(title)) as show:
            yield show
        return
    start = last = time.monotonic()

    def report(share: float, note: str = "") -> None:
        nonlocal last
        if time.monotonic() - last >= (_FIRST_SECONDS if last == start else _LATER_SECONDS):
            last = time.monotonic()
            say(f"{title}: {share:.0%} after {last - start:.0f} s {note}".rstrip())

    yield report


@contextlib.contextmanager
def _bar(title: str) -> Iterator[Callable[..., None]]:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    text, note = (TextColumn(field, markup=False) for field in ("{task.description}", "{task.fields[note]}"))
    columns = text, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), note
    with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1, note="")
        yield lambda share, note="": bar.update(task, completed=share, note=note)
