"""Tables that we wrote, when they come back as labels or corrections. A prediction is no label."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading import files, ids
from deeper_insights.reading.labels import edits
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Labels, Origin
from deeper_insights.reading.tables import stray_rows
from deeper_insights.reading.tables.cells import as_names
from deeper_insights.reading.tables.sheet import Sheet
from deeper_insights.tasks.tags import SEPARATOR

SOURCES = {"given", "predicted", "new", "features_only", "unreachable", "added"}
# The columns that give away a kind of output. The first holds the answer.
TELLING = {"number": ["value", "low", "high"], "search": ["score", "rank"]}
FURTHER = {"class", "confidence", "source", "accepted", "previous", "changed"}
HEADER = re.compile(r"\ufeffnode,label|node.(label.(confidence|source|guess)|value.low|rank.score)")
ROUNDING = 0.05  # of a sum of probabilities, as a spreadsheet may have saved them


def options_for(path: Path, options: Options) -> Options:
    """What the user says of the form of their own files does not hold for one that we wrote."""
    if path.is_dir():
        return options
    with files.opened(files.existing(path)) as file:
        start = file.read(2**20).decode(errors="replace").replace('"', "")
    if not HEADER.match(start) or "\ufffd" in start[:-1]:
        return options
    return replace(options, encoding=Options.encoding, separator=None, decimal=None, header=None)


def columns(sheet: Sheet) -> list[int]:
    """Those that we wrote, the answer first. There are none in a table of the user's."""
    sources = {cell for i in sheet.named({"source"}) for cell in sheet.below(i)}
    has_sources = "predicted" in sources or (
        bool(sources) and sources <= SOURCES and sheet.named({"node"})
    )
    if not (has_sources or (sheet.named({"confidence"}) and len(_probabilities(sheet)) > 1)):
        return []
    answers = [i for name in [*_telling(sheet), "label", "class"] for i in sheet.named({name})]
    others = sheet.named(FURTHER) + _probabilities(sheet)
    return list(dict.fromkeys(answers + others)) if answers else []


def labels(sheet: Sheet, node: int, edges: Edges, origin: Origin, role: str) -> Labels:
    """The rows with source=given. Among corrections, also the predictions that were changed."""
    own, sources = columns(sheet), sheet.named({"source"})
    if not sources and role != "corrections":
        raise sheet.error("this is our output, and only its column 'source' tells the labels.")
    sheet.is_escaped = True
    rows = stray_rows.node_rows(sheet, node, edges, origin, own)
    source = ids.as_text(rows[sources[0]]).str.lower() if sources else pd.Series("", rows.index)
    named = _probabilities(sheet) or [i for name in _telling(sheet) for i in sheet.named({name})]
    figures = pd.DataFrame({i: parsed(rows[i], sheet.decimal(named)) for i in named}, rows.index)
    kind, is_given = _kind(sheet, figures), source.eq("given").to_numpy()
    answers, (is_edited, unknown) = _answers(sheet, kind, rows, node, figures, source)
    if kind == "search":
        origin.refuse(answers.isna() & is_given, "set its score to 1 for a hit, or 0 for a miss.")
    elif kind in ("class", "tags"):  # only a prediction that the user has marked has any doubt
        is_edited |= is_given & (figures % 1 > 0).any(axis=1).to_numpy()
    elif kind == "number":
        is_edited |= is_given & (figures.max(axis=1) > figures.min(axis=1)).to_numpy()

    counts = is_given | (is_edited & (role == "corrections"))
    if role == "corrections" and (unknown := unknown & ~counts).any():
        mend = "Write 'given' as the source of each row that you changed"
        if not is_edited.any():
            cause = "this is our output, and we cannot tell which of its predictions you changed."
            raise sheet.error(f"{cause} {mend}, or give just those rows as node and label.")
        nodes = f"{unknown.sum():,} prediction(s), such as that for '{rows[node][unknown].iloc[0]}'"
        origin.warn(f"{nodes}, may hide an edit, and do not count. {mend}.")
    if lost := (is_edited & ~counts).sum():
        origin.warn(f"its {lost:,} edited prediction(s) count only if it is given as corrections.")
    origin.how.append(f"our own output, without its {(~counts).sum():,} prediction(s)")
    repeated = is_given & ~is_edited
    return Labels(rows[node], answers.where(counts), origin, "", role, repeated=repeated, kind=kind)


def _answers(
    sheet: Sheet,
    kind: str | None,
    rows: pd.DataFrame,
    node: int,
    figures: pd.DataFrame,
    source: pd.Series,
) -> tuple[pd.Series, edits.Edits]:
    """Each row's answer as a label, and whether it is the user's."""
    answers, values = as_names(rows[columns(sheet)[0]]).astype(object), figures.to_numpy()
    seen, unknown = np.zeros(len(rows), dtype=bool), np.full(len(rows), kind is None)
    is_given = source.eq("given").to_numpy()
    if kind == "number":
        seen, unknown = edits.of_numbers(values[:, 0], values[:, 1], values[:, 2], is_given)
    if kind in TELLING:
        seen = seen | (is_word := answers.notna().to_numpy() & np.isnan(values[:, 0]))
    if kind == "search":
        answers = answers.where(
            is_word, figures.iloc[:, 0].map({1: sought(sheet.options), 0: "no"})
        )
        scored, unknown = edits.of_search(values[:, 0], values[:, 1], is_given)
        seen = seen | scored

    names = [sheet.top[i][2:] for i in figures]
    for cells in (as_names(rows[i]).astype(object) for i in sheet.named({"label", "class"})):
        if sheet.id_column is not None:  # a graph file shows the id of a node without a label
            cells = cells.mask(ids.as_text(cells) == ids.as_text(rows[node]))
        is_new = cells.notna().to_numpy() & (kind in TELLING)  # there the user added the column
        if kind == "class":
            is_new = edits.of_classes(cells, values, names)
        elif kind == "tags":
            is_new, unknown = edits.of_tags(cells, values, names, source.eq("new").to_numpy())
            cells = cells.fillna(SEPARATOR)
            answers = answers.fillna(SEPARATOR)
        answers, seen = answers.mask(is_new, cells), seen | is_new
    return answers, edits.Edits(seen, unknown)


def sought(options: Options) -> object:
    """The label of examples that come without one."""
    return "yes" if options.positive is None else options.positive


def _telling(sheet: Sheet) -> list[str]:
    found = (names for names in TELLING.values() if len(sheet.named(names)) == len(names))
    return [] if _probabilities(sheet) else next(found, [])


def _kind(sheet: Sheet, figures: pd.DataFrame) -> str | None:
    """The probabilities of classes sum to one. None if the user has deleted what would tell."""
    if not _probabilities(sheet):
        return next((kind for kind in TELLING if TELLING[kind] == _telling(sheet)), None)
    if not (abs(figures.sum(axis=1, min_count=1) - 1) > ROUNDING).any():
        return "class"
    return None if sheet.named({"confidence"}) else "tags"


def _probabilities(sheet: Sheet) -> list[int]:
    return [i for i, name in enumerate(sheet.top) if name[:2].lower() == "p_"]
