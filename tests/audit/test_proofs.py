"""Each kind of witness has a program in each language. It shows a flaw without the package, and not a mended one."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from audit import designs

import cipherassay
from cipherassay.checks import suites
from cipherassay.checks.probes.budget import CallCost
from cipherassay.checks.round_trip import RoundTrip
from cipherassay.engine import subjects
from cipherassay.engine.check import Allowance
from cipherassay.engine.cost import INTERPRETED
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.report import proofs
from cipherassay.report.layouts.audit import AuditLayout
from cipherassay.report.report import Report
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.spec import Spec
from reference.schemes import SCHEMES

HERE = Path(__file__).parent
DESIGNS = HERE / "designs.py"

TRIMMING = """
import enum, hashlib, cipherassay
Mode = enum.Enum("Mode", {"KEEP": "keep", "TRIM": "trim"})
class Mine(cipherassay.Mac):
    key_size = tag_size = 16
    def __init__(self, mode: Mode = Mode.KEEP, ends=()):
        self.ends = bytes(ends if mode is Mode.TRIM else ())
    def tag(self, key, nonce, message):
        return hashlib.blake2s(message.rstrip(self.ends), key=key, digest_size=16).digest()
"""
MIXER = """
#include <string.h>
#include "api.h"
#ifndef FLAW
#define FLAW 0
#endif
typedef unsigned char u8;
typedef unsigned long long u64;
static u64 mix(u64 x) {
    for (int i = 0; i < 4; i++) x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ULL + 1;
    return x ^ x >> 32;
}
static u64 absorb(u64 x, const u8 *data, u64 size) {
    for (u64 i = 0; i < size; i++) x = mix(x ^ data[i]);
    return mix(x + size);
}
static void stream(u8 *out, u64 size, const u8 *nonce, const u8 *key) {
    u64 seed = absorb(absorb(0, key, 16), nonce, FLAW == 1 ? 0 : 8), state = seed;
    for (u64 i = 0; i < size; i++) {
        u64 place = FLAW == 3 ? i % 4096 : i;
        if (i % 8 == 0) state = FLAW == 2 ? state * 6364136223846793005ULL + 1 : mix(seed + mix(place));
        out[i] = state >> i % 8 * 8 & (FLAW == 4 ? 127 : 255);
    }
}
"""
FOLDERS = {
    "auth": """
int crypto_auth(u8 *tag, const u8 *in, u64 size, const u8 *key) {
    u64 x = absorb(0, key, 16), sum = 0;
    for (u64 i = 0; i < size; i++) sum = FLAW == 3 ? mix(x + sum + in[i]) & 65535 : sum + in[i];
    x = FLAW == 1 || FLAW == 3 ? mix(x + sum) : FLAW == 2 ? x + sum : absorb(x, in, size);
    return memcpy(tag, &x, CRYPTO_BYTES), 0;
}""",
    "stream": "int crypto_stream(u8 *out, u64 size, const u8 *n, const u8 *k) { return stream(out, size, n, k), 0; }",
    "aead": """
