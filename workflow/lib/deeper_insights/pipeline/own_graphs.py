"""The keys of a graph under `graphs:`, which takes every reading option of the command line."""

from argparse import BooleanOptionalAction
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from deeper_insights.core.code import digest
from deeper_insights.core.errors import InputError
from deeper_insights.reading.options import Options
from deeper_insights.settings.names import slug
from deeper_insights.settings.schema import SCHEMA, validated

GRAPH_FILES = ("edges", "labels", "features", "nodes", "encoder")
PREDICTION_FILES = ("corrections", "check_labels", "previous", "load_model")
# What YAML may hold for an option, beside text and a list where the command takes several.
OTHER_TYPES = {
    "keep_columns": ["boolean", "array"],
    "column_kinds": ["object", "array"],
    "unlabelled": ["number"],
    "positive": ["number", "boolean"],
}


def reading_options(name: str, own: dict[str, Any], device: str) -> dict[str, Any]:
    if not own.keys() & {"edges", "nodes"}:
        raise InputError(f"graphs.{name}: it names no graph. Allowed: edges, nodes, or both.")
    checked_before = SCHEMA["properties"]["graphs"]["additionalProperties"]["properties"]
    rules: dict[str, Any] = {key: {} for key in checked_before}
    rules |= {option.name: _rule(option) for option in fields(Options)}
    own = validated(own, {"properties": rules, "additionalProperties": False}, f"graphs.{name}")
    options = {key: value for key, value in own.items() if rules[key]}
    return {"device": device} | options if "encoder" in options else options


def encoder_to_download(own: dict[str, Any]) -> str | None:
    """The name of a folder for the graph's sentence encoder, unless the user names a folder."""
    model = own.get("encoder")
    return f"{slug(model)}_{digest(model)}" if model and not Path(model).is_dir() else None


def _rule(option: Field) -> dict[str, Any]:
    action, rule = option.metadata.get("action"), {"description": option.metadata["help"]}
    if "choices" in option.metadata:
        return {"enum": list(option.metadata["choices"])}
    if option.default is False or action is BooleanOptionalAction:
        return rule | {"type": "boolean"}
    several = ["array"] if action == "append" else []
    return rule | {"type": ["string", *several, *OTHER_TYPES.get(option.name, [])]}
