"""The CPU kernels under the address and undefined-behaviour sanitizers."""

import subprocess
import sys

from native import sanitize


def test_every_path_is_clean():
    done = subprocess.run([sys.executable, sanitize.__file__], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "comparisons agree" in done.stdout
