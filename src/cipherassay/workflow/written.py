"""Settings as people write them: YAML 1.2, with dotted names, and numbers such as 10k or 1GiB."""

import math
import re
import warnings
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from cipherassay.errors import BadInput, unknown
from cipherassay.support import parsing

_MOST_ALIASES = 20  # each may double the size of what it is part of
_LONGEST_LIST, _DEEPEST, _MOST_BITS = 256, 16, 1024
_TRUTH = {"yes": True, "on": True, "no": False, "off": False}  # YAML 1.1's words, which stored configurations may use


class _Values(SafeConstructor):
    """No setting is a date, so what looks like one is text. Integers have a limit."""

    def bounded_integer(self, node: Any) -> Any:
        if (value := self.construct_yaml_int(node)).bit_length() > _MOST_BITS:
            raise ValueError(f"an integer has more than {_MOST_BITS} bits")
        return value


_Values.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)
_Values.add_constructor("tag:yaml.org,2002:int", _Values.bounded_integer)


def parse(text: str, what: str) -> Any:
    """`what` names the text in an error."""
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _Values
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_size(text, what)
            return reader.load(text)
    except BadInput:
        raise
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError) as error:  # a wrong !!tag raises any of them
        mark, problem = getattr(error, "problem_mark", None), str(getattr(error, "problem", None) or error)
        place = f" at line {mark.line + 1}" if mark else ""
        cause = re.sub(r" with value .*", "", " ".join(problem.split()))
        raise BadInput(f"{what} is not valid YAML{place}: {cause[:200]}") from None


def _check_size(text: str, what: str) -> None:
    depth = aliases = 0
    for event in YAML(pure=True).parse(text):
        depth += isinstance(event, events.CollectionStartEvent) - isinstance(event, events.CollectionEndEvent)
        aliases += isinstance(event, events.AliasEvent)
        if depth > _DEEPEST:
            raise BadInput(f"{what} is nested too deeply; the limit is {_DEEPEST} levels")
        if aliases > _MOST_ALIASES:
            raise BadInput(f"{what} has too many aliases; the limit is {_MOST_ALIASES}")


def nested(settings: Mapping[Any, Any], path: tuple[str, ...] = ()) -> dict[str, Any]:
    """With `a.b: 1` as `a: {b: 1}`. A setting that both forms give is refused."""
    if len(path) > _DEEPEST:
        raise BadInput(f"setting {'.'.join(path)} is nested too deeply")
    sections: dict[str, list[tuple[str, Any]]] = {}
    for name, value in settings.items():
        first, _, rest = str(name).partition(".")
        sections.setdefault(first, []).append((rest, value))
    found = {}
    for name, parts in sections.items():
        values = [{rest: value} if rest else value for rest, value in parts]
        if not all(isinstance(value, Mapping) for value in values):
            if len(values) > 1:
                raise BadInput(f"setting {'.'.join((*path, name))} is given twice")
            found[name] = values[0]
            continue
        names = [key for value in values for key in value]
        if len(set(names)) < len(names):
            raise BadInput(f"setting {'.'.join((*path, name, str(max(names, key=names.count))))} is given twice")
        found[name] = nested({key: item for value in values for key, item in value.items()}, (*path, name))
    return found


def normalised(value: Any, schema: Mapping[str, Any], path: tuple[str, ...] = ()) -> Any:
    """Refuse unknown names, and give each value the type that the schema wants of it, where the meaning is plain."""
    name, wanted = ".".join(path), schema.get("type")
    if wanted == "object" and (value is None or isinstance(value, Mapping)):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        for key in sorted((value or {}).keys() - known.keys()) if not other else ():
            raise unknown("setting", ".".join((*path, key)), _names(schema, path))
        return {key: normalised(item, known.get(key, other), (*path, key)) for key, item in (value or {}).items()}
    if wanted == "array" and value is not None:
        items, most = value if isinstance(value, list) else [value], schema.get("maxItems", _LONGEST_LIST)
        if len(items) > most:
            raise BadInput(f"setting {name} has {len(items)} entries, and the limit is {most}")
        return [normalised(item, schema["items"], path) for item in items]
    if isinstance(value, Mapping | list | tuple | set):
        raise BadInput(f"setting {name} must be {'a section' if wanted == 'object' else 'a single value'}")
    if isinstance(value, float) and not math.isfinite(value):
        raise BadInput(f"setting {name} must be a finite number")
    if wanted == "boolean" and isinstance(value, str):
        return _TRUTH.get(value.lower(), value)
    if wanted == "number" and isinstance(value, str) and re.fullmatch(r"\d{1,9}(\.\d+)?", value):
        return float(value)
    if wanted == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if wanted == "integer" and isinstance(value, str) and re.match(r"\s*\d", value):
        try:
            return parsing.size(value) if schema.get("format") == "bytes" else parsing.count(value)
        except BadInput as error:
            raise BadInput(f"setting {name}: {error}") from None
    return value


def _names(schema: Mapping[str, Any], path: tuple[str, ...]) -> list[str]:
    """The dotted names of the settings at and below `path`."""
    return [
        name
        for key, section in schema.get("properties", {}).items()
        for name in (".".join((*path, key)), *_names(section, (*path, key)))
    ]
