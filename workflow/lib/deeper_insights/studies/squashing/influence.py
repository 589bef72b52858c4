"""How much one node can influence another, and how hard the graph makes that."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.filters import laplacian
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.solvers import Solver


class UntrainedGCN:
    """A GCN with a ReLU after each layer, and its derivatives at the input `x`."""

    def __init__(self, step: sp.csr_array, weights: list[np.ndarray], x: np.ndarray) -> None:
        self.step, self.weights, self.active = step, weights, []
        for matrix in weights:
            x = np.maximum(step @ x @ matrix, 0)
            self.active.append(x > 0)

    def influence(self, source: int, targets: np.ndarray) -> np.ndarray:
        """The spectral norm of the Jacobian of each target's output by the source's input."""
        nodes, width = self.step.shape[0], len(self.weights[0])
        jacobians = np.zeros((nodes, width, width))  # node, input, output
        jacobians[source] = np.eye(width)
        for matrix, active in zip(self.weights, self.active, strict=True):
            mixed = (self.step @ jacobians.reshape(nodes, -1)).reshape(nodes * width, -1)
            jacobians = (mixed @ matrix).reshape(nodes, width, -1) * active[:, None]
        return np.linalg.norm(jacobians[targets], ord=2, axis=(1, 2))

    def bound(self, source: int, targets: np.ndarray) -> np.ndarray:
        """The entry of Âᵏ times the norms of the k weight matrices (Topping et al. 2022)."""
        reach = (np.arange(self.step.shape[0]) == source).astype(float)
        for matrix in self.weights:
            reach = np.linalg.norm(matrix, ord=2) * (self.step @ reach)
        return reach[targets]


class Circuit:
    """The graph with a resistor for each edge, whose conductance is the edge's weight.

    networkx's `resistance_distance` takes only a connected graph, and inverts a dense matrix.
    """

    def __init__(self, graph: Graph) -> None:
        # One grounded node in each component makes the Laplacian invertible.
        grounded = np.zeros(graph.nodes)
        grounded[np.unique(graph.components, return_index=True)[1]] = 1
        self.components = graph.components
        self.solve = Solver(laplacian(graph.adjacency) + sp.diags_array(grounded))

    def resistance(self, source: int, targets: np.ndarray) -> np.ndarray:
        """The voltage that drives a unit current from the source to each target."""
        nodes = np.arange(len(self.components))[:, None]
        currents = (nodes == source).astype(float) - (nodes == targets)
        voltages = (currents * self.solve(currents)).sum(axis=0)
        return np.where(self.components[targets] == self.components[source], voltages, np.inf)


def rewired(graph: Graph, added: int, rng: np.random.Generator) -> Graph:
    """With edges of the mean weight between `added` random pairs of nodes."""
    weights = np.full(added, graph.adjacency.data.mean() if graph.edges else 1)
    ends = tuple(rng.integers(graph.nodes, size=(2, added)))
    shortcuts = sp.csr_array((weights, ends), shape=graph.adjacency.shape)
    return Graph.of(graph.adjacency.maximum(shortcuts), graph.features)
