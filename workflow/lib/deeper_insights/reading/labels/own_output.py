"""Tables that we wrote, when they come back as labels or corrections. A prediction is no label."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading import files, ids, stray_rows
from deeper_insights.reading.cells import as_names
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Labels, Origin
from deeper_insights.reading.sheet import Sheet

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
    rows = stray_rows.dropped_from_nodes(sheet.read([node], own), sheet, node, edges, origin)
    is_given = ids.as_text(rows[sources[0]]).str.lower().eq("given") if sources else False
    is_given = pd.Series(is_given, rows.index)
    named = _probabilities(sheet) or sheet.named(set(_telling(sheet)) - {"rank"})
    figures = pd.DataFrame({i: parsed(rows[i], sheet.decimal(named)) for i in named}, rows.index)
    kind, answers = _kind(sheet, figures), as_names(rows[own[0]]).astype(object)
    if kind == "search":
        answers = pd.Series(sought(sheet.options), rows.index, object)
        answers = answers.where(figures.iloc[:, 0] > 0.5, "no")

    # A given row has no doubt in its figures, unless it is a prediction that the user has marked.
    has_doubt = figures.max(axis=1) > figures.min(axis=1) if kind == "number" else figures % 1 > 0
    is_edited = is_given & pd.DataFrame(has_doubt).any(axis=1)
    for cells in (as_names(rows[i]) for i in sheet.named({"label", "class"})):
        is_filled = cells.notna()
        if sheet.id_column is not None:  # a graph file shows the id of a node without a label
            is_filled &= ids.as_text(cells) != ids.as_text(rows[node])
        is_new = ~_are_likeliest(cells, figures, sheet) if kind == "class" else kind in TELLING
        answers, is_edited = answers.mask(is_filled & is_new, cells), is_edited | is_filled & is_new

    if role == "corrections" and not (kind == "class" or is_edited.any() or is_given.all()):
        raise sheet.error(
            "this is our output, and we cannot tell which of its predictions you changed. Write "
            "'given' as their source, or give just those rows, with the columns node and label."
        )
    counts = is_given | (is_edited & (role == "corrections"))
    if lost := (is_edited & ~counts).sum():
        origin.warn(f"its {lost:,} edited prediction(s) count only if it is given as corrections.")
    origin.how.append(f"our own output, without its {(~counts).sum():,} prediction(s)")
    repeated = (is_given & ~is_edited).to_numpy()
    return Labels(rows[node], answers.where(counts), origin, "", role, repeated=repeated, kind=kind)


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


def _are_likeliest(cells: pd.Series, probabilities: pd.DataFrame, sheet: Sheet) -> np.ndarray:
    classes = ids.folded(sheet.top[i][2:] for i in probabilities)
    codes, distinct = cells.factorize()
    is_named = np.array([classes == name for name in (*ids.folded(distinct), None)])
    values = probabilities.to_numpy()
    return (is_named[codes] & (values == values.max(axis=1, keepdims=True))).any(axis=1)
