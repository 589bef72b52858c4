"""Numbers, tags and searches from the page to the next round, and results that are compared."""

import numpy as np
import pytest
import reviewing as r
from reviewing import count, decide, download, find, predict, press, type_label

pytestmark = pytest.mark.browser


def test_a_number_is_confirmed_or_typed(tmp_path, visit):
    r.write_graph(tmp_path, ["10", "200", "3000"], [], each=20)
    noise = iter(np.random.default_rng(0).uniform(0.9, 1.1, 121))
    r.edit_nodes(
        tmp_path,
        lambda nodes: nodes.assign(label=[v and float(v) * next(noise) for v in nodes["label"]]),
    )
    first, tab = predict(tmp_path), visit(tmp_path)
    find(tab, "n90")
    figures = tab.inner_text("#verdict").replace(",", "").replace("90%", "").split()
    shown = [float(word.rstrip(".")) for word in figures if word[0].isdigit()]
    expected = first.loc["n90", ["value", "low", "high"]].astype(float).tolist()
    assert shown == pytest.approx(expected, rel=0.05)
    decide(tab, "Enter")
    lowest = tab.locator("#legend button").nth(1).inner_text()
    bound = float(lowest.split()[1])
    assert lowest.endswith(f"({(first['value'].drop('alone').astype(float) < bound).sum()})")

    find(tab, "n1")
    type_label(tab, "1,5")
    assert count(tab, "decided") == "1"
    press(tab, "Escape")
    type_label(tab, "$1,200.50")
    find(tab, "n2")
    press(tab, *"-0.25", "Enter")
    decisions = {"n90": shown[0], "n1": 1200.5, "n2": -0.25}
    assert {n: float(v) for n, v in download(tab, tmp_path / "d.csv").items()} == decisions
    second = predict(tmp_path, "--corrections", tmp_path / "d.csv").query("source == 'given'")
    assert dict(second["value"][list(decisions)].astype(float)) == decisions


def test_tags_are_turned_on_and_off(tmp_path, visit):
    r.write_graph(tmp_path, ["red;round", "round;sweet", "green"], [])
    first, tab = predict(tmp_path), visit(tmp_path)
    assert set(first["label"]["n1"].split(";")) == {"red", "round"}
    sweet = first["label"].str.contains("sweet").sum()
    assert f"sweet ({sweet})" in tab.inner_text("#legend")
    find(tab, "n1")
    tab.click(".toggles button:has-text('red')")
    type_label(tab, "GREEN")
    type_label(tab, "soft")
    find(tab, "n90")
    decide(tab, "1")
    assert "no tags" in tab.inner_text(".settled >> nth=-1")
    find(tab, "n50")
    decide(tab, "Enter")
    decisions = {"n1": "green;round;soft", "n90": ";", "n50": "round;sweet"}
    assert download(tab, tmp_path / "d.csv") == decisions
    second = predict(tmp_path, "--corrections", tmp_path / "d.csv").query("source == 'given'")
    for node, tags in decisions.items():
        assert set(second["label"][node].split(";")) == set(tags.split(";"))
    assert download(visit(tmp_path), tmp_path / "again.csv") == decisions


def test_a_search_works_down_the_ranking(tmp_path, visit):
    r.write_graph(tmp_path, ["spam", "", ""], [])
    ranking = predict(tmp_path).query("source != 'given'").index
    tab = visit(tmp_path)
    assert r.shown(tab) == ranking[0] and "%" not in tab.inner_text("#subject")
    assert [decide(tab, key) for key in "yn"] == list(ranking[1:3])
    decisions = {ranking[0]: "spam", ranking[1]: "not spam"}
    assert download(tab, tmp_path / "d.csv") == decisions
    second = predict(tmp_path, "--corrections", tmp_path / "d.csv")
    assert "rank" in second and set(second["source"][ranking[:2]]) == {"given"}
    tab = visit(tmp_path)
    assert "Examples (10)" in (legend := tab.inner_text("#legend"))
    assert "Counter-examples (1)" in legend and download(tab, tmp_path / "again.csv") == decisions


def test_changed_answers_have_a_list(copy, visit):
    earlier = r.read(copy / "p.csv")
    earlier.loc["n60", "label"] = r.CLASSES[0]
    earlier.to_csv(copy / "earlier.csv")
    assert not visit(copy).locator("#tab-changed").count()
    predict(copy, "--previous", copy / "earlier.csv")
    tab = visit(copy)
    tab.click("#tab-changed")
    assert count(tab, "changed") == "1" and r.shown(tab) == "n60"
    assert f"The earlier answer was {r.CLASSES[0]}" in tab.inner_text("#verdict")


def test_a_table_without_edges_speaks_of_no_links(tmp_path, visit):
    r.write_graph(tmp_path, ids=[])
    predict(tmp_path, notes="text", edges=False)
    tab = visit(tmp_path)
    assert "similar labelled nodes" in find(tab, "n60")
    assert "link" not in tab.inner_text("#review").lower()
