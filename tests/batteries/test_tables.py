"""Tables, rounded numbers, images and containers: the data alone is tested, or the message has a remedy that works."""

import io
import re
import zlib

import numpy as np
import pandas as pd
import pytest
from captured import BITS, DATA, SEEDED, WORDS, damaged, lines, npy, read
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from strategies import noise, value_or_one_line

from cipherassay import BadInput, battery, cli

ROWS = [DATA[at : at + 16] for at in range(0, len(DATA), 16)]
PIXELS = np.frombuffer(DATA, np.uint8).reshape(60, 100)
TABLES = {
    "clock": (lines(f"10:{n // 180:02}:{n // 3 % 60:02} {row.hex()}" for n, row in enumerate(ROWS)), 2),
    "serial monitor": (lines(f"12:00:01.{n:03} -> {row.hex(' ')}" for n, row in enumerate(ROWS)), "3-"),
    "label": (lines(f"ADC: {row.hex()}" for row in ROWS), 2),
    "setting": (lines(f"R={row.hex()}" for row in ROWS), 2),
    "valid": ("valid,bit\n" + lines(f"1,{bit}" for bit in BITS), "bit"),
    "toggling": (lines(f"{n % 2};{bit}" for n, bit in enumerate(BITS)), 2),
    "index": (pd.DataFrame(BITS).to_csv(), 2),
    "countdown": (lines(f"{byte:02x}\t{(9999 - n) % 256:02x}" for n, byte in enumerate(DATA)), 1),
    "series": ("Run 7\n# t,x\n" + lines(f"{n / 7},{word / 2**32}" for n, word in enumerate(WORDS)), "x"),
    "units": ("Model,X1\nt,ch1\ns,V\n\n" + lines(f"{n},{bit}" + "\n" * (n < 2) for n, bit in enumerate(BITS)), "ch1"),
    "Russian": ("имя,байты\n" + lines(f"первый опыт,{row.hex()}" for row in ROWS), "байты"),
    "quoted": ('"when","größe"\n' + lines(f'"May 1, 10:00","{row.hex()}"' for row in ROWS), "größe"),
}


