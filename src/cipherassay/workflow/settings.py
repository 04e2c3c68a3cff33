"""The configuration: a profile from configs/, then the user's settings, checked against the schema."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from cipherassay.errors import BadInput, unknown
from cipherassay.report import claims
from cipherassay.support import files, parsing
from cipherassay.support.locations import root

Config: TypeAlias = dict[str, Any]


def resolve(overrides: Mapping[str, Any]) -> Config:
    """The whole configuration. `overrides` may name the `profile`; the default is `paper`."""
    schema = load(root() / "configs" / "schema.yaml")
    profile = str(overrides.get("profile", "paper"))
    if profile not in (profiles := schema["properties"]["profile"]["enum"]):
        raise unknown("profile", profile, profiles)
    config: Config = {"profile": profile, "papers": claims.papers()}
    for layer in (load(root() / "configs" / "paper.yaml"), load(root() / "configs" / f"{profile}.yaml"), overrides):
        config = merge(config, layer)
    config = dict(_normalised(config, schema, ()))
    _validate(config, schema)
    for paper in set(config["papers"]) - set(claims.papers()):
        raise unknown("paper", paper, claims.papers())
    config["papers"] = [paper for paper in claims.papers() if paper in config["papers"]]
    return config


def load(path: Path) -> Config:
    try:
        loaded = claims.parse_yaml(parsing.text_file(path)) or {}
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise BadInput(f"{path} is not valid YAML: {cause}") from None
    if not isinstance(loaded, dict):
        raise BadInput(f"{path} must hold settings of the form `name: value`")
    return loaded


def save(saved: Path, config: Config) -> None:
    files.write(saved, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))


def from_assignment(text: str) -> Config:
    """`dkema.keys=100` as {"dkema": {"keys": 100}}. The value is YAML."""
    name, written = parsing.assignment(text)
    try:
        value = claims.parse_yaml(written)
    except yaml.YAMLError:
        raise BadInput(f"the value of {name} is not valid YAML: {written!r}") from None
    first, *rest = name.split(".")
    for part in reversed(rest):
        value = {part: value}
    return {first: value}


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> Config:
    """Sections merge; everything else, lists included, is replaced."""
    merged = dict(base)
    for key, value in over.items():
        both_sections = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both_sections else value
    return merged


def _normalised(value: Any, schema: Mapping[str, Any], path: tuple[str, ...]) -> Any:
    """Refuse unknown names, and read numbers as people write them."""
    if isinstance(value, Mapping):
        known, other = schema.get("properties", {}), schema.get("additionalProperties", "properties" not in schema)
        for name in value.keys() - known.keys() if not other else ():
            raise unknown("setting", ".".join((*path, str(name))), _names(schema, path))
        other = other if isinstance(other, Mapping) else {}
        return {name: _normalised(item, known.get(name, other), (*path, name)) for name, item in value.items()}
    if schema.get("type") == "array" and value is not None:
        items = value if isinstance(value, list) else [value]
        return [_normalised(item, schema.get("items", {}), path) for item in items]
    if schema.get("type") == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if schema.get("type") == "integer" and isinstance(value, str) and re.match(r"\s*\d", value):
        try:
            return parsing.size(value)
        except BadInput as error:
            raise BadInput(f"setting {'.'.join(path)}: {error}") from None
    return value


def _names(schema: Mapping[str, Any], path: tuple[str, ...]) -> list[str]:
    """The dotted names of the settings at and below `path`."""
    return [
        name
        for key, section in schema.get("properties", {}).items()
        for name in (".".join((*path, key)), *_names(section, (*path, key)))
    ]


def _validate(config: Config, schema: Config) -> None:
    import jsonschema

    if error := jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(config)):
        raise BadInput(f"setting {'.'.join(map(str, error.absolute_path))}: {error.message}")
