"""Which columns of a table with a row per node hold the ids, the labels and the features."""

import re
from dataclasses import dataclass, field

from deeper_insights.features.columns.column import MOSTLY, is_gap
from deeper_insights.reading import files
from deeper_insights.reading.labels import own_output
from deeper_insights.reading.nodes.id_column import lacks_ids, node_column
from deeper_insights.reading.options import KINDS, ROLES, hint
from deeper_insights.reading.parts import Edges
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import (
    are_booleans,
    are_flags,
    are_numbers,
    are_words,
    bare_name,
    has_fractions,
)
from deeper_insights.reading.tables.sheet import Sheet

MOST_CLASSES_LABELLED_ONCE = 500


@dataclass
class NodeColumns:
    node: int | None  # without one, a row's position is its node
    labels: list[int] = field(default_factory=list)  # one, or one for each class or tag
    features: list[int] = field(default_factory=list)
    masks: list[int] = field(default_factory=list)  # of training and test nodes
    kinds: dict[int, str] = field(default_factory=dict)  # as the user declared them
    left_out: dict[int, str] = field(default_factory=dict)  # and why

    def leave_out(self, columns: list[int], reason: str) -> None:
        self.left_out |= dict.fromkeys(columns, reason)
        self.features = [i for i in self.features if i not in self.left_out]


def of_labels(sheet: Sheet, edges: Edges, items: list[str]) -> NodeColumns:
    """`items` are what the user gave as `label_columns`."""
    if files.suffix(sheet.source) == ".content":
        return _of_linqs(sheet)
    if sheet.width == 1:
        return NodeColumns(None, [0])
    node, chosen = _chosen_labels(sheet, items)
    found = NodeColumns(node_column(sheet, edges) if node is None else node, masks=_masks(sheet))
    others = [i for i in range(sheet.width) if i != found.node]
    unused = {*sheet.named({"", ":ignore", *names.REMARK}), *found.masks, *captions(sheet, edges)}
    rest = [i for i in others if i not in unused] or others
    found.labels = chosen or _label_columns(sheet, found.node, edges) or rest
    if further := _further_tags(sheet, found.labels[0]):
        found.labels = further
    elif len(found.labels) > 1 and not chosen:
        if not (sheet.has_header and all(are_booleans(sheet.column(i)) for i in found.labels)):
            raise sheet.unclear("label_columns")
        if found.node == 0 and are_flags(sheet.column(0)):
            found.node, found.labels = None, [0, *found.labels]
    return found


def of_features(sheet: Sheet, edges: Edges, labels_lack_ids: bool) -> NodeColumns:
    if files.suffix(sheet.source) == ".content":
        return _of_linqs(sheet)
    chosen = sheet.chosen("feature_columns", sheet.options.listed("feature_columns"))
    if chosen or not lacks_ids(sheet, edges, labels_lack_ids):
        return _with_features(sheet, chosen[0] if chosen else node_column(sheet, edges), chosen, {})
    return _with_features(sheet, None, [], {})


def of_nodes(sheet: Sheet, edges: Edges, labels: list[str], features: list[str]) -> NodeColumns:
    """`labels` and `features` are what the user gave as `label_columns` and `feature_columns`."""
    kinds, chosen = declared_kinds(sheet), sheet.chosen("feature_columns", features)
    node = declared_node(sheet, labels)
    node = node_column(sheet, edges) if node is None else node
    found = _with_features(sheet, node, chosen, kinds)
    found.labels = _chosen_labels(sheet, labels)[1] or [i for i in kinds if kinds[i] == "label"]
    if not found.labels:
        named = [i for i in _label_columns(sheet, found.node, edges) if i not in kinds]
        is_clear = len(named) == 1 or all(names.INDICATOR.match(sheet.top[i]) for i in named)
        found.labels = named if is_clear else []
    if sheet.has_header and sheet.width > len(sheet.top):
        lines = sheet.sample.rows
        line = next(line for line, row in lines.items() if len(row) > len(sheet.top))
        if line != list(lines)[1] or sheet.width > len(sheet.top) + 1:
            raise sheet.origin.error(line, "this row has more cells than the header. Check quotes.")
    return found


def declared_kinds(sheet: Sheet) -> dict[int, str]:
    declared = sheet.options.declared_kinds()
    return dict(zip(sheet.chosen("column_kinds", list(declared)), declared.values(), strict=True))


def declared_node(sheet: Sheet, labels: list[str]) -> int | None:
    """The ids of a node table, if its format or an option says where they are."""
    candidates = [
        sheet.id_column,
        *(i for i, kind in declared_kinds(sheet).items() if kind == "id"),
        _chosen_labels(sheet, labels)[0],
        *(i for item in sheet.options.listed("feature_columns")[:1] for i in sheet.matches(item)),
    ]
    return next((i for i in candidates if i is not None), None)


def coordinates(sheet: Sheet) -> list[int]:
    """A `y` beside an `x` is no label."""
    has_x = any(are_numbers(sheet.column(i)) for i in sheet.named({"x"}))
    return sheet.named({"y"}) if has_x else []


def captions(sheet: Sheet, edges: Edges) -> list[int]:
    """Gephi's `Label` is a name to display: nearly every node has one, and it is its own."""
    enough = max(3, min(len(edges.nodes), MOST_CLASSES_LABELLED_ONCE))

    def holds_captions(column: int) -> bool:
        cells = sheet.column(column)
        distinct = {cell for cell in cells if not is_gap(cell)}
        are_names = are_words(cells) or (column > 0 and cells == sheet.column(0))
        return len(cells) >= enough and len(distinct) > MOSTLY * len(cells) and are_names

    is_alone = sheet.role == "labels" and sheet.width - len(sheet.named({""})) <= 2
    if is_alone or sheet.options.target == "tags":
        return []
    return [i for i in sheet.named(names.LABEL) if holds_captions(i)]