def picture(pixels, kind, **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sheet(row, line=900, count=1):
    """Make a table of bytes under a header and a comment, with `row` in place of one line."""
    rows = ["n,x,y", "# bytes", *(f"{n},{byte},{byte}" for n, byte in enumerate(DATA * count))]
    rows[line - 1] = row
    return lines(rows).encode()


@pytest.mark.parametrize("column", ["x", "2-3", "all"])
@pytest.mark.parametrize("cell", ["", "#DIV/0!", "#N/A"])
def test_a_gap_in_a_tested_column_is_refused_with_its_line(cell, column):
    with pytest.raises(BadInput, match=f"has {cell or 'an empty cell'} in line 900,"):
        read(sheet(f"897,{cell},7"), "uint8" if column != "all" else "uint16", column=column)


@pytest.mark.parametrize("row", ["\t5", "5\t", "5,", ",5"])
def test_a_gap_is_refused_when_no_column_is_chosen(row):
    rows = [f"{one}{row.strip('5')}{other}" for one, other in zip(DATA, reversed(DATA), strict=True)]
    with pytest.raises(BadInput, match="an empty cell in line 100,"):
        read(lines([*rows[:99], row, *rows[99:]]).encode(), "uint8")


def test_a_gap_is_found_far_into_a_table():
    with pytest.raises(BadInput, match="an empty cell in line 50000,"):
        read(sheet("1,,7", 50_000, count=9), "uint8", column="x")


def test_an_error_cell_in_a_plain_list_is_no_comment():
    with pytest.raises(BadInput, match="#DIV/0! in line 3001,"):
        read(lines([*DATA[:3000], "#DIV/0!", *DATA[3000:]]).encode())


@pytest.mark.parametrize("cell", ["", "#DIV/0!"])
def test_a_gap_in_another_column_loses_nothing(cell):
    assert read(sheet(f"897,{cell},{DATA[897]}"), "uint8", column="y") == DATA


def test_a_column_may_end_before_the_others():
    assert read(sheet(f"1,{DATA[897]},7") + b"\n6000,,1\n6001,,2\n", "uint8", column="x") == DATA


@pytest.mark.parametrize("name", TABLES)
def test_times_indexes_and_labels_are_never_data(name):
    content, column = TABLES[name]
    with pytest.raises(BadInput, match=r"columns that differ.*1 .*2 .*--column"):
        read(content.encode())
    assert read(content.encode(), column=column) == DATA


@settings(SEEDED, max_examples=40)
@given(
    st.sampled_from([",", ";", "\t", " ", "  ", ", ", "|"]),
    st.sampled_from([1, 2, 5, 16]),
    st.sampled_from(["{:02x}", "0x{:02X}", "{}", "{:3}"]),
    st.sampled_from([None, lambda n: n, lambda n: f"{n / 50:.3f}", lambda n: n % 4, lambda n: "ok"]),
    st.booleans(),
)
def test_any_table_gives_its_data_and_nothing_else(separator, width, cell, extra, named):
    rows = [[cell.format(byte) for byte in DATA[at : at + width]] for at in range(0, 2000, width)]
    rows = [[str(extra(n)), *row] if extra else row for n, row in enumerate(rows)]
    header = [["t"] * bool(extra) + [f"v{place}" for place in range(width)]] * named
    content, format = lines(map(separator.join, header + rows)).encode(), "auto" if "x" in cell else "uint8"
    if extra:
        with pytest.raises(BadInput, match="--column"):
            read(content, format)
    assert read(content, format, column="2-" if extra else None) == DATA[:2000]


def test_arrays_have_columns_too():
    frame = pd.DataFrame({"t": np.arange(WORDS.size) / 9, "word": WORDS})
    for source, column in ((frame, "word"), (npy(np.column_stack([frame.index.to_numpy("u4"), WORDS])), 2)):
        with pytest.raises(BadInput, match="--column"):
            read(source)
        assert read(source, column=column) == DATA
    with pytest.raises(BadInput, match=r"no single column '0'; its columns are 1 t .* and 2 word"):
        read(frame, column=0)
    assert read(pd.DataFrame(PIXELS).to_csv(index=False).encode(), "uint8") == DATA


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (lines(f"{at * 16:07o} {row.hex(' ')}" for at, row in enumerate(ROWS)) + "0013560\n", {}),
        (lines(f"{at * 16:08x}  {row[:8].hex(' ')}  {row[8:].hex(' ')}  |.a#|" for at, row in enumerate(ROWS)), {}),
        ("uint8_t data[6000] = {" + lines(", ".join(map(str, row)) + "," for row in ROWS) + "};", {"format": "uint8"}),
        *((lines(f"{word / 2**16:{how}}" for word in WORDS.view("<u2")), {}) for how in (".15g", ".6f")),
        (lines(f"{byte / 256:f}" for byte in DATA), {"format": "float:8"}),
        (npy((PIXELS / 255).astype("f4")), {}),
        (BITS.astype(">i4").tobytes(), {"dtype": ">i4"}),
        ((WORDS / 2**32).tobytes(), {"dtype": "float64"}),
        (np.stack([PIXELS >> 4, PIXELS & 15], 2).tobytes(), {"dtype": "uint8", "format": "uint4"}),
        *((picture(PIXELS, kind), {}) for kind in ("PNG", "BMP", "TIFF", "PPM")),
        (picture(PIXELS.reshape(20, 100, 3), "PNG"), {}),
        (picture(np.dstack([PIXELS] * 3 + [np.full_like(PIXELS, 255)]), "PNG"), {}),
        (picture(PIXELS.view("<u2"), "PNG"), {}),
        (picture(BITS.reshape(-1, 100) * np.uint8(255), "PNG"), {}),
    ],
    ids=lambda value: "",
)
def test_dumps_floats_typed_files_and_images_give_the_bytes(content, options):
    assert read(content.encode() if isinstance(content, str) else content, **options) == DATA


@pytest.mark.parametrize(("least", "greatest"), [(1, 6), (0, 99), (1, 256), (0, 999_999), (-100, 100)])
def test_the_advice_on_a_range_gives_random_bits(least, greatest):
    content = lines(np.random.default_rng(0).integers(least, greatest + 1, 20_000)).encode()
    for format in ("auto", "int8" if least < 0 else f"uint{greatest.bit_length()}"):
        with pytest.raises(BadInput, match="a range that") as refusal:
            read(content, format)
    advice = re.search(r"--format (\S+)", str(refusal.value))[1]
    assert battery("nist", content, format=advice, tests=[1, 4]).verdict == "pass"


