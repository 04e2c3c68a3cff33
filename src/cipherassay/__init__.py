"""Reproduce cryptography papers and put your own schemes through the same tests.

The names exported here and those in `cipherassay.keyed` are the public interface. All other modules are internal.

DKEMA and ESSENCE are objects of study. They must not protect data.
"""

import importlib
from typing import TYPE_CHECKING, Any

from cipherassay.errors import BadInput, Error, InvalidTag, Unavailable
from cipherassay.interface import Aead, BlockCipher, Hash, ImageCipher, Mac, StreamCipher

if TYPE_CHECKING:
    from cipherassay.assay.audit.runner import audit
    from cipherassay.assay.battery.function import battery
    from cipherassay.assay.evaluate.api import evaluate
    from cipherassay.schemes.spec import scheme

__all__ = [
    "Aead",
    "BadInput",
    "BlockCipher",
    "Error",
    "Hash",
    "ImageCipher",
    "InvalidTag",
    "Mac",
    "StreamCipher",
    "Unavailable",
    "audit",
    "battery",
    "evaluate",
    "scheme",
]

_FUNCTIONS = {
    "audit": "cipherassay.assay.audit.runner",
    "battery": "cipherassay.assay.battery.function",
    "evaluate": "cipherassay.assay.evaluate.api",
    "scheme": "cipherassay.schemes.spec",
}
"""The module of each function. It is loaded on first use, so that importing the package stays quick."""


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_FUNCTIONS[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_FUNCTIONS})
