"""`cipherassay.evaluate`."""

import contextlib
import inspect
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from cipherassay.assay.evaluate import MINUTES, PATIENCE, pictures
from cipherassay.assay.evaluate.journal import Steps
from cipherassay.assay.evaluate.result import Evaluation
from cipherassay.assay.evaluate.runner import Evaluator
from cipherassay.assay.evaluate.settings import Settings
from cipherassay.backends import cpu
from cipherassay.errors import BadInput
from cipherassay.interface import Scheme
from cipherassay.report import export
from cipherassay.schemes.spec import Spec, named

Given: TypeAlias = str | os.PathLike[str] | Scheme | type[Scheme] | Spec

MOST_SCHEMES = 8


def evaluate(
    scheme: Given | Sequence[Given],
    *more: Given,
    against: Given | Sequence[Given] | None = None,
    image: Any = None,
    keys: int | None = None,
    name: str | Sequence[str] = (),
    style: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    minutes: float = MINUTES,
    skip: str | Sequence[str] = (),
    ssim: str = "uniform",
    seed: int = 0,
    cores: int | None = None,
    timeout: float = PATIENCE,
    fresh: bool = False,
) -> Evaluation:
    """Run a paper's evaluation section on one or more schemes, beside sound ones. The result's `table` has the rows.

    A scheme is a class, an object, or a name as on the command line. `image` is a file, a folder or a uint8 array, a
    list of them, or a dict of labelled ones. Files are written only if `out` is given. The other arguments are the
    options of `cipherassay evaluate`.
    """
    cores = cpu.threads() if cores is None else cores
    settings = Settings(keys, minutes, tuple(_listed(skip)), ssim, seed, cores, timeout)
    specs = named(_specs([*_listed(scheme), *more]), _listed(name))
    if not specs:
        raise BadInput("name at least one scheme")
    others = None if against is None else _specs(_listed(against))
    images = {} if image is None else pictures.given(image)
    folder, style = (None if path is None else Path(path) for path in (out, style))
    with export.styled(style) if folder or style else contextlib.nullcontext():
        journal = Steps(folder and folder / export.JOURNAL, fresh=fresh)
        outcomes = Evaluator(settings, journal).evaluate(specs, others, images)
        if folder:
            from cipherassay.assay.evaluate.folder import write

            write(folder, outcomes)
    return Evaluation(outcomes)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _specs(schemes: Sequence[Any]) -> list[Spec]:
    if len(schemes) > MOST_SCHEMES:
        raise BadInput(f"{len(schemes)} schemes were given, and the limit is {MOST_SCHEMES}")
    return [each if isinstance(each, Spec) else _spec(each) for each in schemes]


def _spec(scheme: Any) -> Spec:
    if isinstance(scheme, str | os.PathLike):
        return Spec(os.fspath(scheme))
    if not issubclass(cls := scheme if inspect.isclass(scheme) else type(scheme), Scheme):
        raise BadInput(f"{cls.__name__} must be a subclass of a kind, such as cipherassay.Mac")
    return Spec(scheme)
