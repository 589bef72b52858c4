"""Could the labelled nodes be a random sample? Only then do they tell the others' accuracy.

No measure uses a node's own label, so each is alike in both groups if the sample is random.
"""

from typing import NamedTuple

import numpy as np

from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.products import Rows

COMPARED = 1500  # labelled nodes, and as many others; more would only show what is too small
SIGNIFICANT = 3.3  # standard errors: one random sample in a thousand is further off
NOTABLE = 0.25  # standard deviations, the usual limit for the balance of two groups
ROWS_AT_ONCE = 256  # keeps the table of all pairs out of the peak memory
REGION = 0.1  # the share of the nodes that count as like a node: about one class


class Difference(NamedTuple):
    """Between the labelled and the other nodes, in some measure."""

    words: str  # what the labelled nodes are like; empty if that is no sign of a choice
    deviations: float
    errors: float  # in standard errors


def clearest(differences: list[Difference]) -> str:
    """The words of the clearest difference that matters, and none if none does."""
    found = [d for d in differences if abs(d.errors) > SIGNIFICANT and abs(d.deviations) > NOTABLE]
    return next((d.words for d in sorted(found, key=lambda d: -abs(d.errors)) if d.words), "")


def compare(
    labelled: np.ndarray, others: np.ndarray, lower: str, higher: str, mutual: bool = False
) -> Difference:
    """Mann and Whitney's test."""
    ranks = mean_ranks(np.append(labelled, others))
    return compare_means(ranks[: len(labelled)], ranks[len(labelled) :], lower, higher, mutual)


def compare_means(
    labelled: np.ndarray, others: np.ndarray, lower: str, higher: str, mutual: bool = False
) -> Difference:
    """A `mutual` measure, between labels, counts each pair of them twice."""
    if not len(labelled) or not len(others):
        return Difference("", 0, 0)
    deviations = (labelled.mean() - others.mean()) / (np.append(labelled, others).std() or 1)
    error = np.sqrt((1 + mutual) * (1 / len(labelled) + 1 / len(others)))
    return Difference(higher if deviations > 0 else lower, deviations, deviations / error)


def mean_ranks(values: np.ndarray) -> np.ndarray:
    """SciPy's `rankdata` less a half, without the half second that importing it takes."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (ties.cumsum() - ties / 2)[places]


def in_graph(
    labelled: np.ndarray,
    others: np.ndarray,
    support: np.ndarray,
    space: Rows,
    rng: np.random.Generator,
) -> list[Difference]:
    """How two groups of nodes differ in where they lie, whatever is predicted for them."""
    if not len(labelled) or not len(others):
        return []
    labelled, others = (rng.permutation(nodes)[:COMPARED] for nodes in (labelled, others))
    nodes = np.append(labelled, others)
    degree, linked = support[nodes].T
    nearest, around = _labels_nearby(space(nodes), len(labelled))
    even, uneven = "are spread more evenly than by chance", "crowd in some parts of the graph"

    def compared(values: np.ndarray, lower: str, higher: str, mutual: bool = True) -> Difference:
        return compare(values[: len(labelled)], values[len(labelled) :], lower, higher, mutual)

    return [
        compared(degree, "have fewer edges than most", "have more edges than most", mutual=False),
        compared(linked * inverse(degree), even, "are linked to each other more than by chance"),
        compared(nearest, even, uneven),
        compared(around, even, uneven),
    ]


def _labels_nearby(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first `count` rows are labelled. For each row: how like it the most similar of those is,
    and their share of the `REGION` of rows that are most like it."""
    place, nearest, shares = min(int((1 - REGION) * len(rows)), len(rows) - 1), [], []
    for start in range(0, len(rows), ROWS_AT_ONCE):
        # Rounded, or the order of a sum would tell equal rows apart.
        alike = (rows[start : start + ROWS_AT_ONCE] @ rows.T).round(4)
        np.fill_diagonal(alike[:, start:], -np.inf)
        near = alike >= np.partition(alike, place, axis=1)[:, [place]]
        nearest.append(alike[:, :count].max(axis=1))
        shares.append(near[:, :count].sum(axis=1) / near.sum(axis=1))
    return np.concatenate(nearest), np.concatenate(shares)
