"""What `cipherassay rtl` writes, run in Icarus Verilog. CIPHERASSAY_ALL_CORES=1 runs all nine, and not three."""

import os
import random
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

pytest.importorskip("amaranth", reason="needs the fpga extra")

from analysis.fpga.cores.attacks import key_in_verilog
from analysis.fpga.cores.measure import nist_script, nist_vectors, openssl_cases
from analysis.fpga.hardware import ARCHITECTURES, SBOXES, VARIANTS, Variant, traffic
from analysis.fpga.hardware.simulation import expected_outputs
from cipherassay import cli

VECTOR = nist_vectors()[0]
KEY = bytes.fromhex(VECTOR["key"])
CHOSEN = VARIANTS if os.environ.get("CIPHERASSAY_ALL_CORES") else list(map(Variant, ARCHITECTURES, SBOXES))


@pytest.fixture(scope="module", params=CHOSEN, ids=str)
def written(request, tmp_path_factory):
    """A variant and its file, which has replaced one that anybody could read."""
    variant, folder = request.param, tmp_path_factory.mktemp("rtl")
    (folder / "key").write_text(KEY.hex() + "\n")
    (path := folder / "core.v").touch()
    path.chmod(0o644)
    key = ["--key-file", str(folder / "key")] if variant.has_key else ["--architecture", variant.architecture]
    assert cli.main(["rtl", *key, "--sbox", variant.sbox, str(path)]) == 0
    return variant, path


def test_only_a_file_with_a_key_is_private(written):
    variant, path = written
    expected = (KEY, 0o600) if variant.has_key else (None, 0o644)
    assert (key_in_verilog(path.read_text()), stat.S_IMODE(path.stat().st_mode)) == expected


@pytest.mark.skipif(not shutil.which("iverilog"), reason="needs Icarus Verilog (the package iverilog)")
def test_icarus_agrees_with_nist_and_openssl(written):
    folder = written[1].parent
    script = [*nist_script(VECTOR), *(case for trial in range(2) for case in openssl_cases(KEY, 1, trial))]
    beats = traffic.beats(item if isinstance(item, bytes) else item[0] for item in script)
    stalls = bytes(20) + random.Random(2).randbytes(41)
    (folder / "beats.hex").write_text("".join(f"{kind:x}{empty:x}{data:032x}\n" for kind, empty, data in beats))
    (folder / "stalls.hex").write_text(stalls.hex("\n"))
    sizes = {"BEATS": len(beats), "OUTPUTS": expected_outputs(beats), "STALLS": len(stalls)}
    parameters = [f"-Pbench.{name}={size}" for name, size in sizes.items()]
    sources = [Path(__file__).with_name("bench.v"), written[1]]
    subprocess.run(["iverilog", "-g2005", "-o", "bench", *parameters, *sources], cwd=folder, check=True)
    printed = subprocess.run(["vvp", "-n", "bench"], cwd=folder, check=True, capture_output=True, text=True).stdout
    outputs = [
        traffic.Output(*(int(field, 16) for field in line.split())) for line in printed.splitlines() if "$" not in line
    ]
    assert traffic.answers(outputs) == [item[1] for item in script if not isinstance(item, bytes)]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--key", "00" * 15], "must be 16 bytes (32 hex digits), not 15"),
        (["--key", "00" * 32], "must be 16 bytes (32 hex digits), not 32"),
        (["--key", ""], "must be 16 bytes"),
        (["--key", "zz" * 16], "not hex"),
        ([], "--key or --key-file"),
        (["--key", "00" * 16, "--sbox", "brams"], "did you mean 'bram'"),
        (["--key", "00" * 16, "--architecture", "karatsuba"], "loads its key at run time"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_file_alone(arguments, complaint, tmp_path, capsys):
    (path := tmp_path / "core.v").write_text("before")
    assert cli.main(["rtl", *arguments, str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]
