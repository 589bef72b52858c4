"""Check settings against the schema, and say which key is wrong and what it allows."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, reduce
from operator import getitem
from typing import Any

import yaml
from jsonschema import Draft202012Validator, validators

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import ROOT
from deeper_insights.settings.methods import Architecture, AuthorsDetails, Schedule
from deeper_insights.settings.options import keys_of, schema_of


@cache
def read_yaml(path: str) -> dict[str, Any]:
    """One of the project's own files. Every job parses them, hence LibYAML."""
    return yaml.load((ROOT / path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


SCHEMA = read_yaml("workflow/schemas/config.schema.yaml")
SCHEMA["properties"]["training"] = schema_of(keys_of(Architecture, Schedule, AuthorsDetails))
# JSON Schema takes 4.0 for an integer, and `range` does not.
Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int),
)


def validated(value: Any, schema: dict[str, Any], prefix: str = "") -> Any:
    """A copy of `value` with the schema's types."""
    # Through JSON, keys become text, and so does a number that is not finite.
    value = json.loads(json.dumps(value, default=str), parse_constant=str)
    validator = Validator(schema)
    errors = list(validator.iter_errors(value))
    for error in errors:
        if error.validator == "type" and error.path:
            *parents, last = error.path
            reduce(getitem, parents, value)[last] = _from_text(
                error.instance, error.validator_value
            )
    for error in validator.iter_errors(value) if errors else []:
        key = [part for part in (prefix, *error.path) if part and isinstance(part, str)]
        rule: Any = error.schema
        if error.validator == "additionalProperties":
            extra = next(name for name in error.instance if name not in rule["properties"])
            require(".".join([*key, extra]), extra, rule["properties"], "key")
        if "enum" in rule:
            require(".".join(key), error.instance, rule["enum"], "value")
        problem = (
            error.message if error.validator == "required" else f"cannot be {error.instance!r}"
        )
        allowed = rule.get("description", f"the keys {', '.join(rule.get('properties', []))}")
        raise InputError(f"{'.'.join(key)}: {problem}. Allowed: {allowed}.")
    return value


def require(key: str, name: Any, allowed: Iterable[str], kind: str) -> None:
    if name not in (names := list(allowed)):
        raise unknown(key, name, names, kind)


def unknown(key: str, name: Any, names: list[str], kind: str) -> InputError:
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(str(name), names, 1))
    return InputError(
        f"{key}: unknown {kind} {name!r}.{hint} Allowed: {', '.join(names) or 'none'}."
    )


def _from_text(value: Any, kind: Any) -> Any:
    """Nested --config values, and YAML's 5e-4, arrive as text. What does not fit is left."""
    if kind == "boolean":
        return {"true": True, "false": False}.get(str(value).lower(), value)
    if kind in ("integer", "number", ["number", "null"]) and isinstance(value, str | float):
        with suppress(ValueError):
            number = float(value)
            if math.isfinite(number):
                return int(number) if kind == "integer" and number.is_integer() else number
    return value
