"""A saved model: its file, the answers that it keeps, and those that it gives for new nodes."""

import io
import json
import warnings
import zipfile
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from deeper_insights import InputError
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.saved.model import Model
from deeper_insights.predicting.saved.network import Inputs, Network
from deeper_insights.predicting.saved.ridge import PENALTY, ridge
from deeper_insights.tasks.task import NO_WISHES, Wishes

STORED = Path(__file__).parent / "saved"
TOPICS = np.array(["art", "law", "sea"])
OLD = 240  # of the 300 nodes; the others arrive later


def world(seed=0, count=300, prefix="n"):
    """Three groups. Four edges in five stay within one, and the columns hint at it."""
    rng, group = np.random.default_rng(seed), np.arange(count) % 3
    ids = np.array([f"{prefix}{i}" for i in range(count)])
    words = np.where(rng.random((count, 5)) < 0.4, group[:, None], rng.integers(3, size=(count, 5)))
    nodes = {
        "id": ids,
        "about": [" ".join(f"{TOPICS[w]}{rng.integers(4)}" for w in row) for row in words],
        "size": (group + rng.normal(0, 1.5, count)).round(2),
        "colour": rng.choice(["red", "blue"], count),
    }
    source, target = np.arange(count).repeat(3), rng.integers(count, size=3 * count)
    target = np.where(rng.random(3 * count) < 0.8, target // 3 * 3 + source % 3, target)
    return pd.DataFrame({"source": ids[source], "target": ids[target]}), pd.DataFrame(nodes)


EDGES, NODES = world()
GROUP = np.arange(len(NODES)) % 3
LABELS = {
    "class": TOPICS[GROUP],
    "number": 10.0 * GROUP + np.random.default_rng(1).normal(size=len(GROUP)),
    "tags": np.array(["art;old", "law;old", "sea"])[GROUP],
    "search": np.where(GROUP == 0, "art", None),
}
TASKS = ["class", *(pytest.param(task, marks=pytest.mark.slow) for task in list(LABELS)[1:])]
WISHES = {"class": Wishes(precision=0.9)}


def split(edges, nodes, old=OLD):
    """The old edges and nodes, and then the new ones."""
    is_old = edges.iloc[:, :2].isin(nodes["id"][:old].tolist()).all(axis=1)
    return edges[is_old], nodes[:old], edges[~is_old], nodes[old:]


def fit(edges, nodes, labels, wishes=NO_WISHES, features=None, **options):
    with warnings.catch_warnings(action="ignore"):
        predictor = Predictor(edges, features, nodes, **options)
        result = predictor.fit(predictor.read(labels), wishes, 5)
    return result, Model.of(result)


def given(values, nodes=NODES, count=OLD):
    return pd.Series(values, nodes["id"])[:count:2].dropna()


@cache
def fitted(task):
    edges, nodes, *_ = split(EDGES, NODES)
    return fit(edges, nodes, given(LABELS[task]), WISHES.get(task, NO_WISHES), target=task)


def reloaded(model, folder):
    model.save(folder / "m.model")
    return Model.load(folder / "m.model")


def new_rows(answers):
    return answers.table[answers.table["source"] == "new"].set_index("node")


def accuracy(answers, truth=LABELS["class"], nodes=NODES):
    found = new_rows(answers)["label"]
    return (found == pd.Series(truth, nodes["id"])[found.index]).mean()


@pytest.mark.parametrize("task", TASKS)
def test_known_answers_stay_and_new_nodes_get_good_ones(task, tmp_path):
    result, model = fitted(task)
    model, before = reloaded(model, tmp_path), result.ordered_table
    pd.testing.assert_frame_equal(model.predict().table, before)
    grown = model.predict(EDGES, nodes=NODES)
    after, same = grown.table.set_index("node"), before.columns.drop(["node", "rank"], "ignore")
    pd.testing.assert_frame_equal(after.loc[before["node"], same], before.set_index("node")[same])

    new, truth = after.loc[NODES["id"][OLD:]], LABELS[task][OLD:]
    assert set(new["source"]) == {"new"} and not grown.warnings
    if task == "number":
        assert abs(new["value"] - truth).mean() < 3
        assert ((new["low"] <= truth) & (truth <= new["high"])).mean() > 0.8
    elif task == "search":
        assert np.mean(truth[np.argsort(-new["score"].to_numpy())[:20]] == "art") >= 0.85
        assert after["rank"].tolist() == list(range(1, len(NODES) + 1))
    else:
        assert (new["label"] == truth).mean() >= 0.85


@pytest.mark.parametrize("task", TASKS)
def test_every_form_of_the_new_nodes_gives_the_same_answers(task, tmp_path):
    model, (*_, edges, nodes) = fitted(task)[1], split(EDGES, NODES)
    wanted = new_rows(model.predict(EDGES, nodes=NODES)).drop(columns="rank", errors="ignore")
    shuffled = nodes[::-1][["colour", "size", "id", "about"]].assign(more=1, label="ignored")
    shuffled.to_csv(tmp_path / "n.csv", index=False)
    edges.to_csv(tmp_path / "e.csv", index=False)
    found = new_rows(model.predict(tmp_path / "e.csv", nodes=tmp_path / "n.csv"))
    pd.testing.assert_frame_equal(found[wanted.columns], wanted, atol=1e-4)

    cells = nodes.iloc[0].to_dict()
    own = edges[(edges == cells["id"]).any(axis=1)]
    row, _ = model.predict_node(cells["id"], cells, own.itertuples(index=False))
    table = model.predict(own, nodes=nodes[:1]).table.set_index("node", drop=False)
    assert row | {"rank": 0} == pytest.approx(table.loc[cells["id"]].to_dict() | {"rank": 0})
    assert model.predict_node("n0")[0]["source"] == "given"


def test_confidence_and_acceptance_hold_with_and_without_edges():
    model, (edges, nodes) = fitted("class")[1], world(1, 1500, "m")
    truth, figures = TOPICS[np.arange(1500) % 3], []
    for graph in (edges, None):
        new = new_rows(model.predict(graph, nodes=nodes))
        right = new["label"] == truth
        assert abs(new["confidence"].mean() - right.mean()) < 0.08
        assert right[new["accepted"]].sum() >= 0.87 * new["accepted"].sum()
        figures.append((right.mean(), new["accepted"].mean()))
    assert figures[0] > (0.85, 0) and figures[0][1] > 0.5 and figures[1] < figures[0]
    lenient = new_rows(model.predict(nodes=nodes, wishes=Wishes(precision=0.6)))
    assert lenient["accepted"].mean() > figures[1][1]


def test_a_separate_graph_may_use_the_same_ids():
    model, (edges, nodes) = fitted("class")[1], world(2)
    renamed = dict(zip(nodes["id"], np.roll(nodes["id"], 1), strict=True))
    edges, nodes = edges.map(renamed.get), nodes.assign(id=nodes["id"].map(renamed))
    answers = model.predict(edges, nodes=nodes)
    assert len(new_rows(answers)) == len(nodes) and accuracy(answers, nodes=nodes) > 0.85
    assert "separate graph" in answers.warnings[0]
    edited = NODES.assign(size=NODES["size"] + 0.1)
    for graph in (EDGES, split(EDGES, NODES)[2], None):
        assert len(new_rows(model.predict(graph, nodes=edited))) == len(NODES) - OLD
    assert len(new_rows(model.predict(nodes=nodes))) == len(nodes)


@pytest.mark.slow
def test_rows_without_ids_and_columns_named_like_labels(tmp_path):
    rows = NODES.drop(columns="id").rename(columns={"colour": "category"})
    model = fit(None, rows[:90].assign(label=LABELS["class"][:90]), None)[1]
    wanted = new_rows(model.predict(nodes=rows[:100]))["confidence"]
    assert len(wanted) == 10
    for count in (1, 10):
        rows[90 : 90 + count].to_csv(tmp_path / "n.csv", index=False)
        answers = model.predict(nodes=tmp_path / "n.csv")
        np.testing.assert_allclose(new_rows(answers)["confidence"], wanted[:count], atol=1e-5)
        assert not answers.warnings
    (warning,) = model.predict(
        EDGES[-9:], nodes=NODES.rename(columns={"colour": "category"})
    ).warnings
    assert "fitted without edges" in warning


def test_a_missing_column_is_named_and_a_blank_node_gets_no_answer():
    model = fitted("class")[1]
    with pytest.raises(InputError, match=r"column\(s\) 'about', 'colour'"):
        model.predict(nodes=NODES[["id", "size"]])
    assert model.predict(EDGES[:0], nodes=NODES[:0]).table.empty
    blank = {"about": "unheard of", "size": None, "colour": "mauve"}
    assert model.predict_node("x", blank)[0]["source"] == "unreachable"
    assert model.predict_node("x", blank, [("x", "n0"), ("n6", "x")])[0]["label"] == "art"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"about": "words from another land"}, "fewer words"),
        ({"size": 9.0}, "differ in 'size'"),
    ],
)
def test_unlike_nodes_call_for_a_refit(change, words):
    *_, edges, nodes = split(EDGES, NODES)
    (warning,) = fitted("class")[1].predict(edges, nodes=nodes.assign(**change)).warnings
    assert "A refit is due" in warning and words in warning


