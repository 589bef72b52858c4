"""A result as the data frames that Python's callers get."""

from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.expansion.clusters import surest
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.classification import class_numbers
from deeper_insights.graphs.labels import UNKNOWN
from deeper_insights.predicting.predictor import warn
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.saved.model import Model
from deeper_insights.predicting.tables import about_nodes, without_kept
from deeper_insights.uncertainty.estimate import Estimate


def reported(result: Result) -> pd.DataFrame:
    """The output table. Its `attrs` hold no frame, which would break `concat`."""
    warn(result.warnings)
    estimates, table = result.assessment.estimates, result.ordered_table.reset_index(drop=True)
    accuracy, low, high = estimates.get("accuracy", Estimate(np.nan))
    table.attrs = {
        "summary": "\n".join(result.summary),
        "target": result.task.name,
        "estimates": {name: tuple(estimate) for name, estimate in estimates.items()},
        "estimated_accuracy": 100 * accuracy,
        "estimated_interval": (100 * low, 100 * high),
        "suspects": result.suspects["node"].tolist(),
        "suspect_table": without_kept(result.data, result.suspects).to_dict("list"),
    }
    if result.changed is not None:
        table.attrs["changed"] = without_kept(result.data, result.changed).to_dict("list")
    return table


def answered(model: Model, graph: Any, **inputs: Any) -> pd.DataFrame:
    """The output table of a model for these inputs, which are those of `Model.predict`."""
    table, summary, warnings = model.predict(graph, **inputs)
    warn(warnings)
    table = table.reset_index(drop=True)
    table.attrs = {"summary": "\n".join(summary), "target": model.task.name}
    return table


def expanded(result: Result) -> pd.DataFrame:
    """The given classes and those that are added: the accepted ones, or else the surest."""
    config, method, given = result.config, result.method, class_numbers(result.target)
    if result.accepted is not None:
        codes = np.where(result.accepted, result.codes, UNKNOWN)
        if result.accepted.sum() == len(result.target):
            warn([result.assessment.acceptance])
    elif method.expansion is not None:
        codes = np.asarray(result.fit.trained_on)
    elif method.model.name == "auto":
        codes = Expansion(surest(result.outputs, given)).labels(given)
    else:
        allowed = ["auto", *(m for m in config["definitions"] if config.method(m).expansion)]
        raise InputError(
            f"method: {method.id} adds no labels unless a precision is given. "
            f"Allowed: {', '.join(allowed)}."
        )
    nodes = np.flatnonzero((codes != UNKNOWN) & result.answered)
    probabilities = result.outputs[nodes, codes[nodes]].astype(float).round(6)
    columns = {
        "label": result.task.labels(codes[nodes]),
        "source": np.where(result.given[nodes], "given", "added"),
        "confidence": np.where(result.given[nodes], 1, probabilities),
    }
    return about_nodes(result.data, nodes, pd.DataFrame(columns)).reset_index(drop=True)
