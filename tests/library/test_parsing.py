import pytest

from cipherassay import BadInput
from cipherassay.support import parsing


@pytest.mark.parametrize(
    "text", ["00abff", "00ABFF", "0x00abFF", "0X00ABFF", "00 ab ff", "00:AB:FF", "0x00, 0xab, 0xff", "\ufeff00abff\r\n"]
)
def test_hex_as_people_type_it(text):
    assert parsing.hex_bytes(text, "the key") == b"\x00\xab\xff"


@pytest.mark.parametrize(("text", "cause"), [("0g", "contains 'g'"), ("abc", "odd"), ("a:b", "odd"), ("000x11", "'x'")])
def test_bad_hex(text, cause):
    with pytest.raises(BadInput, match=cause):
        parsing.hex_bytes(text, "the key")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *((text, 2**30) for text in ("1GiB", "1 gib", "1G", "2^30", "2**30", "1024 MiB", "1073741824")),
        *((text, 10**9) for text in ("1 GB", "1gb", "1e9", "1E+9 bytes", "1_000_000_000", "1000 MB")),
        ("1.5KiB", 1536),
        ("0", 0),
        ("18446744073709551615", 2**64 - 1),
    ],
)
def test_sizes(text, count):
    assert parsing.size(text) == count


@pytest.mark.parametrize("text", ["", "-1", "1.5", "ten", "1,5 GB", "1 GiBi", "1e999", "2^99999"])
def test_bad_sizes(text):
    with pytest.raises(BadInput):
        parsing.size(text)


@pytest.mark.parametrize("count", [0, 1, 1023, 1024, 1536, 2**20, 768 << 10, 2**36])
def test_formatted_sizes_read_back(count):
    assert parsing.size(parsing.format_size(count)) == count


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_files_from_any_editor(tmp_path, encoding):
    (file := tmp_path / "key.txt").write_bytes("00ff\r\n".encode(encoding))
    assert parsing.text_file(file) == "00ff\r\n"
