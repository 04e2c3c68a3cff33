"""Describes one call of a user's scheme, and traces calls to learn which one failed."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from cipherassay.schemes.loaders import pulse
from cipherassay.support.parsing import hex_bytes
from cipherassay.support.text import counted

FORWARD = ("digest", "tag", "keystream", "encrypt", "digest_many", "tag_many", "keystream_many")
METHODS = (*FORWARD, "verify", "decrypt", "xor")
"""`xor` is a compiled stream cipher's `crypto_stream_xor`."""

_MOST_BYTES, _MOST_ZEROS, _SHOWN_BYTES = 1 << 23, 1 << 30, 20


class Call(NamedTuple):
    """A plain method of the scheme, as in `scheme.decrypt(key, nonce, data, associated)`."""

    method: str
    arguments: tuple[Any, ...]

    @property
    def sizes(self) -> list[int]:
        """The length of the message or keystream, and then those of any associated data or tag."""
        data, *more = self.arguments[0 if self.method.startswith("digest") else 2 :]
        first = data if isinstance(data, int) else len(data[0]) if self.method.endswith("_many") else _size(data)
        return [first, *(len(each) for each in more if isinstance(each, bytes))]

    def __str__(self) -> str:
        last = "tag" if self.method == "verify" else "associated" if isinstance(self.arguments[-1], bytes) else "more"
        names = ("key", "nonce", "length" if self.method.startswith("keystream") else "data", last)
        pairs = zip(names[2:] if self.method.startswith("digest") else names, self.arguments, strict=False)
        return f"{self.method}({', '.join(f'{name}={_shown(value)}' for name, value in pairs)})"

    def as_json(self) -> dict[str, Any]:
        return {"call": self.method, "arguments": list(map(_encoded, self.arguments))}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        if fields["call"] not in METHODS:
            raise ValueError(f"a scheme has no method {fields['call']!r}")
        return cls(fields["call"], tuple(map(_decoded, fields["arguments"])))

    @classmethod
    def failed_in(cls, traced: pulse.Pulse) -> Self | None:
        """Return the call that a traced process had begun and not finished, unless it is too large for a report."""
        if not traced.noted:
            return None
        method, arguments, in_rows = traced.noted
        if in_rows:
            arguments = [
                each if isinstance(each, int) else bytes(each[traced.row]) if len(each) else b"" for each in arguments
            ]
        large = any(_size(each) > _MOST_BYTES and not _is_zeros(each) for each in arguments)
        return None if large else cls(method, tuple(arguments))


def trace(scheme: Any) -> None:
    """Make a Python scheme note each call in the pulse, but not the calls that it makes of itself."""
    depth = 0

    def noting(method: str, run: Callable[..., Any], *first: Any) -> Callable[..., Any]:
        @functools.wraps(run)
        def noted(*arguments: Any, **options: Any) -> Any:
            nonlocal depth
            if not depth:
                pulse.current.note(_plain(method, (*first, *arguments)))
            depth += 1
            try:
                result = run(*arguments, **options)
            finally:
                depth -= 1
            if not depth:
                pulse.current.note(None)
            return result

        return noted

    def prepare(own: Callable[..., Any], key: Any, nonce: Any) -> Any:
        keyed = own(key, nonce)
        for method in {"tag", "keystream", "encrypt", "decrypt"} & set(dir(keyed)):
            setattr(keyed, method, noting(method, getattr(keyed, method), bytes(key), bytes(nonce)))
        return keyed

    for method in scheme._provides:
        run = getattr(scheme, method)
        setattr(scheme, method, functools.partial(prepare, run) if method == "prepare" else noting(method, run))


def _plain(method: str, arguments: tuple[Any, ...]) -> tuple[str, list[Any], bool] | None:
    """Return what the pulse keeps of a call, or None if its arguments cannot be written as JSON."""
    kept = [bytes(each) if isinstance(each, memoryview | bytearray) else each for each in arguments]
    simple = all(isinstance(each, bytes | int | float | str | np.ndarray | dict) for each in kept)
    return (method, kept, False) if simple else None


def _size(value: Any) -> int:
    return len(value) if isinstance(value, bytes) else int(np.size(value))


def _is_zeros(value: Any) -> bool:
    return isinstance(value, bytes) and len(value) > _SHOWN_BYTES and value.count(0) == len(value)


def _shown(value: Any) -> str:
    if isinstance(value, bytes):
        return f"'{value.hex()}'" if len(value) <= _SHOWN_BYTES else f"<{counted(len(value), 'byte')}>"
    return f"<array of shape {value.shape}>" if isinstance(value, np.ndarray) else repr(value)


def _encoded(value: Any) -> Any:
    if isinstance(value, bytes):
        return {"zeros": len(value)} if _is_zeros(value) else value.hex()
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "hex": value.tobytes().hex()}
    return {"value": value}


def _decoded(value: Any) -> Any:
    if isinstance(value, str):
        return hex_bytes(value, "a witness's argument")
    if "zeros" in value:
        return bytes(min(int(value["zeros"]), _MOST_ZEROS))
    if "shape" in value:
        return np.frombuffer(_decoded(value["hex"]), np.uint8).reshape(value["shape"]).copy()
    return value["value"]
