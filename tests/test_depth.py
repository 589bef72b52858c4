"""The deep recipe and its remedies against dense formulas, and what the depth study reports."""

import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from deeper_insights.data.truth import Truth
from deeper_insights.graphs.filters import convolution
from deeper_insights.graphs.smoothing import dirichlet_energy
from deeper_insights.models.neural.engine import TorchEngine
from deeper_insights.settings.config import Config
from deeper_insights.studies.case import Case
from deeper_insights.studies.depth import depth, self_weight, tables
from deeper_insights.studies.depth import figures as plots
from graphs import communities, first_of_each, scattered

CONFIG = Config({"engine": "torch"})
GRAPH, TRUTH = communities(inside=0.1, between=0.003)
X = torch.tensor(GRAPH.features.toarray())
LINKS = torch.tensor(GRAPH.adjacency.toarray(), dtype=torch.float32)
STEP = torch.tensor(convolution(GRAPH.adjacency).toarray(), dtype=torch.float32)


def untrained(name, **changes):
    torch.manual_seed(0)
    engine = TorchEngine(GRAPH, CONFIG.method(name, layers=6, **changes).network)
    model = engine.new_model(3).eval()
    return model, engine.whole_graph


def case(epochs):
    config = Config({"seed": 1, "training": {"epochs": epochs}})
    return Case("g", GRAPH, Truth.of(TRUTH, list("abc")), config)


@pytest.mark.parametrize(
    ("name", "steps"), [("gcn_deep", 5), ("gcn_dropedge", 5), ("gcn_residual", 1)]
)
def test_inner_layers_start_without_weights_of_their_own(name, steps):
    model, inputs = untrained(name)
    first, last = (model.layers[i].lin.weight.T for i in (0, -1))
    wanted = STEP.matrix_power(steps) @ (STEP @ X @ first).relu() @ last
    torch.testing.assert_close(model(*inputs), wanted)


@pytest.mark.parametrize("name", ["gcn_residual", "gcn_pairnorm", "self_weight_deep", "gin_deep"])
def test_an_inner_layer_follows_its_formula(name):
    model, inputs = untrained(name)
    weights = [w for w in model.layers[1].parameters() if w.ndim == 2]
    torch.nn.init.normal_(weights[0])
    h, second, *_ = model.outputs(*inputs)
    centred, eye, w = h - h.mean(dim=0), torch.eye(len(h)), weights[0].T
    lazy = (eye + LINKS / LINKS.sum(dim=1, keepdim=True).clamp(min=1)) / 2
    wanted = {
        "gcn_residual": lambda: h.relu() + STEP @ h.relu() @ w,
        "gcn_pairnorm": lambda: STEP @ (centred / centred.norm(dim=1, keepdim=True)).relu() @ w,
        "self_weight_deep": lambda: lazy @ h.relu() @ w,
        "gin_deep": lambda: ((eye + LINKS) @ (h / h.norm(dim=1, keepdim=True)).relu() @ w).relu(),
    }
    torch.testing.assert_close(second, wanted[name](), atol=2e-3, rtol=1e-3)


def test_drop_edge_normalises_what_is_left():
    model, inputs = untrained("gcn_dropedge", options={"edge_dropout": 0.3})
    seen = []
    model.layers[0].register_forward_pre_hook(lambda _, given: seen.append(given[1]))
    model.train()(*inputs), model(*inputs)
    first, second = (step @ torch.eye(GRAPH.nodes) for step in seen)
    kept = first.clone().fill_diagonal_(0) > 0
    assert not (kept & (LINKS == 0)).any() and not first.equal(second)
    assert kept.sum() / LINKS.sum() == pytest.approx(0.7, abs=0.1)
    edges, weights = gcn_norm(kept.nonzero().T, num_nodes=GRAPH.nodes)
    torch.testing.assert_close(first[edges[0], edges[1]], weights)


