"""Finding a node, and what the page shows of it and of the classes."""

import networkx as nx
import pandas as pd
import pytest
import reviewing as r
from reviewing import CLASSES, WRONG, count, find, predict, press

from deeper_insights.predicting import page
from deeper_insights.reporting import style_sheets

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """69 classes, of which the last in the alphabet is the largest, on a page that is too small."""
    folder, figures = tmp_path_factory.mktemp("large"), []
    labels = [f"kind {k:02}" for k in range(68)] + ["zebra"] * 2
    r.write_graph(folder, labels, size=12, each=3, links=(0.7, 0.0005))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page, "MAX_BYTES", 90_000)
        patch.setattr(page, "NODE_BYTES", 50)
        patch.setattr(
            style_sheets, "save_figure", lambda made, to: figures.append(made) or to.touch()
        )
        predict(folder, "--method", "lp", "--folds", 0, notes="text")
    return folder, figures[0]


def test_a_node_can_be_judged_and_text_stays_text(small, visit):
    tab, network = visit(small), nx.from_pandas_edgelist(pd.read_csv(small / "e.csv"))
    assert f"Linked to {network.degree['n60']} nodes" in find(tab, "n60")
    rows = tab.locator("#neighbours .row").all_inner_texts()
    assert len(rows) == min(10, network.degree["n60"])
    for row in rows:
        node = row.split("\n")[0]
        assert node in network["n60"] and f"number {node[1:]}." in row
    weights = tab.locator("#views td:nth-child(2)").all_text_contents()
    assert weights and "0%" not in weights

    assert "may be wrong" in find(tab, WRONG) and WRONG not in tab.inner_text("#similar")
    assert "%" not in tab.inner_text("#neighbours") and not tab.locator("#views").count()
    assert "no data of its own" in find(tab, "alone")

    assert all(name in find(tab, name) for name in r.MARKUP)
    assert all(name in tab.inner_text("#legend") for name in CLASSES)
    assert tab.title() == "Predictions: p" and not tab.locator("img, b, i").count()
    assert "n.csv" in (source := (small / "p.html").read_text()) and "private" not in source


def test_no_prediction_is_shown_as_certain_and_no_ignored_column_as_missing(tmp_path, visit):
    r.write_graph(tmp_path, links=(0.25, 0))
    table = predict(tmp_path, "--method", "lp", notes="text").query("source == 'predicted'")
    tab, confidence = visit(tmp_path), table["confidence"].astype(float)
    assert confidence.max() > 0.995
    panel = find(tab, confidence.idxmax())
    assert "over 99% confidence" in panel and "100%" not in tab.inner_text("#subject")
    assert "this method does not read a node's own data" in find(tab, "alone")


def test_the_search_finds_and_marks_whole_words_in_a_whole_text(small, visit):
    tab = visit(small)
    assert "<i>Café</i> soup number 60." in find(tab, "NUMBER cafe 60")
    assert tab.locator("#subject mark").all_inner_texts() == ["Café", "number", "60"]
    assert count(tab, "found") == "1"
    find(tab, "aardvark")
    assert count(tab, "found") == "0"
    assert r.LONG_TEXT in find(tab, "aardvarks") and tab.inner_text("#list mark") == "Aardvarks"
    assert tab.eval_on_selector("#subject dl", "e => e.scrollHeight <= e.clientHeight")
    find(tab, "点")
    assert r.shown(tab) == "节点"


def test_an_exact_id_always_opens_its_node(numbered, visit):
    tab = visit(numbered)
    find(tab, "20")
    r.decide(tab, "Enter")
    tab.click("#legend button:has-text('class 7')")
    for node in ("20", "1", "19"):  # decided; a part of other ids; of another class
        find(tab, node)
        assert r.shown(tab) == node


def test_the_counts_follow_the_filter(small, visit):
    tab = visit(small)
    tab.click(f"#legend button:has-text('{CLASSES[0]}')")
    assert (count(tab, "given"), count(tab, "suspect")) == ("9", "0")
    tab.click("text=All classes")
    assert (count(tab, "given"), count(tab, "suspect")) == ("30", "1")


