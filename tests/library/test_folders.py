"""Folders of C as schemes: how they are found, built and cached."""

import shutil

import pytest

import cipherassay
from cipherassay import BadInput, Unavailable
from cipherassay.schemes.loaders import folder

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

API = "#define CRYPTO_BYTES 1\n"


def constant(value, before=""):
    """A hash whose digest starts with `value`."""
    return f"""{before}
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {{
    out[0] = {value};
    return 0;
}}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "the cache"))

    def write(place, files):
        for name, text in files.items():
            (tmp_path / place / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / place / name).write_text(text)
        return tmp_path / place

    return write


def value(path, **macros):
    return folder.load(path, macros)().digest(b"")[0]


def test_ref_is_picked_and_the_primitive_names_the_scheme(write):
    for number, name in enumerate(["fast", "ref"]):
        path = write(f"crypto_hash/mine/{name}", {"api.h": API, "hash.c": constant(number, '#include "crypto_hash.h"')})
    assert [value(each) for each in (path.parent, path, path.parent / "fast")] == [1, 1, 0]
    assert {folder.load(each, {}).name for each in (path.parent, path, path.parent / "fast")} == {"mine"}
    assert folder.is_folder(path) and folder.is_folder(path.parent)
    assert not folder.is_folder(path / "api.h") and not folder.is_folder(write("images", {"a.png": ""}))


def test_without_ref_the_first_portable_one_that_builds_is_picked(write):
    write("mine/avx2", {"api.h": API, "hash.c": constant(1), "architectures": "amd64"})
    write("mine/opt32", {"api.h": API, "hash.c": "broken"})
    path = write("mine/opt64", {"api.h": API, "hash.c": constant(3)}).parent
    assert value(path) == 3 and folder.load(path, {}).name == "mine"


def test_a_folder_of_several_schemes_is_refused_and_they_never_mix(write):
    helper = "int helper(void);"
    one, two = (
        write(name, {"api.h": API, "a.c": constant("helper()", helper), "b.c": f"int helper(void) {{ return {n}; }}"})
        for n, name in enumerate(["all/one", "all/two"])
    )
    assert (value(one), value(two), value(one)) == (0, 1, 0)
    with pytest.raises(BadInput, match="holds 2 schemes; name one"):
        value(one.parent)


def test_macros_reach_the_sources_and_api_h(write):
    api = "#ifndef BITS\n#define BITS 8\n#endif\n#define CRYPTO_BYTES (BITS / 8) /* not ROUNDS */\n"
    path = write("mine", {"api.h": api, "hash.c": constant("BITS + FIXED", '#include "api.h"\n#define FIXED 1')})
    assert value(path) == 9 and value(path, BITS=15) == 16
    assert folder.load(path, {"BITS": 64})().digest_size == 8
    for macros, message in (
        ({"ROUNDS": 7}, "no parameter ROUNDS.*it has BITS"),
        ({"FIXED": 7}, r"sets FIXED itself, at .*hash.c:2; put #ifndef"),
        ({"BITS": 0}, "CRYPTO_BYTES must be 1 to 4096 bytes, not 0"),
        ({"bits": 8}, "in capitals"),
    ):
        with pytest.raises(BadInput, match=message):
            folder.load(path, macros)


def test_only_a_change_rebuilds(write, monkeypatch):
    path = write("a b/mine", {"api.h": API, "hash.c": constant("VALUE", '#include "../common.h"'), "unused.h": ""})
    write("a b", {"common.h": "#define VALUE 1"})
    assert folder.built(path, {}).sources == {path / "api.h", path / "hash.c", path.parent / "common.h"}
    first = folder.load(path, {})
    assert folder.load(path, {}).library == first.library and first.symbols == ("crypto_hash",)
    assert b".debug_line" in first.library.read_bytes()
    write("a b", {"common.h": "#define VALUE 2"})
    assert value(path) == 2 and first().digest(b"") == b"\1"
    second = folder.load(path, {}).library
    monkeypatch.setenv("CC", "cc -DOTHER")
    assert folder.load(path, {}).library != second
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(Unavailable, match="no-such-compiler was not found; set CC"):
        folder.load(path, {})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"hash.c": "\nint x = ;"}, r"^mine does not compile: \S*hash.c:2:\d+: error: [^\n]*$"),
        ({"hash.c": '#include "absent.h"'}, r"hash.c:1:\d+: fatal error: .*absent.h"),
        ({"hash.c": constant("absent()", "int absent(void);")}, r"does not link: .*absent"),
        ({"hash.c": "int other;"}, "defines none of crypto_aead"),
        ({"hash.c": constant(1), "api.h": ""}, "api.h must define CRYPTO_BYTES"),
        ({}, "has no C, C\\+\\+ or assembly source"),
    ],
)
def test_what_does_not_build_gets_one_line(write, files, message):
    with pytest.raises(BadInput, match=message):
        folder.load(write("mine", {"api.h": API, **files}), {})


def test_programs_are_left_out_unless_they_hold_the_scheme(write):
    main = "int main(void) { return 0; }"
    files = {"api.h": API, "genkat_hash.c": f"#error no\n{main}", "test.c": main}
    path = write("apart", {**files, "hash.c": constant("table", '#include "table.c"'), "table.c": "int table = 5;"})
    assert value(path) == 5 and {file.name for file in folder.built(path, {}).sources} == {"api.h", "hash.c", "table.c"}
    assert value(write("together", {**files, "hash.c": constant(6, main)})) == 6


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
def test_cxx_and_assembly(write):
    table = ".data\n.globl table\ntable: .byte SEVEN\n"
    source = constant("table", 'extern "C" unsigned char table;')
    assert value(write("mine", {"api.h": API, "hash.cpp": source, "table.S": table}), SEVEN=7) == 7


def test_other_primitives_of_the_tree_are_built_as_parts(write):
    part = write("crypto_hash/inner/ref", {"api.h": API, "hash.c": constant(40, '#include "crypto_hash.h"')})
    mac = """#include "crypto_onetimeauth.h"
