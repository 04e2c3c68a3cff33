"""Captured bits as people save them: each form gives the same bytes, or one line that names the cause."""

import base64
import bz2
import gzip
import io
import json
import lzma
import os
import random
import tarfile
import zipfile

import numpy as np
import pytest
from captured import BITS, DATA, DIGITS, SEEDED, WORDS, damaged, lines, npy, read
from hypothesis import example, given
from hypothesis import strategies as st
from strategies import noise, value_or_one_line

from cipherassay import BadInput
from cipherassay.checks.batteries import catalog, runs
from cipherassay.engine.journal import Journal
from cipherassay.inputs.captures import capture, repeats, text
from cipherassay.inputs.captures.decoded import Format


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("data")).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


TEXTS = {
    "bits": DIGITS,
    "bits in lines": lines(DIGITS, 25),
    "bits in a column": "bit\n" + lines(BITS),
    "bits as a list": str(BITS.tolist()),
    "bits as bytes": " ".join(f"{byte:08b}" for byte in DATA),
    "bits from bin()": lines(map(bin, DATA)),
    "bits from savetxt": lines(f"{bit:.18e}" for bit in BITS),
    "hex": DATA.hex(),
    "hex in capitals": lines(DATA.hex().upper(), 61),
    "hex with colons": DATA.hex(":"),
    "hex with hyphens": DATA.hex("-"),
    "hex in C": "// from the board\n{" + ", ".join(f"0x{byte:02X}" for byte in DATA) + "};\n",
    "hex from xxd": lines(f"{at:08x}: {DATA[at : at + 16].hex(' ', 2)}  .a#|0x1.be.....Z" for at in range(0, 6000, 16)),
    "hex escapes": "".join(f"\\x{byte:02x}" for byte in DATA),
    "hex from hex()": lines(map(hex, np.frombuffer(DATA, ">u4").tolist())),
    "hex under a title": "Zufallszahlen für Gerät 7\n\nvalue\n" + lines(DATA.hex(), 64) + "# the end\n",
    "base64": base64.b64encode(DATA).decode(),
    "base64 in armour": f"-----BEGIN DATA-----\n{base64.encodebytes(DATA).decode()}-----END DATA-----\n",
    "base64 for URLs": "token\n" + base64.urlsafe_b64encode(DATA).decode(),
    "base64 line by line": lines(base64.b64encode(DATA[at : at + 32]).decode() for at in range(0, len(DATA), 32)),
    "dieharder": f"#====\n# generator mt19937  seed = 1\n#====\ntype: d\ncount: 1500\nnumbit: 32\n{lines(WORDS)}",
    "floats": lines(WORDS / 2**32),
    "floats of 15 decimals": ";".join(f"{word / 2**32 + 2**-34:.15f}" for word in WORDS),
    "floats of 16 bits": lines(np.frombuffer(DATA, "<u2") / 65535),
}
BINARIES = {
    "raw": DATA,
    "a bit in each byte": BITS.tobytes(),
    **{f"npy of {kind}": npy(np.frombuffer(DATA, kind)) for kind in ("u1", "<u4", "<i8")},
    "npy of big-endian words": npy(WORDS.astype(">u4").reshape(30, -1)),
    "npy of version 2": npy(WORDS.astype("<u4"), (2, 0)),
    "npy of signs": npy(2 * BITS.astype(int) - 1),
    "npy of booleans": npy(BITS.astype(bool)),
    "npy of bits": npy(BITS.astype(int)),
    "npy of floats": npy((WORDS + np.random.default_rng(0).uniform(0.1, 0.9, WORDS.size)) / 2**32),
}
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": lambda data: zipped(data=data)}
SAMPLES = [*BINARIES.values(), *(each.encode() for each in TEXTS.values())]


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_text_gives_the_bytes(name, encoding, newline):
    assert read(TEXTS[name].replace("\n", newline).encode(encoding)) == DATA


@pytest.mark.parametrize("name", TEXTS)
def test_text_gives_the_same_bytes_in_small_pieces(name, monkeypatch):
    monkeypatch.setattr(text, "PIECE_BYTES", 4001)
    assert read(TEXTS[name].encode()) == DATA


