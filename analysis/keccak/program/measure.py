"""Counts the machine instructions of our kernel with and without its store. This needs nvcc, but no GPU."""

import importlib.util
from pathlib import Path

from analysis import script
from cipherassay.backends.cuda import build
from cipherassay.errors import Unavailable
from cipherassay.report import records
from cipherassay.support import files

ARCHITECTURE = 90
INSTRUCTION_BYTES = 16  # on every architecture since sm_70
SOURCES = ["kernels/cuda/keccak_store.cu", "kernels/cuda/keccak.cuh", "kernels/cuda/common.cuh"]


def available() -> bool:
    try:
        build.nvcc()
    except Unavailable:
        return False
    return importlib.util.find_spec("elftools") is not None


def measure(counts: Path) -> None:
    """Save each kernel's number of instructions, which includes the few no-ops that pad its end."""
    from elftools.elf.elffile import ELFFile

    with build.build("keccak_store", ARCHITECTURE).open("rb") as file:
        rows = [
            (section.name.removeprefix(".text."), section.data_size // INSTRUCTION_BYTES)
            for section in ELFFile(file).iter_sections()
            if section.name.startswith(".text.")
        ]
    files.write_rows(counts, ["kernel", "instructions"], sorted(rows))
    records.stamp(
        counts,
        command="cipherassay reproduce keccak --set keccak.compile=true",
        kernels=SOURCES,
        versions={"compiler": f"nvcc {build.nvcc_version()}"},
    )


if __name__ == "__main__":
    script.run(measure)
