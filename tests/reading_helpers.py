"""Small inputs as text, and what was read from them in a form that is easy to compare."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import GraphReader

INPUTS = Path(__file__).parent / "inputs"
RING = "source,target\na,b\nb,c\nc,d\nd,a\n"
ENDS = "node,label\na,x\nc,y\n"


def reader_in(folder):
    """A function that reads its inputs. Text with a line break is saved as a file first."""

    def saved(name, source):
        if isinstance(source, list) and all(isinstance(s, str) and "\n" in s for s in source):
            return [saved(f"{name}{i}", each) for i, each in enumerate(source)]
        if not (isinstance(source, str) and "\n" in source):
            return source
        (folder / f"{name}.csv").write_text(source, "utf-8")
        return folder / f"{name}.csv"

    def read(edges=RING, labels=ENDS, features=None, nodes=None, *, fixes=None, check=None, **more):
        described = saved("features", features), Options(**more), saved("nodes", nodes)
        reader = GraphReader(saved("edges", edges), *described)
        return reader.dataset(saved("labels", labels), saved("fixes", fixes), saved("check", check))

    return read


def read_case(folder):
    """The arguments of a folder's `case.json`, and what they give."""
    case, values = json.loads((folder / "case.json").read_text()), {}
    for flag, value in zip(case["args"][::2], case["args"][1::2], strict=True):
        values.setdefault(flag[2:], []).append(value)
    edges, labels, [features], [nodes] = (
        [name and folder / name for name in values.get(role, [None])]
        for role in ("edges", "labels", "features", "nodes")
    )
    reader = GraphReader(edges, features, Options(label_columns=values.get("label-columns")), nodes)
    return case, reader.dataset(labels if labels[0] else None)


def links(data):
    rows, columns = data.graph.adjacency.nonzero()
    return {f"{data.nodes[i]}-{data.nodes[j]}" for i, j in zip(rows, columns, strict=True) if i < j}


def given(data, target=None):
    """Each labelled node's class, number, tags joined by `;`, or whether it is an example."""
    target = data.target if target is None else target
    values = target.values.tolist()
    if target.task.name == "class":
        values = data.check_names[values]
    elif target.task.name == "tags":
        values = [";".join(map(str, target.task.names[row])) for row in target.values]
    return dict(zip(data.nodes[target.rows], values, strict=True))


def spread(data, nodes):
    """The classes that these nodes get if labels spread along edges and shared features."""
    x = data.graph.features.toarray()
    weights = data.graph.adjacency.toarray() + np.maximum(x @ x.T, 0) / 1000
    steps = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    steps[data.target.rows], start = 0, np.zeros((len(x), len(data.target.task.names)))
    start[data.target.rows] = data.target.outputs
    reached = np.linalg.solve(np.eye(len(x)) - 0.99 * steps, start)
    classes = data.target.task.names[(reached / reached.sum(axis=0)).argmax(axis=1)]
    return pd.Series(classes, data.nodes)[list(nodes)].to_dict()


def advised(message):
    """The options of a message's first advice."""
    advice = re.search(r"[Gg]ive (--.*?) \(config key", str(message))[1]
    pairs = re.findall(r"--([a-z-]+)[ =]?([^ -][^ ]*|-\d+)?", advice)
    return {flag.replace("-", "_"): value or True for flag, value in pairs}