@pytest.mark.parametrize("layers", [1, 2, 5])
def test_only_the_first_layer_decays_and_every_layer_learns(layers):
    def after_one_step(decay, epochs=1):
        method = CONFIG.method("gcn_deep", layers=layers, weight_decay=decay, epochs=epochs)
        model = TorchEngine(GRAPH, method.network).trained(TRUTH, np.random.default_rng(0))
        return list(model.parameters())

    same = list(map(torch.equal, after_one_step(0), after_one_step(10)))
    assert same == [False] + [True] * (layers - 1)
    assert not any(map(torch.equal, after_one_step(0), after_one_step(0, epochs=2)))


@pytest.mark.parametrize("name", ["gcn_deep", "gcn_residual", "gin_deep", "self_weight_deep"])
def test_pruning_changes_no_logit(name):
    graph, truth = communities(inside=0.04, between=0.002)
    engine, labels = (
        TorchEngine(graph, CONFIG.method(name, layers=3).network),
        first_of_each(truth, 1),
    )
    model, batch = engine.new_model(3), engine.batch(labels)
    assert batch.inputs[0].shape[0] < graph.nodes
    pruned = engine.logits(model, batch.inputs)[batch.targets]
    torch.testing.assert_close(pruned, engine.logits(model)[labels >= 0])


@pytest.mark.slow
def test_sixteen_layers_train_by_the_deep_recipe_alone():
    paper, deep = (
        depth.measure(case(200), name, [16], "10perclass", 1)["train_accuracy"].iloc[0]
        for name in ("gcn_last", "gcn_deep")
    )
    assert paper < 70 and deep > 90


def test_a_shrinking_scale_is_not_smoothing():
    graph = scattered(0)
    step, x = convolution(graph.adjacency), graph.features.toarray().astype(float)
    assert dirichlet_energy(step, 1e-40 * x) == pytest.approx(dirichlet_energy(step, x))
    assert dirichlet_energy(step, 1e9 * step @ x) < dirichlet_energy(step, x) / 2


def test_the_study_reports_depths_and_layers_apart():
    data = depth.measure(case(3), "gcn_deep", [1, 5], "3perclass", 2)
    table = tables.depth(data, CONFIG.titles).data
    measures = "accuracy train_accuracy dirichlet_energy similarity_within similarity_between"
    released = [name + end for name in measures.split() for end in ("", "_ci95")]
    assert list(table) == ["method", "layers", "runs", *released]
    assert table[["layers", "runs"]].to_numpy().tolist() == [[1, 2], [5, 2]]

    layers = tables.depth_layers(data, CONFIG.titles).data
    energy = layers.pivot(index="layer", columns="stage", values="dirichlet_energy")
    assert list(energy.index) == [1, 2, 3, 4, 5]
    assert energy["untrained"][:4].is_monotonic_decreasing
    assert (energy["untrained"] != energy["trained"]).all()


def test_any_network_gets_a_panel():
    data = depth.measure(case(1), "jk_mean", [1, 2], "3perclass", 1)
    (panel,) = plots.depth(data, CONFIG.titles).axes
    assert [line.get_label() for line in panel.lines] == ["JK mean †"]


def test_self_weight_keeps_a_row_per_depth_and_weight():
    names = ("self_weight", "self_weight_deep")
    paper, deep = (self_weight.measure(case(2), name, 3, "3perclass", 1) for name in names)
    table = tables.self_weight(pd.concat([paper, deep]), CONFIG.titles).data
    assert list(table)[:5] == ["layers", "p", "accuracy", "ci95", "runs"]
    assert list(table["accuracy"]) == list(paper["accuracy"])
    assert list(table["accuracy_deep"]) == list(deep["accuracy"])


def test_a_network_that_propagates_in_steps_grows_deeper_by_those():
    data = depth.measure(case(1), "appnp", [1, 16], "3perclass", 1).set_index("layers")
    assert data.loc[16, "dirichlet_energy"] < data.loc[1, "dirichlet_energy"] / 2