@pytest.mark.slow
@pytest.mark.parametrize("telling", ["direction", "type"])
def test_directions_and_types_are_those_of_the_old_edges(telling):
    """The class shows only in how a node is joined to some hubs."""
    rng, ids = np.random.default_rng(0), NODES[["id"]][:150]
    nodes, hubs = np.arange(10, 150).repeat(2), rng.integers(10, size=280)
    is_first, names = nodes % 2 == 0, ids["id"].to_numpy()
    edges = pd.DataFrame({"source": names[nodes], "target": names[hubs]})
    if telling == "type":
        edges["type"] = np.where(is_first, "likes", "hates")
    else:
        edges.loc[is_first] = edges[is_first].to_numpy()[:, ::-1]
    truth = np.where(np.arange(150) % 2 == 0, "first", "second")
    old, _, new, _ = split(edges, ids, 120)
    labels = pd.Series(truth, names)[10:80]
    model = fit(old, None, labels, directed=telling == "direction")[1]
    assert accuracy(model.predict(new), truth, ids) == 1
    assert accuracy(model.predict(new[-2:]), truth, ids) == 1
    other = model.predict(EDGES[EDGES.isin(names).all(axis=1)])
    assert any("separate graph" in warning for warning in other.warnings)
    for node, edge in (("n148", new.iloc[-3]), ("n149", new.iloc[-1])):
        arc = *edge.iloc[:2], edge.iloc[2:].to_dict()
        assert model.predict_node(node, edges=[arc])[0]["label"] == truth[int(node[1:])]


