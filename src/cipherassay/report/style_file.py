"""A user's Matplotlib style file."""

import logging.handlers
import tempfile
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style

from cipherassay.errors import BadInput
from cipherassay.report import style  # noqa: F401  (it sets our own look, which the user's goes over)
from cipherassay.support import parsing


def read(path: Path) -> dict[str, Any]:
    """Matplotlib only logs a bad line and goes on. Here it is an error."""
    logger, complaints = logging.getLogger("matplotlib"), logging.handlers.BufferingHandler(1 << 20)
    with tempfile.TemporaryDirectory() as folder:
        (clean := Path(folder, "style")).write_text(parsing.text_file(path), encoding="utf-8")
        logger.addHandler(complaints)
        try:
            settings = matplotlib.rc_params_from_file(clean, use_default_template=False)
        finally:
            logger.removeHandler(complaints)
    for message in (record.getMessage() for record in complaints.buffer):
        if not message.startswith("Duplicate key"):
            cause = message.strip().splitlines()[0].replace(f" in file {clean!r}", "").replace(f" in file {clean}", "")
            raise BadInput(f"{path} is not a valid Matplotlib style: {cause}")
    return {str(name): value for name, value in settings.items()}


def apply(path: Path) -> None:
    """For every figure that this process draws from now on."""
    matplotlib.style.use(read(path))
