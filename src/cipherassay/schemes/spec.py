"""Names and loads schemes. Every command and the workflow reach a scheme through a `Spec`."""

import contextlib
import inspect
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import cloudpickle

from cipherassay.backends import cuda
from cipherassay.errors import BadInput, Error, unknown
from cipherassay.interface import Scheme
from cipherassay.schemes import contract, kinds
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.builtin.base import BACKENDS, Builtin
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import calls, compiled, device, folder, layout, library, pulse
from cipherassay.schemes.loaders.guard import Guard
from cipherassay.schemes.loaders.python import Neighbourhood
from cipherassay.support import parsing, sources

LONGEST_NAME = 60

_BRACKETS = re.compile(r"(.+)\[([^\[\]]*=.*)\]")
_NEXT_PARAMETER = re.compile(r",(?=[^,=()\[\]]*=)")  # a comma before NAME=, unlike one inside a tuple
_VERBATIM = ("customization",)  # parameters whose every character counts, leading zeros and spaces too
_FOLDER_FUNCTION = re.compile(r"(.+):(crypto_\w+)")
_FILE = re.compile(r"(.+\.(?:py|so(?:\.\d+)*))(?::(\w*))?")


@dataclass(frozen=True)
class Spec:
    """Where a scheme comes from, with its parameters and backend. It can be pickled, and opened in any process."""

    given: str | Scheme | type[Scheme]
    """A built-in name, FILE.py:CLASS, LIBRARY.so or a C folder, with any `[NAME=VALUE,...]`; or a class or object."""
    flags: tuple[str, ...] = ()
    """Further parameters, each as NAME=VALUE."""
    backend: str = "cpu"
    name: str = ""
    """What tables and figures call it, if not by the scheme's own name."""
    values: Mapping[str, object] = field(default_factory=dict, kw_only=True, hash=False)
    """Parameters that come from Python as objects. They override those that are given as text."""

    def __eq__(self, other: object) -> bool:
        """Compare the values as pickles, since arrays have no plain equality."""
        if not isinstance(other, Spec):
            return NotImplemented
        mine, theirs = (vars(each) | {"values": cloudpickle.dumps(dict(each.values))} for each in (self, other))
        return mine == theirs

    def __str__(self) -> str:
        """The scheme and its parameters, as a configuration writes them."""
        return (self.source if isinstance(self.source, str) else self.source.name) + self.brackets

    @property
    def brackets(self) -> str:
        """The parameters as in '[lanes=64]', or an empty string if there are none."""
        if self.flags or self.values:
            written = ",".join(f"{name}={value}" for name, value in self.parameters.items())
            return f"[{written}]".replace("\n", "")  # an array prints on several lines
        return f"[{match[2]}]" if (match := self._match) else ""

    @property
    def source(self) -> str | Scheme | type[Scheme]:
        """The scheme's name, path, class or object, without any parameters in brackets."""
        return match[1] if (match := self._match) else self.given

    @property
    def parameters(self) -> dict[str, Any]:
        """All parameters, before any class has given them types. Of those in text, only integers are converted."""
        texts = self._texts
        read = {name: text if name in _VERBATIM else parsing.integer_or_text(text) for name, text in texts.items()}
        return {**read, **self.values}

    @property
    def builtin(self) -> type[Builtin] | None:
        return BUILTINS.get(self.source.lower()) if isinstance(self.source, str) else None

    @property
    def path(self) -> Path | None:
        """The file or folder that a user named."""
        if self.builtin or not isinstance(self.source, str) or not self.source:
            return None
        if match := _FILE.fullmatch(self.source):
            return Path(match[1])
        path = Path(_FOLDER_FUNCTION.sub(r"\1", self.source))
        return path if folder.is_folder(path) else None

    @property
    def function_name(self) -> str:
        """The function that is named after a folder, as in `folder:crypto_hash`, or an empty string."""
        return match[2] if (match := _FOLDER_FUNCTION.fullmatch(str(self.source))) else ""

    def with_parameter(self, name: str, value: object) -> Self:
        """Return a copy with one more flag, which overrides any parameter of that name."""
        values = {other: kept for other, kept in self.values.items() if other != name}
        return replace(self, flags=(*self.flags, f"{name}={value}"), values=values)

    def without(self, *names: str) -> Self:
        """Return a copy that lacks these parameters."""
        flags = tuple(f"{name}={text}" for name, text in self._texts.items() if name not in names)
        values = {name: value for name, value in self.values.items() if name not in names}
        return replace(self, given=self.source, flags=flags, values=values)

    def preferring(self, backend: str) -> Self:
        """Return a copy that runs on `backend` if the scheme can, and otherwise on the CPU."""
        return replace(self, backend=backend if self.builtin and backend in self.builtin.backends() else "cpu")

    def open(self, *, thorough: bool = False, checked: bool = True) -> Function:
        """Load the scheme for the checks. A user's is guarded, and if `checked` must first keep the contract."""
        function = self._function()
        if checked and not function.builtin:
            contract.check(function, self._function(), thorough=thorough)
        return function

    def arguments(self, cls: type[Scheme]) -> dict[str, Any]:
        """Convert the parameters to the types that a user's class declares."""
        from cipherassay.schemes.parameters import arguments  # pydantic takes a while to import

        return arguments(cls, self._texts, self.values)

    def sources(self, opened: Function | None = None) -> set[Path]:
        """Return the files that decide what the scheme computes or, if it does not load, those known so far.

        If it is already `opened`, it is not loaded again.
        """
        if opened and opened.guard.neighbourhood:
            return opened.guard.neighbourhood.sources()
        if cls := self.builtin:
            engines = (cls.engines.get(backend, cls.engines["cpu"]) for backend in ("cpu", self.backend))
            return sources.of_scheme(cls.__bases__[0].__module__, {engine.__module__ for engine in engines})
        if (path := self.path) is None:
            module = sys.modules.get(self.source.__module__)
            file = Path(getattr(module, "__file__", None) or "")
            return Neighbourhood(file).sources() if file.is_file() else set()
        with contextlib.suppress(Error):
            if path.is_dir():
                return set(folder.built(path, self.parameters).sources)
            if path.suffix == ".py" and path.is_file():
                neighbourhood = Neighbourhood(path)
                with contextlib.suppress(Error):
                    function = self._function(neighbourhood)
                    contract.check(function, function)  # so that what it imports or reads on first use is seen
                return neighbourhood.sources()
        return {path} if path.is_file() else set()

    @property
    def _match(self) -> re.Match[str] | None:
        """The match that splits `given` into the source and the text in its brackets, if it has any."""
        return _BRACKETS.fullmatch(self.given) if isinstance(self.given, str) else None

    @property
    def _texts(self) -> dict[str, str]:
        """The parameters in the brackets and the flags, except those that a value overrides."""
        texts = {}
        for written in (*(_NEXT_PARAMETER.split(match[2]) if (match := self._match) else ()), *self.flags):
            name, text = parsing.assignment(written)
            if name == "backend":
                raise BadInput("the backend is not a parameter of the scheme; it has an option of its own")
            if name not in self.values:
                texts[name] = written.partition("=")[2] if name in _VERBATIM else text
        return texts

    def _function(self, neighbourhood: Neighbourhood | None = None) -> Function:
        instance, guard = self._load(neighbourhood)
        function = kinds.adapter(type(instance))(instance, guard, self.name)
        if not function.builtin:
            function.settle()
            if pulse.current.tracing and not function.compiled:
                calls.trace(instance)
        return function

    def _load(self, neighbourhood: Neighbourhood | None = None) -> tuple[Scheme, Guard]:
        """Make an instance of the scheme, and the guard for its calls."""
        parameters = self.parameters
        if self.backend not in BACKENDS:
            raise unknown("backend", self.backend, BACKENDS)
        if isinstance(self.source, Builtin) and not parameters:
            return self.source, Guard()
        if isinstance(self.source, str) and not (self.builtin or self.path):
            if self.source.partition(":")[0].endswith(".m"):
                raise BadInput(f"{self.source} is MATLAB, which takes a few lines of Python: see docs/images.md")
            if os.sep in self.source or os.path.exists(self.source):  # noqa: PTH110 (pathlib raises for long names)
                layout.candidates(Path(self.source))  # raises an error that says why this is no scheme's folder
            raise unknown("scheme", self.source, BUILTINS)
        if self.builtin:
            self._require_backend(self.builtin.backends())
            instance = _constructed(self.builtin, parameters)
            instance.backend = self.backend
            if self.backend == "cuda":
                cuda.require()
            return instance, Guard()
        if (path := self.path) and not path.exists():
            raise BadInput(f"{path}: no such file")
        if path and path.suffix == ".py":
            neighbourhood = neighbourhood or Neighbourhood(path)
        guard = Guard(self.source if isinstance(self.source, str) else self.source.name, neighbourhood)
        with guard(pulse.LOADING):
            found, rest = self._find(parameters, neighbourhood)
            self._require_backend(["cpu", found.backend])
            if rest and isinstance(found, type):
                rest = self.arguments(found)
            if found.backend == "cuda":
                return device.hosted(lambda: _users_instance(found, rest)), guard
            return _users_instance(found, rest), guard

    def _require_backend(self, offered: list[str]) -> None:
        if self.backend not in offered:
            raise BadInput(f"{self} runs on the cpu backend only, not on {self.backend}")

    def _find(self, parameters: dict[str, Any], neighbourhood: Neighbourhood | None) -> tuple[Any, dict[str, Any]]:
        """Find a user's class or object. Return it with the parameters that are left for its constructor."""
        if (path := self.path) is None:
            return self.source, parameters
        if path.is_dir():
            return folder.load(path, parameters, self.function_name), {}
        member = _FILE.sub(r"\2", str(self.source))
        if not neighbourhood:
            return library.load(path, member), parameters
        if not member:
            raise BadInput(f"name the class too, as in {path}:CLASS")
        return neighbourhood.load(member), parameters


