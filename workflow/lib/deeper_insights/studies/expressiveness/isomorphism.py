"""Weisfeiler and Lehman's colour refinement, and small graphs that probe it."""

import networkx as nx
import numpy as np
import scipy.sparse as sp


def refine(adjacency: sp.csr_array) -> np.ndarray:
    """Recolour each node by its own and its neighbours' colours, until no colour class splits.

    networkx's hashes stop after a fixed number of rounds, which may be too few.
    """
    neighbours = np.split(adjacency.indices, adjacency.indptr[1:-1])
    colours = np.zeros(len(neighbours), dtype=int)
    while True:
        palette: dict[tuple[int, bytes], int] = {}
        views = (
            (colours[i], np.sort(colours[near]).tobytes()) for i, near in enumerate(neighbours)
        )
        refined = np.array([palette.setdefault(view, len(palette)) for view in views])
        if len(palette) == colours.max() + 1:
            return refined
        colours = refined


def tells_apart(first: sp.csr_array, second: sp.csr_array) -> bool:
    """True proves that the graphs are not isomorphic; false proves nothing."""
    colours = refine(sp.block_diag([first, second], format="csr"))
    return sorted(colours[: first.shape[0]]) != sorted(colours[first.shape[0] :])


def small_pairs() -> dict[str, tuple[nx.Graph, nx.Graph]]:
    """No pair is isomorphic."""
    triangle, pentagon = nx.cycle_graph(3), nx.cycle_graph(5)
    decalin, bicyclopentyl = nx.cycle_graph(10), nx.disjoint_union(pentagon, pentagon)
    decalin.add_edge(0, 5)
    bicyclopentyl.add_edge(0, 5)
    forks = [nx.path_graph(6), nx.path_graph(6)]
    forks[0].add_edge(1, 6)
    forks[1].add_edge(2, 6)
    return {
        "Path and star": (nx.path_graph(5), nx.star_graph(4)),
        "Trees with equal degrees": (forks[0], forks[1]),
        "Hexagon and prism": (nx.cycle_graph(6), nx.circular_ladder_graph(3)),
        "Hexagon and two triangles": (nx.cycle_graph(6), nx.disjoint_union(triangle, triangle)),
        "Prism and K3,3": (nx.circular_ladder_graph(3), nx.complete_bipartite_graph(3, 3)),
        "Decalin and bicyclopentyl": (decalin, bicyclopentyl),
    }
