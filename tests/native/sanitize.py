"""Builds check.cpp with the CPU kernels, using only the C++ compiler in CXX.

As a program, it runs them under the address and undefined-behaviour sanitizers:

    python tests/native/sanitize.py
"""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "kernels" / "cpu"
STANDARD = ["-std=c++17", "-pthread"]
COMPILER = [*shlex.split(os.environ.get("CXX", "c++")), *STANDARD]
ON_X86 = platform.machine().lower() in ("x86_64", "amd64")

AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
AVX512 = [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mavx512vbmi"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g1"]


def has_simde():
    probe = [*COMPILER, "-E", "-x", "c++", "-"]
    return subprocess.run(probe, input=b"#include <simde/simde-common.h>\n", capture_output=True).returncode == 0


def build(folder, flags=(), emulate_avx512=False, cross_compiler=None):
    """Returns the program's path. The suffixes of the sources mean what they do in kernels/cpu/CMakeLists.txt."""
    compiler, on_x86 = ([cross_compiler, *STANDARD], False) if cross_compiler else (COMPILER, ON_X86)
    by_suffix = {"avx2": AVX2, "avx512": [*AVX2, "-Wno-psabi"] if emulate_avx512 else AVX512}
    defines = ["-DCIPHERASSAY_X86"] * on_x86 + ["-DCIPHERASSAY_EMULATE_AVX512"] * emulate_avx512
    left_out = ("python",) if on_x86 else ("python", *by_suffix)
    sources = [source for source in KERNELS.glob("*.cpp") if not source.stem.endswith(left_out)]

    def compile_one(source):
        target = Path(folder) / f"{source.stem}.o"
        options = [*flags, *defines, *by_suffix.get(source.stem.rpartition("_")[2], []), f"-I{KERNELS}"]
        subprocess.run([*compiler, *options, "-c", source, "-o", target], check=True)
        return target

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, [HERE / "check.cpp", *sources]))
    program = Path(folder) / "check"
    subprocess.run([*compiler, *flags, *objects, "-o", program], check=True)
    return program


def check_known_answer(command, name, case):
    from reference.rc4 import dynamic_key

    numbers = [*(case.params.values() or (0, 0)), case.length]
    given = dynamic_key(case.key, case.nonce) + (case.message if case.tag else b"")
    answer = subprocess.check_output([*command, name, *map(str, numbers)], input=given)
    if case.tag:
        assert answer == case.tag
    else:
        case.check_keystream(answer)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(subprocess.run([build(scratch, SANITIZERS, emulate_avx512=ON_X86 and has_simde())]).returncode)
