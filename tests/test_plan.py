"""What the studies' plans name exists, and jobs are shared as intended."""

from types import SimpleNamespace

import numpy as np
import pytest

from deeper_insights.core.code import resolve
from deeper_insights.core.errors import InputError
from deeper_insights.data.splits import draw_split
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.labels import save_labels
from deeper_insights.learning.predictions import Predictions
from deeper_insights.learning.stages import Stage
from deeper_insights.pipeline.plan import Plan
from deeper_insights.pipeline.resources import batch_memory, batch_minutes, gpus, minutes
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each

PLAN = Plan(Config())


def test_every_named_function_exists():
    makers = {spec.function for spec in [*PLAN.tables.values(), *PLAN.figures.values()]}
    measures = {PLAN.measuring(each)["function"] for each in PLAN.measured.values()}
    assert all(callable(resolve(path)) for path in makers | measures)


def test_a_figure_shares_the_trainings_of_the_tables():
    assert set(PLAN.scores["figure1"].trainings) < set(PLAN.scores["all/cora"].trainings)


def test_a_job_asks_for_time_and_memory_by_its_runs(tmp_path):
    communities(size=400)[0].save(tmp_path / "graph.npz")
    files = SimpleNamespace(graph=tmp_path / "graph.npz", embeddings=[])

    def asked(runs, method, attempt=1):
        time = batch_minutes(minutes(30), lambda _: runs, lambda _: [PLAN.methods[method]])
        return time(None, files, attempt), batch_memory(minutes(0), lambda _: runs)(None, files, 1)

    (few, little), (many, much) = asked(350, "union"), asked(3500, "union")
    assert many - 30 == pytest.approx(10 * (few - 30), rel=0.3) and few > 30
    assert much == pytest.approx(10 * little, rel=0.02) and much > 3500 * 1200 * 8 / 2**20
    assert asked(350, "gcnii_tuned")[0] > asked(350, "gcnii")[0] > few
    assert asked(350, "union", attempt=2)[0] == 2 * few


def test_only_a_network_asks_for_a_gpu():
    methods = Plan(Config({"device": "cuda"})).methods
    assert [gpus([methods["gcn_val"]]), gpus([methods["lp"]])] == [1, 0]
    assert gpus([PLAN.methods["gcn_val"]]) == 0


def test_a_graph_without_standard_splits_is_refused_before_any_job():
    assert Config({"datasets": ["texas"], "budgets": {"texas": ["public"]}}).budgets("texas")
    with pytest.raises(InputError, match=r"budgets\.acm: this graph has no public split"):
        Config({"datasets": ["acm"], "budgets": {"acm": ["public"]}})


def test_random_and_lopsided_budgets():
    truth = Truth.of(np.repeat(range(5), [500, 300, 100, 99, 1]), list("abcde"))

    def counts(budget, run):
        given = draw_split(truth, 0, "g", budget, run).given
        return np.bincount(given[given >= 0], minlength=5)

    drawn = np.array([counts("50uniform", run) for run in range(40)])
    assert set(drawn.sum(axis=1)) == {50} and not drawn[:, 4].all()
    np.testing.assert_allclose(drawn.mean(axis=0), [25, 15, 5, 5, 0], atol=1.5)
    assert counts("9999uniform", 0).sum() == 500
    truth = Truth.of(np.repeat(range(5), 50), list("abcde"))
    assert sorted(counts("1to20", 0)) == [1, 1, 1, 20, 20]


def test_a_class_without_a_given_label_keeps_the_others_numbers(tmp_path):
    graph, truth = communities()
    given = first_of_each(truth, 3)
    files = {"graph": tmp_path / "graph.npz", "given": tmp_path / "given.npz"}
    graph.save(files["graph"])
    save_labels(files["given"], [np.where(given == 0, -1, given), given])
    method, expanded = Config().method("cotraining"), tmp_path / "cotraining.npz"
    Stage(files, 0, "g", ["9uniform"]).expand(method.expansion, expanded)
    stage = Stage(files | {"expansions": [expanded]}, 0, "g", ["9uniform"])
    stage.train(method, 2, tmp_path / "trained.npz")
    stored = Predictions.load(tmp_path / "trained.npz")
    assert set(stored.labels[0]) == {1, 2} and set(stored.trained_on[0]) == {-1, 1, 2}
    assert np.mean((stored.labels == truth)[:, truth > 0], axis=1).min() > 0.8
