"""The data dictionary: the columns of a run's CSV files, with their meanings from analysis/**/columns.yaml.

Those files map a path, without its profile, to what the file holds and to its columns. `*` matches anything, and the
first match counts. The list of columns comes from the CSV files themselves, so one without a meaning shows as such.
"""

import csv
import fnmatch
import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherassay.report import claims
from cipherassay.support import files
from cipherassay.support.locations import root

NAME = "columns.csv"
UNKNOWN = "Not documented."
HEADER = ("file", "column", "type", "meaning")
_LINES_READ = 500


@dataclass
class FileKind:
    """A kind of CSV file, with the meanings of its columns."""

    about: str
    paths: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)


def describe(paths: Iterable[str]) -> list[FileKind]:
    entries: dict[str, FileKind] = {}
    for path in paths:
        pattern, stated = _documented(path)
        entry = entries.setdefault(pattern, FileKind(stated["about"]))
        entry.paths.append(path)
        entry.columns |= {column: meaning(path, column) for column in _types(path)}
    return list(entries.values())


def write(folder: Path, paths: Iterable[str]) -> None:
    """Write the dictionary, with a line for each column of each file. Paths are relative to `folder`."""
    lines = (
        (path.removeprefix(f"{folder}/"), column, kind, meaning(path, column))
        for path in paths
        for column, kind in _types(path).items()
    )
    files.write_rows(folder / NAME, HEADER, lines)


def meaning(path: str, column: str) -> str:
    """Look up the meaning of a file's column. `path` starts with results/PROFILE/ or figures/PROFILE/."""
    own = _documented(path)[1]["columns"]
    exact = own.get(column) or _stated()["*"]["columns"].get(column)
    matching = (text for pattern, text in own.items() if fnmatch.fnmatchcase(column, str(pattern)))
    return str(exact or next(matching, UNKNOWN))


def _documented(path: str) -> tuple[str, dict[str, Any]]:
    top, _, *rest = Path(path).parts
    name = "/".join([top, *rest])
    found = ((pattern, stated) for pattern, stated in _stated().items() if pattern != "*" and _fits(name, pattern))
    return next(found, (path, {"about": UNKNOWN, "columns": {}}))


def _fits(name: str, patterns: str) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns.split())


@functools.cache
def _stated() -> dict[str, dict[str, Any]]:
    texts = (file.read_text(encoding="utf-8") for file in sorted((root() / "analysis").glob("*/columns.yaml")))
    return {pattern: stated for text in texts for pattern, stated in claims.parse_yaml(text).items()}


def _types(path: str) -> dict[str, str]:
    file = root() / path if path.startswith("results/published/") else Path(path)
    with file.open(encoding="utf-8", errors="replace", newline="") as opened:
        header, *rows = list(itertools.islice(csv.reader(opened), _LINES_READ)) or [[]]
    cells = itertools.zip_longest(header, *rows, fillvalue="")
    return {files.plain(name): "number" if all(map(is_number, column)) else "text" for name, *column in cells}


def is_number(cell: str) -> bool:
    try:
        float(cell or "nan")
    except ValueError:
        return False
    return True
