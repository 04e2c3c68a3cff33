import pytest

from cipherassay import BadInput
from cipherassay.workflow import settings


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
    ("given", "cause"),
    [
        ({"recordd": False}, "did you mean 'recorded'"),
        ({"seed": -1}, "setting seed: -1 is less"),
        ({"seed": "1.5"}, "setting seed: .* whole number"),
        ({"backend": "gpu"}, "setting backend"),
        ({"papers": ["nonesuch"]}, "unknown paper"),
    ],
)
def test_bad_settings_are_named(given, cause):
    with pytest.raises(BadInput, match=cause):
        settings.resolve(given)


@pytest.mark.parametrize("text", ["seed: [1", "- 1\n- 2"])
def test_a_file_that_is_no_configuration(tmp_path, text):
    (file := tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(BadInput, match=r"bad\.yaml"):
        settings.load(file)