#include "crypto_hash_inner.h"
#include "crypto_uint32.h"
#include "crypto_verify_16.h"
int crypto_onetimeauth(unsigned char *out, const unsigned char *in, unsigned long long n, const unsigned char *k) {
    crypto_hash_inner(out, in, n);
    crypto_uint32_store_bigendian(out + crypto_hash_inner_BYTES, crypto_uint32_load(k));
    out[5] = crypto_verify_16(k, k + 16);
    return 0;
}
"""
    path = write(
        "crypto_onetimeauth/outer/ref", {"api.h": "#define CRYPTO_BYTES 6\n#define CRYPTO_KEYBYTES 32", "a.c": mac}
    )
    cls = folder.load(path, {})
    assert issubclass(cls, cipherassay.Mac) and cls.one_time
    assert cls().tag(bytes(range(32)), b"", b"") == bytes([40, 3, 2, 1, 0, 255])
    assert cls().tag(bytes(32), b"", b"") == bytes([40, 0, 0, 0, 0, 0])
    assert part / "hash.c" in folder.built(path, {}).sources


def test_a_word_past_the_key_gets_a_warning_and_more_is_refused(write):
    mac = "int crypto_auth(char *t, const char *m, long long n, const char *k) { *t = k[AT] + 1; return 0; }"
    path = write("mine", {"api.h": API + "#define CRYPTO_KEYBYTES 4", "auth.c": mac})
    sound, sloppy, wrong = (folder.load(path, {"AT": at})() for at in (3, 4, 12))
    assert sound.tag(b"\1" * 4, b"", b"") == b"\2" and not sound.warning
    assert sloppy.tag(b"\1" * 4, b"", b"") == b"\1" and "past the end of its key" in sloppy.warning
    with pytest.raises(BadInput, match="reads more"):
        wrong.tag(bytes(4), b"", b"")
