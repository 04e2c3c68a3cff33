"""For each finding, a short program that shows it without this package, in the scheme's own language.

A kind of witness has a template in templates/proofs/ for each language, named after a field that only its JSON has:
`sealed.py.jinja` and `sealed.c.jinja` serve forgeries. They extend their `base`, which loads the scheme.
A finding that no MATLAB template can show gets a program in Python, as does a built-in scheme's.
"""

import ast
import contextlib
import dataclasses
import enum
import functools
import inspect
import os
import re
import shlex
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import jinja2

from cipherassay.checks import implementations, round_trip
from cipherassay.checks.probes.recovery import check as recovery
from cipherassay.checks.probes.recovery.challenge import Challenge
from cipherassay.engine.result import Finding
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.inputs import images
from cipherassay.report.report import Report
from cipherassay.schemes import secrets
from cipherassay.schemes.loaders import build, octave, translation
from cipherassay.schemes.recipe import Recipe
from cipherassay.support import files, provenance
from cipherassay.support.locations import root
from cipherassay.support.text import printable

NAMES = ("*.py", "*.c", "*.m", "run.sh")
"""Glob patterns of the programs in their folder."""

_TEMPLATES = Path(__file__).parent / "templates" / "proofs"
_RELATION = "parities"  # the template of the one witness that has no field of its own
_REFERENCE = ("__init__", "schemes", "dkema", "essence", "keccak", "mac611", "noekeon", "rc4", "words")


def audited(subject: SchemeSubject) -> dict[str, Any]:
    """Return the fields of the JSON that say exactly what was examined, and by what."""
    recipe = subject.recipe
    top = _top(subject)
    hashes = {os.path.relpath(file, top): digest for file, digest in recipe.hashes.items()}
    options = [command[1 : command.index("-c")] for command in recipe.commands if "-c" in command] or [[]]
    flags = [word for word in options[-1] if not word.startswith(("-I", "-idirafter", "-Dmain="))]
    versions = provenance.versions_of("numpy")
    return {"sources": hashes, "compiler": recipe.compiler, "flags": flags, "versions": versions}


def findings(report: Report, subject: SchemeSubject, folder: Path) -> list[dict[str, Any]]:
    """Return a subject's findings as the JSON has them. Each names its `program`, which lies in `folder`."""
    named = _named(report, subject)
    return [dataclasses.asdict(each) | {"program": (folder / name).as_posix()} for name, each in named]


def write(report: Report, subject: SchemeSubject, folder: Path) -> None:
    """Write the program of each of a subject's findings.

    Those in C come with run.sh, which builds and runs one, and a built-in scheme's with the files of reference/.
    """
    named = _named(report, subject)
    for name, finding in named:
        shown_on, path = _implementation(subject, finding), folder / name
        files.write(path, program(shown_on, finding, path.name))
        if subject.compiled:
            files.write(path.with_name("run.sh"), _script(shown_on, path.parent))
    for module in _REFERENCE if named and subject.recipe.builtin else ():
        files.write(folder / "reference" / f"{module}.py", (root() / "reference" / f"{module}.py").read_text())


def program(subject: SchemeSubject, finding: Finding, name: str) -> str:
    """Return the text of the program that shows a finding. Its status is 0 if the flaw shows, and otherwise not."""
    suffix = Path(name).suffix
    kind = next((field for field in finding.witness if (_TEMPLATES / f"{field}{suffix}.jinja").exists()), _RELATION)
    context = {"finding": finding, "witness": finding.witness, "name": name, "audited": audited(subject)}
    return _render(f"{kind}{suffix}.jinja", subject, **context)


def _named(report: Report, subject: SchemeSubject) -> list[tuple[str, Finding]]:
    """Name each program. A hyphen keeps one in Python from hiding a module, but MATLAB's names may have none."""
    named, seen = list[tuple[str, Finding]](), Counter[str]()
    for finding in (each for each in report.findings if each.scheme == subject.name):
        stem = f"{finding.severity}-{re.sub('[^A-Za-z0-9]+', '-', finding.probe)[:60]}"
        stem = f"implementation-{len(named) + 1}/{stem}" if implementations.WITNESS in finding.witness else stem
        seen[stem] += 1
        name = stem + (f"-{seen[stem]}" if seen[stem] > 1 else "") + _suffix(subject, finding.witness)
        named.append((name.replace("-", "_") if name.endswith(".m") else name, finding))
    return named


def _implementation(subject: SchemeSubject, finding: Finding) -> SchemeSubject:
    """Return the subject with the recipe of the implementation in which the flaw lies."""
    if implementations.WITNESS not in finding.witness:
        return subject
    spec = implementations.spec_of(subject.spec, Path(finding.witness[implementations.WITNESS]))
    return dataclasses.replace(subject, recipe=Recipe.of_folder(spec))


