"""Few-label node classification after Li, Han and Wu 2018.

Only the names in `__all__` are public. The modules serve the workflow, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deeper_insights.core.errors import InputError

if TYPE_CHECKING:
    from deeper_insights.api import (
        NodeClassifier,
        NodeRanker,
        NodeRegressor,
        NodeTagger,
        expand_labels,
        predict,
        suggest,
    )

__all__ = [
    "InputError",
    "NodeClassifier",
    "NodeRanker",
    "NodeRegressor",
    "NodeTagger",
    "expand_labels",
    "predict",
    "suggest",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and the workflow's jobs start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)
