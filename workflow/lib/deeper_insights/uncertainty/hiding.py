"""Out-of-fold probabilities of any method: each label is predicted while it is hidden."""

from collections.abc import Callable, Iterable

import numpy as np

from deeper_insights.graphs.labels import UNKNOWN, class_count, labelled, without

Classify = Callable[[np.ndarray], np.ndarray]  # from labels to probabilities, nodes × classes


def refit_by_folds(
    classify: Classify, given: np.ndarray, folds: Iterable[np.ndarray]
) -> np.ndarray:
    """A row for each labelled node in order, which is NaN if the node is in no fold.

    Whatever the method chooses, it chooses anew without each fold, so no choice flatters it.
    """
    known, classes = labelled(given), class_count(given)
    rows = np.full((len(known), classes), np.nan, dtype=np.float32)
    for fold in folds:
        probabilities = with_absent_classes(classify, without(given, fold), classes)
        rows[known.searchsorted(fold)] = probabilities[fold]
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
