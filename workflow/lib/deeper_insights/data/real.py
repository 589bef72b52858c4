"""The real graphs, from their makers' files to the tables that a user would bring."""

from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.data.checksums import open_checked
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.graph import Graph
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

ENDS = ["source", "target"]


def cora_text(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    """A line for each paper. That of its class may be empty."""
    texts, citations, classes = open_checked(dataset, folder)
    nodes = pd.DataFrame({"text": _lines(texts)}).reset_index(names="id")
    nodes["label"] = pd.Series([line.strip() or None for line in _lines(classes)])
    return _read(pd.read_csv(citations, sep="\t", names=ENDS), nodes, directed=True)


def citeseer_m10(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    """Each line starts with a paper's id. Citations of papers without a title are left out."""
    titles, cited, classes = (
        dict(line.partition(" ")[::2] for line in _lines(file))
        for file in open_checked(dataset, folder)
    )
    pairs = [(a, b) for a, others in cited.items() for b in others.split() if b in titles]
    nodes = pd.DataFrame({"label": classes, "text": titles}).reset_index(names="id")
    return _read(pd.DataFrame(pairs, columns=ENDS), nodes, directed=True)


def telegram(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    adjacency, classes = open_checked(dataset, folder)
    links = sp.load_npz(adjacency).tocoo()
    edges = pd.DataFrame({"source": links.row, "target": links.col, "weight": links.data})
    nodes = pd.DataFrame({"label": np.load(classes)}).reset_index(names="id")
    return _read(edges, nodes, directed=True)


def walmart(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    return _read(*walmart_tables(folder))


def walmart_tables(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each basket becomes a node without a class, joined to its products, which count from 1."""
    baskets, numbers, names = map(_lines, open_checked("walmart", folder))
    pairs = [
        (f"basket {basket}", f"product {product}")
        for basket, line in enumerate(baskets)
        for product in line.split(",")
    ]
    edges = pd.DataFrame(pairs, columns=ENDS)
    classes = {f"product {i}": names[int(k) - 1] for i, k in enumerate(numbers, start=1)}
    nodes = pd.DataFrame({"id": [*classes, *edges["source"].unique()]})
    return edges, nodes.assign(label=nodes["id"].map(classes))


def twitch_en(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    """The class is whether a streamer uses mature language."""
    return _read(*twitch_tables(folder, "mature"))


def twitch_tables(folder: Path, label: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One of days, mature, views and partner is the label, and the others are features."""
    edges, streamers = map(pd.read_csv, open_checked("twitch_en", folder))
    nodes = streamers.drop(columns="id").rename(columns={"new_id": "id", label: "label"})
    return edges.set_axis(ENDS, axis=1), nodes


def _lines(file: IO[bytes]) -> list[str]:
    return [line.decode().rstrip("\r\n") for line in file]


def _read(edges: pd.DataFrame, nodes: pd.DataFrame, **options: Any) -> tuple[Graph, Truth]:
    data = read_dataset(edges, None, None, Options(target="class", **options), nodes)
    return data.graph, Truth.of(data.labels, list(data.classes), nodes=data.nodes)