def scheme(name: str, /, backend: str = "cpu", **parameters: Any) -> Any:
    """Load the scheme called `name`: a built-in one, a user's `FILE.py:CLASS`, `LIBRARY.so[:FUNCTION]` or a C folder.

    DKEMA and ESSENCE are objects of study. They must not protect data.
    """
    spec = Spec(name, backend=backend, values=parameters)
    instance, guard = spec._load()
    if guard.neighbourhood:
        guard.neighbourhood.publish()
    return instance


def named(specs: list[Spec], names: list[str]) -> list[Spec]:
    """Give the first specs these display names, in order."""
    if len(names) > len(specs):
        raise BadInput(f"there are {len(names)} names for {len(specs)} scheme{'' if len(specs) == 1 else 's'}")
    pairs = zip(specs, map(checked_name, names), strict=False)
    return [*(replace(spec, name=name) for spec, name in pairs), *specs[len(names) :]]


def checked_name(name: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise BadInput(f"a name is one line of 1 to {LONGEST_NAME} characters, unlike {name!r}")
    return name


def _constructed(cls: type[Scheme], parameters: dict[str, Any]) -> Scheme:
    """Construct a scheme, after checking that it knows these parameters and lacks no method."""
    accepted = inspect.signature(cls).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
    if not takes_any and (wrong := parameters.keys() - accepted.keys()):
        raise unknown(f"parameter of {cls.name}:", min(wrong), accepted)
    if missing := sorted(cls.__abstractmethods__):
        raise BadInput(f"{cls.name} must define {', '.join(missing)}")
    return cls(**parameters)


def _users_instance(found: Scheme | type[Scheme], parameters: dict[str, Any]) -> Scheme:
    """Construct a user's class, or take their object, and check that it sets its sizes."""
    if isinstance(found, Scheme) and parameters:
        raise BadInput(f"{found.name} is an object, so it takes no parameters; name its class instead")
    instance = found if isinstance(found, Scheme) else _constructed(found, parameters)
    least = {"key_size": 0, "nonce_size": 0} | dict.fromkeys(kinds.adapter(type(instance)).own_sizes, 1)
    least |= {"tag_size": 0} if isinstance(instance, compiled.CompiledAead) else {}  # the empty message may get none
    for size, minimum in least.items():
        if not isinstance(value := getattr(instance, size, None), int) or value < minimum:
            raise BadInput(f"{instance.name} must set {size} to an int, its number of bytes, not {value!r}")
    return instance
