"""From one run to the next: what changed, and a saved model through each of the callers."""

import sys

import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError, NodeClassifier, NodeRegressor, cli, predict
from deeper_insights.core.project import ROOT
from graphs import communities, first_of_each

GRAPH, TRUTH = communities(size=150, inside=0.03, between=0.006)
EXAMPLE = ROOT / "data/example"
TICKETS = {"nodes": EXAMPLE / "tickets.csv", "link_by": "customer"}
TEAMS, NEXT_WEEK = EXAMPLE / "ticket_teams.csv", EXAMPLE / "tickets_next_week.csv"


@pytest.fixture(scope="module")
def model():
    return NodeClassifier(GRAPH.adjacency, GRAPH.features)


def test_the_changed_nodes_are_those_whose_label_differs(model):
    check = pd.Series(TRUTH)[2::3][lambda labels: labels.index % 150 > 30]
    before = model.fit(np.where(TRUTH < 2, first_of_each(TRUTH, 3), -1)).report()
    model.fit(first_of_each(TRUTH, 20), check_labels=check)
    now = model.report(previous=before[::-1][5:])  # in any order, and without some nodes
    changed = pd.DataFrame(now.attrs["changed"]).set_index("node")
    assert sorted(changed.index) == list(np.flatnonzero((before["label"] != now["label"])[:-5]))
    assert list(changed["now"]) == list(now["label"][changed.index])
    assert "The last round, of 54 labels, still helped" in now.attrs["summary"]


def test_a_round_that_changes_little_is_said_to_help_no_more():
    graph, truth = communities(inside=0.3)
    model = NodeClassifier(graph.adjacency)
    before = model.fit(first_of_each(truth, 8)).report()
    assert "0 answers. No label was added" in model.report(previous=before).attrs["summary"]
    now = model.fit(first_of_each(truth, 10)).report(previous=before)
    assert "hardly helped any more" in now.attrs["summary"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"node": [0], "label": [1]}, "no output of"),
        ({"node": [0], "value": 1.5, "low": 1, "high": 2, "source": "predicted"}, "for classes"),
        ({"node": [999], "label": "a", "confidence": 1.0, "source": "given"}, "none of this graph"),
    ],
)
def test_another_file_as_the_previous_output_is_refused(model, columns, message):
    with pytest.raises(InputError, match=message):
        model.fit(first_of_each(TRUTH, 3)).report(previous=pd.DataFrame(columns))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "teams.model"
    return path, predict(labels=TEAMS, save_model=path, **TICKETS)


@pytest.mark.slow
def test_a_saved_model_answers_alike_for_every_caller(saved, tmp_path, monkeypatch):
    path, table = saved
    loaded = NodeClassifier.load(path)
    assert list(loaded.predict()) == list(table["label"])
    wanted = predict(nodes=NEXT_WEEK, load_model=path).set_index("node")
    assert set(wanted["source"]) == {"new"}
    pd.testing.assert_series_equal(loaded.predict(nodes=NEXT_WEEK), wanted["label"])
    unsaved = NodeClassifier(**TICKETS).fit(TEAMS).predict_proba(nodes=NEXT_WEEK)
    np.testing.assert_allclose(unsaved, wanted.filter(like="p_"))

    out = tmp_path / "new.csv"
    arguments = ["--load-model", str(path), "--nodes", str(NEXT_WEEK), "--out", str(out)]
    monkeypatch.setattr(sys, "argv", ["", "predict", *arguments])
    for _ in range(2):
        cli.main()
    assert list(pd.read_csv(out)["label"]) == list(wanted["label"])
    assert not list(tmp_path.glob("*backup*"))
    out.write_text("edited")
    cli.main()
    assert (tmp_path / "new.backup-1.csv").read_text() == "edited"


def test_a_loaded_model_does_not_ignore_labels(saved):
    path, _ = saved
    with pytest.raises(InputError, match="does not go with --load-model"):
        predict(labels=TEAMS, nodes=NEXT_WEEK, load_model=path)
    with pytest.raises(InputError, match="only predicts"):
        NodeClassifier.load(path).fit(TEAMS)
    with pytest.raises(InputError, match="a model for classes, not a NodeRegressor"):
        NodeRegressor.load(path)
