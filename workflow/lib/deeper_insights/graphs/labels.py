"""Labels are one class number per node, and `UNKNOWN` elsewhere. Files hold one row per run."""

import numpy as np

from deeper_insights.core.storage import PathLike, load_arrays, save_arrays
from deeper_insights.graphs.target import assign_folds

UNKNOWN = -1


def labelled(labels: np.ndarray) -> np.ndarray:
    return np.flatnonzero(labels != UNKNOWN)


def class_count(labels: np.ndarray) -> int:
    """Every class has at least one given label, so the labels tell how many there are."""
    return int(labels.max()) + 1


def keep_only(labels: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    kept = np.full_like(labels, UNKNOWN)
    kept[nodes] = labels[nodes]
    return kept


def without(labels: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    rest = labels.copy()
    rest[nodes] = UNKNOWN
    return rest


def held_out_folds(labels: np.ndarray, nodes: np.ndarray, count: int) -> list[np.ndarray]:
    """Groups of these labelled nodes to hide in turn. No group holds all of a class's labels."""
    nodes = nodes[np.bincount(labels[nodes])[labels[nodes]] > 1]
    return [nodes[fold] for fold in assign_folds(labels[nodes], count)]


def one_hot(labels: np.ndarray) -> np.ndarray:
    """Nodes × classes, all false for a node without a label."""
    return labels[:, None] == np.arange(class_count(labels))


def save_labels(path: PathLike, runs: list[np.ndarray]) -> None:
    save_arrays(path, True, labels=np.array(runs, dtype=np.int16))


def load_labels(path: PathLike) -> np.ndarray:
    return load_arrays(path)["labels"]
