"""What a scheme was made from: enough to name it in a report, and to load it without this package."""

import hashlib
import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cipherassay.interface import Scheme
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.function import Function
from cipherassay.schemes.kinds.image import ImageFunction
from cipherassay.schemes.loaders import compiler, folder, translation
from cipherassay.schemes.loaders.translation import Translation
from cipherassay.schemes.spec import Spec


@dataclass(frozen=True)
class Recipe:
    """The files, names and build commands of a scheme. A built-in one has only `builtin` and `arguments`."""

    hashes: Mapping[Path, str] = field(default_factory=dict)
    """The SHA-256 of each source file."""
    file: Path | None = None
    """The Python file or the shared library that holds the scheme."""
    names: tuple[str, ...] = ()
    """The scheme's class in that file, or its functions in that library."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of the class's constructor."""
    methods: frozenset[str] = frozenset()
    """The methods that the scheme defines itself."""
    takes_offset: bool = False
    """Whether the scheme's `keystream` has an `offset` parameter."""
    commands: Sequence[Sequence[str]] = ()
    """The commands that built a folder's library."""
    compiler: str = ""
    """The name and version of the program in those commands."""
    builtin: str = ""
    """The name of a built-in scheme."""
    matlab: Translation | None = None
    """The scheme's methods in MATLAB, if its class only calls MATLAB functions."""

    @classmethod
    def of(cls, spec: Spec, function: Function, sources: Iterable[Path]) -> Self:
        scheme, path = function.scheme, spec.path
        if path and path.is_dir():
            return cls.of_folder(spec)
        matlab = translation.of(spec, function) if isinstance(function, ImageFunction) else None
        recipe = cls(_hashes({*sources, *(matlab.folder.glob("*.m") if matlab else ())}), matlab=matlab)
        if function.compiled:
            return replace(recipe, file=scheme.library, names=scheme.symbols)
        offset = function.has_keystream and len(inspect.signature(scheme.keystream).parameters) > 3
        recipe = replace(recipe, methods=scheme._provides, takes_offset=offset)
        recipe = replace(recipe, arguments=spec.arguments(type(scheme)) if spec.parameters else {})
        if path:
            return replace(recipe, file=path.resolve(), names=(str(spec.source).rpartition(":")[2],))
        return recipe

    @classmethod
    def of_builtin(cls, scheme: Scheme) -> Self:
        """The recipe of a built-in scheme. It is empty for a user's subclass of one."""
        if BUILTINS.get(scheme.name) is not type(scheme):
            return cls()
        arguments = {name: getattr(scheme, name) for name in inspect.signature(type(scheme)).parameters}
        return cls(builtin=scheme.name, arguments=arguments)

    @classmethod
    def of_folder(cls, spec: Spec) -> Self:
        """The recipe of a folder of C. None of its functions is called."""
        assert spec.path
        loaded: Any = folder.load(spec.path, spec.parameters, spec.function_name)
        commands = folder.built(spec.path, spec.parameters).commands
        version = compiler.version(commands[-1][0])
        return cls(_hashes(spec.sources()), loaded.library, loaded.symbols, commands=commands, compiler=version)


def _hashes(sources: Iterable[Path]) -> dict[Path, str]:
    return {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in sorted(sources)}
