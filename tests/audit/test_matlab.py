"""A cipher in MATLAB gets its programs in MATLAB, unless its Python class does work of its own."""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from audit.test_proofs import examined, found, run, statistic, written

from cipherassay.checks.probes.recovery.check import Recovery
from cipherassay.engine.result import Finding, Severity
from cipherassay.report import proofs
from cipherassay.schemes.loaders.calls import Call

pytest.importorskip("oct2py")

EXAMPLE = f"{Path(__file__).parents[2]}/examples/matlab/logistic.py:Logistic"
ENCRYPT = """function cipher = encrypt(image, key, design)
  % As much published code does, it seeds the generator and draws a figure.
  figure; p = double(image(:)); n = numel(p);
  rand('state', key); mask = floor(256 * rand(n, 1)); [~, box] = sort(rand(256, 1));
  switch design
    case 'masked', c = bitxor(p, mask);
    case 'chained', c = cumsum(bitxor(p(randperm(n)), mask));
    case 'from-sum', c = p(randperm(n)); c(1) = sum(c(1:99)); c = cumsum(c + mask);
    case 'rounds', c = p; for round = 1:3, c = mod(cumsum(bitxor(c(randperm(n)), mask)), 256); end
    case 'bits'
      bits = mod(floor(p ./ 2 .^ (0:7)), 2);
      for round = 1:2, bits = mod(cumsum(bits(reshape(randperm(8 * n), n, 8))), 2); end
      c = bitxor(bits * 2 .^ (0:7)', mask);
    case 'boxes', rand('state', [key, sum(p)]); c = cumsum(box(1 + bitxor(p(randperm(n)), mask)));
    case 'boxed-chain'
      c = reshape(bitxor(p(randperm(n)), mask), [], 4);
      for k = 2:4, c(:, k) = box(1 + bitxor(c(:, k), c(:, k - 1))) - 1; end
    case 'short-hash', rand('state', [key, mod(mask' * p .^ 2, 17)]); c = p(randperm(n)) + floor(256 * rand(n, 1));
    case 'refuses', assert(any(p), 'it is black'); c = p;
    case 'sound', rand('state', [key, p']); c = floor(256 * rand(n, 1));
  end
  cipher = reshape(mod(c, 256), size(image));
end
"""
CLASS = """
import numpy as np
import cipherassay

matlab = cipherassay.Octave(__file__)

class Mine(cipherassay.ImageCipher):
    key_size = 16
    def __init__(self, design: str = "masked"):
        self.design = design
    def encrypt(self, key, nonce, image):
        return matlab.encrypt(image, matlab.double(key), self.design)
    def decrypt(self, key, nonce, image):
        return self.encrypt(key, nonce, image)

class Secrets(cipherassay.ImageCipher):
    secrets = {"a": range(1, 2**30), "b": range(5, 2**30, 3)}
    def encrypt(self, key, nonce, image):
        rows, columns = matlab.size(image, nout=2)
        return matlab.encrypt(image.astype(float), [key["a"], key["b"], 7], "masked").astype(np.uint8), (rows, columns)
    def decrypt(self, key, nonce, image, side):
        return matlab.reshape(self.encrypt(key, nonce, image)[0], *side)

class Computes(Mine):
    def encrypt(self, key, nonce, image):
        return super().encrypt(key, nonce, image ^ 1)

class Branches(Mine):
    def encrypt(self, key, nonce, image):
        return super().encrypt(key, nonce, image[::-1] if isinstance(image, np.ndarray) else image)

class DecryptsInPython(Mine):
    def decrypt(self, key, nonce, image):
        return image[::-1]
"""


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's 加密")
    (folder / "encrypt.m").write_text(ENCRYPT)
    (folder / "mine.py").write_text(CLASS)
    return f"{folder}/mine.py"


@pytest.fixture
def shows(tmp_path):
    def under_octave(subject, finding):
        program = written(subject, finding, tmp_path)
        assert program.suffix == ".m"
        done = subprocess.run(["octave-cli", "--eval", program.stem], cwd=tmp_path, capture_output=True, text=True)
        assert ("The flaw is shown." in done.stdout, "The flaw is not shown." in done.stderr)[done.returncode], done
        return done.returncode == 0

    return under_octave


def finding_of(witness):
    return Finding("probe", Severity.BREAK, "", 0.0, witness)


ROUND_TRIP = finding_of({"round_trip": {"key": "01" * 16, "nonce": "", "message": "0719" * 128, "associated": ""}})


@pytest.mark.parametrize(
    ("design", "attack", "planes"),
    [
        ("chained", "one-round", 3),
        ("from-sum", "one-round", 1),
        ("rounds", "many-rounds", 1),
        ("bits", "all-bits", 1),
        ("boxes", "tables", 3),
        ("boxed-chain", "one-by-one", 1),
        ("short-hash", "few-keystreams", 1),
    ],
)
def test_each_attack_recovers_an_image_and_none_from_a_sound_cipher(shows, mine, design, attack, planes):
    finding = finding_of(Recovery(attack, (planes, 16, 16)).as_json())
    assert shows(examined(f"{mine}:Mine[design={design}]")[0], finding)
    assert not shows(examined(f"{mine}:Mine[design=sound]")[0], finding)


@pytest.mark.parametrize("probe", ["reused-keystream", "unmixed-decryption", "closest-pair"])
def test_the_program_of_a_probe(shows, mine, probe):
    subject, finding = found(f"{mine}:Mine", probe)
    assert shows(subject, finding)
    brief = replace(finding, witness=finding.witness | {"keys": 1})
    assert not shows(examined(f"{mine}:Mine[design=sound]")[0], brief)


@pytest.mark.parametrize("measurement", ["npcr", "uaci", "histogram", "entropy", "correlation", "psnr"])
def test_a_statistic_is_compared_with_random_bytes(shows, mine, measurement):
    assert shows(examined(f"{mine}:Mine[design=refuses]")[0], statistic("statistics", measurement))


def test_the_programs_of_faults(shows, mine):
    sound, black = examined(f"{mine}:Mine")[0], np.zeros((16, 16), np.uint8)
    call = finding_of(Call("encrypt", (bytes(range(16)), b"", black)).as_json())
    assert shows(examined(f"{mine}:Mine[design=refuses]")[0], call) and not shows(sound, call)
    subject, finding = found(f"{mine}:Mine[design=chained]", "round-trip")
    assert shows(subject, finding) and not shows(sound, finding)


def test_secrets_casts_and_side_data_are_translated(shows, mine):
    for name in (f"{mine}:Secrets", EXAMPLE):
        assert not shows(subject := examined(name)[0], ROUND_TRIP)
    assert "logistic_encrypt.m" in proofs.audited(subject)["sources"]
    assert shows(*found(f"{mine}:Secrets", "affine"))


@pytest.mark.parametrize(("name", "suffix"), [("Computes", ".py"), ("Branches", ".py"), ("DecryptsInPython", ".m")])
def test_a_class_that_does_work_of_its_own_keeps_a_program_in_python(mine, tmp_path, name, suffix):
    subject = examined(f"{mine}:{name}")[0]
    assert written(subject, statistic("statistics", "npcr"), tmp_path).suffix == suffix
    program = written(subject, ROUND_TRIP, tmp_path)
    assert program.suffix == ".py" and (name != "Branches" or run(program))
