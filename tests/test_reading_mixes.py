"""One graph in random mixes of forms: the same result, or a refusal in one line."""

import csv
import gzip
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

SEEDS, NODES = 40, 12
NAMES = {
    "edges": [
        ["source", "target", "weight"],
        ["From", "To", "Weight"],
        [":START_ID", ":END_ID", "weight:float"],
        ["protein1", "protein2", "combined_score"],
    ],
    "labels": [["node", "label"], ["Id", "Class"], ["gene:ID", ":LABEL"], ["gene", "class"]],
    "features": [["node", "f", "g", "h"], ["ID", "V1", "V2", "V3"], ["gene", "f1", "f2", "f3"]],
}
GRAPH_FILES = {"graphml": nx.write_graphml, "gexf": nx.write_gexf, "gml": nx.write_gml}
GRAPH_FILES |= {"net": nx.write_pajek, "txt": nx.write_edgelist}


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def clean_tables(rng):
    first = pick(rng, 0, 1, 99_995, None)
    ids = np.array([f"n{i}" if first is None else str(first + i) for i in range(NODES)])
    ends = np.array(nx.circulant_graph(NODES, [1, 3]).edges)
    edges = pd.DataFrame(ids[ends]).assign(weight=rng.integers(1, 9, len(ends)) / 4)
    labels = pd.DataFrame({0: ids, 1: [*"xyx", *[None] * (NODES - 4), "y"]})
    features = pd.DataFrame(rng.integers(1, 99, (NODES, 3)) / 8 + 1 / 16).set_index(ids)
    return {"edges": edges, "labels": labels, "features": features.reset_index()}


def as_floats(rng, ids):
    if not ids.str.isdecimal().all():
        return ids
    return pick(rng, ids, ids, ids + ".0", ids.replace("100000", "1e+05"))


def save_table(rng, role, table, folder):
    table = table.set_axis(pick(rng, *NAMES[role]), axis=1).sample(frac=1, random_state=rng)
    if role == "labels" and rng.random() < 0.5:
        table = table.dropna()
    for name in table.columns[: 2 if role == "edges" else 1]:
        table[name] = as_floats(rng, table[name])
    form = pick(rng, *["text"] * 6, "parquet", "xlsx", "frame", "graph")
    if form == "graph" and role == "edges":
        network, kind = nx.Graph(), pick(rng, *GRAPH_FILES)
        network.add_weighted_edges_from(
            table.replace(r"\.0$", "", regex=True).replace("1e+05", "100000").to_numpy()
        )
        GRAPH_FILES[kind](network, folder / f"edges.{kind}")
        return folder / f"edges.{kind}"

    index = pick(rng, "none", "none", "shuffled", "from 0", "from 1", "ids")
    if index.startswith("from"):
        table.index = pd.RangeIndex(len(table)) + int(index[-1])
    elif index == "ids" and role != "edges":
        table = table.set_index(table.columns[0]).rename_axis(pick(rng, None, table.columns[0]))
    has_index = index != "none"
    if form == "frame":
        return table
    if form in ("parquet", "xlsx"):
        getattr(table, "to_parquet" if form == "parquet" else "to_excel")(
            folder / f"{role}.{form}", index=None if has_index and form == "parquet" else has_index
        )
        return folder / f"{role}.{form}"
    return save_text(rng, table, has_index, folder / f"{role}.csv")


def save_text(rng, table, has_index, path):
    separator = pick(rng, ",", ",", ";", "\t", " ", "|")
    text = table.to_csv(
        sep=separator,
        decimal="," if separator == ";" and rng.random() < 0.5 else ".",
        index=has_index,
        index_label=pick(rng, None, False) if table.index.name is None else None,  # False is R's
        header=has_index or rng.random() < 0.7,
        quoting=pick(rng, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC),
    )
    text = pick(rng, "", "", "Export\n\n", "# made today, by me\n", "\ufeff") + text
    text += pick(rng, "", "", "\n\n", "# one, two\n", "% the end; really\n")
    content = re.sub("\n", pick(rng, "\n", "\r\n"), text).encode()
    path = pick(rng, path, path, path.with_suffix(".txt.gz"))
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def outcome(seed, folder):
    """None if the mix gives the clean result, and the message if it is refused."""
    rng = np.random.default_rng(seed)
    tables = clean_tables(rng)
    mixed = [save_table(rng, role, table, folder) for role, table in tables.items()]
    clean = [table.set_axis(NAMES[role][0], axis=1) for role, table in tables.items()]
    as_node_table = rng.random() < 0.5

    def read(edges, labels, features):
        described = [None, Options(), features] if as_node_table else [features, Options()]
        return read_dataset(edges, labels, *described)

    wanted = read(*clean)
    try:
        data = read(*mixed)
    except InputError as error:
        return str(error)
    assert list(data.nodes) == list(wanted.nodes), seed
    assert (list(data.classes), list(data.labels)) == (["x", "y"], list(wanted.labels)), seed
    for matrix in ("adjacency", "features"):
        got, expected = (getattr(each.graph, matrix).toarray() for each in (data, wanted))
        assert got == pytest.approx(expected, abs=1e-6), seed
    return None


@pytest.mark.slow
def test_a_mix_of_forms_gives_the_clean_result_or_one_line(tmp_path):
    refusals = list(filter(None, (outcome(seed, tmp_path) for seed in range(SEEDS))))
    assert not [message for message in refusals if "\n" in message]
    assert len(refusals) <= 0.02 * SEEDS, refusals
