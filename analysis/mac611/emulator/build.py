"""Cross-compiles a program, and keeps the result in the cache.

Zig's Clang and linker are called directly. `zig cc` would first build a runtime library, which no program here needs.
"""

import hashlib
import io
import subprocess
import tempfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import ziglang
from elftools.elf.elffile import ELFFile

from analysis.mac611.emulator.programs import Firmware
from cipherassay.errors import Unavailable
from cipherassay.support import files
from cipherassay.support.locations import root

ZIG = Path(ziglang.__file__).parent
FLAGS = ("-std=c11", "-ffreestanding", "-fomit-frame-pointer", "-ffunction-sections", "-fdata-sections", "-Wall")


@dataclass(frozen=True)
class Binary:
    address: int
    image: bytes
    """Code and constants, as they would lie in flash memory."""
    noekeon_size: int
    symbols: dict[str, int]


def folder() -> Path:
    return root() / "kernels" / "cortex_m"


def build(program: Firmware) -> Binary:
    """Return a program's binary, which is compiled only if the cache lacks it."""
    contents = [file.read_bytes() for file in sorted(folder().rglob("*")) if file.is_file()]
    recipe = (metadata.version("ziglang"), FLAGS, program.flags, program.sources, contents)
    try:
        target = files.cache("cortex_m") / f"{program}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}.elf"
        if not target.exists():
            roots = [f"{program.algorithm.prefix}_{function}" for function in ("setup", "tag")]
            files.write(target, link([folder() / source for source in program.sources], program.flags, roots))
        return load(target.read_bytes())
    except OSError as error:
        raise Unavailable(f"cannot build {program}: {error.filename}: {error.strerror}") from None


def link(sources: list[Path], flags: list[str], roots: list[str]) -> bytes:
    """Compile and link the functions `roots` with all that they need, and return the ELF file."""
    with tempfile.TemporaryDirectory() as scratch:
        _zig(scratch, "clang", *FLAGS, *flags, "-nostdinc", "-isystem", ZIG / "lib" / "include", "-c", *sources)
        objects = [f"{source.stem}.o" for source in sources]
        kept = [f"--entry={roots[0]}", *(f"--undefined={root}" for root in roots)]
        _zig(scratch, "ld.lld", "--script", folder() / "link.ld", "--gc-sections", *kept, *objects, "-o", "linked")
        return Path(scratch, "linked").read_bytes()


def load(linked: bytes) -> Binary:
    elf = ELFFile(io.BytesIO(linked))
    sections = {section.name: section for section in elf.iter_sections()}
    code = [sections[name] for name in (".noekeon", ".text") if name in sections]
    start, image = code[0]["sh_addr"], b""
    for section in code:
        image = image.ljust(section["sh_addr"] - start, b"\0") + section.data()
    symbols = {symbol.name: symbol["st_value"] for symbol in sections[".symtab"].iter_symbols()}
    return Binary(start, image, sections[".noekeon"]["sh_size"] if ".noekeon" in sections else 0, symbols)


def _zig(scratch: str, tool: str, *arguments: str | Path) -> None:
    done = subprocess.run([ZIG / "zig", tool, *arguments], cwd=scratch, capture_output=True, text=True, check=False)
    if done.returncode:
        lines = done.stderr.splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise Unavailable(f"zig {tool} failed: {cause}") from RuntimeError(done.stderr)