static u64 tag(const u8 *c, u64 size, const u8 *ad, u64 more, const u8 *n, const u8 *k) {
    u64 x = absorb(absorb(absorb(1, k, 16), n, 8), c, size), sum = 0;
    for (u64 i = 0; i < more; i++) sum += ad[i];
    return FLAW == 5 ? mix(x + (u8)sum) : absorb(x, ad, more);
}
int crypto_aead_encrypt(u8 *c, u64 *out, const u8 *m, u64 size, const u8 *ad, u64 more, u8 *s, u8 *n, u8 *k) {
    stream(c, size, n, k);
    for (u64 i = 0; i < size; i++) c[i] ^= m[i];
    u64 x = tag(c, size, ad, more, n, k);
    return memcpy(c + size, &x, 8), *out = size + 8, 0;
}
int crypto_aead_decrypt(u8 *m, u64 *out, u8 *s, const u8 *c, u64 size, const u8 *ad, u64 more, u8 *n, u8 *k) {
    if (size < 8) return -1;
    u64 x = tag(c, *out = size -= 8, ad, more, n, k);
    stream(m, size, n, k);
    for (u64 i = 0; i < size; i++) m[i] ^= c[i] ^ (FLAW == 6 && i == 500);
    return memcmp(c + size, &x, 8) ? -1 : 0;
}""",
}


def examined(name):
    spec = name if isinstance(name, Spec) else Spec(name)
    return subjects.examine(spec, INTERPRETED, False, False, function := spec.open(checked=False)), function


def found(name, probe, effort=1):
    """Run one check, and return the subject with its first finding."""
    subject, function = examined(name)
    if probe == RoundTrip.name:
        (step,) = RoundTrip().steps(subject, Allowance(99, 0, 1, []))
        return subject, step.work(function)[0].findings[0]
    (check,) = suites.attacks(effort, [probe])
    return subject, replace(check, cost=CallCost(1 << 12, 16)).attack(function, 0, effort)[0].findings[0]


def statistic(survey, measurement):
    witness = {"survey": survey, "measurement": measurement, "effort": 1, "test": 0}
    return Finding(measurement, Severity.BREAK, "It */ shows \\\nthis.", 0.0, witness)


def run(program):
    """Run a program where the package cannot be imported. Return whether it shows the flaw."""
    (program.parent / "cipherassay.py").write_text("raise ImportError")
    command = ["sh", program.with_name("run.sh"), program] if program.suffix == ".c" else [sys.executable, program]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert done.stdout.endswith(("The flaw is shown.\n", "The flaw is not shown.\n")[done.returncode]), done.stderr
    return done.returncode == 0


def written(subject, finding, folder):
    """Write a finding's program, and return its path."""
    result = Result("", findings=(replace(finding, scheme=subject.name),), scheme=subject.name)
    report = Report(AuditLayout(subject.spec, 1), [subject], [result])
    proofs.write(report, subject, folder)
    return Path(proofs.findings(report, subject, folder)[0]["program"])


@pytest.fixture
def shows(tmp_path):
    return lambda subject, finding: run(written(subject, finding, tmp_path))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    top = tmp_path_factory.mktemp("it's $HOME")
    for name, code in FOLDERS.items():
        (top / name).mkdir()
        (top / name / "code.c").write_text(MIXER + code)
        sizes = {"KEYBYTES": 16, "BYTES": 2, "NONCEBYTES": 8, "NPUBBYTES": 8, "ABYTES": 8, "NSECBYTES": 0}
        (top / name / "api.h").write_text("".join(f"#define CRYPTO_{each} {size}\n" for each, size in sizes.items()))
    return top


@pytest.mark.parametrize(
    ("design", "probe", "sound"),
    [
        ("ClearTail", "secrecy", "SoundAead"),
        ("Unseparated", "changed-lengths", "SoundAead"),
        ("SummedWords", "paired-changes", "SoundAead"),
        ("NoncelessAead", "reused-keystream", ""),
        ("FeistelBlocks[rounds=2]", "differences", "FeistelBlocks[rounds=8]"),
        ("Crc", "linearity", ""),
        ("Quartic", "cube-sums", ""),
        ("Chains", "affine", "SoundImages"),
        ("FloatKey", "weak-key-bits", "SoundImages"),
        ("NarrowPipe", "inner-collisions", ""),
        ("ShiftRegister", "linear-complexity", ""),
    ],
)
def test_a_program_in_python(shows, design, probe, sound):
    subject, finding = found(f"{DESIGNS}:{design}", probe, 2 if probe == "cube-sums" else 1)
    assert shows(subject, finding)
    assert not sound or not shows(examined(f"{DESIGNS}:{sound}")[0], finding)


@pytest.mark.parametrize(
    ("design", "probe"),
    [
        ("Framed", "recovery"),
        ("ShortHash", "recovery"),
        ("ShortHash", "closest-pair"),
        ("UndoesChains", "unmixed-decryption"),
    ],
)
def test_a_program_against_an_image_cipher(shows, design, probe):
    subject, finding = found(f"{HERE}/pictured.py:{design}", probe)
    assert shows(subject, finding)
    assert design != "Framed" or not shows(examined(f"{DESIGNS}:SoundImages")[0], finding)


@pytest.mark.parametrize(
    ("kind", "flaw", "probe"),
    [
        ("auth", 1, "exchanged-blocks"),
        ("auth", 2, "cube-sums"),
        ("auth", 3, "inner-collisions"),
        ("stream", 1, "ignored-bits"),
        ("stream", 2, "linear-complexity"),
        ("stream", 3, "birthday"),
        ("stream", 4, "statistics"),
        ("aead", 1, "reused-keystream"),
        ("aead", 5, "paired-changes"),
        ("aead", 6, "round-trip"),
    ],
)
def test_a_program_in_c(shows, folders, kind, flaw, probe):
    subject, finding = found(f"{folders / kind}[FLAW={flaw}]", probe, 2 if probe == "cube-sums" else 1)
    assert shows(subject, finding)
    if flaw in (1, 5):
        assert not shows(examined(str(folders / kind))[0], finding)


