"""The methods that the survey adds, against PyG, `graphlearning` and dense formulas."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from torch_geometric import nn

from deeper_insights.core.errors import InputError
from deeper_insights.expansion.multistage import in_stages
from deeper_insights.expansion.quotas import quotas
from deeper_insights.expansion.selftraining import by_teacher
from deeper_insights.graphs.filters import convolution, symmetric
from deeper_insights.graphs.graph import Graph
from deeper_insights.learning.learner import Learner
from deeper_insights.models.classical.linear_svm import by_margins
from deeper_insights.models.classical.poisson import by_potentials
from deeper_insights.models.classical.trees import walk_shares
from deeper_insights.models.neural.engine import TorchEngine
from deeper_insights.models.neural.tapered import byte_dropout
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each, of, scattered

CONFIG = Config()
NETWORKS = ["gat", "graphsage", "gcnii", "gprgnn"]
CLASSICAL = ["correct_smooth", "poisson", "linear_svm", "trees"]
GRAPH, TRUTH = communities()
GIVEN = first_of_each(TRUTH, 4)
WEIGHTED = scattered(0)
X = torch.tensor(WEIGHTED.features.toarray())
A = torch.tensor(WEIGHTED.adjacency.toarray(), dtype=torch.float32)
STEP = torch.tensor(convolution(WEIGHTED.adjacency).toarray(), dtype=torch.float32)
UNWEIGHTED = Graph.of(WEIGHTED.adjacency > 0, WEIGHTED.features)


def untrained(name, graph=WEIGHTED, **changes):
    torch.manual_seed(0)
    engine = TorchEngine(graph, CONFIG.method(name, **changes).network)
    model = engine.new_model(3).eval()
    for parameter in model.parameters():  # a bias of zero would hide its absence
        parameter.data += 0.1 * torch.randn_like(parameter)
    return model, model(*engine.whole_graph), engine


def assert_same_with_gradients(model, logits, wanted):
    torch.testing.assert_close(logits, wanted, rtol=1e-4, atol=1e-5)
    gradients = [torch.autograd.grad((z**2).sum(), model.parameters()) for z in (logits, wanted)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)


def fit(name, graph=GRAPH, given=GIVEN, **changes):
    return Learner(graph).fit(CONFIG.method(name, **changes), given, (1,))


@pytest.mark.parametrize(
    ("name", "activation", "plain"),
    [
        ("gat", F.elu, [nn.GATConv(5, 8, heads=8), nn.GATConv(64, 3)]),
        ("graphsage", F.relu, [nn.SAGEConv(5, 64), nn.SAGEConv(64, 3)]),
    ],
)
def test_layers_match_pyg(name, activation, plain):
    model, logits, _ = untrained(name, UNWEIGHTED)

    def layer(depth, x):
        weights = dict(model.layers[depth].named_parameters())
        return torch.func.functional_call(plain[depth], weights, (x, A.nonzero().T), strict=True)

    assert_same_with_gradients(model, logits, layer(1, activation(layer(0, X))))


@pytest.mark.parametrize("scale", [1, 1000])
def test_attention_is_multiplied_by_edge_weights_and_never_overflows(scale):
    graph = Graph.of(WEIGHTED.adjacency, scale * WEIGHTED.features)
    model, logits, _ = untrained("gat", graph, layers=1)
    layer = model.layers[0]
    h = layer.lin(scale * X)
    scores = F.leaky_relu(h @ layer.att_dst[0].T + layer.att_src[0] @ h.T, 0.2)
    attention = (scores + (A + torch.eye(len(A))).log()).softmax(dim=1)
    torch.testing.assert_close(logits, attention @ h + layer.bias, rtol=1e-4, atol=1e-5 * scale)


def test_gcnii():
    model, logits, _ = untrained("gcnii", layers=3)
    h = first = model.layers[0](X).relu()
    for depth, layer in enumerate(model.convolutions, start=1):
        beta = np.log(0.5 / depth + 1)
        mapping = (1 - beta) * torch.eye(64) + beta * layer.weight1
        h = ((0.9 * STEP @ h + 0.1 * first) @ mapping).relu()
    assert len(model.convolutions) == 3
    assert_same_with_gradients(model, logits, model.layers[1](h))


def test_gprgnn_is_a_polynomial_that_starts_as_appnp():
    model, logits, engine = untrained("gprgnn")
    h = model.layers[1](model.layers[0](X).relu())
    wanted = sum(share * STEP.matrix_power(k) @ h for k, share in enumerate(model.shares))
    assert_same_with_gradients(model, logits, wanted)
    model.shares = engine.new_model(3).shares
    appnp = nn.APPNP(10, 0.1)(h, A.nonzero().T, A[A > 0])
    torch.testing.assert_close(model(*engine.whole_graph), appnp)


@pytest.mark.parametrize("name", NETWORKS)
def test_tapering_changes_no_logit_and_no_gradient(name):
    graph, truth = communities(inside=0.04, between=0.002)
    (model, logits, engine), labels = untrained(name, graph), first_of_each(truth, 2)
    batch = engine.batch(labels)
    tapered = model(*batch.inputs)
    assert batch.inputs[0].shape[0] < graph.nodes
    assert len(tapered) == 6
    assert_same_with_gradients(model, tapered[batch.targets], logits[labels >= 0])


@pytest.mark.parametrize("name", ["gcnii", "gprgnn"])
def test_every_parameter_is_trained(name):
    model, _, _ = untrained(name)
    grouped = [id(each) for group in model.parameter_groups() for each in group["params"]]
    assert sorted(grouped) == sorted(map(id, model.parameters()))


def test_byte_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = byte_dropout(torch.ones(8, 50_001), 0.6, training=True).T.reshape(-1, 8)
    np.testing.assert_allclose((dropped == 0).float().mean(dim=0), 0.6, atol=0.01)
    np.testing.assert_allclose(dropped.mean(), 1, atol=0.01)


@pytest.mark.parametrize("name", [*NETWORKS, *CLASSICAL, "multistage"])
@pytest.mark.parametrize("features", [GRAPH.features, None], ids=["features", "none"])
def test_communities_are_found_without_validation_labels(name, features):
    probabilities = fit(name, Graph.of(GRAPH.adjacency, features), epochs=60)
    assert np.mean(probabilities.argmax(axis=1) == TRUTH) > 0.7


@pytest.mark.parametrize("name", [*NETWORKS, *CLASSICAL, "multistage"])
def test_a_graph_without_edges(name):
    probabilities = fit(name, Graph.of(0 * GRAPH.adjacency, GRAPH.features), epochs=2)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)


def test_the_stand_in_changes_nothing_where_there_are_features():
    assert np.array_equal(fit("gat", epochs=3), fit("gat", epochs=3, embedding="none"))


def test_unit_length_undoes_any_scale_of_a_row():
    scales = 2.0 ** np.random.default_rng(0).integers(-9, 9, GRAPH.nodes)
    rescaled = Graph.of(GRAPH.adjacency, sp.diags_array(scales) @ GRAPH.features)
    unit = Graph.of(GRAPH.adjacency, normalize(GRAPH.features))
    wanted = fit("gcn_scaled", unit, epochs=10, unit_length=False)
    np.testing.assert_allclose(fit("gcn_scaled", rescaled, epochs=10), wanted, atol=1e-4)


@pytest.mark.parametrize(("classes", "count"), [(3, 1), (2, 5), (3, 20)])
def test_logistic_regression_loses_nothing_in_the_span_of_its_rows(classes, count):
    given = first_of_each(TRUTH[: 40 * classes], count)
    given = np.pad(given, (0, 120 - len(given)), constant_values=-1)
    x = normalize(GRAPH.features.toarray().astype(float))
    wanted = LogisticRegression(C=100).fit(x[given >= 0], given[given >= 0]).predict_proba(x)
    np.testing.assert_allclose(
        fit("logistic", given=given, options={"penalty": 0.01}), wanted, atol=1e-4
    )
    with pytest.raises(InputError, match="needs features"):
        fit("logistic", Graph.of(GRAPH.adjacency))


def test_correct_and_smooth_follows_its_papers_formulas():
    given = first_of_each(np.arange(30) % 3, 2)
    known, truth = given >= 0, given[:, None] == np.arange(3)
    step = symmetric(WEIGHTED.adjacency).toarray()

    def spread(start, weight, lowest):
        values = start
        for _ in range(20):
            values = (weight * step @ values + (1 - weight) * start).clip(lowest, 1)
        return values

    base = fit("logistic", WEIGHTED, given, options={"penalty": 0.3})
    errors = known[:, None] * (truth - base)
    corrected = base + abs(errors).sum() / known.sum() * normalize(spread(errors, 0.8, -1), "l1")
    wanted = spread(np.where(known[:, None], truth, corrected), 0.6, 0)
    ours = fit("correct_smooth", WEIGHTED, given, options={"penalty": 0.3})
    np.testing.assert_allclose(ours, normalize(wanted, "l1"), atol=1e-4)


@pytest.mark.parametrize("name", CLASSICAL)
def test_a_single_class(name):
    assert (fit(name, given=np.where(GIVEN == 0, 0, -1)) == 1).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_the_svm_is_scikit_learns_on_the_joined_columns(classes):
    graph, truth = communities(classes=classes)
    given, links = first_of_each(truth, 10), graph.adjacency.toarray()
    own, rows = (
        TfidfTransformer().fit_transform(x).toarray()
        for x in (graph.features, links + np.eye(len(links)))
    )
    x = np.hstack([own, 2 * normalize(links @ own), 0.5 * rows])
    margins = LinearSVC(C=0.5).fit(x[given >= 0], given[given >= 0]).decision_function(x)
    ours = by_margins(graph, given, np.random.default_rng(0), penalty=2, neighbours=2, links=0.5)
    np.testing.assert_allclose(ours[:, 1] if classes == 2 else ours, 4 * margins, atol=0.15)


@pytest.mark.parametrize("name", ["linear_svm", "trees"])
def test_directions_reach_the_rivals(name):
    """Every edge leaves a node of class 0. Without that, the two sides look alike."""
    truth = np.arange(400) // 200
    sources, targets = np.random.default_rng(0).integers(200, size=(2, 300))
    arrows = sp.csr_array((np.ones(300), (sources, 200 + targets)), shape=(400, 400)).sign()
    plain, linked = Graph.of(arrows), (arrows + arrows.T).sum(axis=1) > 0
    without, directed = (
        np.mean((fit(name, graph, first_of_each(truth, 9)).argmax(axis=1) == truth)[linked])
        for graph in (plain, replace(plain, relations=(arrows,)))
    )
    assert directed > 0.95 > 0.85 > without


def test_a_labelled_node_does_not_meet_its_own_label_on_a_walk():
    graph, given = of(nx.disjoint_union_all([nx.path_graph(3)] * 4)), np.full(12, -1)
    given[::3] = 0, 0, 1, 1
    shares = walk_shares(graph, given, np.random.default_rng(0))
    assert not shares[::3].any()
    np.testing.assert_allclose(shares[1::3], np.eye(2)[[0, 0, 1, 1]], atol=1e-6)


def weighted_communities(seed):
    links = sp.triu(communities(seed, inside=0.25)[0].adjacency)
    links.data = np.random.default_rng(seed).uniform(0.5, 2, links.nnz)
    return Graph.of(links), np.where(np.arange(120) == 9, 0, first_of_each(TRUTH, 1 + seed))


@pytest.mark.parametrize("seed", range(3))
def test_poisson_matches_graphlearning(seed):
    graphlearning = pytest.importorskip("graphlearning")
    graph, given = weighted_communities(seed)
    theirs = graphlearning.ssl.poisson(sp.csr_matrix(graph.adjacency), tol=1e-9)
    wanted = theirs.fit(np.flatnonzero(given >= 0), given[given >= 0])
    np.testing.assert_allclose(by_potentials(graph, given), wanted / wanted.std(), atol=1e-4)


def test_poisson_on_a_path_a_component_of_one_class_and_one_of_none():
    graph = of(nx.disjoint_union_all(map(nx.path_graph, (4, 2, 2))))
    logits = by_potentials(graph, np.array([0, -1, -1, 1, 1, -1, -1, -1]))
    np.testing.assert_allclose(logits[:4, 0] / logits[1, 0], [3, 1, -1, -3], rtol=1e-4)
    assert logits[:6].argmax(axis=1).tolist() == [0, 0, 1, 1, 1, 1]
    assert not logits[6:].any()


@pytest.mark.parametrize("count", [3, 6, 7, 49])
def test_poisson_when_every_component_has_one_class(count):
    graph, truth = of(nx.disjoint_union_all(map(nx.path_graph, (60, 60)))), np.arange(120) // 60
    logits = by_potentials(graph, first_of_each(truth, count))
    np.testing.assert_array_equal(logits, np.eye(2)[truth])


def test_each_stage_learns_from_the_labels_before_it():
    taught, seen = softmax(np.random.default_rng(0).normal(size=(120, 3)), axis=1), []

    def teacher(labels, *names):
        seen.append((labels >= 0).sum())
        return taught

    staged = in_stages(GRAPH, GIVEN, teacher, stages=3, added=3, layers=2)
    quota = quotas(GRAPH, GIVEN, 3, 2)
    assert seen == [12, 12 + (quota // 3).sum(), 12 + (2 * quota // 3).sum()]
    assert len(set(seen)) == 3
    # A teacher that never changes its mind makes it plain Self-training.
    at_once = by_teacher(GRAPH, GIVEN, (taught.argmax(axis=1), taught.max(axis=1)), 3, 2)
    np.testing.assert_array_equal(staged.claims, at_once.claims)
