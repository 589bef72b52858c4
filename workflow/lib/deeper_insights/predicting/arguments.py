"""Refuse a caller's bad arguments, and say what is allowed."""

from dataclasses import fields
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

from deeper_insights.core.errors import InputError
from deeper_insights.reading.options import Options, hint
from deeper_insights.settings.config import Config
from deeper_insights.settings.methods import Method
from deeper_insights.settings.schema import unknown
from deeper_insights.tasks.task import Wishes

# Beside the reading options, what a mistyped keyword may have meant.
KEYWORDS = (
    *("labels", "features", "nodes", "method", "seed", "threads", "folds", "precision"),
    *("corrections", "check_labels", "count", "random", "skip", "coverage", "share"),
    *("previous", "save_model", "load_model"),
)
FOLDS = 5  # of the estimate, unless the caller asks for others
TYPICAL = {"precision": 0.9, "coverage": 0.9, "share": 0.05}


def as_options(given: dict[str, Any]) -> Options:
    names = [option.name for option in fields(Options)]
    for name in sorted(given.keys() - set(names)):
        if name in KEYWORDS:
            raise InputError(f"{name}: this is an argument of another function or method.")
        near = get_close_matches(name, [*names, *KEYWORDS], 1)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise InputError(f"unknown option {name!r}.{hint} Reading options: {', '.join(names)}.")
    return Options(**given)


def usable_method(config: Config, name: str | None) -> Method:
    name = name or config["predict"]["method"]
    if name in config["definitions"] and not (method := config.method(name)).validated:
        return method
    usable = [m for m in config["definitions"] if not config.method(m).validated]
    if name in config["definitions"]:
        raise InputError(f"method: {name} needs a validation set. Allowed: {', '.join(usable)}.")
    raise unknown("method", name, usable, "method")


def check_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: {value!r} is not allowed. Allowed: a whole number from {least}.")


def as_wishes(**given: Any) -> Wishes:
    for name, value in given.items():
        if name not in Wishes._fields:
            raise unknown("argument", name, list(Wishes._fields), "save")
        if value is not None and not (isinstance(value, Real) and 0 < float(value) < 1):
            raise InputError(
                f"{name}: {value!r} is not allowed. Allowed: between 0 and 1, such as "
                f"{TYPICAL[name]}."
            )
    return Wishes(**given)


def refuse_beside_loaded_model(**arguments: Any) -> None:
    """They would be ignored, as a loaded model learns nothing."""
    for name, value in arguments.items():
        if value is not None:
            raise InputError(
                f"{hint(name)} does not go with --load-model, which only answers for nodes. "
                "To learn from labels, fit a new model without it."
            )