def test_new_rows_link_up_by_their_values(tmp_path):
    rows = NODES[["id", "colour"]].assign(author=[f"a{i % 60}" for i in range(300)])
    options = {"link_by": "author", "column_kinds": "author:ignore"}
    model = reloaded(
        fit(None, rows[:OLD], given(LABELS["class"], count=150), **options)[1], tmp_path
    )
    known = model.predict().table.set_index("node")["label"]
    new = new_rows(model.predict(nodes=rows[OLD:]))
    assert new["label"].tolist()[::2] == known[:60:2].tolist() == list(LABELS["class"][:60:2])
    assert model.predict_node("x", {"colour": "red", "author": "a2"})[0]["label"] == "sea"


@pytest.mark.slow
def test_items_that_share_numbers_with_users_stay_apart():
    users = np.arange(90).repeat(3)
    items = np.random.default_rng(0).integers(5, size=270) * 2 + users % 2
    edges = pd.DataFrame({"user_id": users, "item_id": items})
    labels = pd.DataFrame({"user_id": range(50), "label": ["even", "odd"] * 25})
    model = fit(edges[users < 80], None, labels, Wishes(precision=0.8))[1]
    more = pd.DataFrame({"user_id": [80], "item_id": [77]})
    new = new_rows(model.predict(pd.concat([edges[users >= 80], more])))
    assert new["label"].drop("item_id:77").tolist() == ["even", "odd"] * 5
    assert new["accepted"].drop("item_id:77").all() and not new["accepted"]["item_id:77"]


def test_arrays_and_objects(tmp_path):
    network = nx.relabel_nodes(nx.barbell_graph(8, 0), lambda node: (node, "a"))
    x = np.random.default_rng(0).normal(size=(17, 2)) + 3 * (np.arange(17) > 7)[:, None]
    result, model = fit(network, None, {(0, "a"): 1, (15, "a"): 2}, features=x[:16], method="lp")
    model = reloaded(model, tmp_path)
    pd.testing.assert_frame_equal(model.predict().table, result.table)
    network.add_edges_from(edges := [("x", (13, "a")), ("x", (14, "a"))])
    assert new_rows(model.predict(network, x))["label"].to_dict() == {"x": 2}
    assert model.predict_node("x", edges=edges, features=x[16])[0]["label"] == 2
    with pytest.raises(InputError, match=r"column\(s\) '2'"):
        model.predict(network, x[:, :1])
    with pytest.raises(InputError, match=r"column\(s\) '2'"):
        model.predict_node("x", features={1: 0.5})


