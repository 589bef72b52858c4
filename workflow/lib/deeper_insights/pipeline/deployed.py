"""A working folder may hold its own copy of config/methods.yaml, as `snakedeploy` leaves one."""

from pathlib import Path
from typing import Any

import yaml

from deeper_insights.core.errors import InputError
from deeper_insights.settings.config import merged
from deeper_insights.settings.schema import SCHEMA, read_yaml, validated

METHODS = "config/methods.yaml"


def with_deployed_methods(config: dict[str, Any]) -> dict[str, Any]:
    """The config, with that copy's new and edited definitions beneath its own."""
    path, own = config.get("methods_file", METHODS), config.get("definitions", {})
    if not (isinstance(path, str) and isinstance(own, dict)):
        return config  # it is turned off, or the schema will say what is wrong
    if path == METHODS and not Path(path).exists():
        return config
    try:
        found = yaml.load(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        validated({"definitions": found or {}}, SCHEMA)
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(
            f"methods_file: cannot use {path}: {error} Set methods_file to null if the file "
            "is not meant for this workflow."
        ) from error
    definitions, shipped = dict(own), read_yaml(METHODS)
    for name, entry in (found or {}).items():
        changes = own.get(name, {})
        if entry != shipped.get(name) and isinstance(changes, dict) and "model" not in changes:
            # With a model, it takes the place of the shipped one whole, so a deleted key counts.
            definitions[name] = merged({"model": "gcn"} | entry, changes)
    return config | {"definitions": definitions}
