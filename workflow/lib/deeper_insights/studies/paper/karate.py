"""Smoothing on Zachary's karate club: the paper's Figure 2, and the measurements behind it."""

from collections.abc import Sequence
from itertools import pairwise, product

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.seeds import generator
from deeper_insights.graphs import filters, smoothing
from deeper_insights.graphs.graph import Graph, inverse, unit_rows

PAPER_DEPTHS = (1, 2, 3, 4, 5)
DEPTHS = (*PAPER_DEPTHS, 8, 16, 32, 64)
DRAWN_DEPTHS = (*PAPER_DEPTHS, 32)
HIDDEN = 16
DRAWS_AT_ONCE = 200  # whose distances still fit a CPU's cache


def club() -> tuple[Graph, np.ndarray]:
    """The unweighted graph, and each member's faction."""
    network = nx.karate_club_graph()
    factions = np.array([name for _, name in network.nodes(data="club")])
    return Graph.of(nx.to_scipy_sparse_array(network, weight=None)), factions


def similarity() -> pd.DataFrame:
    graph, factions = club()
    step = filters.convolution(graph.adjacency).toarray()
    rows = [
        (k, *smoothing.class_similarity(np.linalg.matrix_power(step, k), factions))
        for k in (1, 2, 4, 16, 64)
    ]
    return pd.DataFrame(rows, columns=["k", "same", "different"])


def untrained_outputs(layers: int, seed: int, draws: Sequence[int]) -> np.ndarray:
    """Draws × members × the two outputs of a GCN with one-hot features and Glorot weights."""
    step = filters.convolution(club()[0].adjacency).toarray()
    generators = [generator(seed, "karate", layers, draw) for draw in draws]
    h = np.eye(len(step))
    for inputs, outputs in pairwise([len(step), *[HIDDEN] * (layers - 1), 2]):
        bound = np.sqrt(6 / (inputs + outputs))
        weights = np.array([rng.uniform(-bound, bound, (inputs, outputs)) for rng in generators])
        h = step @ np.maximum(h, 0) @ weights
    return h


# Each measure takes draws × members × coordinates, and gives a number for each draw.


def silhouette(points: np.ndarray, factions: np.ndarray) -> np.ndarray:
    """Near 1 where two groups lie far apart, and near 0 where they are mixed."""
    distance, same = _distances(points), factions[:, None] == factions
    within = (distance * same).sum(axis=2) / (same.sum(axis=1) - 1)
    between = (distance * ~same).sum(axis=2) / (~same).sum(axis=1)
    return np.mean((between - within) / np.maximum(within, between).clip(min=1e-300), axis=1)


def angle_silhouette(points: np.ndarray, factions: np.ndarray) -> np.ndarray:
    """Of the directions alone, as smoothing makes the lengths follow the degrees."""
    return silhouette(unit_rows(np.concatenate(points)).reshape(points.shape), factions)


def nearest_neighbour(points: np.ndarray, factions: np.ndarray) -> np.ndarray:
    """The share of members (%) whose nearest other member is of their faction."""
    distance = _distances(points) + np.diag(np.full(len(factions), np.inf))
    return 100 * np.mean(factions[distance.argmin(axis=2)] == factions, axis=1)


def straight_line(points: np.ndarray, factions: np.ndarray) -> np.ndarray:
    """The share of members (%) on their side of a least-squares line fitted to the others."""
    scaled = points * inverse(abs(points).max(axis=1, keepdims=True))
    design = np.dstack([scaled, np.ones(points.shape[:2])])
    hat, side = design @ np.linalg.pinv(design), np.where(factions == factions[0], 1, -1)
    # Leaving a member out takes away its own term, and scales the rest by a positive number.
    return 100 * np.mean(side * (hat @ side - hat.diagonal(axis1=1, axis2=2) * side) > 0, axis=1)


def _distances(points: np.ndarray) -> np.ndarray:
    coordinates = np.moveaxis(points, 2, 0)
    return np.sqrt(sum((each[:, :, None] - each[:, None]) ** 2 for each in coordinates))


MEASURES = {m.__name__: m for m in (silhouette, angle_silhouette, nearest_neighbour, straight_line)}


def embeddings(seed: int) -> pd.DataFrame:
    """The first of the draws that `separation` measures, at each depth."""
    factions, frames = club()[1], []
    for layers in DRAWN_DEPTHS:
        x, y = untrained_outputs(layers, seed, [0])[0].T
        frames.append(pd.DataFrame({"layers": layers, "faction": factions, "x": x, "y": y}))
    return pd.concat(frames)


def separation(seed: int, draws: int) -> pd.DataFrame:
    factions, frames = club()[1], []
    for layers, first in product(DEPTHS, range(0, draws, DRAWS_AT_ONCE)):
        runs = range(draws)[first : first + DRAWS_AT_ONCE]
        points = untrained_outputs(layers, seed, runs)
        measured = {name: measure(points, factions) for name, measure in MEASURES.items()}
        frames.append(pd.DataFrame({"layers": layers, "run": runs, **measured}))
    return pd.concat(frames, ignore_index=True)


def like_the_figure(scores: pd.DataFrame) -> tuple[float, float]:
    """From one measure as draws × depths: the share of draws (%) in which two layers beat the
    paper's other depths, and the share in which each further layer does worse as well."""
    shown = scores[list(PAPER_DEPTHS)]
    best = shown[2] > shown.drop(columns=2).max(axis=1)
    falling = (shown.drop(columns=1).diff(axis=1).iloc[:, 1:] < 0).all(axis=1)
    return 100 * best.mean(), 100 * (best & falling).mean()


def convergence(seed: int) -> pd.DataFrame:
    """The distance left after 1000 steps, on the club beside a path as a second component."""
    path = nx.to_scipy_sparse_array(nx.path_graph(6))
    adjacency = filters.with_loops(sp.block_diag([club()[0].adjacency, path], format="csr"))
    x = generator(seed, "karate", "signal").normal(size=(adjacency.shape[0], 8))
    left = [smoothing.distances(adjacency, form, 1, x, 1000)[-1] for form in smoothing.FORMS]
    return pd.DataFrame({"form": smoothing.FORMS, "distance": left})
