"""Out-of-fold outputs of any method: each label is predicted while it is hidden."""

from collections.abc import Callable, Iterable

import numpy as np

from deeper_insights.graphs.labels import UNKNOWN, labelled
from deeper_insights.graphs.target import Target

Classify = Callable[[np.ndarray], np.ndarray]  # from labels to probabilities, nodes × classes


def refit_by_folds(
    fit: Callable[[Target], np.ndarray], target: Target, folds: Iterable[np.ndarray]
) -> np.ndarray:
    """The outputs for each labelled node in order, which are NaN if the node is in no fold.

    Whatever the method chooses, it chooses anew without each fold, so no choice flatters it.
    """
    rows = np.full(target.outputs.shape, np.nan, dtype=np.float32)
    for fold in folds:
        rows[target.rows.searchsorted(fold)] = fit(target.without(fold))[fold]
    return rows


def with_absent_classes(classify: Classify, given: np.ndarray, classes: int) -> np.ndarray:
    """A method needs two classes, and a label of each. One without a label gets probability 0."""
    known, renumbered = labelled(given), np.full_like(given, UNKNOWN)
    seen, renumbered[known] = np.unique(given[known], return_inverse=True)
    if len(seen) == classes > 1:
        return classify(given)
    probabilities = np.zeros((len(given), classes), dtype=np.float32)
    probabilities[:, seen] = classify(renumbered) if len(seen) > 1 else 1
    return probabilities
