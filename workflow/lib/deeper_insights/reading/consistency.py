"""Refuse edges, labels and features that are unsound, or that do not fit each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import ids
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.nodes.feature_matrix import FeatureMatrix
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Labels, Origin, Placed, marked
from deeper_insights.reading.tables import headers


class Missing(NamedTuple):
    """Nodes that one input has, from `line` on, and another lacks."""

    what: str
    nodes: np.ndarray
    origin: Origin
    line: object
    lacking: str
    present: np.ndarray
    mostly_fit: bool


def check_rows(graphs: list[Edges], parts: list[Labels | Features]) -> None:
    for edges in graphs:
        weight = np.ones(0) if edges.weight is None else edges.weight
        if not (fit := (weight >= 0) & (weight < np.inf)).all():
            cause = f"the weight {weight[fit.argmin()]:g} is negative or not finite."
            raise edges.origin.error(edges.line(fit.argmin()), cause)
    if graphs and not any(edges.ends.size for edges in graphs):
        raise InputError(f"{graphs[0].origin.name} has no edges.")
    for part in parts:
        part.origin.refuse(part.nodes.isna(), "the node is blank.")


def check_once(features: list[Placed]) -> None:
    for part, rows in features:
        again = pd.Series(rows, part.nodes.index).duplicated()
        mend = f" For node,feature,value rows give {hint('feature_layout', 'long')}."
        if again.any():
            cause = f"node '{part.nodes[again.idxmax()]}' has a second row."
            raise part.origin.error(again.idxmax(), cause + ("" if part.matrix is None else mend))


def check_across(
    graphs: list[tuple[Edges, np.ndarray]],
    features: list[Placed],
    encoded: FeatureMatrix,
    labels: LabelTable,
    nodes: pd.Index,
    options: Options,
) -> list[str]:
    """Refuse nodes that another input lacks, or else say how many were accepted."""
    used = [placed for placed in features if encoded.uses(placed[0])]
    origins = _origins(graphs, features) + [part.origin for part in labels.parts]
    accepted = []
    for missing in (
        *_without_features(graphs, used, len(nodes)),
        *_unknown(graphs, features, labels),
    ):
        absent, present = nodes[missing.nodes], nodes[missing.present]
        problem = f"{len(absent):,} {missing.what}(s) missing from {missing.lacking}: "
        problem += f"{ids.quoted(absent)}."
        if not options.accept_missing:
            mend = _advice(missing, absent, present, origins)
            examples = f"The ids there are like {ids.quoted(present[:3])}."
            raise missing.origin.error(missing.line, f"{problem} {mend} {examples}")
        accepted.append(f"Accepted: {problem}")
    return accepted


def _without_features(
    graphs: list[tuple[Edges, np.ndarray]], features: list[Placed], count: int
) -> Iterator[Missing]:
    """A table may describe just the sources or just the targets: one of two kinds of nodes."""
    for part, rows in features:
        for edges, linked in graphs:
            present = marked(count, rows)[linked]
            absent = ~present[edges.ends]
            absent[absent.all(axis=1)] = absent.all()
            if absent.any():
                nodes = pd.unique(linked[edges.ends.T[absent.T]])
                line = edges.line(absent.any(axis=0).argmax())
                fits = 2 * present.sum() >= min(len(rows), len(linked))
                yield Missing("edge end", nodes, edges.origin, line, part.origin.name, rows, fits)


def _unknown(
    graphs: list[tuple[Edges, np.ndarray]], features: list[Placed], labels: LabelTable
) -> Iterator[Missing]:
    known = marked(len(labels.nodes), *(rows for _, rows in (*graphs, *features)))
    where = " and ".join(dict.fromkeys(origin.name for origin in _origins(graphs, features)))
    for number, part in enumerate(labels.parts):
        rows = labels.rows[labels.rows["part"] == number]
        if len(strays := rows[~known[rows["node"].to_numpy(int)]]):
            place = part.origin, strays["line"].iloc[0], where, np.flatnonzero(known)
            yield Missing(
                "labelled node", strays["node"].unique(), *place, 2 * len(strays) <= len(rows)
            )


def _origins(graphs: list[tuple[Edges, np.ndarray]], features: list[Placed]) -> list[Origin]:
    return [edges.origin for edges, _ in graphs] + [part.origin for part, _ in features]


def _advice(missing: Missing, absent: pd.Index, present: pd.Index, origins: list[Origin]) -> str:
    """Accepting is advised only where it gives the right graph: for a few true strays."""
    origin = missing.origin
    if ids.folded(absent).str.lstrip("0").isin(ids.folded(present).str.lstrip("0")).any():
        return "Some are there in another case, spacing or spelling. Write each id in one way."
    is_first = missing.line == 1 or f"from {origin.unit} {missing.line}" in origin.how
    if "no header" in origin.how and is_first and len(absent) <= 2:
        return f"{headers.if_header(origin, origins)} If it is not, give --accept-missing."
    if missing.mostly_fit:
        return f"If they are nodes all the same, give {hint('accept_missing')}."
    option = hint("label_columns" if missing.what == "labelled node" else "feature_columns")
    return f"Most ids do not match. If the right ones are in another column, give {option}."
