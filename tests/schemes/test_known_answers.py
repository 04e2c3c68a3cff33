"""DKEMA and ESSENCE against the known answers, on every CPU path and on the GPU."""

from vectors import each_case


@each_case("dkema", "dkema-listing")
def test_tags(make_scheme, name, case):
    assert make_scheme(name, **case.params).tag(case.key, case.nonce, case.message) == case.tag


@each_case("dkema-stream", "essence")
def test_keystreams(make_scheme, name, case):
    case.check_keystream(make_scheme(name, **case.params).keystream(case.key, case.nonce, case.length))
