"""How does influence fade with distance, and what do added edges buy and cost?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import generator
from deeper_insights.graphs import smoothing
from deeper_insights.graphs.filters import convolution, with_loops
from deeper_insights.graphs.graph import Graph
from deeper_insights.studies.case import Case
from deeper_insights.studies.squashing.influence import Circuit, UntrainedGCN, rewired

LAYERS, WIDTH = 8, 16
SOURCES = 60  # each is paired with one node at each distance that the layers can cover
ADDED_PERCENT = (0, 5, 10, 25, 50, 100)  # random edges, as a share of the graph's own


def measure(case: Case, budget: str, runs: int) -> pd.DataFrame:
    """Rows of the kind `pair` and of the kind `run`, for each amount of rewiring. Every amount has
    the same pairs and weights, and `hops` is the distance before any rewiring."""
    graph, seed = case.graph, (case.config["seed"], case.dataset, "squashing")
    if not graph.edges:
        raise InputError("over_squashing needs a graph with edges. Leave it out of studies.names.")
    rng = generator(*seed)
    pairs = list(_pairs(graph, rng))
    # He's scale, at which a ReLU layer neither grows nor shrinks its input on average.
    weights = list(rng.normal(0, np.sqrt(2 / WIDTH), (LAYERS, WIDTH, WIDTH)))
    x, frames = rng.normal(size=(graph.nodes, WIDTH)), []
    for percent in ADDED_PERCENT:
        changed = rewired(graph, graph.edges * percent // 100, generator(*seed, percent))
        network = UntrainedGCN(convolution(changed.adjacency), weights, x)
        circuit = Circuit(changed)
        for source, targets, hops in pairs:
            measured = {
                "influence": network.influence(source, targets),
                "bound": network.bound(source, targets),
                "resistance": circuit.resistance(source, targets),
            }
            names = {"kind": "pair", "added_percent": percent, "hops": hops}
            frames.append(pd.DataFrame(names | measured))
        scored = replace(case, graph=changed).accuracies(
            case.config.method("gcn_last"), budget, runs
        )
        left = smoothing.distances(with_loops(changed.adjacency), "symmetric", 1, x, LAYERS)[-1]
        frames.append(
            pd.DataFrame(scored, columns=["run", "accuracy"]).assign(
                kind="run", added_percent=percent, signal_left=100 * left
            )
        )
    return pd.concat(frames)


def _pairs(graph: Graph, rng: np.random.Generator) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """A source, its targets, and their distances."""
    for source in rng.permutation(np.flatnonzero(graph.adjacency.sum(axis=1)))[:SOURCES]:
        distance = graph.hops_from(source, limit=LAYERS)
        hops = np.arange(1, distance[np.isfinite(distance)].max() + 1, dtype=int)
        yield source, np.array([rng.choice(np.flatnonzero(distance == k)) for k in hops]), hops
