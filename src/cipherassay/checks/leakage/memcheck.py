"""Running a compiled function under Valgrind's Memcheck, with its key marked as undefined."""

import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from xml.etree import ElementTree

from cipherassay.errors import Unavailable
from cipherassay.schemes.loaders import compiler
from cipherassay.support.locations import root
from cipherassay.support.trials import draw

PATIENCE = 30  # seconds for one run of Valgrind
_KINDS = {"UninitCondition": "branch", "UninitValue": "address"}
_OPTIONS = ("--command-line-only=yes", "--tool=memcheck", "--leak-check=no", "--error-limit=no", "--vgdb=no", "-q")
_MOST_ADDED = 4096  # bytes by which an output exceeds twice its message


class Site(NamedTuple):
    """A line with a `branch` or an `address` that depends on the key. Without debug information, only a function."""

    kind: str
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Watched:
    """A function of a library. `signature` is one of those in kernels/leakage/driver.c."""

    library: Path
    signature: str
    symbols: tuple[str, ...]
    key_size: int
    nonce_size: int = 0
    tag_size: int = 0
    wrong_byte: int = 0
    """How far before the end of the tag one byte is wrong, or 0 if the tag is right."""


class Memcheck:
    """Valgrind and the program that it runs, inside a `with` block. Any obstacle raises `Unavailable`."""

    def __enter__(self) -> Self:
        if not (valgrind := shutil.which("valgrind")):
            raise Unavailable("Valgrind is not installed")
        self._valgrind, self._scratch = valgrind, tempfile.TemporaryDirectory()
        self._driver = Path(self._scratch.name, "driver")
        try:
            self._build()
        except BaseException:
            self._scratch.cleanup()
            raise
        return self

    def __exit__(self, *failure: object) -> None:
        self._scratch.cleanup()

    def _build(self) -> None:
        headers = str(Path(self._valgrind).resolve().parents[1] / "include")
        source = str(root() / "kernels" / "leakage" / "driver.c")
        command = [*compiler.invocation(cxx=False), "-idirafter", headers, source, "-o", str(self._driver), "-ldl"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
        if "valgrind/memcheck.h" in done.stderr and done.returncode:
            raise Unavailable("Valgrind's header memcheck.h is not installed")
        if done.returncode:
            raise Unavailable(f"the program for Valgrind does not compile: {compiler.first_error(done.stderr)}")

    def version(self) -> str:
        return subprocess.check_output([self._valgrind, "--version"], text=True).strip().removeprefix("valgrind-")

    def sites(self, entry: Watched, lengths: Sequence[int], seed: int) -> list[Site]:
        return sorted(self.counts(entry, lengths, seed))

    def counts(self, entry: Watched, lengths: Sequence[int], seed: int) -> Counter[Site]:
        """Call the function once for each length of message, each under another key. Count how often each site runs."""
        report = self._driver.with_name("report.xml")
        report.unlink(missing_ok=True)
        output_size = entry.tag_size if entry.signature == "verify" else 2 * max(lengths) + _MOST_ADDED
        sizes = entry.key_size, entry.nonce_size, output_size
        symbols = entry.symbols[0], entry.symbols[-1]
        arguments = entry.library.resolve(), entry.signature, *sizes, *symbols, entry.wrong_byte, *lengths
        command = [self._valgrind, *_OPTIONS, "--xml=yes", f"--xml-file={report.name}", self._driver, *arguments]
        inputs = draw(seed, "leakage", sum(entry.key_size + entry.nonce_size + length for length in lengths))
        try:
            done = subprocess.run(
                list(map(str, command)), input=inputs, cwd=report.parent, capture_output=True, timeout=PATIENCE
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(f"the code took more than {PATIENCE} s under Valgrind") from None
        if done.returncode:
            raise Unavailable(f"Valgrind cannot run the code: {_cause(done.returncode, done.stderr)}")
        try:
            tree = ElementTree.parse(report)
        except (OSError, ElementTree.ParseError) as error:
            raise Unavailable(f"Valgrind's report cannot be read: {error}") from None
        times = {
            pair.findtext("unique"): int(pair.findtext("count", "1")) for pair in tree.iterfind("errorcounts/pair")
        }
        counts = Counter[Site]()
        for seen in (each for each in tree.iter("error") if each.findtext("kind") in _KINDS):
            counts[_site(seen, entry.library)] += times.get(seen.findtext("unique"), 1)
        return counts


def _cause(status: int, messages: bytes) -> str:
    if status == -signal.SIGILL:
        return "it uses instructions that Valgrind lacks, such as those of AVX-512"
    if status < 0:
        return f"it ended with the signal {signal.strsignal(-status)!r}"
    return next(iter(messages.decode(errors="replace").strip().splitlines()), f"it ended with status {status}")


def _site(error: ElementTree.Element, library: Path) -> Site:
    """Return the innermost frame in the user's code, so that a memcmp is blamed on the line that calls it."""
    frames = [{field.tag: field.text or "" for field in frame} for frame in error.iterfind("stack[1]/frame")]
    folder = library.resolve().parent  # the primitives that a scheme is built on lie below it
    own = [frame for frame in frames if Path(frame.get("obj", "")).is_relative_to(folder)]
    written = [frame for frame in own if not frame.get("dir", "").startswith(("/usr/include", "/usr/lib"))]
    frame = (written or own or frames)[0]
    file = frame.get("file") or Path(frame.get("obj", "")).name
    return Site(_KINDS[error.findtext("kind", "")], file, int(frame.get("line", 0)), frame.get("fn", ""))
