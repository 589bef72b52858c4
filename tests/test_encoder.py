"""The encoder of tables: what it leaves out, what it takes for a gap, and how it reads new rows."""

import json
import sys
import warnings
from importlib.machinery import ModuleSpec
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from deeper_insights import InputError, predict
from deeper_insights.features.columns import pretrained
from deeper_insights.features.columns.column import Column
from deeper_insights.features.columns.encoder import Table, TableEncoder
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import GraphReader, read_dataset

COUNT = 400
RNG = np.random.default_rng(0)
IDS = np.arange(COUNT)
TRUTH = RNG.choice(["cat", "dog", "eel"], COUNT)
GIVEN = RNG.permutation(COUNT) < 60
CHANCE = RNG.random(COUNT)
SIZES = RNG.integers(18, 80, COUNT)
EDGES = pd.DataFrame({"source": np.tile(IDS, 2), "target": np.r_[IDS + 1, IDS + 2] % COUNT})
NOTES = "it looks like a " + pd.Series(TRUTH)


def read(edges=EDGES, given=GIVEN, features=None, options=None, truth=TRUTH, **columns):
    nodes = pd.DataFrame({"id": IDS, "label": pd.Series(truth).where(given), "size": SIZES})
    return read_dataset(edges, None, features, Options(**options or {}), nodes.assign(**columns))


def used(data):
    return [block.name for block in data.graph.blocks]


def encoded(encoder, fit=False, numbers=None, **columns):
    count = len(next(iter(columns.values()))) if columns else numbers.shape[0]
    cells = [Column(name, pd.Series(values)) for name, values in columns.items()]
    table = Table(count, cells, np.arange(count), numbers, np.arange(count))
    return (encoder.fit_transform if fit else encoder.transform)(table).features.toarray()


