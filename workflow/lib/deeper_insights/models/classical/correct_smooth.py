"""Correct and Smooth (Huang et al. 2021): spread a logistic regression's errors on the labelled
nodes over the graph, subtract them, and smooth the result."""

import numpy as np
import torch
from torch_geometric.nn import CorrectAndSmooth

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.models.classical.logistic import by_features
from deeper_insights.models.neural.sparse import SparseMatrix
from deeper_insights.settings.options import Count, Positive, Rate


def by_residuals(
    graph: Graph,
    labels: np.ndarray,
    penalty: Positive = 0.01,
    steps: Count = 20,
    correction: Rate = 0.8,
    smoothing: Rate = 0.6,
) -> np.ndarray:
    base, nodes = by_features(graph, labels, penalty), labelled(labels)
    if class_count(labels) == 1:  # there is no error, which PyG would divide by
        return base
    operator = per_graph(_operator, graph)
    scores = CorrectAndSmooth(steps, correction, steps, smoothing)(
        torch.tensor(base, dtype=torch.float32),
        torch.tensor(labels[nodes], dtype=torch.long),
        torch.tensor(nodes),
        operator.tensor(),
        operator.values,  # with weights, PyG takes the matrix to be normalised already
    ).numpy()
    return scores / scores.sum(axis=1, keepdims=True)


def _operator(graph: Graph) -> SparseMatrix:
    return SparseMatrix(filters.symmetric(graph.adjacency))
