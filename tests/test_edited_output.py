"""An output that was edited in a spreadsheet comes back as corrections: every edit, and no more."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError, predict
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import GraphReader
from reading_helpers import given

GRAPH = nx.random_partition_graph([40, 40, 40], 0.2, 0.02, seed=0)
GIVEN, NOISE = range(0, 120, 3), np.random.default_rng(0).normal(size=120)
LABELS = {
    "number": {node: round(float(np.exp(4 + node // 40 + NOISE[node] / 3)), 2) for node in GIVEN},
    "tags": {node: "xyz"[node // 40] + ";odd" * int(NOISE[node] > 0) for node in GIVEN},
    "search": dict.fromkeys(GIVEN[:10], "x"),
}


@pytest.fixture(scope="module")
def outputs():
    return {kind: predict(GRAPH, LABELS[kind]).set_index("node") for kind in LABELS}


@pytest.fixture
def corrected(tmp_path):
    def read(kind, output):
        output.to_csv(tmp_path / "out.csv")
        data = GraphReader(GRAPH, None, Options()).dataset(LABELS[kind], tmp_path / "out.csv")
        assert len(data.target) == len({*LABELS[kind], *data.reviewed})
        return {node: given(data)[node] for node in data.reviewed}, data.warnings

    return read


@pytest.mark.parametrize("kind", LABELS)
def test_untouched_predictions_do_not_count(outputs, corrected, kind):
    assert corrected(kind, outputs[kind]) == ({}, [])


@pytest.mark.parametrize(
    ("kind", "column", "cells", "labels"),
    [
        ("number", "value", {1: 55, 44: "$1,200.50", 3: 70}, {1: 55, 44: 1200.5, 3: 70}),
        (
            "tags",
            "label",
            {1: "Y", 2: "x;new", 44: None, 3: "z"},
            {1: "y", 2: "new;x", 44: "", 3: "z"},
        ),
        ("search", "score", {1: 1, 2: 0, 4: "yes", 3: 0}, {1: True, 2: False, 4: True, 3: False}),
    ],
)
def test_every_edit_counts(outputs, corrected, kind, column, cells, labels):
    output = outputs[kind].astype({column: object})
    output.loc[list(cells), column] = list(cells.values())
    assert corrected(kind, output) == (labels, [])


def test_a_value_that_was_written_over_its_interval_counts(outputs, corrected):
    output = outputs["number"].copy()
    output.loc[1, ["value", "low", "high"]] = 55
    assert corrected("number", output) == ({1: 55}, [])


def test_rounded_numbers_are_no_edits(outputs, corrected):
    output = outputs["number"].round({"value": 0})
    output.loc[list(GIVEN), "value"] = outputs["number"]["value"]
    with pytest.raises(InputError, match="cannot tell which of its predictions"):
        corrected("number", output)
    output.loc[1, ["value", "source"]] = 55, "given"
    labels, [warning] = corrected("number", output)
    assert labels == {1: 55}
    assert "79 prediction(s), such as that for '2', may hide an edit" in warning


@pytest.mark.parametrize("change", [pd.Series.round, lambda s: s.mask(s.index == 100, 0.999)])
def test_scores_that_are_rounded_or_out_of_order_are_refused(outputs, corrected, change):
    output = outputs["search"].assign(score=change(outputs["search"]["score"]))
    with pytest.raises(InputError, match="cannot tell which of its predictions"):
        corrected("search", output)


def test_a_candidate_that_is_only_marked_is_neither_hit_nor_miss(outputs, corrected):
    output = outputs["search"].copy()
    output.loc[1, "source"] = "given"
    with pytest.raises(InputError, match="set its score to 1 for a hit"):
        corrected("search", output)


def test_corrections_without_effect_are_named():
    with pytest.warns(UserWarning, match="corrections change, confirm and add no label"):
        blank = pd.DataFrame({"node": [1], "label": [None]})
        predict(GRAPH, {0: "x", 50: "y"}, corrections=blank, method="lp", folds=0)
