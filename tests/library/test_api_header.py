"""Whatever an api.h holds, it gives the size that the compiler sees, or one line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import value_or_one_line

from cipherassay.schemes.loaders import folder

SOURCE = """#include "api.h"
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    for (int i = 0; i < CRYPTO_BYTES; i++) out[i] = 0;
    return 0;
}
"""
SIXTEEN = ["16", "(128 / 8)", "0x10", "16ULL", "020", "BITS / 8", "16 /* 32 */", "16 // 32", "\\\n 16"]
WRONG = ["", "0", "-16", "1 << 20", "(1ULL << 32) + 16", "16.5", '"16"', "sixteen", "16;", "/*", "1/0"]
AROUND = ["", "/* #define CRYPTO_BYTES 8 */", "#if 0\n#define CRYPTO_BYTES 8\n#endif", "// \xe9", "/* " * 20_000 + "*/"]


@pytest.fixture
def size_of(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (path := tmp_path / "mine").mkdir()
    (path / "hash.c").write_text(SOURCE)

    def size_of(header):
        (path / "api.h").write_bytes(header)
        return value_or_one_line(lambda: folder.load(path, {}).digest_size)

    return size_of


@settings(max_examples=15)
@given(*map(st.sampled_from, (SIXTEEN, AROUND, ["\n", "\r\n"], ["utf-8", "utf-8-sig", "latin-1"])))
def test_every_spelling_of_a_size(size_of, value, around, newline, encoding):
    text = f"{around}\n#define BITS 128\n#  define\tCRYPTO_BYTES {value}\n{around}"
    assert size_of(text.replace("\n", newline).encode(encoding)) == 16


@pytest.mark.parametrize("value", WRONG)
def test_what_is_no_size_is_refused(size_of, value):
    assert size_of(f"#define CRYPTO_BYTES {value}\n".encode()) is None


@settings(max_examples=10)
@given(st.binary(max_size=200) | st.sampled_from([b"/* " * 100_000, b'"\\' * 100_000]))
def test_any_bytes(size_of, header):
    assert size_of(header) is None
