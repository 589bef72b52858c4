"""From a step's name or import path, and its options, to a checked `Step`."""

import re
from typing import Any

import yaml

from deeper_insights.core.code import digest, locate
from deeper_insights.core.errors import InputError
from deeper_insights.settings.methods import Method, Step
from deeper_insights.settings.options import schema_of
from deeper_insights.settings.schema import SCHEMA, require, validated
from deeper_insights.settings.signatures import Declaration, declaration
from deeper_insights.settings.steps import EMBEDDINGS, EXPANSIONS, TABLES

IMPORT_PATH = re.compile(r"(\w+(?:\.\w+)*)[.:](\w+)")
OPTIONS_KEY = {"embedding": "options", "expansion": "expansion_options", "model": "options"}
SHARED = SCHEMA["properties"]["expansion"]["properties"]
FROM_TEACHER = ("teacher", "fit", "layers")  # the parameters that rest on `expansion.teacher`


def import_path(name: Any) -> str | None:
    """As `module:name`, if it is one."""
    match = IMPORT_PATH.fullmatch(str(name))
    return f"{match[1]}:{match[2]}" if match else None


def declared_by(kind: str, name: str) -> Declaration:
    if path := import_path(name):
        return declaration(path)
    return TABLES[kind][name].declared if name in TABLES[kind] else Declaration()


def shared_keys(kind: str, name: str) -> list[str]:
    """The keys of the config's `expansion` that a built-in step reads, or one that it combines."""
    keys = []
    for parameter in TABLES[kind][name].declared.parameters:
        if parameter.name in FROM_TEACHER:
            keys.append("teacher")
        elif parameter.name in SHARED:
            keys.append(parameter.name)
        elif parameter.name in EXPANSIONS:
            keys += shared_keys("expansion", parameter.name)
    return keys


def own_step(key: str, kind: str, name: str, given: dict[str, Any]) -> Step:
    """A user's step must take its options, and need no others."""
    path = import_path(name) or name
    module, _, function = path.partition(":")
    if not locate(module):
        raise InputError(
            f"{key}.{kind}: cannot find {module}. Allowed: a function or class in an "
            "installed package, or in a Python file under the working folder."
        )
    # No schema knows their types, and --config delivers text.
    options = {k: yaml.safe_load(v) if isinstance(v, str) else v for k, v in given.items()}
    declared = declaration(path)
    if declared.is_class:
        arguments, keywords = [], {"in_channels": 0, "out_channels": 0}
    else:
        arguments = ["graph"] if kind == "embedding" else ["graph", "labels"]
        keywords = {"rng": 0} if declared.takes("rng") else {}
    if declared.signature and (kind == "model" or not declared.is_class):
        try:
            declared.signature.bind(*arguments, **keywords | options)
        except TypeError as error:
            raise InputError(f"{key}: {name} cannot be called as the {kind}: {error}.") from None
    label = f"{function}_{digest(name, options)}"
    return Step(kind, label, path, options, takes_target=declared.takes_target)


def checked_options(key: str, kind: str, name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Of a built-in step. An expansion may also have its own value for a key of `expansion`."""
    none = [] if kind == "model" else ["none"]
    require(
        f"{key}.{kind}",
        name,
        [*none, *TABLES[kind], "or an import path such as my_file:name"],
        kind,
    )
    schema = schema_of(TABLES[kind][name].declared.option_types)
    if kind == "expansion":
        schema["properties"] |= SHARED
    return validated(given, schema, f"{key}.{OPTIONS_KEY[kind]}")


def built_in_step(kind: str, name: str, given: dict[str, Any], offered: dict[str, Any]) -> Step:
    """Fills each parameter by its name, as `steps.py` describes. `offered` has values for some."""
    entry = TABLES[kind][name]
    arguments = {key: given.get(key, default) for key, default in entry.declared.defaults.items()}
    for key in (parameter.name for parameter in entry.declared.parameters):
        if key in offered:
            arguments[key] = offered[key]
        elif key in EMBEDDINGS:
            arguments[key] = built_in_step("embedding", key, {}, offered)
        elif key in EXPANSIONS:
            passed = {k: value for k, value in given.items() if k in SHARED}
            arguments[key] = built_in_step("expansion", key, passed, offered)
    needs = {key: value for key, value in arguments.items() if isinstance(value, Step | Method)}
    options = {key: value for key, value in arguments.items() if key not in needs}
    label = f"{name}_{digest(given)}" if given and kind == "expansion" else name
    path = f"deeper_insights.{entry.path}"
    return Step(kind, label, path, options, needs, entry.declared.takes_target)