@pytest.mark.parametrize("name", BINARIES)
def test_binary_forms_give_the_bytes(name):
    assert read(BINARIES[name]) == DATA


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_compression_is_taken_off_unless_the_format_is_raw(pack, tmp_path):
    (path := tmp_path / "no telling name").write_bytes(pack(DATA))
    assert read(path) == read(pack(DATA.hex().encode("utf-16-be"))) == DATA
    assert read(path, "raw") == path.read_bytes() and read(pack(DIGITS.encode()), "bytes") == DIGITS.encode()
    with pytest.raises(BadInput, match=r"cannot be unpacked.*--format raw"):
        read(pack(DATA)[:-30])


@pytest.mark.parametrize(
    ("content", "format"),
    [
        ("value\n" + lines(WORDS), "uint32"),
        (",".join(map(str, DATA)), "uint8"),
        (lines(np.frombuffer(DATA, "<u8")), "UINT64"),
        (lines(WORDS.view("<i4")), "int32"),
        (lines(f"{word:.18e}" for word in WORDS), "uint32"),
        (lines(int(DIGITS[at : at + 30], 2) for at in range(0, len(DIGITS), 30)), "uint30"),
        (lines(f"{(byte + 0.1 + n % 79 / 99) / 256:.6f}" for n, byte in enumerate(DATA)), "float:8"),
    ],
    ids=lambda value: value[:9],
)
def test_numbers_of_unknown_width_need_a_format(content, format):
    with pytest.raises(BadInput, match=f"--format {format.lower()}"):
        read(content.encode())
    assert read(content.encode(), format) == DATA


