"""The one resolver behind `scheme()`, every command and the configuration."""

import functools
import importlib
import importlib.util
import inspect
import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

from cipherassay.errors import BadInput, Error, unknown
from cipherassay.interface import Hash, Mac, Scheme
from cipherassay.schemes import builtin as schemes
from cipherassay.schemes.builtin.base import BACKENDS, Builtin
from cipherassay.schemes.loaders import library as library_loader
from cipherassay.support import parsing

_LIBRARY = re.compile(r"(?P<file>.+\.(?:so(?:\.\d+)*|dylib))(?::(?P<function>\w+))?")


@functools.cache
def builtins() -> dict[str, type[Builtin]]:
    """Every class in `cipherassay.schemes` that sets a `name` of its own, by that name."""
    found = {}
    for entry in pkgutil.iter_modules(schemes.__path__):
        module = importlib.import_module(f"{schemes.__name__}.{entry.name}")
        for cls in vars(module).values():
            if inspect.isclass(cls) and issubclass(cls, Builtin) and cls.name != cls.__name__:
                found[cls.name] = cls
    return dict(sorted(found.items()))


def scheme(name: str, /, backend: str = "cpu", **parameters: Any) -> Any:
    """The scheme called `name`: a built-in one, a user's class as `FILE.py:CLASS`, or `LIBRARY.so[:FUNCTION]`.

    DKEMA and ESSENCE are objects of study. They must not protect data.
    """
    if backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    cls = _find(name)
    if backend not in (cls.backends() if issubclass(cls, Builtin) else ["cpu"]):
        raise BadInput(f"{name} runs on the cpu backend only, not on {backend}")
    _check_parameters(cls, parameters)
    if not issubclass(cls, Builtin):
        return _construct_users(cls, parameters)
    instance = cls(**parameters)
    instance.backend = backend
    if backend == "cuda":
        importlib.import_module("cipherassay.backends.cuda").require()
    return instance


def from_spec(spec: str, prefer: str = "cpu") -> Any:
    """The scheme that a configuration writes as `NAME` or `NAME[PARAMETER=VALUE,...]`, on `prefer` if it runs there."""
    name, parameters = split_spec(spec)
    builtin = builtins().get(name.lower())
    return scheme(name, prefer if builtin and prefer in builtin.backends() else "cpu", **parameters)


def split_spec(spec: str) -> tuple[str, dict[str, Any]]:
    match = re.fullmatch(r"(.+)\[([^\[\]]*=[^\[\]]*)\]", spec)
    return (match[1], parsing.parameters(match[2].split(","))) if match else (spec, {})


def source_file(name: str) -> Path | None:
    """The file that a user's scheme lives in, or None for a built-in scheme."""
    if library := _LIBRARY.fullmatch(name):
        return Path(library["file"])
    file, _, _ = name.rpartition(":")
    return Path(file) if file.endswith(".py") else None


def _find(name: str) -> type[Scheme]:
    if library := _LIBRARY.fullmatch(name):
        return library_loader.load(Path(library["file"]), library["function"] or "")
    if file := source_file(name):
        return _load_class(file, name.rpartition(":")[2])
    if name.endswith(".py"):
        raise BadInput(f"name the class too, as in {name}:CLASS")
    if name.lower() not in builtins():
        raise unknown("scheme", name, builtins())
    return builtins()[name.lower()]


def _load_class(file: Path, name: str) -> type[Scheme]:
    if not file.is_file():
        raise BadInput(f"{file}: no such file")
    spec = importlib.util.spec_from_file_location(f"cipherassay_user_{file.stem}", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # as for a script, the file may import its neighbours
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise BadInput(f"{file} cannot be loaded: {type(error).__name__}: {error}") from error
    classes = {
        key: cls
        for key, cls in vars(module).items()
        if inspect.isclass(cls) and issubclass(cls, Scheme) and not cls.__module__.startswith("cipherassay.")
    }
    if name in classes:
        return classes[name]
    if hasattr(module, name):
        raise BadInput(f"{name} in {file} must be a subclass of cipherassay.Mac or cipherassay.StreamCipher")
    raise unknown(f"class in {file}:", name, classes)


def _check_parameters(cls: type[Scheme], parameters: dict[str, Any]) -> None:
    accepted = inspect.signature(cls).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        for name in parameters.keys() - accepted.keys():
            raise unknown(f"parameter of {cls.name}:", name, accepted)


def _construct_users(cls: type[Scheme], parameters: dict[str, Any]) -> Scheme:
    if missing := sorted(cls.__abstractmethods__):
        raise BadInput(f"{cls.name} must define {', '.join(missing)}")
    try:
        instance = cls(**parameters)
    except Error:
        raise
    except Exception as error:
        raise BadInput(f"{cls.name} cannot be constructed: {type(error).__name__}: {error}") from error
    least = {"key_size": 0, "nonce_size": 0}
    least |= {"tag_size": 1} if isinstance(instance, Mac) else {"digest_size": 1} if isinstance(instance, Hash) else {}
    for size, minimum in least.items():
        if not isinstance(value := getattr(instance, size, None), int) or value < minimum:
            raise BadInput(f"{cls.name} must set {size} to a number of bytes, not {value!r}")
    return instance
