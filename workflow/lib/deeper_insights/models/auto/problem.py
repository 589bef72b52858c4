"""What a view is given and what it returns.

A *view* is a function from a `Problem` to `Scores`, or to None if it has nothing to look at. Most
views say only how to fit a table of scores to examples, and leave the rest to `cross_validate`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.features.relevance import differs_by_group
from deeper_insights.graphs.products import Nodes
from deeper_insights.graphs.target import Target, assign_folds
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.tables import Table, rows_of
from deeper_insights.uncertainty.kinds import of_labelled_kind

FOLDS = 5  # each costs nearly as much as the prediction itself
SAMPLE = 1000  # unlabelled nodes, on which the views' scales and agreement are measured
CANDIDATES = 4  # times as many are looked at, as some kinds of node are passed over
# A feature marks such a kind if this share of the nodes has it, and no labelled one by this chance.
LEAST_KIND, BY_CHANCE = 0.25, 1e-3

# At most so many features count as measurements, if this share of the examples has each.
MEASUREMENTS, LEAST_FILLED = 24, 0.5
BACKGROUND_NOISE = 8  # some of the background's nodes are what is sought, so fit them loosely

# From a view's raw scores of the sample, the function that brings any of its scores to the scale
# that a stack wants.
Standardiser = Callable[[np.ndarray], Callable[[np.ndarray], np.ndarray]]


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled nodes to fit to. No column of their outputs is all zero."""

    nodes: np.ndarray
    outputs: np.ndarray
    are_classes: bool  # whether each row is the indicator of one class
    has_background: bool = False  # whether random nodes stand in for some with outputs of zero
    shared: dict[str, Any] = field(default_factory=dict)  # work that two views have in common

    @property
    def noise(self) -> float:
        """The factor on every ridge penalty."""
        return BACKGROUND_NOISE if self.has_background else 1


Fitter = Callable[[Examples], Table]


@dataclass(frozen=True)
class Standardised:
    source: Table
    standardise: Callable[[np.ndarray], np.ndarray]

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return self.standardise(self.source[nodes])


class Scores(NamedTuple):
    """Of one view, standardised, and with a column for each output."""

    table: Table  # of every node, from all examples
    sample: np.ndarray  # its rows of the problem's sample
    hidden: np.ndarray  # of each example, from the folds that it is not in
    means: np.ndarray  # for each fold, of the sample's scores from the other folds
    fit: Fitter | None = None  # if it was cross-validated by the problem


