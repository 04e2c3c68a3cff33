"""The plain Python of reference/ against the known answers."""

from vectors import each_case

from reference import dkema, essence, rc4


def test_rc4_gives_the_stream_of_rfc_6229():
    assert rc4.rc4(bytes([1, 2, 3, 4, 5]), 16).hex() == "b2396305f03dc027ccc3524a0a1118a8"


@each_case("dkema", "dkema-listing")
def test_tags(name, case):
    reading = dkema.Dkema if name == "dkema" else dkema.DkemaListing
    assert reading(rc4.dynamic_key(case.key, case.nonce), **case.params).tag(case.message) == case.tag


@each_case("dkema-stream", "essence")
def test_keystreams(name, case):
    cipher = essence.Essence if name == "essence" else dkema.Dkema
    case.check_keystream(cipher(rc4.dynamic_key(case.key, case.nonce), **case.params).keystream(case.length))


def test_a_jump_equals_its_steps():
    start = state = (0x0123456789ABCDEF, 0xFEDCBA9876543210)
    for steps in range(300):
        assert essence.jump(start, steps) == state
        state = essence.xoroshiro(state)
