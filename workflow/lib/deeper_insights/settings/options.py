"""The types that an option can have. Its schema, and the message for a wrong value, follow."""

from dataclasses import fields
from typing import Annotated, Any, Literal, get_args, get_origin


def _number(kind: str, allowed: str, **bounds: float) -> dict[str, Any]:
    return {"type": kind, "description": allowed, **bounds}


Count = Annotated[int, _number("integer", "a whole number from 1", minimum=1)]
Amount = Annotated[float, _number("number", "a number from 0", minimum=0)]
Positive = Annotated[float, _number("number", "a number above 0", exclusiveMinimum=0)]
Share = Annotated[float, _number("number", "from 0 to 1", minimum=0, maximum=1)]
Rate = Annotated[float, _number("number", "from 0 to below 1", minimum=0, exclusiveMaximum=1)]
PositiveShare = Annotated[
    float, _number("number", "above 0 and up to 1", exclusiveMinimum=0, maximum=1)
]
Flag = Annotated[bool, {"type": "boolean", "description": "true or false"}]
Text = Annotated[str, {"type": "string", "description": "text"}]
Options = Annotated[
    dict[str, Any], {"type": "object", "description": "a step's own settings, such as {steps: 3}"}
]

# By the names under which they stand in a step's signature.
TYPES = {name: value for name, value in dict(vars()).items() if get_origin(value) is Annotated}


def schema_of(types: dict[str, Any]) -> dict[str, Any]:
    """Of a mapping that may have these keys and no others."""
    properties = {
        key: {"enum": list(get_args(kind))} if get_origin(kind) is Literal else get_args(kind)[1]
        for key, kind in types.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def keys_of(*groups: type) -> dict[str, Any]:
    """The type of each field of these dataclasses."""
    return {field.name: field.type for group in groups for field in fields(group)}
