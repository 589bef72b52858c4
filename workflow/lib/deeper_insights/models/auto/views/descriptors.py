"""All that is known of a node, in some hundred columns: what the last two views choose from."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.tables import Product, Table

DIMENSIONS = 24  # of each space; the further ones would seldom be chosen


@dataclass(frozen=True)
class Joined:
    parts: list[Table]

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return np.ascontiguousarray(np.hstack([part[nodes] for part in self.parts]), np.float32)


@dataclass(frozen=True)
class Adjacent:
    """The outputs of a node's labelled neighbours, summed by its weights."""

    mean: sp.csr_array
    outputs: sp.csr_array

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return (self.mean[nodes] @ self.outputs).toarray()


def without_labels(problem: Problem) -> Table:
    inputs = problem.inputs
    parts: list[Table] = [inputs.degrees, problem.measurements]
    parts += [space[:, :DIMENSIONS] for space in inputs.spaces]
    if inputs.has_features:
        parts.append(Product(inputs.neighbours.mean, inputs.own[:, :DIMENSIONS].copy()))
    return Joined(parts)


def from_labels(problem: Problem, nodes: np.ndarray, outputs: np.ndarray) -> Table:
    """Each fold needs its own. Were a hidden label among them, it would be what its neighbours see
    and it does not, and so give itself away."""
    shape, share = (
        (problem.inputs.graph.nodes, len(nodes)),
        len(nodes) / len(problem.examples.nodes),
    )
    places = sp.csr_array(
        (np.full(len(nodes), 1 / share, "f"), (nodes, np.arange(len(nodes)))), shape
    )
    given = places @ sp.csr_array(outputs)
    return Joined([Adjacent(mean, given) for mean in problem.inputs.directions])
