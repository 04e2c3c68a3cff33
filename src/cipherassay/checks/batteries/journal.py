"""Finished tests, one JSON line each. A run resumes from its journal, and a published record is one."""

import json
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from cipherassay.errors import BadInput
from cipherassay.support import files

Identity: TypeAlias = tuple[str, int, int, int, str]


class Statistic(NamedTuple):
    name: str
    p: float
    grade: str = ""
    """The program's own word for it, where it has one."""


@dataclass(frozen=True)
class Run:
    """One attempt at one test. For PractRand, the state of all its tests after `size` bytes."""

    battery: str
    size: int
    test: int
    attempt: int
    key: int | None
    offset: int
    bytes: int
    fingerprint: str
    """Of the first bytes that the test read. It tells streams apart, and shows when a scheme has changed."""
    seconds: float
    """CPU time of the battery's program. For PractRand, the elapsed time that it reports since its last report."""
    stream_seconds: float
    """CPU time spent on making its input."""
    statistics: tuple[Statistic, ...]

    @property
    def identity(self) -> Identity:
        return self.battery, self.size, self.test, self.attempt, self.fingerprint


class Journal:
    """Runs, and a line for each session that says how they were made. With no path, it lives in memory."""

    def __init__(self, path: Path | None = None, describe: Callable[[], dict[str, Any]] = dict) -> None:
        self.path = path
        self.runs: dict[Identity, Run] = {}
        self.sessions: list[dict[str, Any]] = []
        self._describe: Callable[[], dict[str, Any]] | None = describe
        self._lock = threading.Lock()
        self._torn = False
        if path is not None and path.exists():
            self.include(path)
            self._torn = not path.read_bytes().endswith(b"\n") and bool(self.sessions)

    def include(self, path: Path) -> None:
        """Count another journal's runs as finished too."""
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    self._take(json.loads(line))
                except (ValueError, TypeError, KeyError, AttributeError):
                    if number == 1 or not line.startswith(b"{"):  # otherwise a kill cut it short, and its test reruns
                        raise BadInput(f"{path} is not a battery's journal: line {number} cannot be read") from None

    def add(self, run: Run) -> None:
        with self._lock:
            entries: list[dict[str, Any]] = [asdict(run)]
            if self._describe:
                self.sessions.append(self._describe())
                entries.insert(0, {"session": self.sessions[-1]})
                self._describe = None
            self.runs[run.identity] = run
            if self.path is not None:
                self._append(self.path, "\n" * self._torn + _lines(entries))
                self._torn = False

    def _take(self, entry: dict[str, Any]) -> None:
        if "session" in entry:
            self.sessions.append(entry["session"])
        else:
            statistics = tuple(Statistic(*each) for each in entry.pop("statistics"))
            run = Run(**entry, statistics=statistics)
            self.runs[run.identity] = run

    @staticmethod
    def _append(path: Path, text: str) -> None:
        with path.open("ab", buffering=0) as file:
            file.write(text.encode())
            os.fsync(file.fileno())


def save(path: Path, sessions: Iterable[dict[str, Any]], runs: Iterable[Run]) -> None:
    """A whole journal at once."""
    files.write(path, _lines([*({"session": session} for session in sessions), *map(asdict, runs)]))


def _lines(entries: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries)
