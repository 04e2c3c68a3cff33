"""Finished steps, one file each, so that a killed run resumes."""

import base64
import contextlib
import functools
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay import _native
from cipherassay.support import files, provenance, sources


class Steps:
    """With no folder, nothing is kept. A file's name covers all that decides its content, so none is ever stale."""

    def __init__(self, folder: Path | None, *, fresh: bool = False) -> None:
        self._folder = folder
        self.reused = 0
        for file in folder.glob("step-*.json") if folder and fresh else ():
            file.unlink()

    def recall(self, key: str) -> Any:
        """None if the step is still to be done."""
        if self._folder and key:
            with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
                found = json.loads((self._folder / _name(key)).read_bytes(), object_hook=_decoded)
                self.reused += 1
                return found
        return None

    def keep(self, key: str, outcome: Any) -> Any:
        """The outcome as `recall` will give it, so that a resumed run is no different."""
        text = json.dumps(outcome, default=_encoded)
        if self._folder and key:
            files.write(self._folder / _name(key), text)
        return json.loads(text, object_hook=_decoded)


def _name(key: str) -> str:
    return f"step-{hashlib.sha256(ascii((key, _installation())).encode()).hexdigest()[:24]}.json"


@functools.cache
def _installation() -> str:
    code = sources.matching(["src/cipherassay/[!_]*/**/*.py", "src/cipherassay/*.py"])
    return f"{sources.digest([*code, Path(_native.__file__)])} on {provenance.processor()}"


def _encoded(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value.item()
    return {"array": base64.b64encode(value.tobytes()).decode(), "dtype": value.dtype.str, "shape": value.shape}


def _decoded(fields: dict[str, Any]) -> Any:
    if fields.keys() != {"array", "dtype", "shape"}:
        return fields
    return np.frombuffer(base64.b64decode(fields["array"]), fields["dtype"]).reshape(fields["shape"])
