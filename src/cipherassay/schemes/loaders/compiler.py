"""Runs the C and C++ compilers, and turns their complaints into one line."""

import functools
import os
import platform
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherassay.errors import BadInput, Unavailable

_X86 = platform.machine() == "x86_64"
_NATIVE = ["-march=native"] if _X86 or platform.machine() == "aarch64" else []
# Published code often overflows signed integers and casts between pointers. Valgrind wants lines, in DWARF 4.
_FLAGS = [
    "-O3",
    *_NATIVE,
    "-gdwarf-4",
    "-g1",
    "-fPIC",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-semantic-interposition",
]
_OLD_C = ["-std=gnu11", "-fcommon"] + [
    f"-Wno-{habit}"
    for habit in ("implicit-function-declaration", "implicit-int", "incompatible-pointer-types", "int-conversion")
]
# A library calls its own functions even if the process has others of their names, and leaves none undefined.
_LINKING = ["-Wl,-Bsymbolic,-z,defs,-z,noexecstack"]
_ERROR = re.compile(r"\b(error|Error):|undefined reference|multiple definition|relocation|cannot find")


class LinkError(BadInput):
    """Every source compiled, but together they do not make the scheme."""


@dataclass(frozen=True)
class Unit:
    """The result of compiling one source file."""

    source: Path
    object: Path
    includes: frozenset[Path]
    messages: str
    error: str
    """Why it did not compile, or nothing."""
    command: tuple[str, ...]


def identity(cxx: bool) -> str:
    """Return a text that changes with the compiler, its flags and the processor that it compiles for."""
    command = invocation(cxx)
    program = Path(shutil.which(command[0]) or "").stat()
    return _identity((*command, *_FLAGS, *_users_flags(cxx)), program.st_size, program.st_mtime_ns)


@functools.cache
def _identity(command: tuple[str, ...], *stamp: int) -> str:
    result = _run([*command, "-dM", "-E", "-xc", os.devnull])
    if result.returncode:
        raise Unavailable(f"the compiler {command[0]} does not work: {first_error(result.stderr)}")
    return repr((command, stamp, sorted(result.stdout.splitlines())))


def translate(source: Path, target: Path, flags: Sequence[str], *, cxx: bool, avx512: bool) -> Unit:
    """Compile one source. AVX-512, which Valgrind cannot run, is left to code that asks for it."""
    listing = target.with_suffix(".d")
    dialect = ["-xc++"] if cxx else _OLD_C if source.suffix == ".c" else []
    limit = ["-mno-avx512f"] if _X86 and not avx512 else []
    options = [*_FLAGS, *limit, *dialect, *flags, *_users_flags(cxx)]
    command = (*invocation(cxx), *options, "-c", str(source), "-o", str(target))
    result = _run([*command, "-MMD", "-MF", str(listing), "-MT", "object"], source.parent)
    includes = _prerequisites(listing, source.parent) - {source} if listing.exists() else set()
    error = first_error(result.stderr) if result.returncode else ""
    return Unit(source, target, frozenset(includes), result.stderr, error, command)


def link(inputs: Iterable[str], target: Path, *, cxx: bool) -> tuple[str, ...]:
    """Link a shared library, and return the command that did."""
    extra = [*_users_flags(cxx), *shlex.split(os.environ.get("LDFLAGS", ""))]
    command = (*invocation(cxx), "-shared", *_LINKING, *inputs, *extra, "-lm", "-o", str(target))
    if (result := _run(command)).returncode:
        raise LinkError(f"does not link: {first_error(result.stderr)}")
    return command


def version(program: str) -> str:
    """Return the first line that a compiler prints for `--version`."""
    return _run([program, "--version"]).stdout.partition("\n")[0]


def invocation(cxx: bool) -> list[str]:
    variable, default, language = ("CXX", "c++", "C++") if cxx else ("CC", "cc", "C")
    name, *options = shlex.split(os.environ.get(variable, "")) or [default]
    if not (program := shutil.which(name)):
        raise Unavailable(f"a folder of {language} needs a compiler, and {name} was not found; set {variable}")
    return [str(Path(program).absolute()), *options]


def _users_flags(cxx: bool) -> list[str]:
    return shlex.split(os.environ.get("CXXFLAGS" if cxx else "CFLAGS", ""))


def _run(command: Sequence[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    english = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        command, cwd=folder, env=english, stdin=subprocess.DEVNULL, capture_output=True, errors="surrogateescape"
    )


def first_error(messages: str) -> str:
    lines = messages.strip().splitlines() or ["the compiler failed without a message"]
    line = next((line for line in lines if _ERROR.search(line) and "warning:" not in line), lines[-1])
    return re.sub(r"^\S*\bld: ", "", line).strip()


def _prerequisites(listing: Path, folder: Path) -> set[Path]:
    """Read the files that a make rule depends on. Links are not resolved, so redirecting one counts as an edit."""
    words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(listing.read_bytes()).replace("\\\n", " "))[1:]
    paths = (folder / re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words)
    return {path.parent.resolve() / path.name for path in paths}
