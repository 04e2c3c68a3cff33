"""A user's Matplotlib style file."""

import contextlib
import logging.handlers
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style

from cipherassay.errors import BadInput
from cipherassay.report import style
from cipherassay.support import parsing


def read(path: Path) -> dict[str, Any]:
    """Return a style's settings. A bad line is an error, where Matplotlib would only log it."""
    logger, complaints = logging.getLogger("matplotlib"), logging.handlers.BufferingHandler(1 << 20)
    with tempfile.TemporaryDirectory() as folder:
        (clean := Path(folder, "style")).write_text(parsing.text_file(path), encoding="utf-8")
        logger.addHandler(complaints)
        try:
            settings = matplotlib.rc_params_from_file(clean, use_default_template=False)
        except ValueError as error:  # as for a quotation mark that is never closed
            raise BadInput(f"{path} is not a valid Matplotlib style: {error}") from None
        finally:
            logger.removeHandler(complaints)
    for message in (record.getMessage() for record in complaints.buffer):
        if not message.startswith("Duplicate key"):
            cause = message.strip().splitlines()[0].replace(f" in file {clean!r}", "").replace(f" in file {clean}", "")
            raise BadInput(f"{path} is not a valid Matplotlib style: {cause}")
    return {str(name): value for name, value in settings.items()}


def apply(path: Path) -> None:
    """Use the style for every figure that this process draws from now on."""
    matplotlib.style.use(style.canvas.remember(read(path)))


@contextlib.contextmanager
def for_journals(path: Path | None, schemes: Sequence[str] = ()) -> Iterator[None]:
    """Draw at the widths of a journal's page, in any style. The `schemes` take its colours in their order."""
    with matplotlib.rc_context():  # the caller may be a notebook, with a look of its own
        matplotlib.style.use(["default", style.LOOK, style.JOURNAL_LOOK])
        before, style.canvas = style.canvas, style.Canvas(style.JOURNAL_COLUMN, style.JOURNAL_PAGE)
        try:
            if path:
                apply(path)
            style.assign_colours(schemes)
            matplotlib.rcParams["text.usetex"] = False  # names must stay text
            yield
        finally:
            style.canvas = before
