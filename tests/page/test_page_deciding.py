"""No decision is made by accident, and none is lost."""

import csv
import hashlib
import json

import pandas as pd
import pytest
import reviewing as r
from reviewing import CLASSES, count, decide, download, find, look, predict, press, type_label

pytestmark = pytest.mark.browser


def test_one_download_holds_all_rounds_in_any_browser(copy, visit):
    tab, first = visit(copy), r.read(copy / "p.csv")
    confidence = first.query("source == 'predicted'")["confidence"].astype(float)
    confirmed, skipped = r.shown(tab), decide(tab, "Enter")
    assert confidence[confirmed] == confidence.min() and confirmed != skipped
    renamed = press(tab, "j")
    type_label(tab, "A new class")
    assert press(tab, "l") == r.WRONG
    decide(tab, "2")
    expected = {confirmed: first["label"][confirmed], renamed: "A new class", r.WRONG: CLASSES[0]}
    for node in r.AWKWARD:
        find(tab, node)
        type_label(tab, "sum")
        expected[node] = CLASSES[2]
    before, path = r.shown(tab), copy / "one.csv"
    r.reload(tab)
    assert r.shown(tab) == before and download(tab, path) == expected
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=1+1", "''=1+1", "'@SUM(1)", "@alice"} <= cells and "escaped" not in cells

    second = predict(copy, "--method", "lp", "--corrections", path)
    given = dict(first.query("source == 'given'")["label"])
    assert dict(second.query("source == 'given'")["label"]) == given | expected
    other = visit(copy)
    find(other, "n60")
    type_label(other, CLASSES[0])
    find(other, renamed)
    del expected[renamed]
    decide(other, "x")
    assert download(other, copy / "two.csv") == expected | {"n60": CLASSES[0]}


