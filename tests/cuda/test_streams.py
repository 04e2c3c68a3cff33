"""`stream` and `battery` give on the GPU what they give on the CPU."""

import json
import subprocess
import sys

import pytest

from cipherassay import Unavailable
from cipherassay.checks.batteries import testu01_build

pytestmark = pytest.mark.gpu

COMMAND = [sys.executable, "-c", "import sys; from cipherassay.cli import main; sys.exit(main())"]


def on_both(arguments):
    return (subprocess.check_output([*COMMAND, *arguments.split(), "--backend", each]) for each in ("cpu", "cuda"))


@pytest.mark.parametrize(
    "subject", ["essence", "aes-ctr --view low", "dkema --source low-weight", "aes-gmac --source nonces", "sha3-256"]
)
def test_stream(subject):
    size = 5_000_001 if subject == "essence" else 50_001
    expected, written = on_both(f"stream {subject} --offset 1000003 --bytes {size}")
    assert len(written) == size and written == expected


@pytest.mark.parametrize("subject", ["essence", "dkema"])
def test_battery(subject):
    try:
        testu01_build.driver()
    except Unavailable as reason:
        pytest.skip(str(reason))
    expected, result = map(json.loads, on_both(f"battery alphabit {subject} --bytes 256KiB --keys 2 --json"))
    assert len(result["statistics"]) == 34 and result["statistics"] == expected["statistics"]