def test_back_returns_to_the_node_and_the_zoom(small, visit):
    tab = visit(small)

    def picture():
        r.outlines(tab)
        return tab.eval_on_selector("#map", "map => map.toDataURL()")

    start = r.shown(tab)
    tab.click("#neighbours .row")
    middle, before = press(tab, "+", "+", "+", "+"), picture()
    tab.click("#similar .row >> nth=-1")
    assert press(tab, "0") != middle and picture() != before
    tab.click("#panel >> text=Back")
    assert r.shown(tab) == middle and picture() == before
    assert press(tab, "Escape") == start and tab.is_disabled("#zoom-out")


def test_classes_and_suspects_are_tables_that_fit_a_phone(small, visit):
    tab = visit(small, **r.PHONE)
    for name, topic in zip(CLASSES, r.TOPICS, strict=True):
        assert tab.locator("#classes tr", has_text=name).locator("td").last.inner_text() == topic
    cells = tab.locator("#suspects td").all_inner_texts()
    assert cells[:3] == [WRONG, CLASSES[1], CLASSES[0]]
    widths = "all => all.map(e => e.getBoundingClientRect().right)"
    assert max(tab.eval_on_selector_all("#classes td, #suspects td", widths)) <= 390
    for chosen in ("#suspects button", "#tab-given", "#list .row >> nth=2"):
        tab.tap(chosen)
    assert 0 <= tab.locator("#node").bounding_box()["y"] < 100


def test_the_map(large, visit):
    tab = visit(large[0], has_touch=True)
    find(tab, "absent")  # so that no ring marks a node
    tab.click("#legend button:has-text('zebra')")
    points, opened = r.outlines(tab), set()
    for point in points[:: 1 + len(points) // 6]:
        tab.mouse.move(*point)
        assert "zebra (labelled)" in tab.inner_text("#tooltip")
        tab.mouse.click(*point)
        assert "Labelled as zebra" in tab.inner_text("#panel")
        opened.add(r.shown(tab))
    assert len(opened) > 1

    before = tab.evaluate("scrollY")
    tab.mouse.wheel(0, 100)
    tab.wait_for_function("before => scrollY > before", arg=before)
    assert tab.is_disabled("#zoom-out")
    press(tab, *"+" * 9)
    assert tab.is_disabled("#zoom-in")
    press(tab, "0")

    box, session = tab.locator("#map").bounding_box(), tab.context.new_cdp_session(tab)
    for kind, apart in (("touchStart", 20), ("touchMove", 50), ("touchMove", 90)):
        fingers = [{"x": box["x"] + 200 + side * apart, "y": box["y"] + 200} for side in (-1, 1)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    tab.wait_for_selector("#zoom-out:enabled")


def test_a_graph_that_does_not_fit_keeps_its_lists_and_their_places(large, visit):
    assert (large[0] / "p.html").stat().st_size <= 91_000
    tab = visit(large[0])
    assert "of the 841 nodes" in tab.inner_text("body")
    assert "The labels were not checked" in tab.inner_text("#overview")
    colours = tab.eval_on_selector_all("#legend .swatch", "all => all.map(e => e.style.cssText)")
    assert len(set(colours)) == 69

    node, scrolled = press(tab, *"j" * 15), tab.eval_on_selector("#list", "e => e.scrollTop")
    tab.click("#neighbours .row")
    tab.click("#tab-suggested")
    tab.click("#tab-unsure")
    assert r.shown(tab) == node
    assert tab.eval_on_selector("#list", "e => e.scrollTop") == scrolled > 0
    for width in (320, 800, 1300):
        tab.set_viewport_size({"width": width, "height": 700})
        find(tab, "x" * 300)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_the_pictures_legend_starts_with_the_largest_class_and_hides_none(large):
    (legend,) = large[1].legends
    entries = [text.get_text() for text in legend.get_texts()]
    assert entries[0].startswith("zebra") and entries[-2].startswith("9 smaller classes")
    assert sum(int(entry.rstrip(")").split("(")[-1]) for entry in entries) == 841
    assert len({handle.get_color() for handle in legend.legend_handles}) == len(entries)