def test_a_tap_on_the_map_shows_a_node_and_decides_none(small, visit):
    tab, opened = visit(small, **r.PHONE), set()
    find(tab, "absent")  # so that no ring marks a node
    points, scrolled = r.outlines(tab), tab.locator("#map").bounding_box()["y"]
    for x, y in points[:: len(points) // 8]:
        tab.locator("#map").scroll_into_view_if_needed()
        y += tab.locator("#map").bounding_box()["y"] - scrolled
        tab.touchscreen.tap(x, y)
        assert 0 <= tab.locator("#node").bounding_box()["y"] < 100
        opened.add(r.shown(tab))
    assert len(opened) > 4 and count(tab, "decided") == "0"


def test_a_double_tap_or_click_decides_one_node(small, visit):
    phone, desktop = visit(small, **r.PHONE), visit(small)
    phone.tap("#list .row")
    for tab, hit in ((phone, phone.touchscreen.tap), (desktop, desktop.mouse.click)):
        look(tab)
        box = tab.locator("#choices > button").first.bounding_box()
        with r.in_one_instant(tab):
            for _ in range(2):
                hit(box["x"] + 100, box["y"] + box["height"] / 2)
        assert count(tab, "decided") == "1"


def test_enter_decides_only_a_node_that_was_on_screen(small, visit):
    tab = visit(small, viewport={"width": 390, "height": 720})
    with r.in_one_instant(tab):
        press(tab, "Enter")  # the node lies below the screen's edge, and comes into view
        find(tab, "n60")
        press(tab, "Enter")
    assert count(tab, "decided") == "0"
    look(tab)
    tab.evaluate("scrollTo(0, document.body.scrollHeight)")
    tab.wait_for_selector("#choices[disabled]")
    press(tab, "Enter")
    assert count(tab, "decided") == "0"
    look(tab)
    with r.in_one_instant(tab):
        press(tab, "Enter", "Enter")
    assert count(tab, "decided") == "1"


def test_enter_does_what_its_button_says_and_undo_has_a_redo(small, visit, tmp_path):
    tab = visit(small)
    find(tab, "n39")
    assert f"{CLASSES[0]} keep" in tab.inner_text("#choices button:has(kbd:text('Enter'))")
    type_label(tab, "other")
    assert "other keep your choice" in tab.inner_text("#choices button:has(kbd:text('Enter'))")
    decide(tab, "Enter", "u", "u")
    assert count(tab, "decided") == "0"
    press(tab, "Shift+U")
    assert download(tab, tmp_path / "d.csv") == {"n39": "other"}
    type_label(tab, "third")
    assert tab.is_disabled("#redo")


def test_another_spelling_makes_no_twin_of_a_class(numbered, visit, tmp_path):
    tab = visit(numbered)
    typed = ["class 5", "Class  5", "5.0", "５", "class 9", "Café", "CAFE\u0301"]
    for node, text in enumerate(typed):
        find(tab, str(node))
        type_label(tab, text)
    assert list(download(tab, tmp_path / "d.csv").values()) == [*"55559", "Café", "Café"]


def test_stored_decisions_follow_a_grown_graph_but_not_a_renamed_class(copy, visit):
    tab = visit(copy)
    for node, label in {"n60": CLASSES[0], "n61": CLASSES[1], "n62": "new", "alone": "new"}.items():
        find(tab, node)
        type_label(tab, label)
    r.edit_nodes(copy, lambda nodes: nodes.replace({CLASSES[0]: "renamed", "alone": "added"}))
    predict(copy, "--method", "lp")
    find(tab, "n60")
    r.reload(tab)
    assert download(tab, copy / "d.csv") == {"n61": CLASSES[1], "n62": "new"}
    tab.select_option("#notices select", "renamed")
    tab.click("text=Change them to")
    assert download(tab, copy / "d.csv")["n60"] == "renamed" and not tab.inner_text("#notices")

    pd.read_csv(copy / "d.csv").replace("new", "edited").to_csv(copy / "d.csv", index=False)
    predict(copy, "--method", "lp", "--corrections", copy / "d.csv")
    r.reload(tab)
    assert download(tab, copy / "again.csv")["n62"] == "edited"


def test_decisions_on_another_graph_of_the_same_name_wait_to_be_claimed(copy, visit):
    tab = visit(copy)
    decide(tab, "Enter")
    r.write_graph(copy, seed=1)
    predict(copy, "--method", "lp")
    r.reload(tab)
    assert count(tab, "decided") == "0"
    tab.click("text=Use them here")
    assert count(tab, "decided") == "1"


def test_decisions_stored_in_version_1_are_kept(numbered, visit, tmp_path):
    ids = "\n".join(r.read(numbered / "p.csv").index)
    fingerprint = hashlib.sha256(ids.encode()).hexdigest()[:16]
    decisions = {"3": "7", "4": "a new class"}
    tab = visit(numbered)
    tab.evaluate(
        "([graph, text]) => localStorage[`deeper-insights ${location.pathname} ${graph}`] = text",
        [fingerprint, json.dumps(list(decisions.items()))],
    )
    for _ in range(2):
        r.reload(tab)
        assert download(tab, tmp_path / "d.csv") == decisions


def test_two_tabs_lose_no_decision(small, visit):
    other = visit(small, beside=(one := visit(small)))
    decide(one, "Enter")
    other.wait_for_selector("#tab-decided:has-text('1')")
    press(other, "l")
    decide(other, "Enter")
    one.wait_for_selector("#tab-decided:has-text('2')")


def test_the_page_warns_of_a_full_storage_and_of_leaving_too_early(small, visit, tmp_path):
    assert not visit(small).is_visible("#unstored")
    tab, asked = visit(small, script="Storage.prototype.setItem = () => { throw Error() }"), []
    tab.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.accept())
    assert tab.is_visible("#unstored")
    decide(tab, "Enter")
    assert len(download(tab, tmp_path / "d.csv")) == 1
    r.reload(tab)
    assert not asked
    decide(tab, "Enter")
    r.reload(tab)
    assert asked == ["beforeunload"]
