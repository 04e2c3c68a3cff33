"""Reads files in bounded memory, and writes them whole or not at all."""

import contextlib
import csv
import errno
import io
import json
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

import platformdirs

from cipherassay.errors import Unavailable

if TYPE_CHECKING:
    import pandas as pd

PIECE = 1 << 23
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.,%e+-]*( [\w/%]+)?$)")


def pieces(file: IO[bytes], size: int | None = None) -> Iterator[bytes]:
    """Yield the rest of a buffered file. Every piece but the last has exactly `size` bytes, by default `PIECE`."""
    while piece := file.read(size or PIECE):
        yield piece


@contextlib.contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for reading. `-` is standard input."""
    if str(path) == "-":
        if sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        yield sys.stdin.buffer
    else:
        with path.open("rb") as file:
            yield file


@contextlib.contextmanager
def writing(path: Path, mode: int | None = None) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only once it is complete, so `path` may be the input. `-` is stdout.

    It gets the permissions `mode`, or else those of the file that it replaces.
    """
    if str(path) == "-":
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:  # the reader has all that it wants
            discard_output(sys.stdout)
    elif path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
    else:
        with _replacing(path, mode) as file:
            yield file


@contextlib.contextmanager
def _replacing(path: Path, mode: int | None) -> Iterator[IO[bytes]]:
    target = path.resolve()
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "the file is read-only", str(path))
    if mode is None:
        os.umask(mask := os.umask(0o077))  # the mask can be read only by setting it
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666 & ~mask
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)  # private, in case a kill leaves it
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with open(descriptor, "wb") as file:  # noqa: PTH123
            yield file
            file.flush()
            os.fsync(descriptor)
            os.fchmod(descriptor, mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def discard_output(stream: IO[str]) -> None:
    """Redirect all further output of `stream` to the null device."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def write(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, and make its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write(path, as_csv([header]) + as_csv(rows))


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Format rows. Text that a spreadsheet would run as a formula gets an apostrophe, which `plain` removes."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def write_frame(path: Path, frame: "pd.DataFrame") -> None:
    write_rows(path, [str(column) for column in frame.columns], frame.itertuples(index=False))


def read_frame(path: Path) -> "pd.DataFrame":
    """Read what `write_frame` wrote. Only an empty cell is a missing value, so an image may be called NA."""
    import pandas as pd

    frame = pd.read_csv(path, keep_default_na=False, na_values=[""])
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = frame[column].map(lambda cell: plain(cell) if isinstance(cell, str) else cell)
    return frame


def plain(cell: str) -> str:
    """Remove the apostrophe that `write_rows` puts before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell.lstrip("'")) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value.lstrip("'")) else value
    return "" if value is None or str(value) in ("nan", "<NA>") else value


def cache(topic: str) -> Path:
    """Return a folder of the user's cache, and make it if need be."""
    folder = platformdirs.user_cache_path("cipherassay") / topic
    with _naming_the_cache(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextlib.contextmanager
def making(entry: Path) -> Iterator[None]:
    """Wait until no other process is making this entry of the cache, and keep the others out meanwhile."""
    import filelock  # it takes a while to import, and most commands build nothing

    with contextlib.ExitStack() as held:
        with _naming_the_cache(entry.parent):
            held.enter_context(filelock.FileLock(f"{entry}.lock"))
        yield


@contextlib.contextmanager
def _naming_the_cache(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "to move it, set XDG_CACHE_HOME to a writable folder"
        raise Unavailable(f"cannot write to the cache in {folder} ({error.strerror}); {remedy}") from None
