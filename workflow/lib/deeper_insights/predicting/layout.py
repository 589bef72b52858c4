"""Where to draw each node: as a network if the graph is small, and else as a map of likeness."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from deeper_insights.core.seeds import generator
from deeper_insights.core.threads import each
from deeper_insights.graphs.graph import DENSE_AT_ONCE, Graph
from deeper_insights.graphs.products import Rows

MAX_DRAWN_NODES, MAX_DRAWN_EDGES = 300, 2000  # with more, the edges hide everything
MAPPED_NODES = 640  # t-SNE then takes under a second
PERPLEXITY = 30  # the effective number of a point's neighbours, and the usual one
# From the principal components, clusters form without a phase of exaggeration. This is as faithful
# a map as the defaults give, in a sixth of their time.
QUICK_TSNE = {"init": "pca", "early_exaggeration": 1, "max_iter": 251, "angle": 0.8}
JITTER = 1e-4  # parts equal rows, as TSNE divides by their spread
NEIGHBOURS = 3  # a further node is placed between so many mapped ones
SCATTER = 0.012  # of the map's side, about the gap between two mapped nodes


class Layout(NamedTuple):
    """It reads no label, so it cannot flatter them, and stays the same from round to round."""

    nodes: np.ndarray
    points: np.ndarray  # a row for each of `nodes`, in the unit square
    with_edges: bool
    space: Rows

    @classmethod
    def of(cls, graph: Graph, space: Rows) -> "Layout":
        rng = generator("map")  # not seed 0, with which the ids themselves may have been shuffled
        nodes = np.sort(rng.permutation(graph.nodes)[:MAPPED_NODES])
        is_small = graph.nodes <= MAX_DRAWN_NODES and graph.edges <= MAX_DRAWN_EDGES
        if with_edges := (graph.edges > 0 and is_small) or graph.nodes < 2:
            import networkx as nx  # slow to import

            network = nx.from_scipy_sparse_array(graph.adjacency)
            places = nx.spring_layout(network, weight=None, seed=0, method="energy")
            points = np.array([places[node] for node in nodes])
        else:
            points = tsne(space(nodes), rng)
        points = points - (points.min(axis=0) + points.max(axis=0)) / 2
        return cls(nodes, 0.5 + points / (np.ptp(points, axis=0).max() or 1), with_edges, space)

    def place(self, nodes: np.ndarray) -> np.ndarray:
        """The points of any nodes. One that is not mapped goes near those most like it."""
        points = self.points[np.searchsorted(self.nodes, nodes).clip(max=len(self.nodes) - 1)]
        if (new := ~np.isin(nodes, self.nodes)).any():
            near = self.points[self.most_alike(nodes[new], self.nodes, NEIGHBOURS)]
            middle = np.median(near, axis=1)  # unlike a mean, never between two far clusters
            points[new] = generator("scatter").normal(middle, SCATTER)
        return points

    def most_alike(self, nodes: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
        """For each of `nodes`, the positions in `among` of those most like it, in order."""
        others = self.space(among).T

        def best(block: np.ndarray) -> np.ndarray:
            products, found = self.space(block) @ others, []
            for _ in range(min(count, len(among))):  # for so few, quicker than a partition
                found.append(products.argmax(axis=1))
                products[np.arange(len(block)), found[-1]] = -np.inf
            return np.column_stack(found)

        parts = np.array_split(nodes, 1 + len(nodes) * len(among) // DENSE_AT_ONCE)
        return np.vstack(list(each(best, parts)))


def tsne(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A point in the plane for each of at least two rows, whose length is at most 1."""
    from sklearn.manifold import TSNE  # slow to import

    rows = np.pad(rows, ((0, 0), (0, 2)))  # the plane needs two columns
    model = TSNE(perplexity=min(PERPLEXITY, len(rows) / 3), random_state=0, **QUICK_TSNE)
    with threadpool_limits(1):  # the order of its sums would follow the threads
        return model.fit_transform(rng.normal(rows, JITTER))


def spread(points: np.ndarray) -> tuple[np.ndarray, float]:
    """Move each point to the nearest free cell of a honeycomb, so that none hides another.

    Returns the points and the least distance between two.
    """
    side = int(np.clip(4 * len(points) ** 0.5, 36, 130))  # roomy, but still wide enough to click
    column, row = (axis.ravel() for axis in np.mgrid[: side + 1, : int(side / 0.75**0.5) + 1])
    x, y = np.array([column + row % 2 / 2, row * 0.75**0.5], np.float32) / side
    moved = np.empty_like(points)
    for number, (across, up) in enumerate(points.tolist()):
        cell = ((x - across) ** 2 + (y - up) ** 2).argmin()
        moved[number], x[cell] = (x[cell], y[cell]), np.inf
    return moved, 1 / side