@pytest.mark.parametrize(
    "cells",
    [
        NOTES.where(GIVEN),
        NOTES.where(GIVEN, "to do"),
        NOTES.where(GIVEN & (CHANCE < 0.2)),
        NOTES.where(np.where(GIVEN, CHANCE < 0.9, CHANCE < 0.05)),
        NOTES.where(np.where(GIVEN, CHANCE < 0.9, CHANCE < 0.05), "not seen"),
        pd.Series(TRUTH).where(GIVEN),
        pd.Series(np.where(CHANCE < 0.5, "siamese", "persian")).where(GIVEN & (TRUTH == "cat")),
        pd.Series(["01/02/2024", "02/01/2024"] * (COUNT // 2)).where(GIVEN),
        np.where(GIVEN, pd.factorize(TRUTH)[0], -1),
        GIVEN,
    ],
)
def test_a_column_that_came_with_the_labels_is_left_out_and_named(cells):
    data = read(extra=cells)
    assert used(data) == ["size"]
    assert any("'extra'" in line and "labelled nodes" in line for line in data.summary)


def test_such_a_column_stays_if_its_kind_is_declared():
    assert "extra" in used(read(extra=NOTES.where(GIVEN), options={"column_kinds": "extra:text"}))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_labels_among_plain_numbers_are_left_out(form):
    copies = pd.get_dummies(TRUTH).to_numpy(float) * GIVEN[:, None]
    words = np.random.default_rng(1).random((COUNT, 300)) < 0.01
    assert read(features=form(np.hstack([copies, words]))).graph.features.shape[1] == 1 + 300


def test_notes_stay_out_as_labels_are_added():
    nodes = pd.DataFrame({"id": IDS, "size": SIZES, "notes": NOTES.where(GIVEN)})
    reader = GraphReader(EDGES, None, Options(), nodes)
    rounds = [reader.dataset(pd.Series(TRUTH)[GIVEN | (more > CHANCE)]) for more in (0, 0.1, 0.5)]
    assert used(rounds[0]) == ["size"]
    assert rounds[0].graph is rounds[1].graph is rounds[2].graph


def test_notes_on_check_labels_and_blank_nodes_do_not_reach_the_output():
    is_checked = ~GIVEN & (CHANCE < 0.4)
    nodes = pd.DataFrame({"id": IDS, "size": SIZES, "notes": NOTES.where(GIVEN | is_checked)})
    nodes = pd.concat([nodes, pd.DataFrame({"id": [COUNT]})])
    labels = {"labels": pd.Series(TRUTH)[GIVEN], "check_labels": pd.Series(TRUTH)[is_checked]}
    with warnings.catch_warnings(action="ignore"):
        table = predict(EDGES, nodes=nodes, method="logistic", **labels)
    assert table.attrs["estimated_accuracy"] < 50  # nothing but the notes tells the class
    assert table["source"].iloc[-1] == "unreachable" and pd.isna(table["label"].iloc[-1])


def test_complete_and_sparse_columns_stay():
    rare = CHANCE < 0.04
    balanced = np.where(rare, CHANCE < 0.02, CHANCE > 0.98)
    assert used(read(kin=TRUTH, few=NOTES.where(CHANCE < 0.05))) == ["size", "kin", "few"]
    assert "flag" in used(read(given=balanced, truth=np.where(rare, "bad", "good"), flag=rare))


@pytest.mark.parametrize("share", [0.3, 0.95, 1])
@pytest.mark.parametrize("told_by", ["edges", "kind"])
def test_a_column_of_the_labelled_kind_stays(share, told_by):
    is_film = IDS % 12 == 0
    given = is_film & (share > CHANCE)
    columns = {"plot": NOTES.where(is_film), "notes": NOTES.where(given)}
    if told_by == "kind":
        data = read(given=given, kind=np.where(is_film, "film", "actor"), **columns)
    else:
        cast = pd.DataFrame({"source": IDS[~is_film] // 12 * 12, "target": IDS[~is_film]})
        data = read(cast, given, **columns)
    assert "plot" in used(data)
    assert share > 0.9 or "notes" not in used(data)


@pytest.mark.parametrize("share", [0.01, 0.3, 0.7])
@pytest.mark.parametrize("stand_in", [-9999, -999.9, -1, 999, 99999, -32768, [-9999, 8888], 1e30])
def test_a_stand_in_is_a_gap(stand_in, share):
    missing = np.quantile(CHANCE, share) > CHANCE
    filled = np.where(missing, np.resize(stand_in, COUNT), SIZES)
    wanted = encoded(TableEncoder(), True, age=np.where(missing, np.nan, SIZES))
    np.testing.assert_array_equal(encoded(TableEncoder(), True, age=filled), wanted)


@pytest.mark.parametrize(
    "values", [np.arange(-1, 6), np.arange(100), [9.0, 49, 99], [0, 1, 5, 20], np.arange(-9, 9)]
)
def test_true_values_are_no_stand_ins(values):
    x = encoded(TableEncoder(), True, value=np.tile(values, 5))
    assert x.shape[1] == 1 and (np.diff(x[: len(values), 0]) > 0).all()


def test_a_telling_column_with_stand_ins_gives_the_classes():
    folder = Path(__file__).parent / "inputs/defaults/placeholder_number"
    wanted = json.loads((folder / "case.json").read_text())["expect"]
    found = predict(folder / "edges.csv", nodes=folder / "nodes.csv").set_index("node")["label"]
    assert found[list(wanted)].to_dict() == wanted


def test_a_stand_in_among_plain_numbers_counts_as_the_mean():
    x = encoded(TableEncoder(), True, np.array([[20.0], [-9999], [30], [20], [30]]))
    assert x.ravel().tolist() == [-1, 0, 1, -1, 1]


def test_a_node_with_only_blank_cells_is_not_described():
    cells = {"size": [1.0, 2, None, None, None], "open": ["yes", "no", "no", None, None]}
    cells["about"] = ["a red fox", "a red hen", None, None, "unheard of"]
    columns = [Column(name, pd.Series(values)) for name, values in cells.items()]
    found = TableEncoder().fit_transform(Table(6, columns, np.arange(5)))
    assert found.described.tolist() == [True, True, True, False, False, False]


def test_numbers_as_spreadsheets_show_them():
    cells = pd.Series(["18,400", "-$5", "$-5", "(1,200.50)", "−3", "12%", "(x)"])
    np.testing.assert_array_equal(parsed(cells), [18400, -5, -5, -1200.5, -3, 12, np.nan])


@pytest.mark.parametrize("scaling", ["auto", "rows", "standard", "maxabs", "columns", "none"])
def test_any_rows_are_transformed_as_they_were_fitted(scaling):
    columns = {
        "size": np.where(CHANCE < 0.1, -9999, SIZES),
        "open": np.where(CHANCE < 0.5, "yes", None),
        "shut": CHANCE < 0.3,
        "kin": TRUTH,
        "day": [f"{1 + i % 28:02}/03/2024" for i in IDS],
        "about": [f"the {kin} of {size} pounds" for kin, size in zip(TRUTH, SIZES, strict=True)],
        "place": [[x, x * x] if x < 0.9 else None for x in CHANCE],
    }
    numbers, encoder = np.column_stack([SIZES, CHANCE, CHANCE < 0.05]), TableEncoder(scaling)
    whole = encoded(encoder, True, numbers, **columns)
    for rows in ([0], [CHANCE.argmax()], [CHANCE.argmin()], IDS[::7]):
        part = {name: pd.Series(columns[name]).iloc[rows] for name in reversed(columns)}
        np.testing.assert_allclose(encoded(encoder, False, numbers[rows], **part), whole[rows])


def test_text_is_tf_idf_and_unseen_words_and_values_are_passed_over():
    encoder, colours = TableEncoder(), ["red", "red", "blue", "blue"]
    encoded(encoder, True, about=["a fox", "a a hen", "a fox cub", "the hen"], colour=colours)
    weights = np.array([(1 + np.log(2)) * (1 + np.log(5 / 4)), 1 + np.log(5 / 3), 0])
    x = encoded(encoder, about=["A zebra, a fox", "yak"], colour=["Blue.", "mauve"])
    np.testing.assert_allclose(x, [[*weights / np.linalg.norm(weights), 1, 0], [0] * 5], rtol=1e-6)


def test_long_features_may_have_further_columns():
    rows = pd.DataFrame({"id": [0, 0, 1, 2], "gene": [*"pqpq"], "level": [1, 2, 3, 4]})
    edges, options = EDGES.head(2), Options(scaling="none")
    for table in (
        rows.assign(remark=["checked", None, None, "by eye"]),
        rows.set_axis(["id", "feature", "value"], axis=1).assign(batch=[7, 7, 8, 8]),
    ):
        data = read_dataset(edges, {0: "x", 2: "y"}, table, options)
        assert data.graph.features.toarray().tolist() == [[1, 2], [3, 0], [0, 4]]


class Counting:
    """A sentence encoder that reads 20 words, and counts those that are `cat` and `dog`."""

    max_seq_length, default_prompt_name = 20, None

    def __init__(self):
        self.prompts, self.calls = {"query": "ask ", "document": "read "}, []

    def load(self, name, device, revision):
        self.device = device
        return self

    def tokenizer(self, texts, **_):
        ends = [np.cumsum([0, *(len(word) + 1 for word in text.split())]) for text in texts]
        return {"offset_mapping": [list(pairwise(e)) for e in ends]}

    def encode(self, texts, prompt, **_):
        self.calls.append(prompt)
        words = [(prompt + text).split()[: self.max_seq_length] for text in texts]
        return np.array([[each.count("cat"), each.count("dog")] for each in words], "f")


def test_a_sentence_encoder_reads_whole_texts_once(tmp_path, monkeypatch):
    model, folder = Counting(), tmp_path / "model"
    library = SimpleNamespace(SentenceTransformer=model.load, __spec__=ModuleSpec("s", None))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.setattr(pretrained, "user_cache_path", lambda _: tmp_path)
    folder.mkdir()
    about = ["cat " * 30 + "dog " * 40, "a cat sat here", None, "a dog sat here"]
    for _ in range(2):
        encoder = TableEncoder(pretrained=str(folder), device="mps")
        vectors = encoded(encoder, True, about=about)[:, -2:]
        np.testing.assert_allclose(vectors, [[0.6, 0.8], [1, 0], [0, 0], [0, 1]])
    assert (model.calls, model.device) == (["read "], "mps")
    assert encoded(encoder, about=["dog"])[0, -2:].tolist() == [0, 1]

    (folder / "weights").write_text("retrained")
    with pytest.raises(InputError, match="not the one that the model was fitted with"):
        encoder.columns[-1].encoding.device = "cpu"
        encoded(encoder, about=["dog"])
    encoded(TableEncoder(pretrained=str(folder)), True, about=about)
    assert len(model.calls) == 3

    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match="pip install sentence-transformers"):
        encoded(TableEncoder(pretrained="small"), True, about=about)
    assert "is unused" in read(options={"encoder": "small"}).warnings[0]
