"""Checks and converts the arguments that several of the public functions share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from cipherassay.engine.cost import CostClass
from cipherassay.engine.subjects import Subject
from cipherassay.errors import BadInput, unknown
from cipherassay.inputs import quoted as quoted_file
from cipherassay.interface import Scheme
from cipherassay.schemes.spec import Spec
from cipherassay.support.text import numbered

S = TypeVar("S", bound=Subject)
Given: TypeAlias = str | os.PathLike[str] | Scheme | type[Scheme] | Spec


def spec(scheme: Any, values: Mapping[str, object] | None = None) -> Spec:
    """Turn a name, a path, a class or an object into a `Spec`. `values` are the scheme's parameters."""
    if isinstance(scheme, Spec):
        return scheme
    if isinstance(scheme, str | os.PathLike):
        return Spec(os.fspath(scheme), values=values or {})
    if not issubclass(cls := scheme if isinstance(scheme, type) else type(scheme), Scheme):
        raise BadInput(f"{cls.__name__} must be a subclass of a kind, such as cipherassay.Mac")
    return Spec(scheme, values=values or {})


def several(value: Any) -> list[Any]:
    """Return a list or a tuple as a list, and anything else as a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


def cost(text: str | None) -> CostClass | None:
    return None if text is None else CostClass.parse(str(text))


def style(file: str | os.PathLike[str] | None) -> Path | None:
    """Check a Matplotlib style file before any work starts, and return its path."""
    if file is None:
        return None
    from cipherassay.report import style_file

    style_file.read(Path(file))
    return Path(file).absolute()


def window(name: str) -> str:
    from cipherassay.checks.metrics.image_metrics import WINDOWS

    if name not in WINDOWS:
        raise unknown("SSIM window", name, WINDOWS)
    return name


def quoted(file: str | os.PathLike[str] | None) -> list[quoted_file.Quoted]:
    from cipherassay.checks.metrics.image_metrics import REPORTED

    return [] if file is None else quoted_file.read(Path(file), [name for name in REPORTED if "nonce" not in name])


def distinct(subjects: Sequence[S]) -> list[S]:
    """Number the subjects that share a name, since rows tell them apart by it."""
    found: dict[str, S] = {}
    for subject in subjects:
        name = numbered(subject.name, found)
        found[name] = replace(subject, name=name)
    return list(found.values())