def _chosen_labels(sheet: Sheet, items: list[str]) -> tuple[int | None, list[int]]:
    """Of several columns the first holds the ids, unless its cells are 0 and 1."""
    chosen = sheet.chosen("label_columns", items)
    if len(chosen) > 1 and not are_flags(sheet.column(chosen[0])):
        return chosen[0], chosen[1:]
    return None, chosen


def _label_columns(sheet: Sheet, node: int | None, edges: Edges) -> list[int]:
    """The columns that their names give away as labels. Several may mean that it is unclear."""
    if own := own_output.columns(sheet):
        return own[:1]
    shown = captions(sheet, edges)
    spared = {node, *shown, *coordinates(sheet), *_programs_own(sheet)}
    named = [i for i in sheet.named(names.LABEL) if i not in spared]
    if len(named) > 1:
        named = [i for i in named if _could_be_classes(sheet.column(i))] or named
    others = [i for i in range(len(sheet.top)) if i not in spared and sheet.has_header]
    indicators = [i for i in others if names.INDICATOR.match(sheet.top[i])]
    targets = names.OF_TARGET if sheet.role == "labels" else [sheet.options.target]
    by_target = sheet.named(name for kind in targets for name in names.OF_TARGET.get(kind, ()))
    # Where a caption has taken the name, the labels are the one column that is mostly blank.
    sparse = [i for i in others if shown and _is_mostly_blank(sheet.column(i))]
    for found in (
        *([i for i in named if i in sheet.named(group)] for group in names.LABEL_BY_SURENESS),
        *([] if named else [by_target, sparse]),
    ):
        if len(found) == 1:
            return found
    are_several = len(indicators) > 1 and all(are_booleans(sheet.column(i)) for i in indicators)
    return named or (indicators if are_several and sheet.options.target else [])


def _is_mostly_blank(cells: list[str]) -> bool:
    return len(cells) / 2 <= sum(map(is_gap, cells)) < len(cells)


def _could_be_classes(cells: list[str]) -> bool:
    """Not if all are alike, as Neo4j's `:LABEL` often is, and not if they are measurements."""
    is_whole_file = len(cells) < MOST_CLASSES_LABELLED_ONCE
    return not has_fractions(cells) and (len(set(cells)) > 1 or not (any(cells) or is_whole_file))


def _further_tags(sheet: Sheet, label: int) -> list[int]:
    """Tags that are separated as the cells are make some rows longer."""
    rows = sheet.sample.rows
    usual = len(sheet.top) if sheet.has_header else max(2, min(map(len, rows.values())))
    extra = {line: row[usual] for line, row in rows.items() if len(row) > usual == label + 1}
    if extra and (sheet.options.target == "tags" or {*extra.values()} & {*sheet.column(label)}):
        return list(range(label, sheet.width))
    if extra and sheet.has_header:
        mend = f"Put a label with a comma in quotes. For tags, give {hint('target', 'tags')}."
        raise sheet.origin.error(min(extra), f"further cells follow the label. {mend}")
    return []


def _masks(sheet: Sheet) -> list[int]:
    """DGL's `train_mask` and its like, or one column that says `train` and `test`."""
    masks = sheet.named(filter(names.MASK.fullmatch, sheet.sample.positions))
    masks = [i for i in masks if are_booleans(sheet.column(i))]
    if len(masks) > 1 or any("mask" in bare_name(sheet.top[i]) for i in masks):
        return masks
    parts = re.compile(f"{names.TRAINING}|{names.HELD_OUT}", re.IGNORECASE)
    return [i for i in sheet.named(names.SPLIT) if any(map(parts.fullmatch, sheet.below(i)))]


def _with_features(
    sheet: Sheet, node: int | None, chosen: list[int], kinds: dict[int, str]
) -> NodeColumns:
    """Every column that may be a feature. What the user has chosen or declared always may."""
    chosen = [i for i in dict.fromkeys(chosen) if i != node]
    spare = {node, *sheet.named({""})}
    others = chosen or [i for i in range(sheet.width) if i not in spare]
    if node is not None and kinds.get(node) in KINDS:
        others = [node, *others]
    found = NodeColumns(node, [], others, [i for i in _masks(sheet) if i not in kinds], kinds)
    reasons = {
        "left out, as it tells training from test nodes": found.masks,
        "left out, as its name says": sheet.named({":ignore"}),
        "left out, as it serves the program that wrote it": _programs_own(sheet),
        "left out, as it is our own output": own_output.columns(sheet),
    }
    for reason, columns in reasons.items():
        found.leave_out([i for i in columns if i not in (node, *kinds, *chosen)], reason)
    found.leave_out([i for i, kind in kinds.items() if kind in ROLES and i != node], "left out")
    return found


def _programs_own(sheet: Sheet) -> list[int]:
    own = [
        f"{telling} {further}".split()
        for telling, further in names.PROGRAMS_OWN
        if all(sheet.named({name}) for name in telling.split())
    ]
    if sheet.id_column is not None:  # igraph keeps the file's former ids
        own.append(["id"])
    return sheet.named(name for group in own for name in group)


def _of_linqs(sheet: Sheet) -> NodeColumns:
    """A LINQS `.content` file has an id, the features and the class on each line."""
    return NodeColumns(0, [sheet.width - 1], list(range(1, sheet.width - 1)))
