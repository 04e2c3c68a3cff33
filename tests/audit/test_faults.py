"""Wrong code: it is a finding with its input, the other probes go on, and a program and a replay show it again."""

import json
import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
from audit import designs
from audit.test_proofs import FOLDERS, MIXER, examined, found, run

import cipherassay
from cipherassay.api import audit, bench
from cipherassay.checks import suites
from cipherassay.checks.implementations import Implementations
from cipherassay.checks.known_answers import KnownAnswers
from cipherassay.checks.round_trip import RoundTrip
from cipherassay.checks.valid_inputs import ValidInputs
from cipherassay.engine.cost import INTERPRETED
from cipherassay.engine.runner import Runner
from cipherassay.inputs import answers
from cipherassay.report import proofs
from cipherassay.report.layouts.audit import AuditLayout
from cipherassay.report.report import Report
from cipherassay.schemes.spec import Spec

DESIGNS = designs.__file__
SIZES = {"KEYBYTES": 16, "BYTES": 8, "NONCEBYTES": 8, "NPUBBYTES": 8, "ABYTES": 8}
MAC = """
int crypto_auth(u8 *tag, const u8 *in, u64 size, const u8 *key) {
    u64 x = absorb(absorb(0, key, 16), in, size - (FLAW == 1 && size == 17));
    if (FLAW == 2 && size > 20) return -1;
    if (FLAW == 3 && size == 63) *(volatile int *)0 = 0;
    return memcpy(tag, &x, 8), 0;
}
int crypto_auth_verify(const u8 *tag, const u8 *in, u64 size, const u8 *key) {
    u8 right[8];
    return crypto_auth(right, in, size, key) || memcmp(right, tag, FLAW == 4 ? 7 : 8) || (FLAW == 5 && !size) ? -1 : 0;
}
int crypto_hash(u8 *digest, const u8 *in, u64 size) { return crypto_auth(digest, in, size, (u8 *)"a key of 16 bytes"); }
"""
XOR = "int crypto_stream_xor(u8 *c, const u8 *m, u64 size, u8 *n, u8 *k) { return stream(c, size, n, k), 0; }"


def folder(path, code, **sizes):
    path.mkdir(parents=True)
    (path / "code.c").write_text(code if "#include" in code else MIXER + code)
    (path / "api.h").write_text("".join(f"#define CRYPTO_{name} {size}\n" for name, size in (SIZES | sizes).items()))
    return path


@pytest.fixture(scope="module")
def mac(tmp_path_factory):
    return folder(tmp_path_factory.mktemp("faults") / "mac", MAC)


def checked(name, *suite, **options):
    with Runner(cores=1, cost=INTERPRETED, faults=True, **options) as runner:
        subjects = runner.examine([spec := Spec(str(name))], thorough=True)
        return Report(AuditLayout(spec, 1), subjects, runner.run(suite, subjects), 0, runner.notes)


def shown(report, place):
    """Run the program of each finding."""
    proofs.write(report, report.own[0], place)
    return [run(Path(each["program"])) for each in proofs.findings(report, report.own[0], place)]


def replayed(report, name, place):
    (saved := place / "saved.json").write_text(json.dumps(report.as_json()))
    with Runner(cores=1, cost=INTERPRETED, faults=True) as runner:
        return audit.replay(runner, Spec(str(name)), saved).failed


def test_a_crash_in_decrypt_is_a_fault_with_its_input_and_the_other_probes_go_on(tmp_path):
    report = checked(f"{DESIGNS}:Aborts", *suites.attacks(1, ["wrong-tags", "reused-keystream"]))
    (finding,) = report.findings
    assert (finding.severity, finding.witness["call"]) == ("fault", "decrypt") and "(Aborted)" in finding.evidence
    assert finding.witness["arguments"][2].endswith("00" * 8)
    assert [each.outcome for each in report.results] == ["fault", "pass"] and shown(report, tmp_path) == [True]
    assert not replayed(report, f"{DESIGNS}:SoundAead", tmp_path)


