"""A setting reaches its step or is refused by name, and an error in a step says where it is."""

import inspect
import re
import subprocess
import sys
import traceback

import numpy as np
import pytest

from deeper_insights import InputError
from deeper_insights.core.code import resolve
from deeper_insights.graphs.classification import Classification
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.target import Target
from deeper_insights.learning.learner import Learner, Run
from deeper_insights.settings.config import Config
from deeper_insights.settings.definitions import DEFAULTS
from deeper_insights.settings.steps import MODELS, TABLES
from deeper_insights.tasks.number import Number
from graphs import communities, first_of_each

GRAPH, TRUTH = communities(size=20)
GIVEN = first_of_each(TRUTH, 6)

OWN = """
import functools
import numpy as np
import torch

calls = []

class Net(torch.nn.Module):
    def __init__(self, in_channels, out_channels, hidden=32, *, dropout=0.5):
        super().__init__()
        calls.append((hidden, dropout))
        self.linear = torch.nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index):
        return self.linear(x)

class Heir(Net):
    pass

class Open(Net):
    def __init__(self, in_channels, out_channels, **others):
        super().__init__(in_channels, out_channels)

class Weighted(Net):
    def forward(self, x, edge_index, batch=None, edge_weight=None):
        calls.append((batch, edge_weight))
        return self.linear(x)

class Third(Net):
    def forward(self, x, edge_index, w):
        calls.append((None, w))
        return self.linear(x)

class Broken(Net):
    def __init__(self, in_channels, out_channels):
        len(in_channels)  # fails in __init__

def iterate(graph, labels, epochs=1):
    calls.append(epochs)
    return np.ones((graph.nodes, 3))

made = functools.partial(iterate)

def grow(graph, labels, hops):
    return labels.missing  # fails in a function

def mean(graph, labels: "Target", shift=0):
    calls.append(labels.rows)
    return np.full((graph.nodes, 1), labels.outputs.mean() + shift)

def by_name(graph, target):
    return np.eye(3)[target]

def guess(graph, labels, node_class):
    calls.append(np.flatnonzero(labels >= 0))
    return np.eye(3)[np.where(labels >= 0, labels, (np.arange(60) // 20 + node_class) % 3)]
"""


@pytest.fixture
def calls(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "unimportable.py").write_text("import numpy\nimport not_installed\n")
    (tmp_path / "unparsable.py").write_text("\n\ndef f(:\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("own").calls
    del sys.modules["own"]


def defined(**definition):
    return Config({"definitions": {"m": definition}}).method("m")


def outcome(method, given=GIVEN, validation=None, weight=1):
    learner = Learner(Graph(weight * GRAPH.adjacency, GRAPH.features), 7, "toy")
    return learner.outcome(method, Run(given, (7, "toy", "6perclass", 2), validation))


def test_training_keys_reach_the_parameters_of_their_name(calls):
    outcome(defined(model="own:Net", hidden=[16, 64], dropout=0.1, epochs=1), validation=TRUTH)
    outcome(defined(model="own:Net", epochs=1))
    outcome(defined(model="own:iterate", epochs=9))
    assert calls == [(16, 0.1), (64, 0.1), (32, 0.5), 9]


@pytest.mark.parametrize(
    ("key", "definition"),
    [
        ("layers", {"model": "own:Net", "layers": 3}),
        ("hidden", {"model": "own:Net", "hidden": 8, "options": {"hidden": 4}}),
        ("hidden", {"model": "own:Open", "hidden": [8, 16]}),
        ("dropout", {"model": "own:Heir", "dropout": 0.5}),
        ("output_relu", {"model": "own:Net", "batch_size": 8, "output_relu": True}),
        ("learning_rate", {"model": "own:iterate", "learning_rate": [0.1, 0.2]}),
        ("batch_size", {"model": "own:iterate", "batch_size": 8}),
        ("checkpoint", {"model": "logistic", "checkpoint": "val_accuracy"}),
        ("embedding", {"model": "lp", "embedding": "structural"}),
        ("hidden", {"layers": 1, "hidden": 8}),
        ("epochs", {"expansion": "clusters", "blend": 1, "epochs": 5}),
        ("expansion_options", {"expansion_options": {"added": 6}}),
        ("expansion_options.added", {"expansion": "clusters", "expansion_options": {"added": 6}}),
        (
            "expansion_options.absorption",
            {"expansion": "selftraining", "expansion_options": {"absorption": 1}},
        ),
        ("hidden", {"predictions": "theirs.csv", "hidden": [8, 16]}),
        ("validated", {"validated": True}),
        ("choose_on", {"choose_on": "given"}),
    ],
)
def test_a_setting_without_effect_is_refused(calls, key, definition):
    with pytest.raises(InputError, match=re.escape(f"definitions.m.{key} would have no effect")):
        Config({"definitions": {"m": definition}})


@pytest.mark.parametrize(
    "definitions",
    [
        {"cluster_expand": {"blend": 1}},  # our own keys of that id lose their effect
        {"m": {"model": ["gcn", "lp"], "hidden": 8}},
        {"m": {"model": "lp", "checkpoint": "last", "attributes": True, "blend": 0}},
        {"m": {"model": "own:Net", "batch_size": 8, "layers": 3}},
        {"m": {"model": "own:Open", "options": {"anything": 1}}},
        {"m": {"expansion": "union", "expansion_options": {"absorption": 1, "teacher": "mlp"}}},
    ],
)
def test_settings_that_reach_a_step_or_ask_for_nothing(calls, definitions):
    (name,) = definitions
    assert Config({"definitions": definitions}).method(name).id == name


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        ({"model": "own:Net", "options": {"widht": 3}}, "widht"),
        ({"expansion": "own:grow"}, "hops"),
        ({"embedding": "own:iterate"}, "labels"),
    ],
)
def test_options_must_fit_the_parameters(calls, definition, name):
    with pytest.raises(InputError, match=f"definitions.m: own:.* cannot be called.*'{name}'"):
        Config({"definitions": {"m": definition}})


