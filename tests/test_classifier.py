"""`NodeClassifier`, round after round."""

import doctest
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError, NodeClassifier, api, expand_labels, predict, suggest
from deeper_insights.learning import calling
from deeper_insights.predicting import estimators
from graphs import communities, first_of_each

GRAPH, TRUTH = communities()
GIVEN = first_of_each(TRUTH, 3)


def model(**options):
    return NodeClassifier(GRAPH.adjacency, GRAPH.features, **options)


@pytest.mark.parametrize("module", [api, estimators])
def test_the_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize("method", ["auto", "lp"])
def test_it_agrees_with_the_functions(method):
    fitted = model(method=method).fit(GIVEN)
    table = predict(GRAPH.adjacency, GIVEN, GRAPH.features, method=method).set_index("node")
    pd.testing.assert_series_equal(fitted.predict(), table["label"])
    np.testing.assert_array_equal(fitted.predict_proba(), table.filter(like="p_"))
    assert list(fitted.predict_proba()) == list(fitted.classes_) == [0, 1, 2]


def test_a_later_round_is_as_good_as_a_first_and_embeds_nothing_again(monkeypatch):
    names = np.array(["c", "a", "b"])[TRUTH]
    later = {node: names[node] for node in np.flatnonzero(GIVEN >= 0)}
    wanted = model().fit(later).predict_proba()
    fitted = model().fit(np.where(TRUTH < 2, GIVEN, -1))
    monkeypatch.setattr(calling, "as_embedding", None)
    for labels in (later, pd.Series(later), pd.DataFrame(later.items(), columns=["node", "label"])):
        pd.testing.assert_frame_equal(fitted.fit(labels).predict_proba(), wanted)
    assert list(fitted.classes_) == ["a", "b", "c"]


@pytest.mark.parametrize("method", ["auto", "lp"])
def test_it_pickles(method):
    fitted = pickle.loads(pickle.dumps(model(method=method))).fit(GIVEN)
    offered = fitted.suggest(3)
    again = pickle.loads(pickle.dumps(fitted))
    pd.testing.assert_frame_equal(again.predict_proba(), fitted.predict_proba())
    pd.testing.assert_frame_equal(again.suggest(3), offered)
    more = first_of_each(TRUTH, 4)
    pd.testing.assert_series_equal(again.fit(more).predict(), fitted.fit(more).predict())


def test_it_suggests_before_it_can_predict():
    fitted = model()
    assert fitted.suggest(3).equals(suggest(GRAPH.adjacency, features=GRAPH.features, count=3))
    with pytest.raises(InputError, match="fit first"):
        fitted.predict()
    assert 0 not in set(fitted.fit({0: "a"}).suggest()["node"])
    with pytest.raises(InputError, match="only one class"):
        fitted.predict_proba()


def test_a_failed_fit_keeps_the_last_round():
    fitted = model().fit(GIVEN)
    before = fitted.predict()
    for labels in ({0: "a", 999: "b"}, None):
        with pytest.raises(InputError):
            fitted.fit(labels)
    assert fitted.predict().equals(before)


@pytest.mark.parametrize("function", [NodeClassifier, predict, expand_labels])
@pytest.mark.parametrize(("typed", "meant"), [("keep_colums", "keep_columns"), ("sead", "seed")])
def test_a_mistyped_option_is_named(function, typed, meant):
    with pytest.raises(InputError, match=f"Did you mean {meant}"):
        function(nx.path_graph(3), **{typed: 1})


def test_corrections_override_and_the_later_one_wins():
    first, second = {0: 1, 1: 1, 5: 7}, pd.DataFrame({"node": [1, 2], "label": [2, None]})
    fitted = model().fit(GIVEN, corrections=[first, second])
    assert list(fitted.predict()[[0, 1, 2, 5]]) == [1, 2, 0, 7]
    assert "Corrections: 2 changed, 0 confirmed, 1 new" in fitted.report().attrs["summary"]