class Problem:
    """The examples are in the order of their nodes' keys, so that no id decides a fold."""

    def __init__(self, inputs: Inputs, target: Target, standardiser: Standardiser) -> None:
        self.inputs, self.task, self.standardiser = inputs, target.task, standardiser
        self.sample, background = _unlabelled(inputs, target)
        nodes = np.append(target.rows, background)
        order = inputs.keys.ordered(nodes)
        # Nothing can be learnt about a class or tag without an example.
        self.columns = np.asarray(target.outputs.any(axis=0) | ~target.outputs.any())
        outputs = np.pad(target.outputs[:, self.columns], [(0, len(background)), (0, 0)])[order]
        self.strata = np.pad(target.strata, (0, len(background)))[order]
        are_classes = target.task.loss == "softmax"
        self.examples = Examples(nodes[order], outputs, are_classes, len(background) > 0)
        self.given = order.argsort()[: len(target)]  # the places of the target's rows
        self.scores: dict[str, Scores] = {}  # by view

        # With one label per class, none can be hidden.
        count = min(FOLDS, np.bincount(self.strata).max()) if are_classes else FOLDS
        self.folds = assign_folds(self.strata, count)
        self.outside = [self._without(fold) for fold in self.folds]

    @cached_property
    def telling(self) -> sp.csr_array:
        """Of the unrelated columns, those in which the labelled nodes differ by their target."""
        unrelated = self.inputs.unrelated
        return unrelated[:, differs_by_group(unrelated[self.examples.nodes], self.strata)]

    @cached_property
    def measurements(self) -> np.ndarray:
        """The features that most examples have, such as an age, which components would mix into
        thousands of words."""
        parts = self.inputs.plain.features, self.telling
        filled = np.hstack([part[self.examples.nodes].count_nonzero(axis=0) for part in parts])
        fullest = np.argsort(-filled, kind="stable")[:MEASUREMENTS]
        fullest = fullest[filled[fullest] >= LEAST_FILLED * len(self.examples.nodes)]
        related, first = fullest < parts[0].shape[1], parts[0].shape[1]
        columns = parts[0][:, fullest[related]], parts[1][:, fullest[~related] - first]
        return sp.hstack(columns).toarray()

    def cross_validate(self, fit: Fitter) -> Scores:
        hidden = np.zeros_like(self.examples.outputs)
        means = np.zeros((len(self.folds), hidden.shape[1]), dtype=np.float32)
        for number, fold in enumerate(self.folds):
            hidden[fold], means[number] = self._scores_of(fold, fit, *self.outside[number])
        scores = self.scored(fit(self.examples), hidden)
        return scores._replace(hidden=hidden, means=means, fit=fit)

    def nested(self, scores: Scores) -> np.ndarray:
        """For each fold, scores of the examples that know neither their own label nor that fold's.

        A view can learn from these, where it would learn to undo `hidden`.
        """
        assert scores.fit is not None
        nested = np.tile(scores.hidden, (len(self.folds), 1, 1))
        for (i, first), (j, second) in combinations(enumerate(self.folds), 2):
            both = np.append(first, second)
            found = self._scores_of(both, scores.fit, *self._without(both))[0]
            nested[j, first], nested[i, second] = np.split(found, [len(first)])
        return nested

    def scored(self, table: Table, hidden: np.ndarray) -> Scores:
        """For a view that can score each example without its label by itself."""
        raw = table[self.sample]
        standardise = self.standardiser(raw)
        sample = standardise(raw)
        means = np.tile(sample.mean(axis=0), (len(self.folds), 1))
        return Scores(Standardised(table, standardise), sample, standardise(hidden), means)

    def _scores_of(
        self, rows: np.ndarray, fit: Fitter, others: Examples, columns: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The scores of these examples from the others, and the sample's mean score."""
        scores = np.zeros((len(rows) + len(self.sample), len(columns)), dtype=np.float32)
        if columns.any():
            raw = rows_of(fit(others), np.append(self.examples.nodes[rows], self.sample))
            scores[:, columns] = self.standardiser(raw[len(rows) :])(raw)
        return scores[: len(rows)], scores[len(rows) :].mean(axis=0)

    def _without(self, fold: np.ndarray) -> tuple[Examples, np.ndarray]:
        """The other examples, and the columns that they have."""
        nodes = np.delete(self.examples.nodes, fold)
        outputs = np.delete(self.examples.outputs, fold, axis=0)
        columns = np.asarray(outputs.any(axis=0))
        return replace(self.examples, nodes=nodes, outputs=outputs[:, columns], shared={}), columns


def _unlabelled(inputs: Inputs, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """The sample and the task's background. Neither has nodes of a kind that never has a label,
    such as actors among films."""
    keys, features = inputs.keys, inputs.graph.features
    same_side = of_labelled_kind(inputs.graph, target.rows, by_features=False)
    candidates = keys.sample(np.flatnonzero(same_side & ~target.is_given), CANDIDATES * SAMPLE)
    if not len(candidates):
        return keys.sample(target.rows, SAMPLE), candidates
    shares = features[candidates].count_nonzero(axis=0) / len(candidates)
    marks = (shares >= LEAST_KIND) & ((1 - shares) ** len(target) < BY_CHANCE)
    marks &= features[target.rows].count_nonzero(axis=0) == 0
    alike = candidates[features[candidates][:, marks].count_nonzero(axis=1) == 0]
    alike = alike if len(alike) else candidates
    count = min(target.task.background(target.values), len(alike) // 2)
    return keys.sample(alike, SAMPLE), keys.sample(alike, count)
