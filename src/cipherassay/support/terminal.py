"""One console, one look for tables, and one progress bar. Text is never read as markup."""

import contextlib
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table


def console(width: int = 120, *, stderr: bool = False) -> Console:
    """`width` holds where the output is no terminal."""
    made = Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not made.is_terminal:
        made.width = width
    return made


def table(*columns: Column | str, header: bool = True) -> Table:
    return Table(*columns, box=None, pad_edge=False, show_header=header)


@contextlib.contextmanager
def progress(title: str, *, forks: bool = False) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Call the result with the share that is done, and maybe a note.

    Work that `forks` must have no other thread, so then the bar moves only when it is called.
    """
    output = console(stderr=True)
    text, note = (TextColumn(field, markup=False) for field in ("{task.description}", "{task.fields[note]}"))
    with Progress(
        *(text, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), note),
        console=output,
        transient=True,
        auto_refresh=not forks,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not output.is_terminal,
    ) as bar:
        task = bar.add_task(title, total=1, note="")
        yield lambda share, note="": bar.update(task, completed=share, note=note, refresh=forks)
