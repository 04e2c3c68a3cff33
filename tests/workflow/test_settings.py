import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from strategies import value_or_one_line

from cipherassay import BadInput
from cipherassay.support.locations import root
from cipherassay.workflow import settings, written


@pytest.mark.parametrize("profile", ["quick", "paper", "full"])
def test_a_saved_configuration_resolves_to_itself(tmp_path, profile):
    config = settings.resolve({"profile": profile})
    settings.save(saved := tmp_path / "config.yaml", config)
    assert settings.resolve(settings.load(saved)) == config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_configuration_saved_on_windows(tmp_path, encoding):
    (file := tmp_path / "mine.yaml").write_bytes("seed: 1e3\r\nimages: été.png\r\n".encode(encoding))
    config = settings.resolve(settings.load(file))
    assert (config["seed"], config["images"]) == (1000, ["été.png"])


def test_an_assignment_leaves_the_rest_of_its_section():
    merged = settings.merge({"a": {"b": 1, "c": [2]}}, settings.from_assignment("a.c=[3, 4]"))
    assert merged == {"a": {"b": 1, "c": [3, 4]}}


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"recordd": False}, "did you mean 'recorded'"),
        ({"seed": -1}, "setting seed: -1 is less"),
        ({"seed": "1.5"}, "setting seed: .* whole number"),
        ({"backend": "gpu"}, "setting backend"),
        ({"papers": ["nonesuch"]}, "unknown paper"),
    ],
)
def test_bad_settings_are_named(overrides, cause):
    with pytest.raises(BadInput, match=cause):
        settings.resolve(overrides)


@pytest.mark.parametrize("text", ["seed: [1", "- 1\n- 2"])
def test_a_file_that_is_no_configuration(tmp_path, text):
    (file := tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(BadInput, match=r"bad\.yaml"):
        settings.load(file)


def resolved(text):
    return settings.resolve(written.nested(written.parse(text, "mine.yaml")))


@pytest.mark.parametrize(
    ("text", "name", "meant"),
    [
        ("dkema.keys: 500", "dkema.keys", 500),
        ("dkema.tags: 2000\ndkema: {keys: 500}", "dkema.tags", 2000),
        ("seed: 010", "seed", 10),
        ("dkema: {keys: 10k}", "dkema.keys", 10_000),
        ("dkema.keys: 10,000", "dkema.keys", 10_000),
        ("dkema: {message_size: 10k}", "dkema.message_size", 10_240),
        ("bench: {seconds: 1e-2}", "bench.seconds", 0.01),
        ("bench: {seconds: '0.5'}", "bench.seconds", 0.5),
        ("recorded: no", "recorded", False),
        ("dkema:\nseed: 1", "dkema.keys", 1000),
    ],
)
def test_settings_mean_what_they_seem_to(text, name, meant):
    value = resolved(text)
    for part in name.split("."):
        value = value[part]
    assert value == meant


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dkema: {keys: 500}\nseed: 1\ndkema: {tags: 2000}", 'line 3: found duplicate key "dkema"$'),
        ("dkema.keys: 500\ndkema: {keys: 600}", "dkema.keys is given twice"),
        ("seed: 2026-13-45", "setting seed: '2026-13-45' is not a whole number"),
        ("bench.cpu_size: 1TiB", "bench.cpu_size: .* maximum"),
        ("fpga.messages: 1e12", "fpga.messages: .* maximum"),
        ("bench.seconds: .nan", "finite"),
        ("dkema:\n\tkeys: 5", "line 2"),
        ("seed: " + "[" * 5000, "nested too deeply"),
        ("dkema: &a {keys: *a}", "nested too deeply"),
        (f"images: {list('x' * 33)}", "33 entries, and the limit is 32"),
        (LAUGHS, "too many aliases"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_ambiguous_or_too_large_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        resolved(text)


@pytest.mark.parametrize("name", ["quick", "paper", "full", "schema"])
def test_our_own_files_mean_the_same_to_both_parsers(name):
    assert settings._shipped(name) == settings.load(root() / "configs" / f"{name}.yaml")


def test_every_number_has_its_limits():
    def numbers(schema, name):
        if schema.get("type") in ("integer", "number"):
            yield name, schema
        inner = [(name, schema[key]) for key in ("items", "additionalProperties") if key in schema]
        for key, part in [*schema.get("properties", {}).items(), *inner]:
            yield from numbers(part, key)

    found = list(numbers(settings._shipped("schema"), ""))
    assert len(found) > 25 and [name for name, schema in found if not {"minimum", "maximum"} <= schema.keys()] == []


NAMES = [
    "seed",
    "dkema",
    "dkema.keys",
    "keys",
    "bench.sizes",
    "profile",
    "papers",
    "batteries.campaign",
    "<<",
    "1",
    "? ",
]
PIECES = [*NAMES, ": ", "\n", "\n  ", "- ", "&a ", "*a", "!!int ", "!!set ", "!!binary ", "!!bool ", "~", "9" * 5000]
PIECES += [*"[]{},.#'|%\t\0", "10k", "2^70", "1e400", "0x", "-1", "2026-13-45", "yes", "---\n", "%YAML 1.9\n"]
SOUP = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@example([("bench.sizes", "0x" + "9" * 5000)])
@given(st.lists(st.tuples(st.sampled_from(NAMES), SOUP), max_size=3))
def test_any_settings_give_a_configuration_or_one_line(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "any.yaml"
    file.write_text("\n".join(f"{name}: {value}" for name, value in lines))
    config = value_or_one_line(lambda: settings.resolve(settings.load(file)))
    assert config is None or settings.resolve(config) == config
    for name, value in lines:
        value_or_one_line(lambda name=name, value=value: settings.resolve(settings.from_assignment(f"{name}={value}")))
