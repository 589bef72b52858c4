"""Held-out predictions beside the true values, and the nodes that they stand for."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp


@dataclass(frozen=True, eq=False)
class Sample:
    nodes: np.ndarray
    truth: np.ndarray  # a class number may lie beyond those that the method knows
    outputs: np.ndarray  # which owe nothing to the node's own label
    support: np.ndarray
    weights: np.ndarray  # in proportion to the nodes that each one stands for
    design_effect: float = 1  # so many rows tell as much as one independent trial

    @classmethod
    def of(
        cls,
        truth: np.ndarray,
        outputs: np.ndarray,
        support: np.ndarray | None = None,
        nodes: np.ndarray | None = None,
    ) -> Self:
        """With equal weights, and without the rows whose outputs are NaN."""
        nodes = np.arange(len(truth)) if nodes is None else nodes
        support = np.zeros((len(truth), 2)) if support is None else support
        whole = cls(nodes, truth, outputs, support, np.ones(len(truth)))
        return whole[~np.isnan(outputs).any(axis=1)]

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, rows: np.ndarray) -> Self:
        arrays = ("nodes", "truth", "outputs", "support", "weights")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    def trials(self, rows: np.ndarray | slice = slice(None)) -> float:
        """Kish's effective size: so many independent, equal trials would tell as much."""
        weights = self.weights[rows]
        return float(weights.sum() ** 2 / (weights**2).sum() / self.design_effect)


class Evidence(NamedTuple):
    """What the labels can tell about the predictions for the unlabelled nodes."""

    hidden: Sample  # the given labels, however they were chosen
    sample: Sample | None  # labels that stand for the unlabelled nodes, if there are any
    others: np.ndarray  # the outputs for those nodes
    source: str = "hidden labels"  # what the sample consists of
    note: str = ""  # on what condition the sample stands for them, or why there is none


def support(edges: sp.csr_array, is_given: np.ndarray) -> np.ndarray:
    """What a prediction rests on: for each row of `edges`, its neighbours and the labelled ones."""
    so_far = np.append(0, is_given[edges.indices].cumsum())[edges.indptr]
    return np.column_stack([np.diff(edges.indptr), np.diff(so_far)])
