"""The configuration: a profile from configs/, then the user's settings, checked against the schema."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from cipherassay.errors import BadInput, unknown
from cipherassay.report import claims
from cipherassay.support import files, parsing
from cipherassay.support.locations import root
from cipherassay.workflow import written

Config: TypeAlias = dict[str, Any]


def resolve(overrides: Mapping[str, Any]) -> Config:
    """The whole configuration. `overrides` may name the `profile`; the default is `paper`."""
    schema = _shipped("schema")
    profile = str(written.normalised(overrides.get("profile", "paper"), {}, ("profile",)))
    if profile not in (profiles := schema["properties"]["profile"]["enum"]):
        raise unknown("profile", profile, profiles)
    config: Config = {"profile": profile, "papers": claims.papers()}
    for layer in (_shipped("paper"), _shipped(profile), written.nested(overrides)):
        config = merge(config, written.normalised(layer, schema))
    _validate(config, schema)
    for paper in set(config["papers"]) - set(claims.papers()):
        raise unknown("paper", paper, claims.papers())
    config["papers"] = [paper for paper in claims.papers() if paper in config["papers"]]
    return config


def load(path: Path) -> Config:
    loaded = written.parse(parsing.text_file(path), str(path))
    if not isinstance(loaded, dict | None):
        raise BadInput(f"{path} must hold settings of the form `name: value`")
    return written.nested(loaded or {})


@functools.cache
def _shipped(name: str) -> Config:
    """Our own files mean the same in any version of YAML, and this parser is many times faster."""
    return dict(claims.parse_yaml((root() / "configs" / f"{name}.yaml").read_text(encoding="utf-8")))


def save(saved: Path, config: Config) -> None:
    files.write(saved, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))


def from_assignment(text: str) -> Config:
    """`dkema.keys=100` as {"dkema": {"keys": 100}}. The value is YAML."""
    name, value = parsing.assignment(text)
    return written.nested({name: written.parse(value, f"the value of {name}")})


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> Config:
    """Sections merge; everything else, lists included, is replaced."""
    merged = dict(base)
    for key, value in over.items():
        both_sections = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both_sections else value
    return merged


def _validate(config: Config, schema: Config) -> None:
    import jsonschema

    if error := jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(config)):
        raise BadInput(f"setting {'.'.join(map(str, error.absolute_path))}: {error.message}")
