"""The parts of the page and the picture that need no browser: places, colours and evidence."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from deeper_insights.graphs.graph import unit_rows
from deeper_insights.predicting import evidence
from deeper_insights.predicting.colours import class_colours
from deeper_insights.predicting.layout import spread, tsne
from deeper_insights.predicting.words import typical_words
from graphs import of


def test_tsne_keeps_clusters_apart():
    rng, cluster = np.random.default_rng(1), np.arange(320) % 8
    rows = unit_rows((np.eye(20)[cluster] + 0.1 * rng.normal(size=(320, 20))).astype(np.float32))
    distances, same = pdist(tsne(rows, rng)), pdist(cluster[:, None]) == 0
    assert distances[same].max() < distances[~same].min()


@pytest.mark.parametrize(("shape", "value"), [((101, 4), 0), ((101, 4), 0.5), ((2, 1), 1)])
def test_tsne_places_nodes_that_are_all_alike(shape, value):
    assert np.isfinite(tsne(np.full(shape, value, np.float32), np.random.default_rng(1))).all()


def test_typical_words_are_common_in_a_group_and_rare_outside():
    texts = ["the fresh Bread recipe"] * 5 + ["the fresh soup 2024"] * 5 + ["fresh soup, a typo"]
    members = evidence.indicators(np.array([0] * 5 + [1] * 6), 3)
    assert typical_words(pd.DataFrame({"text": texts}), members) == [
        ["bread", "recipe"],
        ["soup"],
        [],
    ]
    assert typical_words(pd.DataFrame({"age": ["7"] * 11}), members) == [[], [], []]


def test_spread_points_do_not_hide_each_other():
    points, gap = spread(np.full((200, 2), 0.5))
    assert pdist(points).min() == pytest.approx(gap, rel=1e-3)
    assert abs(points - 0.5).max() < 10 * gap


@pytest.mark.parametrize("count", [1, 18, 1000])
def test_each_class_has_its_own_colour(count):
    assert len(set(class_colours(count))) == count


@pytest.mark.parametrize("seed", range(6))
def test_the_nearest_labels_are_all_those_that_networkx_finds(seed):
    rng, network = np.random.default_rng(seed), nx.gnm_random_graph(60, 70, seed=seed)
    nx.set_edge_attributes(network, {edge: rng.uniform(1, 9) for edge in network.edges}, "weight")
    labels = np.where(rng.random(60) < 0.05 * (1 + seed), rng.integers(3, size=60), -1)
    nodes = rng.permutation(60)[:50]
    predicted = np.where(labels >= 0, labels, rng.integers(3, size=60))
    members = evidence.indicators(predicted, 3)
    steps, paths = evidence.nearest_labels(of(network), labels >= 0, members, nodes)
    for node, found, counts in zip(nodes, steps, paths.toarray(), strict=True):
        reach = 2 if labels[node] >= 0 else evidence.MAX_STEPS
        hops = nx.single_source_shortest_path_length(network, node, reach)
        hops = {other: n for other, n in hops.items() if labels[other] >= 0 and other != node}
        assert found == min(hops.values(), default=0)
        ends = Counter(
            labels[other]
            for other in hops
            if hops[other] == found
            for _ in nx.all_shortest_paths(network, node, other)
        )
        assert counts.tolist() == [ends[k] for k in range(3)]