@pytest.mark.parametrize(
    ("content", "format", "cause"),
    [
        (lines(f"{word:.5g}" for word in WORDS).encode(), "uint32", "integers that were rounded"),
        (lines(f"{word / 2**32:.4f}" for word in WORDS).encode(), "float", "rounded to 4 decimals"),
        (b"01" * 500 + b"%" + b"0" * 99, "auto", "in line 1"),
        (b"01" * 90_000 + b" // 1 " + b"0" * 400, "auto", "in line 1"),
        (b'{"length": 2, "data": [1, 2]}', "uint8", "is JSON"),
        (b"0000000 00 00 00 00\n*\n0000100\n", "auto", "od -v"),
        (zlib.compress(DATA.hex().encode()), "auto", "holds zlib data"),
        (zlib.compress(DATA.hex().encode(), wbits=-15), "auto", "holds deflate data"),
        *((picture(PIXELS, kind), "auto", f"holds {kind} data") for kind in ("GIF", "WebP", "JPEG")),
        (picture(PIXELS, "PNG")[:-99], "auto", "is not an image that can be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_misread_is_refused(content, format, cause):
    with pytest.raises(BadInput, match=cause):
        read(content, format)


@SEEDED
@given(
    damaged([*(text.encode() for text, _ in TABLES.values()), *(picture(PIXELS, k) for k in ("PNG", "BMP", "TIFF"))]),
    st.sampled_from([None, 1, 2, "all", "bit"]),
    st.sampled_from([None, None, None, "f4", "U2"]),
)
def test_any_table_or_image_gives_bytes_or_one_line(content, column, dtype):
    assert value_or_one_line(lambda: read(content, column=column, dtype=dtype)) != b""


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (BITS.astype("<i4").tobytes(), "Bits 1 to 31 of each 32-bit word never change; if"),
        ((WORDS | np.uint32(32)).tobytes(), "Bit 5 of each 32-bit word never changes."),
        (noise(9000).replace(b"\n", b"\r\n"), "Every byte 0A follows an 0D"),
        (noise(20_000).replace(b"\x11", b"").replace(b"\x13", b""), "has the value 11 and 13"),
        (b"+" + DATA[:40] + noise(70_000) + b"+" + DATA[:40], "The generator repeats itself"),
    ],
    ids=["wide", "stuck", "text mode", "flow control", "repeat"],
)
def test_a_plain_fault_fails_and_is_named(content, says):
    report = battery("nist", content, tests=[6 if len(content) > 5000 else 1])
    assert report.verdict == "fail" and says in repr(report) and says in " ".join(report.as_json()["notes"])


def test_the_command_takes_a_column_and_a_type(tmp_path, capsys):
    (table := tmp_path / "table.csv").write_text(TABLES["valid"][0])
    (wide := tmp_path / "wide.bin").write_bytes(BITS.astype("<i4").tobytes())
    assert cli.main(["battery", "nist", str(table), "--column", "bit"]) == 0
    assert cli.main(["battery", "nist", str(wide), "--dtype", "int32"]) == 0
    assert cli.main(["battery", "nist", str(wide), "--dtype", "long int"]) == 2
    assert re.search(r"(?s)Read as ASCII bits in column bit.*Read as an array of int32", capsys.readouterr().out)


def test_a_generator_may_refill_one_array():
    def refilled():
        room = np.empty(100, np.uint32)
        for row in WORDS.reshape(-1, 100):
            room[:] = row
            yield room

    assert read(refilled()) == DATA


def test_a_function_of_a_seed_is_tested_over_many_seeds():
    def returned(seed):
        return np.random.default_rng(seed).random(700)

    def yielded(start):
        random = np.random.default_rng(start)
        while True:
            yield random.random(100)

    options = {"keys": 5, "seed": 3, "length": 10_000, "tests": [1, 4]}
    one, other = battery("nist", returned, **options), battery("nist", yielded, sequences=2, **options)
    alone = battery("nist", returned(7), length=10_000, tests=[1])
    assert (one.verdict, one.as_json()["keys"], one.as_json()["sequences"]) == ("pass", 5, 10)
    assert one.table["p_values"].equals(other.table["p_values"])
    assert one.table["p_values"][0][-2:] == alone.table["p_values"][0] and "the seeds 3 to 7" in repr(one)
    assert battery("nist", lambda seed: returned(0), **options).verdict == "fail"
    assert battery("nist", lambda seed: returned(seed) * (seed != 5), **options).verdict == "fail"
    with pytest.raises(BadInput, match="seed 4 gives 400 bytes"):
        battery("nist", lambda seed: returned(seed)[: 100 if seed == 4 else None], **options)