def test_the_stored_model_of_format_1_gives_its_answers():
    model = Model.load(STORED / "format1.model")
    table = model.predict(STORED / "edges.csv", nodes=STORED / "nodes.csv").table
    wanted = pd.read_csv(STORED / "format1.csv")
    pd.testing.assert_frame_equal(table, wanted, atol=1e-4, check_dtype=False)


def with_header(whole, **changes):
    arrays, file = dict(np.load(io.BytesIO(whole))), io.BytesIO()
    header = json.loads(arrays["header"].tobytes()) | changes
    np.savez(file, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[: len(whole) // 2], "damaged or cut short"),
        (lambda whole: whole[:200] + bytes(100) + whole[300:], "damaged or cut short"),
        (lambda whole: b"", "is no model"),
        (lambda whole: b"node,label\n", "is no model"),
        (lambda whole: with_header(whole, format="a graph"), "is no model"),
        (lambda whole: with_header(whole, version=2), "format 2.*Upgrade"),
        (
            lambda whole: with_header(
                whole, contents={"fields": {"known": {"class": "Path", "fields": {}}}}
            ),
            "damaged",
        ),
        (lambda whole: with_header(whole, contents={"value": 1}), "damaged"),
    ],
)
def test_a_spoilt_file_is_refused(spoil, cause, tmp_path):
    (tmp_path / "m").write_bytes(spoil((STORED / "format1.model").read_bytes()))
    with pytest.raises(InputError, match=cause):
        Model.load(tmp_path / "m")


@pytest.mark.parametrize("option", [{"target": "number"}, {"positive": "art"}])
def test_a_model_is_not_turned_to_another_target(option):
    model = fitted("class")[1]
    assert len(model.predict(target="class").table) == OLD
    with pytest.raises(InputError, match="the model is for classes"):
        model.predict(**option)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "m").write_text("old")

    def full(*_, **__):
        raise OSError(28, "full")

    model = Model.load(STORED / "format1.model")
    monkeypatch.setattr(zipfile.ZipFile, "open", full)
    with pytest.raises(InputError, match="No space left"):
        model.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_ridge_solves_the_normal_equations():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(30, 4)), rng.normal(size=(30, 2)), rng.random(30)
    gram = x.T * weights @ x
    wanted = np.linalg.solve(
        gram + PENALTY * gram.trace() / weights.sum() * np.eye(4), x.T * weights @ y
    )
    np.testing.assert_allclose(ridge([sp.csr_array(x)], y, weights), wanted, atol=1e-4)


@pytest.mark.parametrize("loss", ["softmax", "logistic", "squared"])
def test_the_gradients_are_those_of_the_loss(loss):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(0, 0.5, shape) for shape in ((3, 4), 4, (4, 5), 5)]
    inputs = Inputs(rng.normal(size=(6, 2, 3)), rng.normal(size=(6, 3)))
    network, targets = Network(loss, *arrays), rng.dirichlet(np.ones(3), 6)

    def mean_loss():
        outputs = network(inputs)
        if loss == "squared":
            return np.square(outputs - targets).sum() / 12
        others = (1 - targets) * np.log(1 - outputs) if loss == "logistic" else 0
        return -(targets * np.log(outputs) + others).sum() / 6

    for array, gradient in zip(arrays, network.gradients(inputs, targets, 0), strict=True):
        before, step = mean_loss(), 1e-7 * rng.normal(size=array.shape)
        array += step
        assert mean_loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


@pytest.mark.slow
def test_the_hits_to_expect_are_those_among_the_new_nodes():
    *_, edges, nodes = split(EDGES, NODES)
    answers = fitted("search")[1].predict(edges, nodes=nodes, wishes=Wishes(share=1 / 3))
    hits = new_rows(answers)["score"].sum()
    assert 10 < hits < 30  # there are 20
    assert f"60. Expect about {hits:.0f} hit(s) among them" in answers.summary[1]
    row, _ = fitted("search")[1].predict_node("x", nodes.iloc[0], [("x", "n1")])
    assert list(row) == ["node", "score", "source"]