def test_what_the_source_does_not_show_is_refused_on_import(calls):
    with pytest.raises(InputError, match=r"definitions\.m\.epochs would have no effect"):
        outcome(defined(model="own:made", epochs=3))


def test_the_check_imports_neither_the_step_nor_torch(calls, tmp_path):
    program = (
        "import sys; from deeper_insights.settings.config import Config;"
        "Config({'definitions': {'m': {'model': 'own:Net', 'hidden': [1, 2]}}});"
        "config = Config(); [config.method(name) for name in config['definitions']];"
        "assert not {'own', 'torch', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "model", [name for name, entry in MODELS.items() if entry.declared.is_class]
)
@pytest.mark.parametrize("layers", [1, 2])
def test_hidden_is_refused_just_where_it_changes_nothing(model, layers):
    config = Config({"engine": "torch", "definitions": {"m": {"model": model, "layers": layers}}})
    engines = (Learner(GRAPH).engine(config.method("m", hidden=hidden)) for hidden in (2, 3))
    narrow, wide = (sum(p.numel() for p in each.new_model(3).parameters()) for each in engines)
    if narrow == wide:
        with pytest.raises(InputError, match="hidden would have no effect"):
            defined(model=model, layers=layers, hidden=2)
    else:
        assert defined(model=model, layers=layers, hidden=2).network.hidden == 2


@pytest.mark.parametrize(
    ("definition", "kind", "line"),
    [
        ({"model": "own:Broken"}, TypeError, "fails in __init__"),
        ({"expansion": "own:grow", "expansion_options": {"hops": 1}}, AttributeError, "a function"),
    ],
)
def test_an_error_keeps_its_place_and_names_the_run(calls, definition, kind, line):
    with pytest.raises(kind) as caught:
        outcome(defined(**definition))
    last = traceback.extract_tb(caught.tb)[-1]
    assert last.filename.endswith("own.py") and line in last.line
    (note,) = caught.value.__notes__
    assert note.endswith("(toy, 6perclass, run 2, seed 7).")


@pytest.mark.parametrize(("module", "line"), [("unimportable", 2), ("unparsable", 3)])
def test_a_failed_import_gives_its_file_and_line(calls, module, line):
    with pytest.raises(InputError, match=rf"(?s){module}\.py, line {line}.*run 2"):
        outcome(defined(model=f"{module}:f"))


def test_an_outside_method_can_declare_validation_labels():
    assert defined(predictions="theirs.csv", validated=True).validated
    assert not defined(predictions="theirs.csv").validated


def test_given_labels_choose_while_they_are_hidden(calls):
    options = [{"node_class": shift} for shift in (1, 0, 2)]
    method = defined(model="own:guess", options=options, choose_on="given")
    result = outcome(method)
    assert not method.validated
    assert result.chosen == "options={'node_class': 0}"
    assert np.array_equal(result.outputs.argmax(axis=1), TRUTH)
    *folds, last = calls
    hidden = [np.setdiff1d(last, seen) for seen in folds[::3]]
    assert np.array_equal(np.sort(np.concatenate(hidden)), np.flatnonzero(GIVEN >= 0))
    assert outcome(method, first_of_each(TRUTH, 1)).chosen == "options={'node_class': 1}"
    assert defined(hidden=[8, 16], checkpoint="val_accuracy", choose_on="given").validated


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in TABLES for name in TABLES[k]])
def test_the_source_declares_what_the_import_does(kind, name):
    entry = TABLES[kind][name]
    step, declared = resolve(f"deeper_insights.{entry.path}"), entry.declared
    if isinstance(step, type):
        ours = [base for base in step.mro() if base.__module__.startswith("deeper_insights")]
        found = {key: getattr(step, key) for b in ours for key in inspect.get_annotations(b)}
    else:
        parameters = inspect.signature(step).parameters
        assert [each.name for each in declared.parameters] == list(parameters)
        found = {
            k: p.default for k, p in parameters.items() if hasattr(p.annotation, "__metadata__")
        }
    assert declared.is_class == isinstance(step, type)
    assert declared.defaults == found


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"model": "appnp", "options": {"teleport": 0}}, "teleport: cannot be 0. Allowed: above 0"),
        ({"model": "jk", "options": {"combine": "sum"}}, "Allowed: concat, mean, max"),
        ({"model": "trees", "options": {"rng": 1}}, "unknown key 'rng'. Allowed: trees, tried"),
        ({"expansion": "multistage", "expansion_options": {"stages": 1.5}}, "a whole number"),
    ],
)
def test_an_option_is_checked_by_its_type(definition, message):
    with pytest.raises(InputError, match=re.escape(message)):
        defined(**definition)


