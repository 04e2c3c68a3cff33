"""Runs the tests marked `sanitized` under compute-sanitizer's memcheck and racecheck.

python tests/cuda/sanitize.py [PYTEST ARGUMENTS]
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cipherassay import Unavailable
from cipherassay.backends import cuda
from cipherassay.backends.cuda import build

TOOLS = ("memcheck", "racecheck")


def main(arguments):
    try:
        cuda.require()
    except Unavailable as error:
        return str(error)
    sanitizer = shutil.which("compute-sanitizer") or shutil.which("compute-sanitizer", path=build.nvcc().parent)
    if sanitizer is None:
        return "compute-sanitizer was not found; it comes with the CUDA toolkit"

    def run(tool):
        command = [sanitizer, f"--tool={tool}", "--error-exitcode=1", "--target-processes=application-only"]
        command += ["--show-backtrace=device"]  # for the host's it keeps Python's frames, which then look like leaks
        command += [sys.executable, "-m", "pytest", "-q", "-m", "gpu and sanitized", *arguments]
        return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(run, TOOLS))
    for tool, result in zip(TOOLS, results, strict=True):
        print(f"{result.stdout}{result.stderr}{tool}: {'FAILED' if result.returncode else 'clean'}\n")
    return int(any(result.returncode for result in results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
