"""All that is known of a node, in some hundred columns: what the last two views choose from."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.tables import Product, Table

DIMENSIONS = 24  # of each space; the further ones would seldom be chosen
READS = ("linear", "walk")  # the views whose scores are among the columns


@dataclass(frozen=True)
class Descriptors:
    parts: list[Table]
    places: np.ndarray  # of each node among the examples, or -1
    hidden: np.ndarray  # the examples' last columns, made without their own labels

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        rows = np.ascontiguousarray(np.hstack([part[nodes] for part in self.parts]), np.float32)
        places = self.places[nodes]
        rows[places >= 0, rows.shape[1] - self.hidden.shape[1] :] = self.hidden[places[places >= 0]]
        return rows


@dataclass(frozen=True)
class AdjacentOutputs:
    """Their sum over a node's neighbours, by its weights. A node is not its own neighbour."""

    mean: sp.csr_array
    outputs: sp.csr_array

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return (self.mean[nodes] @ self.outputs).toarray()


def descriptors(problem: Problem) -> Descriptors:
    inputs, examples = problem.inputs, problem.examples
    places = np.full(inputs.graph.nodes, -1, dtype=np.int32)
    places[examples.nodes] = np.arange(len(examples.nodes))
    given = sp.eye_array(inputs.graph.nodes, dtype="f", format="csc")[:, examples.nodes]
    outputs = sp.csr_array(given @ sp.csr_array(examples.outputs))

    parts: list[Table] = [inputs.degrees, problem.measurements]
    parts += [space[:, :DIMENSIONS] for space in inputs.spaces]
    if inputs.has_features:
        parts.append(Product(inputs.neighbours.mean, inputs.own[:, :DIMENSIONS].copy()))
    parts += [AdjacentOutputs(mean, outputs) for mean in inputs.directions]
    read = [problem.scores[name] for name in READS if name in problem.scores]
    hidden = np.hstack([examples.outputs[:, :0], *(scores.hidden for scores in read)])
    return Descriptors([*parts, *(scores.table for scores in read)], places, hidden)