def test_a_crash_on_one_length_does_not_stop_the_audit(mac, tmp_path):
    report = checked(f"{mac}[FLAW=3]", ValidInputs(), *suites.attacks(1, ["extension"]))
    assert [each.outcome for each in report.results] == ["fault", "pass"] and shown(report, tmp_path) == [True]
    assert len(report.findings[0].witness["arguments"][2]) == 2 * 63


@pytest.mark.parametrize("length", [33, 63])
def test_a_hang_is_a_fault_with_its_input_and_the_other_probes_go_on(tmp_path, length):
    """The hang on 63 bytes shows while the scheme is first examined. That on 33 needs a zero byte, and shows later."""
    spins = f"while (*(volatile u64 *)&size == {length} && ({length} == 63 || !in[32]));"
    code = folder(tmp_path / "mac", MAC.replace("if (FLAW == 2", f"{spins} if (FLAW == 2"))
    report = checked(code, ValidInputs(), *suites.attacks(1, ["padding", "ignored-bits"]), timeout=2)
    (finding,) = report.findings
    assert finding.severity == "fault" and "gave no answer for 2 seconds" in finding.evidence
    assert len(finding.witness["arguments"][2]) == 2 * length and report.results[-1].outcome == "pass"
    assert shown(report, tmp_path / "programs") == [True]


def test_a_timeout_is_no_fault_of_a_scheme_that_is_merely_slow():
    class Slow(cipherassay.Mac):
        key_size = tag_size = 16

        def tag(self, key, nonce, message):
            time.sleep(60 if len(message) == 63 else 0.05)
            return bytes(key)

    with pytest.raises(cipherassay.BadInput, match="raise --timeout"):
        cipherassay.audit(Slow, cores=1, timeout=2)


def test_an_aead_in_c_that_leaves_its_buffers(tmp_path):
    code = (
        FOLDERS["aead"]
        .replace("if (size < 8) return -1;", "")
        .replace("return memcpy(c", "c[size + 8] = 1; return memcpy(c")
    )
    report = checked(folder(tmp_path / "aead", code), *suites.attacks(1, ["short-inputs"]), ValidInputs())
    crash, overrun = (each.evidence for each in report.findings)
    assert "data='', associated=''), it crashed" in crash and "wrote past the end" in overrun
    assert shown(report, tmp_path / "programs") == [True, True]


@pytest.mark.parametrize(
    ("name", "probe", "severity", "says"),
    [
        ("{mac}[FLAW=4]", "verification", "break", "byte 7 of the tag flipped"),
        ("{mac}[FLAW=5]", "round-trip", "fault", "does not accept every right tag"),
        ("{stream}", "round-trip", "fault", "crypto_stream_xor does not XOR"),
        ("{designs}:ComparesPrefix", "short-inputs", "break", "Verify accepts"),
        ("{designs}:OpensNothing", "short-inputs", "break", "all of it cut away"),
        ("{designs}:ChecksumOfBlocks", "moved-blocks", "break", "4 zero blocks of 16 bytes"),
        ("{designs}:ShowsItsState", "spliced-messages", "break", "rotated by -1 (big-endian)"),
        ("{designs}:StallsOnOnes", "secrecy", "break", "The plaintext repeats ff"),
    ],
)
def test_a_flaw_and_its_program(mac, tmp_path, attack, name, probe, severity, says):
    stream = folder(tmp_path / "stream", FOLDERS["stream"] + XOR)
    subject, finding = found(name.format(mac=mac, stream=stream, designs=DESIGNS), probe)
    assert finding.severity == severity and says in finding.evidence
    result = cipherassay.Result("", findings=(replace(finding, scheme=subject.name),), scheme=subject.name)
    assert shown(Report(AuditLayout(subject.spec, 1), [subject], [result]), tmp_path / "programs") == [True]
    if "designs" in name:  # this also replays the witness
        assert attack(name.partition(":")[2], probe)[probe].findings


def test_sound_code_has_no_fault(mac):
    report = checked(mac, ValidInputs(), RoundTrip(), *suites.attacks(1, ["verification", "short-inputs"]))
    assert [each.outcome for each in report.results] == ["pass"] * 4


