"""Translates an image cipher's Python class into MATLAB, if the class only passes its arguments on to MATLAB functions.

The methods are run on placeholders, which allow nothing else, while the calls of Octave are written down and not made.
The statements count only if Octave then gets the same result from them as from the class.
"""

import contextlib
import math
import numbers
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cipherassay.schemes import secrets
from cipherassay.schemes.kinds.image import ImageFunction
from cipherassay.schemes.loaders import octave
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.schemes.spec import Spec
from cipherassay.support import buffers
from cipherassay.support.trials import draw

_MOST_NUMBERS = 4096  # in a constant
_CASTS = {np.dtype(float): "double({})", np.dtype(np.uint8): "uint8(mod(fix(double({})), 256))"}


class Translation(NamedTuple):
    """MATLAB statements that turn the variables `key`, `nonce`, `picture` and `side` into `result` and `side`.

    A key of secrets is a row of their values, and `side` is a cell array.
    """

    folder: Path
    functions: list[str]
    """The names of the functions that are called."""
    set_up: list[str]
    """The calls that are made while the class is loaded."""
    encrypt: list[str]
    decrypt: list[str]
    """This is empty if there is no `decrypt`, or if it cannot be translated."""


class _Placeholder:
    """Stands for a MATLAB expression. Python can pass it on or cast it, but not look at it."""

    def __init__(self, expression: str) -> None:
        self.expression = expression

    def astype(self, dtype: Any) -> "_Placeholder":
        return _Placeholder(_CASTS[np.dtype(dtype)].format(self.expression))

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("the class looks at a value")

    __bool__ = __eq__ = __repr__ = __array__ = _refuse


class _Recorder:
    """Takes Octave's place, and writes each call down as a statement."""

    def __init__(self) -> None:
        self.folders, self.functions, self._statements, self._count = set[Path](), set[str](), list[str](), 0

    def __call__(self, folder: Path, name: str, arguments: tuple[Any, ...], nout: int) -> Any:
        if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise ValueError(f"{name!r} is no name of a function")
        outputs = [f"out{self._count + number}" for number in range(1, nout + 1)]
        assigned = f"[{', '.join(outputs)}] = " if outputs else ""
        self._statements.append(f"{assigned}{name}({', '.join(map(literal, arguments))});")
        self._count += nout
        self.folders.add(folder)
        self.functions.add(name)
        return _Placeholder(outputs[0]) if nout == 1 else tuple(map(_Placeholder, outputs)) or None

    def taken(self) -> list[str]:
        """Return the statements so far, and start a new list."""
        statements, self._statements = self._statements, []
        return statements


def of(spec: Spec, function: ImageFunction) -> Translation | None:
    """Translate an open cipher's class. Return None if it does work of its own, or uses several folders."""
    if not octave.is_running():
        return None
    with function.guard(function.trial_sizes[0]), contextlib.suppress(Exception):
        return _verified(_recorded(spec, function), function)
    return None


def literal(value: Any) -> str:
    """Return the MATLAB expression for what `Octave` makes of a value, or raise `TypeError`."""
    if isinstance(value, _Placeholder):
        return value.expression
    if isinstance(value, str):
        plain = value.isascii() and value.isprintable()
        return "'" + value.replace("'", "''") + "'" if plain else f"native2unicode({list(os.fsencode(value))}, 'UTF-8')"
    if isinstance(value, Mapping):
        return f"struct({', '.join(literal(each) for pair in value.items() for each in pair)})"
    if isinstance(value, list) and all(isinstance(item, _Placeholder | numbers.Real) for item in value):
        return f"[{', '.join(map(literal, value))}]"
    if type(value) in (bool, int, float):
        return repr(value).lower()
    array = np.atleast_2d(buffers.view(value) if isinstance(value, bytes) else value)
    if not isinstance(value, bytes | np.ndarray | np.generic) or array.ndim > 2 or array.size > _MOST_NUMBERS:
        raise TypeError("the value has no short expression")
    kind = {"float64": "double", "float32": "single", "bool": "logical"}.get(array.dtype.name, array.dtype.name)
    return f"{kind}([{'; '.join(', '.join(map(literal, row)) for row in array.tolist())}])"


def _recorded(spec: Spec, function: ImageFunction) -> Translation:
    """Load the class anew, and run its methods on placeholders."""
    values = {secret.name: _Placeholder(f"key({number})") for number, secret in enumerate(function.secrets, 1)}
    nonce, picture, decrypt = _Placeholder("nonce"), _Placeholder("picture"), []
    with octave.diverted(recorder := _Recorder()):
        scheme: Any = spec._load()[0]
        set_up = recorder.taken()
        returned = scheme.encrypt(dict(values) or _Placeholder("key"), nonce, picture)
        result, *side = returned if isinstance(returned, tuple) else (returned,)
        several = bool(side) and isinstance(side[0], tuple | list)
        parts = side[0] if several else side
        encrypt = [*recorder.taken(), f"result = {literal(result)};", f"side = {{{', '.join(map(literal, parts))}}};"]
        received = [_Placeholder(f"side{{{number}}}") for number in range(1, len(parts) + 1)]
        received = [type(side[0])(received)] if several else received
        with contextlib.suppress(Exception):
            result = scheme.decrypt(dict(values) or _Placeholder("key"), nonce, picture, *received)
            decrypt = [*recorder.taken(), f"result = {literal(result)};"]
    (folder,) = recorder.folders
    return Translation(folder, sorted(recorder.functions), set_up, encrypt, decrypt)


def _verified(translation: Translation, function: ImageFunction) -> Translation | None:
    """Keep the statements of each method only if they give the class's own result on a random image."""
    sizes = {"key": function.key_size, "nonce": function.nonce_size, "image": function.trial_sizes[0]}
    key, nonce, pixels = (draw(0, f"translation/{what}", size) for what, size in sizes.items())
    planes = buffers.view(pixels).reshape(function.planes, math.isqrt(len(pixels) // function.planes), -1)
    row = list(secrets.of_key(function.secrets, key).values()) or key
    matlab = octave.Octave(translation.folder)

    def gives(expected: Any, *methods: list[str]) -> bool:
        result = matlab.cipherassay_run(row, nonce, np.moveaxis(planes, 0, 2).squeeze(), *map(" ".join, methods))
        return np.array_equal(np.ravel(result, "F"), np.moveaxis(expected, 0, 2).ravel("F"))

    sealed = function.sealed(key, nonce, planes)
    if not gives(sealed.ciphertext, translation.encrypt):
        return None
    with contextlib.suppress(SchemeFault, octave.OctaveError):
        if translation.decrypt and gives(function.opened(key, nonce, sealed), translation.encrypt, translation.decrypt):
            return translation
    return translation._replace(decrypt=[])
