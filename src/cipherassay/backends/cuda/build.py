"""Compiles kernels/cuda/NAME.cu into the cache. This needs nvcc, but no GPU."""

import contextlib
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
from cipherassay.support.sources import closure, includes

OLDEST = 70
"""Before sm_70, a thread block has too little shared memory for our tables. The compiler may set a higher limit."""

FLAGS = ("--cubin", "--std=c++17", "--generate-line-info")


def folder() -> Path:
    return root() / "kernels" / "cuda"


def names() -> list[str]:
    return sorted(file.stem for file in folder().glob("*.cu"))


def sources(name: str) -> list[Path]:
    """List NAME.cu, and then the headers of ours that it includes, directly or not."""
    main = folder() / f"{name}.cu"
    return [main, *sorted(closure(includes(main), includes))]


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
def nvcc(architecture: int | None = None) -> Path:
    """Find the first nvcc or, given an architecture, the first that can build for it."""
    if architecture is not None and architecture < OLDEST:
        raise Unavailable(f"the kernels need a GPU of architecture sm_{OLDEST} or later, not sm_{architecture}")
    found = [path for path in _candidates() if os.access(path, os.X_OK)]
    if not found:
        raise Unavailable(
            "the cuda backend needs nvcc: put it on PATH, set CUDA_HOME, or install cuda-toolkit[nvcc,cccl]"
        )
    for path in found:
        with contextlib.suppress(Unavailable):  # a later compiler may work; if none does, the first one's fault is told
            if architecture is None or architecture in architectures(path):
                return path
    known = architectures(found[0])
    remedy = "CUDA 12" if (architecture or 0) < min(known, default=0) else "a newer CUDA"
    raise Unavailable(
        f"nvcc {_version(found[0])} cannot compile for this GPU, which is sm_{architecture}; "
        f"put the nvcc of {remedy} on PATH or in CUDA_HOME"
    )


@functools.cache
def architectures(compiler: Path) -> list[int]:
    """The architectures that a compiler can build our kernels for, oldest first."""
    listed = {int(number) for number in re.findall(r"^sm_(\d+)$", _run(compiler, "--list-gpu-code"), re.MULTILINE)}
    return sorted(number for number in listed if number >= OLDEST)


def _run(compiler: Path, *arguments: str | Path) -> str:
    try:
        done = subprocess.run([compiler, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except OSError as error:
        raise Unavailable(f"{compiler} cannot be run: {error.strerror}") from None
    if done.returncode:
        lines = (done.stderr + done.stdout).splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if re.search(r"error|fatal", line)), lines[0])
        raise Unavailable(f"nvcc failed: {cause.strip()}") from RuntimeError("\n".join(lines))
    return done.stdout


def nvcc_version(architecture: int | None = None) -> str:
    return _version(nvcc(architecture))


@functools.cache
def _version(compiler: Path) -> str:
    found = re.search(r"\bV(\d[\d.]*)", _run(compiler, "--version"))
    return found[1] if found else "unknown"


def build(name: str, architecture: int) -> Path:
    """Return the file of NAME.cu's machine code for sm_ARCHITECTURE. It is compiled only if the cache lacks it."""
    compiler, inputs = nvcc(architecture), sources(name)
    flags = (*FLAGS, f"--gpu-architecture=sm_{architecture}")
    digest = hashlib.sha256(repr((_version(compiler), flags, [file.read_bytes() for file in inputs])).encode())
    target = files.cache("cuda") / f"{name}-sm_{architecture}-{digest.hexdigest()[:16]}.cubin"
    if not target.exists():
        with files.making(target), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            if not target.exists():  # another process may have made it while this one waited
                partial = Path(scratch, target.name)
                _run(compiler, *flags, "--output-file", partial, inputs[0])
                partial.replace(target)
    return target
