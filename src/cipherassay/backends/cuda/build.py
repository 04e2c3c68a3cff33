"""Compiling kernels/cuda/NAME.cu into a cache. This needs nvcc, but no GPU."""

import functools
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cipherassay.errors import Unavailable
from cipherassay.support import files
from cipherassay.support.locations import root

OLDEST = 75
"""The oldest architecture, sm_75, is the oldest that CUDA 13 compiles for."""

FLAGS = ("--cubin", "--std=c++17", "--generate-line-info")
_INCLUDE = re.compile(r'^\s*#\s*include\s+"(.+)"', re.MULTILINE)


def folder() -> Path:
    return root() / "kernels" / "cuda"


def names() -> list[str]:
    return sorted(file.stem for file in folder().glob("*.cu"))


def sources(name: str) -> list[Path]:
    """NAME.cu and the headers of ours that it includes, directly or not."""
    found = [folder() / f"{name}.cu"]
    for file in found:
        for header in _INCLUDE.findall(file.read_text()):
            if (path := (file.parent / header).resolve()) not in found:
                found.append(path)
    return found


def _candidates() -> Iterator[Path]:
    if on_path := shutil.which("nvcc"):
        yield Path(on_path)
    for home in (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")):
        if home:
            yield Path(home, "bin", "nvcc")
    if wheels := importlib.util.find_spec("nvidia"):
        for location in wheels.submodule_search_locations or ():
            yield from sorted(Path(location).glob("*/bin/nvcc"), reverse=True)
    yield Path("/usr/local/cuda/bin/nvcc")


@functools.cache
def nvcc() -> Path:
    if found := next((path for path in _candidates() if os.access(path, os.X_OK)), None):
        return found
    raise Unavailable("the cuda backend needs nvcc: put it on PATH, set CUDA_HOME, or install cuda-toolkit[nvcc,cccl]")


def _run(*arguments: str | Path) -> str:
    try:
        done = subprocess.run([nvcc(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except OSError as error:
        raise Unavailable(f"{nvcc()} cannot be run: {error.strerror}") from None
    if done.returncode:
        lines = (done.stderr + done.stdout).splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if re.search(r"error|fatal", line)), lines[0])
        raise Unavailable(f"nvcc failed: {cause.strip()}") from RuntimeError("\n".join(lines))
    return done.stdout


@functools.cache
def nvcc_version() -> str:
    found = re.search(r"\bV(\d[\d.]*)", _run("--version"))
    return found[1] if found else "unknown"


def build(name: str, architecture: int) -> Path:
    """The machine code of NAME.cu for sm_ARCHITECTURE, compiled only if the cache lacks it."""
    if architecture < OLDEST:
        raise Unavailable(f"the kernels need a GPU of architecture sm_{OLDEST} or later, not sm_{architecture}")
    inputs = sources(name)
    flags = (*FLAGS, f"--gpu-architecture=sm_{architecture}")
    digest = hashlib.sha256(repr((nvcc_version(), flags, [file.read_bytes() for file in inputs])).encode())
    try:
        target = files.cache("cuda") / f"{name}-sm_{architecture}-{digest.hexdigest()[:16]}.cubin"
        if not target.exists():
            # Processes may compile side by side, so a file appears only when it is whole.
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                partial = Path(scratch, target.name)
                _run(*flags, "--output-file", partial, inputs[0])
                partial.replace(target)
    except OSError as error:
        raise Unavailable(f"cannot keep kernels in {error.filename}: {error.strerror}; set XDG_CACHE_HOME") from None
    return target