def _suffix(subject: SchemeSubject, witness: dict[str, Any]) -> str:
    """Choose a program's language. MATLAB can neither time a call, nor be given side data that Python has held."""
    if not (matlab := subject.recipe.matlab):
        return ".c" if subject.compiled else ".py"
    decrypts = "decrypts" in witness or round_trip.WITNESS in witness or witness.get("call") == "decrypt"
    needs_python = "seconds" in witness or len(witness.get("arguments", ())) > 3 or (decrypts and not matlab.decrypt)
    return ".py" if needs_python else ".m"


def _top(subject: SchemeSubject) -> str:
    """The folder that holds all of the scheme's sources."""
    return os.path.commonpath([file.parent for file in subject.recipe.hashes] or [Path("/")])


def _script(subject: SchemeSubject, folder: Path) -> str:
    """Return run.sh, which repeats the audit's own build, and copy the headers that it needs into `folder`."""
    recipe = subject.recipe
    assert recipe.file
    places = {_top(subject): "SOURCES"}
    if recipe.commands:
        scratch = recipe.file.parents[1]
        places |= {str(build.supplied()): "supplied", str(scratch): "scratch"}
        for file in build.supplied().iterdir():
            files.write(folder / "supercop" / file.name, file.read_text())
        for file in scratch.rglob("*.h"):
            files.write(folder / "generated" / file.relative_to(scratch), file.read_text())
    pattern = f"^(-I)?({'|'.join(map(re.escape, sorted(places, key=len, reverse=True)))})(?=/|$)"

    def word(text: str) -> str:
        if match := re.match(pattern, text):
            rest = text[match.end() :]
            return f'{match[1] or ""}"${places[match[2]]}"{rest and shlex.quote(rest)}'
        return shlex.quote(text)

    commands = [" ".join(map(word, command)) for command in recipe.commands]
    folders = sorted({word(str(Path(command[-1]).parent)) for command in recipe.commands})
    context = {"commands": commands, "folders": folders, "library": word(str(recipe.file))}
    return _render("run.sh.jinja", subject, top=shlex.quote(_top(subject)), **context)


def _render(template: str, subject: SchemeSubject, **context: Any) -> str:
    return _environment().get_template(template).render(context, subject=subject, recipe=subject.recipe)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"comment": _comment, "python": _python, "bytes": _python_bytes}
    environment.filters |= {"c_bytes": _c_bytes, "c_string": _c_string, "matlab": translation.literal}
    environment.tests["member"] = lambda value: isinstance(value, enum.Enum)  # a pickle would make a second class
    environment.globals |= {"attack": _attack, "plots": octave.PLOTS}
    environment.globals["secret_values"] = lambda own, key: [*secrets.of_key(own, bytes.fromhex(key)).values()]
    environment.globals["sample"] = lambda side, planes: images.sample(side, planes).tobytes().hex()
    return environment


def _attack(name: str) -> tuple[str, str]:
    """Return the name of an attack's function, and the text of its file after that of the one file that it imports."""
    function = recovery.ATTACKS[name].guesses
    texts = (inspect.getsource(sys.modules[each.__module__]) for each in (Challenge, function))
    return function.__name__, re.sub(r"from cipherassay.*\n", "", "\n\n".join(texts))


def _comment(text: str, start: str) -> str:
    """Wrap a user's text as a comment, which nothing in it can end."""
    lines: Sequence[str] = textwrap.wrap(printable(text).replace("*/", "* /").replace("/*", "/ *"), 116)
    return "\n".join(start + line for line in lines)


def _python(value: object) -> str:
    """Return a Python expression for a value: a literal if it has one, or else a pickle."""
    with contextlib.suppress(ValueError, SyntaxError):
        if type(read := ast.literal_eval(text := ascii(value))) is type(value) and read == value:
            return text
    return f'__import__("pickle").loads(bytes.fromhex("{cloudpickle.dumps(value).hex()}"))'


def _python_bytes(digits: str) -> str:
    data = bytes.fromhex(digits)
    return f'bytes.fromhex("{data.hex()}")' if any(data) else f"bytes({len(data)})"


def _c_bytes(digits: str) -> str:
    data = bytes.fromhex(digits)
    return f'hex("{data.hex()}")' if any(data) else f"zeros({len(data)})"


def _c_string(text: str) -> str:
    return '"' + re.sub(rb"[^\w ./-]", lambda byte: b"\\%03o" % byte[0][0], os.fsencode(text)).decode() + '"'
