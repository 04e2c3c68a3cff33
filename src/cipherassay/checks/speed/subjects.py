"""Every kind of scheme as one thing to time: prepare a key, then run from a source to a target."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from cipherassay.errors import BadInput, Error
from cipherassay.interface import Aead, BlockCipher, Hash, Mac, StreamCipher
from cipherassay.schemes import registry
from cipherassay.schemes.builtin.base import Builtin, DynamicKeyed
from cipherassay.support.trials import draw

VARIANTS = ("key_size", "output", "kernel", "record_size")
"""What a benchmark takes beside a built-in scheme's own parameters."""

_USUAL_RECORD = 8192
_KEYS = 16  # set-up is timed on keys in turn, so that no branch predictor learns one by heart


class Subject:
    """The scheme `NAME[PARAMETER=VALUE,...]` on a backend. Its rows carry `spec` as their name."""

    def __init__(self, spec: str, backend: str) -> None:
        name, parameters = registry.split_spec(spec)
        builtin = name.lower() in registry.builtins()
        variant = {key: parameters.pop(key) for key in VARIANTS if builtin and key in parameters}
        self.spec = spec
        self.scheme = scheme = registry.scheme(name, backend, **parameters)
        self.reference = scheme if backend == "cpu" else registry.scheme(name, "cpu", **parameters)

        self.record_size = self._count(variant, "record_size", 0, isinstance(scheme, Hash))
        self._plain = self._choice(variant, "kernel", "plain", scheme.name in _PLAIN and backend == "cuda")
        if backend == "cuda" and isinstance(scheme, Hash) and not self.record_size and self._needs_batch():
            self.record_size, added = _USUAL_RECORD, f"record_size={_USUAL_RECORD}]"
            self.spec = f"{spec[:-1]},{added}" if spec.endswith("]") else f"{spec}[{added}"
        if self._choice(variant, "output", "keystream", isinstance(scheme, StreamCipher)):
            self.operation = "keystream"
        elif isinstance(scheme, Hash):
            self.operation = "digest_many" if self.record_size else "digest"
        else:
            self.operation = "tag" if isinstance(scheme, Mac) else "encrypt"

        key_size = self._count(variant, "key_size", scheme.key_size, not isinstance(scheme, Hash), most=1 << 16)
        self._keys = [
            (draw(0, "bench key", key_size, trial), draw(0, "bench nonce", scheme.nonce_size, trial))
            for trial in range(_KEYS)
        ]
        self._in_turn = itertools.cycle(self._keys)
        self.prepare_reference()  # a key of the wrong size is refused before anything is timed

    @property
    def name(self) -> str:
        """A user's scheme goes by its class, without the path of its file."""
        name, _ = registry.split_spec(self.spec)
        return str(self.scheme.name + self.spec.removeprefix(name))

    @property
    def unit(self) -> int:
        """A size must be a whole number of blocks or records."""
        return self.scheme.block_size if isinstance(self.scheme, BlockCipher) else self.record_size or 1

    def usable(self, size: int) -> int:
        if size < self.unit:
            raise BadInput(f"{self.name} needs a size of at least {self.unit} bytes")
        return size - size % self.unit

    def target_size(self, size: int) -> int:
        """The bytes that `run` writes to its target. A tag or a single digest is returned instead."""
        if self.record_size:
            return int(size // self.record_size * self.scheme.digest_size)
        if isinstance(self.scheme, Mac | Hash):
            return 0
        return size + (self.scheme.tag_size if isinstance(self.scheme, Aead) else 0)

    def prepare(self) -> Any:
        """Under the key that is checked."""
        return self._prepare(*self._keys[0])

    def prepare_next(self) -> Any:
        """Under another key than last time."""
        return self._prepare(*next(self._in_turn))

    def prepare_reference(self) -> Any:
        """Like `prepare`, on the CPU."""
        return self.reference if isinstance(self.reference, Hash) else self.reference.prepare(*self._keys[0])

    def accepted(self, source: Any) -> Any:
        """`source` as the scheme takes it. A user's code gets `bytes`, and making those is not its work."""
        if self.record_size:
            return (
                source.reshape(-1, self.record_size)
                if isinstance(source, np.ndarray)
                else _Records(source, self.record_size)
            )
        return source if isinstance(self.scheme, Builtin) else source.tobytes()

    def run(self, keyed: Any, source: Any, target: Any) -> Any:
        """The library's own call, as a user makes it."""
        if self.operation == "keystream":
            return keyed.keystream(len(target), out=target)
        if self.operation == "encrypt":
            return keyed.encrypt(source, out=target)
        if self.operation == "digest_many":
            return keyed.digest_many(source, out=target)
        return getattr(keyed, self.operation)(source)

    @property
    def divisible(self) -> bool:
        """Whether `run_share` pays. Our kernels use all cores anyway, and a user's may not be ready for threads."""
        encrypts = self.operation == "encrypt" and not isinstance(self.scheme, Aead)
        return encrypts and isinstance(self.scheme, Builtin) and not isinstance(self.scheme, DynamicKeyed)

    def run_share(self, keyed: Any, source: Any, target: Any, share: slice) -> None:
        offset = () if isinstance(self.scheme, BlockCipher) else (share.start,)
        keyed.encrypt(source[share], *offset, out=target[share])

    def first_run(self, keyed: Any, source: Any, target: Any) -> Any:
        """Like `run`, but a fault in a user's code becomes one line."""
        try:
            return self.run(keyed, source, target)
        except Exception as error:
            if isinstance(error, Error | MemoryError) or isinstance(self.scheme, Builtin):
                raise
            raise BadInput(f"{self.name} failed: {type(error).__name__}: {error}") from error

    def launcher(self, keyed: Any, source: Any, target: Any) -> Callable[[], object] | None:
        """The GPU's share of `run` with no waiting, if the scheme offers it as `enqueue`."""
        if not hasattr(keyed, "enqueue"):
            return None
        arguments = {
            "encrypt": (source, target),
            "keystream": (None, target),
            "digest_many": (source, target, self.record_size),
        }.get(self.operation, (source,))
        return lambda: keyed.enqueue(*arguments)

    def _prepare(self, key: bytes, nonce: bytes) -> Any:
        if self._plain:
            return _PLAIN[self.scheme.name](self.scheme, self.scheme.dynamic_key(key, nonce))
        if not isinstance(self.scheme, Hash):
            return self.scheme.prepare(key, nonce)
        return getattr(self.scheme, "_hasher", lambda: self.scheme)()

    def _needs_batch(self) -> bool:
        """A lone sponge would run on the CPU. Unlike a tree's, its work on the GPU is one launch for many messages."""
        return hasattr(self._prepare(b"", b""), "enqueue")

    def _count(self, variant: dict[str, Any], name: str, default: int, applies: bool, most: int = 1 << 40) -> int:
        if name not in variant:
            return default
        self._require(applies, name)
        if not (isinstance(value := variant[name], int) and 1 <= value <= most):
            raise BadInput(f"{self.scheme.name}: {name} must be a number of bytes from 1 to {most}, not {value!r}")
        return value

    def _choice(self, variant: dict[str, Any], name: str, only: str, applies: bool) -> bool:
        if name in variant:
            self._require(applies, name)
            if variant[name] != only:
                raise BadInput(f"{self.scheme.name}: {name} can only be {only!r}, not {variant[name]!r}")
        return name in variant

    def _require(self, applies: bool, name: str) -> None:
        if not applies:
            raise BadInput(f"{name} does not apply to {self.scheme.name} on the {self.scheme.backend} backend")


def builtin_specs(backend: str) -> list[str]:
    """Every built-in scheme that runs on `backend`."""
    return [name for name, cls in registry.builtins().items() if backend in cls.backends()]


_PLAIN: dict[str, Callable[[Any, bytes], Any]] = {
    "dkema-listing": lambda scheme, dynamic_key: scheme._engine.PlainListing(dynamic_key),
    "essence": lambda scheme, dynamic_key: scheme._engine.PlainEssence(dynamic_key, scheme.lanes, scheme.pboxes),
}
"""The GPU kernels that follow the papers' listings."""


class _Records:
    """Device memory with a record in each row."""

    def __init__(self, data: Any, size: int) -> None:
        self._owner = data
        self.__cuda_array_interface__ = data.__cuda_array_interface__ | {"shape": (len(data) // size, size)}
