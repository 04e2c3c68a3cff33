"""The 64-bit constants in a scheme's code. They are public, so an attacker may use them as inputs."""

import ctypes
import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from cipherassay.checks.probes.salted import Salted
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.compiled import Compiled

_LARGEST_LIBRARY = 1 << 21  # bytes that are searched
_DEEPEST = 6
_LOADS_64_BITS = 0xB848, 0xF8FE  # x86's `movabs`, and the bits of its two opcode bytes that do not name a register


def constants(function: Function) -> list[int]:
    """List a scheme's constants, likeliest first. A built-in one gives none, so that all its backends agree."""
    if isinstance(function.scheme, Salted):
        function = function.scheme.plain
    if function.builtin:
        return []
    scheme = function.scheme
    found = _in_library(scheme.library) if isinstance(scheme, Compiled) else _reachable(scheme, set(), _DEEPEST)
    return list(dict.fromkeys(found))


def _in_library(path: Path) -> list[int]:
    """List a shared library's operands of 64-bit loads, and then its aligned words that look random."""
    with path.open("rb") as file:
        # Only its code and data count. The rest holds the paths of the build, which differ from run to run.
        loaded = [each for each in ELFFile(file).iter_sections("SHT_PROGBITS") if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
        content = bytearray(_LARGEST_LIBRARY)
        for section in (each for each in loaded if each["sh_offset"] < _LARGEST_LIBRARY):
            file.seek(start := section["sh_offset"])
            file.readinto(memoryview(content)[start : start + section["sh_size"]])
    opcodes, words = (np.ndarray(len(content) - 9, kind, content, at, 1) for kind, at in (("<u2", 0), ("<u8", 2)))
    opcode, mask = _LOADS_64_BITS
    aligned = np.frombuffer(content, "<u8", len(content) // 8)
    varied = (np.diff(np.sort(aligned.view(np.uint8).reshape(-1, 8)), axis=1) > 0).sum(axis=1) >= 5
    return [*words[opcodes & mask == opcode].tolist(), *aligned[varied].tolist()]


def _reachable(value: Any, seen: set[int], depth: int) -> Iterator[int]:
    """Yield the large integers that a user's object, class, function or module holds or names."""
    if isinstance(value, int | np.integer):
        if 1 << 32 <= int(value) < 1 << 64:
            yield int(value)
    elif depth and id(value) not in seen:
        seen.add(id(value))
        for part in _parts(value):
            yield from _reachable(part, seen, depth - 1)


@functools.singledispatch
def _parts(value: Any) -> list[Any]:
    return [*getattr(value, "__dict__", {}).values(), type(value)] if _is_users(type(value)) else []


@_parts.register(tuple)
@_parts.register(list)
def _(value: tuple[Any, ...] | list[Any]) -> list[Any]:
    return list(value)


@_parts.register
def _(value: type) -> list[Any]:
    return [part for cls in value.__mro__ if _is_users(cls) for part in vars(cls).values()]


@_parts.register
def _(value: FunctionType) -> list[Any]:
    named = (value.__globals__.get(name) for name in value.__code__.co_names)
    return [value.__code__, value.__defaults__, *named] if _is_users(value) else []


@_parts.register
def _(value: CodeType) -> list[Any]:
    return list(value.co_consts)


@_parts.register
def _(value: ModuleType) -> list[Any]:
    if _is_known(value.__name__):
        return []
    path = Path(getattr(value, "__file__", None) or "")
    return _in_library(path) if path.suffix == ".so" else list(vars(value).values())


@_parts.register
def _(value: ctypes.CDLL) -> list[Any]:
    return _in_library(path) if (path := Path(value._name or "")).is_file() else []


def _is_users(value: type | FunctionType) -> bool:
    return not _is_known(str(value.__module__))


def _is_known(module: str) -> bool:
    """Say whether a module belongs to Python, NumPy or cipherassay, and so not to the user's design."""
    return module.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "cipherassay"} - {"__main__"}
