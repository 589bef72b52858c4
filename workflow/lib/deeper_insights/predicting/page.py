"""One HTML page in which to review a prediction. It needs no network and stays small."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.formulas import FORMULA_START, NUMBER_OR_HANDLE
from deeper_insights.predicting import review
from deeper_insights.predicting.colours import NO_COLOUR
from deeper_insights.predicting.displays import Display, display_of
from deeper_insights.predicting.layout import Layout
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.summary import findings
from deeper_insights.predicting.web.assembly import assemble
from deeper_insights.predicting.web.packing import packed
from deeper_insights.predicting.words import typical_words

MAX_BYTES = 4_900_000  # under 5 MB, so that it passes as an attachment
MAX_NODES = 40_000  # about what fits, with short ids
# What a node and a character of its columns take, once packed. Only a first guess.
NODE_BYTES, CHARACTER_BYTES = 75, 0.55
LINE_CHARACTERS, MAX_LINES = 600, 100
WORDS_FROM_NODES = 5000
LANDMARKS, LANDMARK_NEIGHBOURS = 64, 2
HEADINGS = {
    "given": "Labelled",
    "predicted": "Predicted",
    "precision": "Right when predicted",
    "recall": "Share found",
}


def page(result: Result, layout: Layout, warnings: list[str], name: str, inputs: list[Any]) -> str:
    """Of a graph that does not fit, it holds the listed nodes, their neighbours and a sample.

    `name` is the output's, without its ending. Of the `inputs`, the folders are not shown.
    """
    display, lists = display_of(result), review.lists_of(result)
    nodes, groups = review.by_need(result, lists)[:MAX_NODES], display.groups
    totals = {key: len(listed) for key, listed in lists.items()} | {"given": len(result.target)}
    about = {
        "name": name,
        "total": result.data.graph.nodes,
        "totals": totals,
        "noun": display.noun,
        "plural": display.plural,
        "names": display.names,
        "firstList": {"title": display.first_list, "about": result.to_review[1]},
        "groups": [
            {"name": title, "colour": colour, "size": size}
            for title, colour, size in zip(
                groups.names, groups.colours, groups.sizes.tolist(), strict=True
            )
        ],
        "groupTable": _group_table(display, nodes[:WORDS_FROM_NODES]),
        "noColour": NO_COLOUR,
        "ignoresFeatures": result.data.graph.has_features and result.method.features == "unused",
        "corrections": [(str(node), str(label)) for node, label in result.corrections.items()],
        "formulaStart": FORMULA_START,
        "numberOrHandle": NUMBER_OR_HANDLE,
        **_identity(result),
    }
    facts = about | {
        "display": display,
        "result": result,
        "with_edges": layout.with_edges,
        "warnings": _lines(warnings, inputs),
        "details": _lines([*findings(result), *result.data.summary], inputs),
    }

    characters = sum(
        c.str.len().to_numpy() for _, c in review.cells_of(result.data.kept, nodes).items()
    )
    sizes = np.cumsum(np.full(len(nodes), NODE_BYTES) + CHARACTER_BYTES * characters)
    count = max(1, int(sizes.searchsorted(MAX_BYTES)))
    room = MAX_BYTES + len(packed(about["corrections"]))  # they must not crowd out the nodes
    while True:
        content = about | review.node_data(display, layout, lists, np.sort(nodes[:count]))
        text = assemble(display.scripts, **facts, shown=count, data=packed(content))
        if (size := len(text.encode())) <= room or count == 1:
            return text
        count = max(1, int(0.95 * count * room / size))


def _group_table(display: Display, nodes: np.ndarray) -> dict[str, Any]:
    """In the order of the legend."""
    groups, data, table = display.groups, display.result.data, display.result.class_table
    is_estimated = "precision" in table or "recall" in table
    table = table.rename(index=str).reindex(groups.names).dropna(axis=1, how="all")
    texts = review.cells_of(data.kept if data.texts is None else data.texts, nodes)
    words = typical_words(texts, groups.members[nodes])
    if any(words):
        table["Typical words"] = [", ".join(each) for each in words]
    rows = [] if table.empty else table.astype("str").fillna("").to_numpy().tolist()
    return {
        "headings": [display.noun.capitalize(), *table.rename(columns=HEADINGS)],
        "rows": rows,
        "isEstimated": is_estimated,
    }


def _identity(result: Result) -> dict[str, Any]:
    """By which a browser tells whether the decisions that it has stored belong to this graph.

    The landmarks are a MinHash sketch: the ids with the smallest hashes, each with
    its neighbours of the smallest hashes. Most stay when the graph grows. Another graph with the
    same ids has others.
    """
    ids, adjacency = list(map(str, result.data.nodes.tolist())), result.data.graph.adjacency
    hashes = pd.util.hash_array(np.array(ids, object), categorize=False)

    def landmark(node: int) -> str:
        near = np.sort(hashes[adjacency[[node]].indices])[:LANDMARK_NEIGHBOURS].tolist()
        cells = near or review.cells_of(result.data.kept, np.array([node])).iloc[0, :1].tolist()
        return _digest(repr((result.task.name, ids[node], cells)))

    return {
        "landmarks": list(map(landmark, hashes.argsort()[:LANDMARKS])),
        "fingerprint": _digest("\n".join(ids)),  # the key of version 1 of the stored decisions
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _lines(lines: list[str], inputs: list[Any]) -> list[str]:
    """Shortened, and with a file's name for its path: the sender's folders are private."""
    paths = {form: Path(p).name for p in inputs if p for form in _spellings(p) if "/" in form}

    def shown(line: str) -> str:
        for path in sorted(paths, key=len, reverse=True):
            line = line.replace(path, paths[path])
        return line if len(line) <= LINE_CHARACTERS else f"{line[:LINE_CHARACTERS]}…"

    more = [f"{len(lines) - MAX_LINES} more lines are in the summary."] if lines[MAX_LINES:] else []
    return [*map(shown, lines[:MAX_LINES]), *more]


def _spellings(path: Any) -> set[str]:
    return {str(path), str(Path(path)), str(Path(path).absolute())}
