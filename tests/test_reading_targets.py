"""Labels that are numbers, tags or examples, with and without the option that says so."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from deeper_insights import InputError
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset
from reading_helpers import given, reader_in

RNG = np.random.default_rng(0)
ABC = {"a": "p;q", "b": "q;r", "c": "r"}


@pytest.fixture
def read(tmp_path):
    return lambda labels=None, **more: reader_in(tmp_path)(nx.path_graph("abcde"), labels, **more)


def kind_of(values, name="label", **options):
    labels = pd.DataFrame({"node": range(len(values)), name: values})
    graph = sp.eye_array(len(values) + 9, k=1)
    return read_dataset(graph, labels, None, Options(**options)).target.task.name


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RNG.normal(size=30), "number"),
        (RNG.lognormal(5, 2, 1000).astype(int), "number"),
        (RNG.integers(-50, 50, 20), "number"),
        ([f"${step}" for step in (1, 2, 3) * 5], "number"),
        (RNG.integers(1, 6, 100), "class"),
        (RNG.integers(2005, 2017, 100), "class"),
        (RNG.integers(0, 200, 1000), "class"),
        (RNG.integers(0, 40, 25), "class"),
        ([1.5, 9.25], "number"),
        ([0.5, 1.5, 0.5], "class"),
        (np.arange(70), "class"),
        ([f"0{code}" for code in RNG.integers(1000, 9999, 30)], "class"),
        (["Lyon, France", "Nice, France", "Rome, Italy", "Bari, Italy"], "class"),
        (["[0, 5)", "[5, 9)", "[deleted]"], "class"),
        (["a;b", "c;d", "a;b"], "class"),
        (["a;b", "b;c", "d"], "tags"),
        ([*map(str, range(0, 140, 7)), "7;14"], "tags"),
        (["fraud", "Fraud", "FRAUD"], "search"),
    ],
)
def test_the_labels_tell_their_kind(values, kind):
    assert kind_of(values) == kind


@pytest.mark.parametrize(
    "values", [RNG.integers(2, 11, 60) / 2, RNG.integers(30, 70, 500), [171, 8089, 92945]]
)
def test_numbers_that_could_be_classes_are_refused(values):
    with pytest.raises(InputError, match=r"cannot tell.*--target number"):
        kind_of(values)
    assert [kind_of(values, target=kind) for kind in ("class", "number")] == ["class", "number"]
    assert kind_of(values, "review_score") == "number"


@pytest.mark.parametrize(
    "labels",
    [
        'node,label\na,"$1,200.50"\nb,-$1\nc,$0.25\nd,n/a\n',
        "node;label\na;1.200,50\nb;-1\nc;0,25\nd;\n",
        "node,label\na,1.2005e3\nb,-1\nc,.25\nd,NA\ne,NA\n",
        {"a": 1200.5, "b": -1, "c": 0.25},
        [1200.5, -1, 0.25, None, np.nan],
    ],
)
def test_numbers_as_people_write_them(read, labels):
    options = {"target": "number"} if isinstance(labels, list) else {}
    assert given(read(labels, **options)) == {"a": 1200.5, "b": -1, "c": 0.25}


def test_numbers_with_a_unit_do_not_become_classes():
    with pytest.raises(InputError, match="cannot tell"):
        kind_of([f"{mass} kg" for mass in range(60, 70)])


def test_ratings_with_corrections_and_check_labels(read):
    data = read({"a": 1, "b": 5}, fixes="node,value\nb,4.5\n", check={"c": "-1"}, target="number")
    assert (given(data), given(data, data.check)) == ({"a": 1, "b": 4.5}, {"c": -1})
    with pytest.raises(InputError, match=r"row 2: the label 'good' is no number"):
        read({"a": 1, "b": "good"}, target="number")


@pytest.mark.parametrize(
    "labels",
    [
        "node,label\na,p;q\nb,r; q\nc,r\n",
        "node,label\na,q|p\nb,q|r\nc,r\nd,\n",
        'node,tags\na,"p, q"\nb,"q, r"\nc,r\n',
        "node,label\na,\"['p', 'q']\"\nb,\"['q', 'r']\"\nc,['r']\n",
        "node,label\na,p\na,q\nb,q\nb,r\nc,r\n",
        "node,label\na,p,q\nb,q,r\nc,r\n",
        "node,p,q,r\na,1,1,0\nb,0,1,1\nc,0,0,1\nd,0,0,0\ne,0,0,0\n",
        "node,tag_p,tag_q,tag_r\na,1,1,\nb,,1,1\nc,,,1\nd,,,\n",
        {"a": ["p", "q"], "b": {"r", "q"}, "c": "r"},
        [("p", "q"), ("q", "r"), ("r",), (), ()],
        pd.Series({"a": np.array(["p", "q"]), "b": np.array(["q", "r"]), "c": np.array(["r"])}),
    ],
)
def test_tags_in_every_form(read, labels):
    assert given(read(labels)) == ABC


@pytest.mark.parametrize("form", [np.array, sp.csr_array, list, lambda x: np.array(x, bool)])
def test_a_matrix_of_tags(read, form):
    rows = [[1, 1, 0], [0, 1, 1], [0, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert given(read(form(rows))) == {"a": "0;1", "b": "1;2", "c": "2"}


def test_a_row_of_zeros_beside_blank_rows_has_no_tag(read):
    nodes = "id,tag_p,tag_q,n\na,1,1,3\nb,0,0,1\nc,0,1,4\nd,,,1\ne,,,5\n"
    data = read(nodes=nodes, target="tags")
    assert given(data) == {"a": "p;q", "b": "", "c": "q"}
    assert [block.name for block in data.graph.blocks] == ["n"]


def test_corrections_replace_all_tags_of_a_node(read):
    labels = {"a": "p|q, fine", "b": "p|r"}
    data = read(labels, fixes={"a": "q, fine"}, check="node,label\nc,R;P;new\n")
    assert (given(data), given(data, data.check)) == ({"a": "q, fine", "b": "p;r"}, {"c": "p;r"})


def test_one_node_with_a_second_row_may_be_a_slip(read):
    labels = "node,label\na,p\na,q\nb,q\n"
    with pytest.raises(InputError, match=r"two labels.*--target tags"):
        read(labels)
    assert given(read(labels, target="tags")) == {"a": "p;q", "b": "q"}


def test_a_tag_cannot_hold_the_separator_of_our_output(read):
    with pytest.raises(InputError, match="'p;q' hold ';'"):
        read({"a": ["p;q", "r"], "b": ["r"]})


def test_sets_as_classes(read):
    assert len(read({"a": "p;q", "b": "q;p", "c": "p"}, target="class").target.task.names) == 2
    with pytest.raises(InputError, match="a class is needed"):
        read({"a": ["p", "q"], "b": ["p"]}, target="class")


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ("node,label\na,spam\nb,Spam\n", {}),
        ("node\na\nb\n", {}),
        ("a\nb\n", {"positive": "spam"}),
        (["a", "b"], {}),
        ({"a": "spam;x", "b": "y;spam"}, {"positive": "SPAM"}),
    ],
)
def test_a_search_stays_one_when_answers_come(read, labels, options):
    data = read(labels, fixes={"c": "other", "d": "yes"}, check={"e": "no"}, **options)
    assert given(data) == {"a": True, "b": True, "c": False, "d": True}
    assert given(data, data.check) == {"e": False}


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("y", "n"), (True, False), ("YES", "NO")])
def test_a_search_takes_the_usual_words_for_yes(read, yes, no):
    data = read({"a": "spam"}, fixes={"c": no, "d": yes})
    assert given(data) == {"a": True, "c": False, "d": True}


def test_a_search_takes_no_other_class_for_a_yes(read):
    assert given(read({"a": 2}, fixes={"c": 1, "d": 2})) == {"a": True, "c": False, "d": True}
    with pytest.raises(InputError, match="--positive"):
        read(["a", "b"], fixes={"c": "tech", "d": "other"})
    assert given(read(["a"], fixes={"c": "tech", "d": "other"}, positive="tech"))["c"]


def test_the_class_that_is_sought(read):
    labels = {"a": 2, "b": 0, "c": 1}
    assert given(read(labels, positive="2")) == {"a": True, "b": False, "c": False}
    assert given(read({"a": False, "b": True}, target="search")) == {"a": False, "b": True}
    for options, cause in [({"positive": 7}, "no label is '7'"), ({"target": "search"}, "sought")]:
        with pytest.raises(InputError, match=cause):
            read(labels, **options)
    with pytest.raises(InputError, match="two classes are needed"):
        read({"a": "x"}, target="class")