def test_statistics_are_compared_with_random_bytes(shows, folders):
    assert shows(examined(f"{DESIGNS}:Scrambles")[0], statistic("statistics", "npcr"))
    assert shows(examined(f"{folders / 'auth'}[FLAW=2]")[0], statistic("statistics", "message-sensitivity"))
    assert not shows(examined(str(folders / "auth"))[0], statistic("statistics", "message-sensitivity"))


def test_an_object_with_secrets_and_side_data(shows):
    class Forgetful(cipherassay.ImageCipher):
        secrets = {"x": (0.1, 0.9), "n": range(1, 9)}

        def encrypt(self, key, nonce, image):
            return image + key["n"], int(image.max())

        def decrypt(self, key, nonce, image, side):
            return image - key["n"] * (image.ndim == 2)

    assert shows(*found(Spec(Forgetful()), "round-trip"))


def test_parameters_keep_their_types(shows, tmp_path):
    (tmp_path / "mine.py").write_text(TRIMMING)
    assert shows(*found(f"{tmp_path}/mine.py:Mine[mode=trim,ends=(0,128)]", "padding"))


@pytest.mark.parametrize(
    ("name", "probe", "sound"),
    [
        ("dkema-listing", "padding", "hmac-sha256"),
        ("dkema[words=2]", "related-keys", ""),
        ("aes-gmac", "linearity", ""),
        ("aes-gcm", "linearity", ""),
        ("lcg", "linear-complexity", "chacha20"),
    ],
)
def test_the_program_of_a_built_in_scheme(shows, name, probe, sound):
    subject, finding = found(name, probe)
    assert shows(subject, finding)
    assert not sound or not shows(examined(sound)[0], finding)


@pytest.mark.parametrize("name", [*BUILTINS, "essence[lanes=32,pboxes=32]", "parallelhash128[customization=a]"])
def test_the_reference_that_such_a_program_runs_agrees_with_the_library(name):
    scheme = cipherassay.scheme(name)
    recipe = examined(Spec(scheme))[0].recipe
    reference = SCHEMES[recipe.builtin](**recipe.arguments)
    key, nonce, data = map(os.urandom, (scheme.key_size, scheme.nonce_size, 48))
    calls = {"digest": [data], "tag": [key, nonce, data], "keystream": [key, nonce, 75]}
    calls["encrypt"] = [key, nonce, data, *([b"more"] if isinstance(scheme, cipherassay.Aead) else [])]
    method = next(each for each in calls if hasattr(scheme, each))
    assert bytes(getattr(scheme, method)(*calls[method])) == (output := getattr(reference, method)(*calls[method]))
    assert method != "encrypt" or reference.decrypt(key, nonce, output, *calls[method][3:]) == data


def test_a_report_names_its_programs_and_what_was_audited(tmp_path, folders):
    report = cipherassay.audit(str(folders / "aead"), effort=1, cores=1, cost="65536,16", FLAW=5)
    page = report.write(tmp_path).read_text()
    (path,) = tmp_path.glob("results/audit/*.json")
    saved, digest = json.loads(path.read_text()), hashlib.sha256((folders / "aead/code.c").read_bytes()).hexdigest()
    assert saved["audited"]["sources"]["code.c"] == digest and "-DFLAW=5" in saved["audited"]["flags"]
    assert digest in page and saved["audited"]["compiler"] in page and digest[:12] in repr(report)
    programs = [path.parent / each["program"] for each in saved["findings"]]
    assert all(program.name in page and program.exists() for program in programs)

    programs[0].write_text("/* mine */")
    with pytest.raises(cipherassay.BadInput, match="edited since"):
        report.write(tmp_path)
    assert programs[0].read_text() == "/* mine */"


def test_what_a_slow_scheme_cuts_short_is_said():
    subject, function = examined(Spec(designs.Multiplies))
    (check,) = suites.attacks(16, ["extension"])
    (step,) = check.steps(subject, Allowance(1, 0, 1, []))
    assert step.work(function)[0].cut_short == "it had an effort of 1, not 16"
