"""Pick cells from stored scores. NumPy suffices, and starts several times sooner than pandas."""

import numpy as np

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import load_arrays

Cell = tuple[str, str, str, int | None]  # data set, budget, method, and the most runs to take


def selected_scores(
    files: list[str], cells: list[Cell], optional: list[str]
) -> dict[str, np.ndarray]:
    """The columns. An `optional` method has no runs on a graph that it cannot run on."""
    tables = list(map(load_arrays, files))
    scores = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    rows = []
    for dataset, budget, method, runs in cells:
        same = (scores["dataset"] == dataset) & (scores["budget"] == budget)
        found = np.flatnonzero(same & (scores["method"] == method))
        if not len(found) and method not in optional:
            budgets, methods = (", ".join(dict.fromkeys(scores[k])) for k in ("budget", "method"))
            raise InputError(
                f"from_results: {' and '.join(files)} has no runs of {method} on {dataset} at "
                f"{budget}, but the budgets {budgets} and the methods {methods}. Use the config "
                "that these were run with, or leave out from_results to train."
            )
        rows.append(found[:runs])
    return {name: column[np.concatenate(rows)] for name, column in scores.items()}