def test_the_shipped_training_section_has_the_defaults():
    assert Config()["training"].items() <= DEFAULTS.items()


def test_a_search_varies_the_steps_before_the_training():
    method = defined(unit_length=[True, False], hidden=[4, 8], model=["gcn", "fcn"])
    assert list(method.candidates)[:2] == [
        "model=gcn, hidden=4, unit_length=True",
        "model=gcn, hidden=4, unit_length=False",
    ]


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"methods": ["m", "lp", "auto", "graphsage", "gcn_val"]}, "last"),
        (
            {"methods": ["gcn_last", "gcn_val", "m"], "compare": {"reference": "gcn_val"}},
            "val_accuracy",
        ),
        ({"methods": ["m", "gcn_last"], "compare": {"reference": "m"}}, "last"),
        ({"methods": ["union", "m"], "expansion": {"teacher": "m"}}, "train_accuracy"),
        ({"methods": ["gcn_val"]}, "train_accuracy"),
        (
            {"methods": ["m", "gcn_last"], "training": {"checkpoint": "val_accuracy"}},
            "val_accuracy",
        ),
    ],
)
def test_a_users_network_gets_its_rivals_checkpoint_rule(calls, changes, rule):
    config = Config(changes | {"definitions": {"m": {"model": "own:Net"}}})
    assert config.method("m").network.checkpoint == rule
    assert config.for_prediction().method("m").network.checkpoint == "last"
    assert config.method("m", checkpoint="last").network.checkpoint == "last"


@pytest.mark.parametrize(
    ("model", "weight", "wanted"),
    [("Weighted", 2, 2), ("Third", 2, 2), ("Third", 1, 1), ("Weighted", 1, None)],
)
def test_a_network_that_takes_weights_gets_them(calls, model, weight, wanted):
    outcome(defined(model=f"own:{model}", epochs=1), weight=weight)
    batch, weights = calls[-1]
    assert batch is None
    assert weights is None if wanted is None else weights.tolist() == [wanted] * GRAPH.adjacency.nnz


@pytest.mark.parametrize("model", ["own:Net", "torch_geometric.nn:SAGEConv"])
@pytest.mark.parametrize("batches", [{}, {"batch_size": 8}])
def test_a_network_that_takes_no_weights_does_without(calls, model, batches):
    method = defined(model=model, epochs=2, **batches)
    assert np.array_equal(outcome(method, weight=2).outputs, outcome(method).outputs)


def numbers():
    values = np.arange(12.0)
    return Target(Number.of(values), GRAPH.nodes, np.arange(0, 60, 5), values)


@pytest.mark.parametrize("name", ["lp", "union", "correct_smooth"])
def test_a_target_of_classes_gives_what_its_numbers_do(name):
    method = Config({"engine": "torch", "training": {"epochs": 3}}).method(name)
    by_target, by_numbers = outcome(method, Classification.target(GIVEN)), outcome(method)
    assert np.array_equal(by_target.outputs, by_numbers.outputs)
    assert np.array_equal(by_target.trained_on, by_numbers.trained_on)


def test_only_a_step_that_takes_a_target_gets_one(calls):
    search = defined(model="own:mean", options=[{"shift": 3}, {"shift": 0}], choose_on="given")
    fit = outcome(search, numbers())
    assert fit.chosen == "options={'shift': 0}" and fit.outputs.shape == (60, 1)
    assert [len(rows) for rows in calls] == [8] * 6 + [12]
    assert outcome(defined(model="own:by_name")).outputs.shape == (60, 3)


@pytest.mark.parametrize(
    "definition",
    [{"model": "lp"}, {"model": "own:by_name"}, {"model": "own:mean", "expansion": "union"}],
)
def test_a_method_for_classes_refuses_another_target(calls, definition):
    with pytest.raises(InputError, match=r"m predicts only classes.* number. Allowed: auto, or"):
        outcome(defined(**definition), numbers())


@pytest.mark.parametrize("section", ["audit", "survey", "survey_real"])
def test_a_graph_goes_by_its_slug_in_every_section(section):
    config = Config(
        {"graphs": {"My graph": {"edges": "e.csv"}}, section: {"datasets": ["My graph"]}}
    )
    assert config[section]["datasets"] == ["My-graph"]
