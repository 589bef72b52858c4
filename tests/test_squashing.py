"""Influence against autograd, resistance against networkx, and the bound on random graphs."""

import networkx as nx
import numpy as np
import pytest
import torch

from deeper_insights.core.errors import InputError
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.filters import convolution
from deeper_insights.settings.config import Config
from deeper_insights.studies.case import Case
from deeper_insights.studies.squashing import bottleneck, over_squashing, tables
from deeper_insights.studies.squashing.influence import Circuit, UntrainedGCN, rewired
from graphs import communities, of, scattered

seeds = pytest.mark.parametrize("seed", range(5))
NODES = np.arange(30)


def random_network(seed, layers):
    graph, rng = scattered(seed), np.random.default_rng(seed)
    weights, x = list(rng.normal(size=(layers, 5, 5))), rng.normal(size=(30, 5))
    return graph, UntrainedGCN(convolution(graph.adjacency), weights, x), x


@seeds
def test_influence_matches_autograd(seed):
    graph, network, x = random_network(seed, 3)
    hub = graph.adjacency.sum(axis=1).argmax()

    def forward(h):
        for matrix in network.weights:
            h = (torch.tensor(network.step.toarray()) @ h @ torch.tensor(matrix)).relu()
        return h

    jacobian = torch.autograd.functional.jacobian(forward, torch.tensor(x))[:, :, hub]
    wanted = torch.linalg.matrix_norm(jacobian, ord=2)
    assert wanted.count_nonzero() > 5
    np.testing.assert_allclose(network.influence(hub, NODES), wanted, atol=1e-12)


@seeds
@pytest.mark.parametrize("layers", [1, 2, 6])
def test_no_influence_exceeds_the_bound(seed, layers):
    graph, network, _ = random_network(seed, layers)
    for source in NODES:
        bound = network.bound(source, NODES)
        assert (network.influence(source, NODES) <= bound * (1 + 1e-9)).all()
        assert ((bound > 0) == (graph.hops_from(source) <= layers)).all()


@seeds
def test_the_bound_is_reached_where_no_relu_cuts(seed):
    step = convolution(scattered(seed).adjacency)
    network = UntrainedGCN(step, [2 * np.eye(3)] * 4, np.ones((30, 3)))
    wanted = 16 * np.linalg.matrix_power(step.toarray(), 4)[0]
    np.testing.assert_allclose(network.bound(0, NODES), wanted)
    np.testing.assert_allclose(network.influence(0, NODES), wanted)


@seeds
def test_resistance_matches_networkx_and_falls_with_rewiring(seed):
    graph = scattered(seed)
    network = nx.from_scipy_sparse_array(graph.adjacency)
    part = network.subgraph(nx.node_connected_component(network, 3))
    known = nx.resistance_distance(part, 3, weight="weight", invert_weight=False)
    before = Circuit(graph).resistance(3, NODES)
    np.testing.assert_allclose(before, [known.get(node, np.inf) for node in NODES], atol=1e-9)
    after = Circuit(rewired(graph, 20, np.random.default_rng(seed))).resistance(3, NODES)
    assert (after <= before + 1e-9).all() and (after < 0.9 * before).any()


def test_rewiring_trades_influence_for_smoothing(monkeypatch):
    monkeypatch.setattr(over_squashing, "ADDED_PERCENT", (0, 100))
    graph, truth = communities(size=60, inside=0.04, between=0.001)
    config = Config({"seed": 1, "engine": "torch", "training": {"epochs": 1}})
    data = over_squashing.measure(
        Case("g", graph, Truth.of(truth, list("abc")), config), "3perclass", 1
    )
    by_hops = tables.over_squashing(data, config.titles).data
    assert by_hops["bound"].is_monotonic_decreasing
    assert (by_hops["largest_share_of_bound"] <= 1).all()
    none, *_, most = tables.rewiring(data, config.titles).data.itertuples()
    assert most.influence > 10 * none.influence and most.signal_left < none.signal_left / 2


def test_a_graph_without_edges_is_refused():
    with pytest.raises(InputError, match="needs a graph with edges"):
        over_squashing.measure(Case("g", of(nx.empty_graph(5)), None, Config()), "1perclass", 1)


def test_the_answer_is_the_class_of_the_one_leaf_with_the_key():
    torch.manual_seed(0)
    leaves, keys, answers = bottleneck.draw_trees(3, 200)
    matches = leaves // bottleneck.CLASSES == keys
    assert (matches.sum(dim=0) == 1).all()
    assert ((leaves % bottleneck.CLASSES * matches).sum(dim=0) == answers).all()
    assert len(matches.int().argmax(dim=0).unique()) == 8


@pytest.mark.slow
def test_width_or_a_fully_adjacent_layer_opens_the_bottleneck(monkeypatch):
    monkeypatch.setattr(bottleneck, "WIDTHS", (4, 32))
    scores = bottleneck.measure(Case("g", None, None, Config({"seed": 1})), 3, 1)
    narrow, adjacent, wide, _ = scores["accuracy"]
    assert wide > 90 and narrow < 70 and adjacent > narrow + 10