@pytest.mark.parametrize(
    ("content", "format", "cause"),
    [
        (b"", "auto", "is empty"),
        (b"# nothing yet\n", "auto", "holds no data"),
        (b"It was a dark and stormy night.\n" * 99, "auto", "is text, but not"),
        (base64.b32encode(DATA), "auto", "is text, but not"),
        (f"{lines(DIGITS, 80)}oops\n{DIGITS}".encode(), "auto", "'oops' in line 601"),
        (lines(f"{n},{word}" for n, word in enumerate(WORDS)).encode(), "uint32", "--column"),
        (lines(f"{at:07x} {DATA[at : at + 16].hex(' ', 2)}" for at in range(0, 6000, 16)).encode(), "auto", "offsets"),
        (
            lines(base64.b64encode(DATA[at : at + 32])[:-1].decode() for at in range(0, 5984, 32)).encode(),
            "auto",
            "padding",
        ),
        ("".join(map(str, WORDS)).encode(), "auto", "nothing between the numbers"),
        (lines(WORDS).encode(), "uint31", "only 0 to 2147483647 fit"),
        (lines(WORDS / 2**31 - 1).encode(), "auto", "from 0 to 1"),
        (lines(WORDS / 2**32).replace(".", ",").encode(), "auto", "decimal commas"),
        (lines(f'"{word:,}"' for word in WORDS).encode(), "uint32", "between thousands"),
        (lines(f"{word:,}" for word in WORDS).replace(",", " ").encode(), "uint32", "between thousands"),
        (DATA, "hex", "is not text"),
        (DATA, "uint99", "from 1 to 64"),
        (DATA, "hexx", "did you mean 'hex'"),
        (npy(WORDS.astype(np.int64)), "auto", "--format uint32"),
        (npy(np.array([{}])), "auto", "Python objects"),
        (npy(np.append(np.resize([-1, 1], 10**6), 0)), "auto", "but then holds 0"),
        (npy(WORDS)[:-1], "auto", "greater than file size"),
        (zipped(a=DATA, b=DATA), "auto", "zip of 2 files"),
        (tarred(DATA), "auto", "holds tar data"),
        (gzip.compress(lzma.compress(DATA)), "auto", "holds xz data"),
        (b"\x28\xb5\x2f\xfd" + DATA, "auto", "holds Zstandard data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, format, cause):
    with pytest.raises(BadInput, match=cause):
        read(content, format)


@pytest.mark.parametrize("opening", [b"\xff\xfe", b"\xef\xbb\xbf", b"\0", b"#", b"PK", b"\x1f\x8b"])
def test_random_bytes_that_start_like_something_else_stay_raw(opening):
    assert read(opening + DATA) == opening + DATA


@pytest.mark.parametrize(
    "source",
    [
        bytearray(DATA),
        WORDS,
        BITS.tolist(),
        iter(WORDS),
        iter(WORDS.reshape(-1, 5)),
        iter([DATA[:7], b"", DATA[7:]]),
        (word / 2**32 for word in WORDS.tolist()),
        io.BytesIO(DATA),
        io.StringIO(lines(DIGITS, 80)),
    ],
    ids=lambda source: type(source).__name__,
)
def test_pythons_objects_give_the_bytes(source):
    assert read(source) == DATA


@pytest.mark.parametrize(
    "source", [np.random.default_rng(1), np.random.PCG64(1), random.Random(1), os.urandom, random.random]
)
def test_an_endless_generator_is_read_as_far_as_needed(source):
    with capture.opened(source, Format()) as captured:
        assert len(set(captured.take(0, 400_000).tolist())) == 256 and not captured.ended


def test_a_view_of_a_file_starts_at_any_byte():
    with capture.opened(DATA, Format(), "high") as captured:
        assert (captured.size, captured.take(5, 10).tobytes()) == (3000, WORDS[1::2].tobytes()[5:15])


@pytest.mark.parametrize(("start", "period"), [(0, 65_536), (4, 100_003), (250_001, 70_001)])
def test_a_loop_is_found_wherever_it_starts(start, period):
    data = noise(start + period)
    with pytest.raises(BadInput, match=f"repeats: it starts over after {period} bytes"):
        read(data + data[start : start + 4096])


def test_a_loop_is_found_in_level_memory(monkeypatch):
    monkeypatch.setattr(repeats, "MOST_KEPT", 100)
    finder, data = repeats.RepeatFinder(), np.frombuffer(noise(1 << 21), np.uint8)
    assert not any(finder.scan(piece) for piece in np.array_split(data, 77)) and len(finder._seen) <= 100
    assert {each.again - each.first for each in finder.scan(data[1 << 20 :])} == {1 << 20}


@pytest.mark.parametrize("filling", [b"\0", b" ", b"0", b"#"])
def test_a_small_file_that_expands_hugely_is_refused(filling):
    bomb = bz2.compress(filling * (1 << 20)) * 10_000  # 10 GiB
    assert value_or_one_line(lambda: read(bomb), memory=1 << 28) is None


@SEEDED
@example(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "auto")  # it states a header of 4 GiB
@given(
    damaged([*SAMPLES, *(pack(DIGITS[:900].encode()) for pack in PACKERS.values())]),
    st.sampled_from(["auto"] * 6 + ["raw", "bits", "hex", "base64", "dieharder", "npy", "uint64", "int7", "float"]),
)
def test_any_capture_gives_bytes_or_one_line(content, format):
    data = value_or_one_line(lambda: read(content, format))
    assert data is None or 0 < len(data) <= 8 * max(len(content), 900)


RUN = {"battery": "alphabit", "size": 65536, "test": 1, "attempt": 0, "key": 0, "offset": 0, "bytes": 65536}
RUN |= {"fingerprint": "ab", "seconds": 0.1, "stream_seconds": 0.0, "statistics": [["Gap", 0.5, ""]]}
JOURNAL = lines(map(json.dumps, [{"session": {}}, RUN, RUN | {"test": 2}])).encode()
VALUES = st.sampled_from(
    [None, True, -1, 2, 10**400, 0.0, 1e-320, float("nan"), float("inf"), "", "\ud800", [], [[]], {}]
)
STATISTICS = st.tuples(st.just("Gap") | VALUES, st.just(0.5) | VALUES, st.just("") | VALUES)
ALTERED = st.dictionaries(st.sampled_from(sorted(RUN)), VALUES, max_size=1) | STATISTICS.map(
    lambda statistic: {"statistics": [statistic]}
)


@SEEDED
@example(JOURNAL + json.dumps(RUN | {"key": {}}).encode())
@given(damaged([JOURNAL]) | ALTERED.map(lambda fields: JOURNAL + json.dumps(RUN | fields).encode()))
def test_any_journal_gives_a_verdict_or_one_line(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "journal").write_bytes(content)
    verdict = value_or_one_line(lambda: catalog.battery("alphabit").judge(runs.read(Journal(path))).verdict)
    assert verdict in (None, "pass", "suspect", "fail")


@pytest.mark.parametrize("top", ['n,note,"value\n(raw)"\n0,ok,', 'n,note,value\n0,"first ""dry""\nrun",'])
def test_a_line_break_in_a_quoted_cell_loses_no_row(top):
    table = top + f"{DATA[0]}\n" + lines(f"{n},ok,{value}" for n, value in enumerate(DATA[1:], 1))
    assert read(table.encode(), "uint8", column=3) == DATA
