"""Loads a user's own checks, and reports their errors as theirs, in one line."""

import functools
import math
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from cipherassay.engine import workers
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import INCOMPLETE, VERDICTS, Result
from cipherassay.errors import BadInput, Error, unknown
from cipherassay.schemes.loaders.python import is_users

T = TypeVar("T")

MOST_CHECKS, MOST_RESULTS = 32, 1000
_PICKLED = "<dynamic-code>"  # the file that code has after it was sent to a worker


class UserCheck(Check):
    """Wraps a user's check. It validates the check's rows, and turns its exceptions into `BadInput`."""

    resumes = False  # we cannot know what it reads

    def __init__(self, given: str | Path | Check | type[Check]) -> None:
        """Load a check from FILE.py:CLASS, or take a class or an object."""
        found = _load(str(given)) if isinstance(given, str | Path) else given
        if not issubclass(cls := found if isinstance(found, type) else type(found), Check):
            raise BadInput(f"{cls.__name__} must be a subclass of cipherassay.Check")
        workers.send_by_value(cls)
        self.name = cls.__name__
        self._check: Check = self._call(found) if isinstance(found, type) else found
        self.name = str(getattr(self._check, "name", self.name))
        self.title, self.share = self._check.title or self.name, self._check.share
        self.for_baselines = self._check.for_baselines

    def applies(self, subject: Any) -> bool:
        return bool(self._call(self._check.applies, subject))

    def obstacle(self, subject: Any) -> str:
        return self._call(self._check.obstacle, subject)

    def demand(self, subject: Any) -> Demand:
        return self._call(self._check.demand, subject)

    def steps(self, subject: Any, plan: Allowance) -> Iterator[Step]:
        for step in self._call(lambda: list(self._check.steps(subject, plan))):
            yield step._replace(work=functools.partial(self._call, step.work))

    def results(self, subject: Any, outcomes: list[Any]) -> list[Result]:
        rows = self._call(lambda: list(self._check.results(subject, outcomes)))
        if len(rows) > MOST_RESULTS:
            raise BadInput(f"the check {self.name} gave {len(rows):,} results, and the limit is {MOST_RESULTS:,}")
        empty = Result(self.name, left_out="it gave no result", verdict=INCOMPLETE)
        return [self._plain(row) for row in rows] or [empty]

    def _plain(self, row: Any) -> Result:
        """Return the row with plain numbers. Raises `BadInput` for one that could give a wrong verdict."""
        if not isinstance(row, Result):
            raise BadInput(
                f"the check {self.name} must return a list of cipherassay.Result, not of {type(row).__name__}"
            )
        numbers = self._call(lambda: {name: float(getattr(row, name)) for name in ("value", "ideal", "p", "sd")})
        if not (math.isnan(numbers["p"]) or 0 <= numbers["p"] <= 1):
            raise BadInput(f"the check {self.name} gave p = {row.p}, which is no probability")
        if row.verdict and row.verdict not in VERDICTS:
            raise unknown(f"verdict of the check {self.name}:", str(row.verdict), VERDICTS)
        plain: dict[str, Any] = numbers | {
            "n": self._call(int, row.n),
            "check": str(row.check),
            "input": str(row.input),
        }
        return replace(row, **plain, looks_for=row.looks_for or self._check.title)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        return _catching(f"the check {self.name}", function, *arguments)


def _load(text: str) -> Any:
    file, _, name = text.rpartition(":")
    if not (file.endswith(".py") and name):
        raise BadInput(f"a check is written as FILE.py:CLASS, unlike {text!r}")
    if not Path(file).is_file():
        raise BadInput(f"{file}: no such file")
    sys.path.append(str(Path(file).resolve().parent))  # it may import its neighbours, here and in the workers
    members = _catching(file, runpy.run_path, file)
    if name not in members:
        checks = (key for key, value in members.items() if isinstance(value, type) and issubclass(value, Check))
        raise unknown(f"class in {file}:", name, checks)
    return members[name]


def _catching(culprit: str, function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Error:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == _PICKLED or is_users(Path(frame.filename))]
        where = f", at line {own[-1].lineno} of {own[-1].name}" if own else ""
        raise BadInput(f"{culprit} raised {type(error).__name__}{where}: {error}") from None
