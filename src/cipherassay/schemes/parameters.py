"""Gives the constructor of a user's scheme its parameters as values of the types that it declares."""

import ast
import contextlib
import inspect
import typing
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import SchemaError

from cipherassay.errors import BadInput
from cipherassay.interface import Scheme
from cipherassay.support import parsing


def arguments(cls: type[Scheme], texts: Mapping[str, str], values: Mapping[str, object]) -> dict[str, Any]:
    """Convert the `texts` of a command line and the `values` of a Python caller to the constructor's types.

    A text with no annotation takes the type of the default. With neither, it is a Python literal, or else text.
    """
    converted = {}
    for name, text in texts.items():
        annotation, default = _declaration(cls, name)
        wanted = type(default) if annotation is Any and default is not None else annotation
        literal = _literal(text)
        converted[name] = _first_valid(f"{cls.name}: {name}", wanted, (literal, True), (text, False), (literal, False))
    for name, value in values.items():
        annotation, default = _declaration(cls, name)
        wanted = Any if value is default else annotation  # `table: list = None` may be given None
        converted[name] = _first_valid(f"{cls.name}: {name}", wanted, (value, False))
    return converted


def _declaration(cls: type[Scheme], name: str) -> tuple[Any, object]:
    """Return a parameter's annotation (or `Any`) and default (or None), from the nearest constructor that has it."""
    for constructor in filter(inspect.isfunction, (vars(base).get("__init__") for base in cls.__mro__)):
        if parameter := inspect.signature(constructor).parameters.get(name):
            default = None if parameter.default is parameter.empty else parameter.default
            if parameter.annotation is parameter.empty:
                return Any, default
            alone = SimpleNamespace(__annotations__={name: parameter.annotation})
            try:
                return typing.get_type_hints(alone, constructor.__globals__, include_extras=True)[name], default
            except NameError:  # it names something that is imported only for type checkers
                return Any, default
    return Any, None


def _literal(text: str) -> object:
    """Parse a number, truth value, tuple or other literal. Any other text is returned as it is."""
    if isinstance(number := parsing.integer_or_text(text), int):
        return number
    with contextlib.suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return ast.literal_eval(text)
    return text


def _first_valid(what: str, wanted: Any, *readings: tuple[object, bool]) -> Any:
    """Return the first reading of the wanted type. Each is a value, and whether it must fit without conversion."""
    try:
        # Inside a list, because pydantic takes no configuration for a bare dataclass or model.
        adapter: TypeAdapter[list[Any]] = TypeAdapter(list[wanted], config=ConfigDict(arbitrary_types_allowed=True))
    except (PydanticUserError, SchemaError):  # no value can be checked against it, as with a protocol
        return readings[0][0]
    for value, strict in readings:
        try:
            return adapter.validate_python([value], strict=strict)[0]
        except ValidationError as error:
            reason = error.errors()[0]["msg"]
    raise BadInput(f"{what} cannot be {value!r}: {reason[0].lower()}{reason[1:]}")