def test_a_scheme_is_attacked_on_the_lengths_that_it_takes(mac):
    report = checked(f"{mac}[FLAW=2]", ValidInputs(), *suites.attacks(1, ["padding", "own-constants"]))
    assert report.verdict == "pass" and report.own[0].lengths == range(21)
    assert "only messages of 0 to 20 bytes" in report.notes[0] and "no input of 32 bytes" in report.left_out[0]


def test_one_of_a_folders_functions_is_named(mac):
    assert examined(f"{mac}:crypto_hash")[0].kind == "hash"
    with pytest.raises(cipherassay.BadInput, match="did you mean 'crypto_hash'"):
        Spec(f"{mac}:crypto_hush").open()


def test_implementations_must_agree(tmp_path):
    folder(tmp_path / "mac/ref", MAC), folder(tmp_path / "mac/opt", MAC), folder(tmp_path / "mac/arm", "no C")
    folder(tmp_path / "mac/opt64", "#define FLAW 1\n" + MIXER + MAC), folder(tmp_path / "mac/opt8", MAC, KEYBYTES=32)
    report = checked(tmp_path / "mac", Implementations())
    assert report.results[0].summary == "agrees with opt; 1 other could not be built or run here"
    assert ["opt64 disagrees" in each.evidence for each in report.findings] == [True, False]
    assert shown(report, tmp_path / "programs") == [True, True]
    timed = bench.bench([Spec(str(tmp_path / "mac" / name)) for name in ("ref", "opt64")], sizes=["64"], mode="kernel")
    assert [each.scheme for each in timed.findings] == ["mac (2)"] and {"mac", "mac (2)"} <= set(timed.table["scheme"])


def test_known_answers(tmp_path):
    place = folder(tmp_path / "crypto_aead/mine/ref", FOLDERS["aead"]).parent
    output = cipherassay.scheme(str(place)).encrypt(bytes(16), bytes(8), b"\1", b"").hex().upper()
    record = f"Count = 1\r\nKey = {'00' * 16}\r\nNonce = {'00' * 8}\r\nPT = 0%d\r\nAD = \r\nCT = {output}\r\n\r\n"
    (own := place / "LWC_AEAD_KAT_128_64.txt").write_text(record % 1 + record % 2)
    report = checked(place, KnownAnswers())
    assert f"line 8 of {own.name}" in report.findings[0].evidence and "1 of 2 answers" in report.findings[0].evidence
    assert shown(report, tmp_path / "programs") == [True] and replayed(report, place, tmp_path)
    assert "parameters" in KnownAnswers().obstacle(examined(f"{place}[FLAW=1]")[0])
    with pytest.raises(cipherassay.BadInput, match="fits the kind and sizes"):
        cipherassay.audit("sha3-256", kat=own)


def test_the_forms_of_a_file_of_answers(tmp_path):
    lines = "# CAVS", "[L = 8]", "Len = 0", "Msg = 00", "MD = 01", "Len = 1", "Msg = 80", "MD = 02", "Len = 8"
    (path := tmp_path / "a.rsp").write_text(
        "\n".join([*lines, "Msg: ab", "MD: 03", "Len = 8", "Msg = 00", "MD = 04", "FAIL"])
    )
    assert [(each.message, each.output) for each in answers.read(path)] == [(b"", b"\1"), (b"\xab", b"\3")]
    path.write_text("Msg = 00\nMD = 0g")
    with pytest.raises(cipherassay.BadInput, match="line 2, is not hex"):
        answers.read(path)


def test_the_manual_states_the_bound_on_false_alarms():
    page = (Path(__file__).parents[2] / "docs" / "audit.md").read_text()
    count, statistics, bound = re.search(r"\((\d+) × 4 × 3 \+ (\d+)\) × 2\^-30 < ([\d.]+) × 10\^-7", page).groups()
    assert (12 * int(count) + int(statistics)) * 2**-30 == suites.FALSE_ALARMS < float(bound) * 1e-7 <= 4e-7
