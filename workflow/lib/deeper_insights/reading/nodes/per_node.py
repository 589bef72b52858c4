"""The inputs with a row per node, taken together: which give labels, and which features."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import is_gap
from deeper_insights.reading import files, ids
from deeper_insights.reading.formats import arrays
from deeper_insights.reading.labels import marks, own_output, written
from deeper_insights.reading.nodes import features, roles
from deeper_insights.reading.nodes.roles import NodeColumns
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Kept, Labels
from deeper_insights.reading.tables import names, stray_rows
from deeper_insights.reading.tables.cells import NUMBER, as_names, bare_name
from deeper_insights.reading.tables.sheet import Sheet

NO_FEATURE = "labels, and no feature"
AGREEING = 0.75  # of the given labels: a column that has so many is an earlier version of them


@dataclass
class PerNode:
    """Each input is a sheet or an array. The graph's own labels count only in want of others."""

    edges: Edges
    options: Options
    labels: list[Any]
    further: dict[str, list[Any]]  # corrections and check labels
    features: Any = None
    table: Sheet | None = None
    own_table: Sheet | None = None
    own_labels: Any = None
    feature_columns: list[str] = field(default_factory=list)  # of the table
    roles: dict[Sheet, NodeColumns] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.table is None and self._features_are_a_node_table():
            self.features, self.table = None, self.features
        if self.options.column_kinds and self.table is None and self.own_table is None:
            raise InputError(f"{hint('column_kinds')} needs a node table: give --nodes.")

    def read_labels(self) -> list[Labels]:
        """Also gives every sheet's columns its roles, so that no label becomes a feature."""
        obeying = self._obeying()
        items = {sheet: self.options.listed("label_columns") for sheet in obeying}
        found = [self._labels(source, items) for source in self.labels]
        given = dict(self.roles)
        for sheet in dict.fromkeys(sheets(self.table, None if found else self.own_table)):
            chosen = self.feature_columns if sheet is self.table else []
            columns = roles.of_nodes(sheet, self.edges, items.get(sheet, []), chosen)
            self.roles[sheet] = columns
            if sheet is self.table or not found:
                found = self._with_labels_of(sheet, columns, found, given, sheet in obeying)
        if not found and self.own_labels is not None:
            found = [self._labels(self.own_labels, {})]
        found += [
            self._further(each, role) for role, sources in self.further.items() for each in sources
        ]
        if isinstance(self.features, Sheet):
            lack_ids = any(columns.node is None for columns in self.roles.values())
            self.roles[self.features] = roles.of_features(self.features, self.edges, lack_ids)
        for sheet in sheets(self.table, self.features):
            self._leave_out_labels(sheet, found, given)
        return found

    def feature_roles(self) -> list[Any]:
        """All that the features depend on, once the labels are read."""
        described = sheets(self.table, self.features)
        return [(s.origin.name, self.roles[s].node, self.roles[s].features) for s in described]

    def read_features(self) -> list[Features]:
        table, plain = self.table, self.features
        found = [features.from_node_table(table, self.roles[table], self.edges)] if table else []
        if isinstance(plain, Sheet):
            found.append(features.from_numbers(plain, self.roles[plain], self.edges))
        elif plain is not None:
            found.append(features.from_array(plain, self.edges))
        return found

    def read_kept(self) -> list[Kept]:
        """The columns that `keep_columns` names, each from the first table that has it."""
        items, kept, seen = self.options.listed("keep_columns"), [], set[str]()
        wanted = [item for item in items if item != "all"]
        for sheet in sheets(self.table, self.features, *self.labels, self.own_table):
            columns = self.roles.get(sheet, NodeColumns(sheet.id_column))
            if not items or (node := columns.node) is None:
                continue
            chosen = [i for item in wanted for i in sheet.matches(item)]
            wanted = [item for item in wanted if not sheet.matches(item)]
            if "all" in items:
                spared = {node, *columns.labels, *sheet.named({""})}
                chosen = [i for i in range(sheet.width) if i not in spared]
            chosen = [i for i in dict.fromkeys(chosen) if sheet.name(i) not in seen]
            seen.update(map(sheet.name, chosen))
            kept += [self._columns(sheet, node, chosen)] if chosen else []
        if wanted:
            raise InputError(f"{hint('keep_columns')}: no table of nodes has {ids.quoted(wanted)}.")
        return kept

    def read_linking(self) -> list[Kept]:
        """The columns that `link_by` names."""
        if not (items := self.options.listed("link_by")):
            return []
        if (sheet := self.table) is None or (node := self.roles[sheet].node) is None:
            raise InputError(f"{hint('link_by')} needs a node table: give --nodes.")
        chosen = list(dict.fromkeys(sheet.chosen("link_by", items)))
        if any(self.roles[sheet].left_out.get(i) == NO_FEATURE for i in chosen):
            raise InputError(f"{hint('link_by')} names the labels, which would give them away.")
        return [self._columns(sheet, node, chosen)]

    def no_labels(self) -> InputError:
        """Names the table's emptiest column, which is the likeliest."""
        if (sheet := self.table) is None:
            return InputError("No labels were given, and the graph brings none.")
        others = [i for i in self.roles[sheet].features if any(sheet.column(i))]
        emptiest = max(others, key=lambda i: sum(map(is_gap, sheet.column(i))), default=None)
        if emptiest is None:
            read = f"{sheet.origin.name} ({', '.join(sheet.origin.how)})"
            return InputError(f"No labels were given, and {read} has none.")
        example = hint("label_columns", sheet.name(emptiest))
        choices = ids.quoted([*map(sheet.name, others)], 20)
        return InputError(
            f"{sheet.origin.name}: cannot tell which of {choices} holds the labels. "
            f"Name it, as in {example}, or give a file of labels."
        )

    def _columns(self, sheet: Sheet, node: int, chosen: list[int]) -> Kept:
        rows = stray_rows.node_rows(sheet, node, self.edges, origin := sheet.described(()), chosen)
        rows = rows.dropna(subset=node)
        return Kept(rows[node], rows[chosen].rename(columns=sheet.name), origin)

    def _labels(self, source: Any, items: dict[Sheet, list[str]], role: str = "labels") -> Labels:
        if not isinstance(source, Sheet):
            return written.from_array(source, self.edges, self.options, role)
        columns = roles.of_labels(source, self.edges, items.get(source, []))
        self.roles |= {source: columns} if role == "labels" else {}
        return written.from_sheet(source, columns, self.edges, role)

    def _further(self, source: Any, role: str) -> Labels:
        """Text names a column of the node table. A table has `label_columns` only if they fit."""
        if isinstance(source, str) and (sheet := self.table) is not None:
            columns = NodeColumns(self.roles[sheet].node, sheet.matches(source))
            self.roles[sheet].leave_out(columns.labels, NO_FEATURE)
            return written.from_sheet(sheet, columns, self.edges, role)
        source = source if isinstance(source, Sheet | arrays.Stored) else self.own_table
        items = self.options.listed("label_columns")
        fitting = [s for s in sheets(source) if all(map(s.matches, items)) and not _is_plain(s)]
        return self._labels(source, dict.fromkeys(fitting, items), role)

    def _with_labels_of(
        self,
        sheet: Sheet,
        columns: NodeColumns,
        found: list[Labels],
        given: dict[Sheet, NodeColumns],
        is_chosen: bool,
    ) -> list[Labels]:
        """A node table's labels join those `found`, unless it has one for every node."""
        if not columns.labels or set(columns.labels) <= set(_same_file(sheet, given)):
            return found
        own = written.from_sheet(sheet, columns, self.edges, "labels")
        cells = own.labels if not columns.masks else sheet.read(text=columns.labels).iloc[:, 0]
        share = marks.share_filled(cells, self.options)
        is_sure = is_chosen or columns.labels[0] in (*columns.kinds, *sheet.named(names.ONLY_LABEL))
        if found and share >= 0.5 and not is_sure:  # a feature with a name such as `category`
            return found
        columns.leave_out(columns.labels, NO_FEATURE)
        joins = share < 1 and sheet is not self.own_table
        return [own, *found] if joins or not found else found

    def _leave_out_labels(
        self, sheet: Sheet, found: list[Labels], given: dict[Sheet, NodeColumns]
    ) -> None:
        """Columns that are the labels, or an earlier version of them."""
        columns = self.roles[sheet]
        columns.leave_out(_same_file(sheet, given), NO_FEATURE)
        used = {bare_name(other.name(i)) for other, r in given.items() for i in r.labels}
        used |= {bare_name(part.name) for part in found if part.name}
        named = set(sheet.named(used | names.ONLY_LABEL)) - set(roles.coordinates(sheet))
        for i in [i for i in columns.features if i in named]:
            is_wanted = i in columns.kinds or self.options.feature_columns or self.feature_columns
            if i in sheet.named(used | names.ALWAYS_LABEL) and not is_wanted:
                is_copy = not (sheet is self.table and i in roles.captions(sheet, self.edges))
            else:
                is_copy = columns.node is not None and _agree(sheet, columns.node, i, found)
            if is_copy:
                columns.leave_out([i], NO_FEATURE)

    def _obeying(self) -> list[Sheet]:
        """The sheets that `label_columns` is meant for.

        Names go to those that have them, and numbers to the first without a `node` and a `label`.
        """
        items = self.options.listed("label_columns")
        among = sheets(*self.labels, self.table, self.own_table)
        if all(map(str.isdecimal, items)):
            found = [sheet for sheet in among if not _is_plain(sheet)][:1]
        else:
            found = [sheet for sheet in among if all(map(sheet.matches, items))]
        return (found or among[:1]) if items else []

    def _features_are_a_node_table(self) -> bool:
        """So they are if they are a graph's attributes, or the labels' file with text or gaps."""
        sheet = self.features
        if not isinstance(sheet, Sheet) or files.suffix(sheet.source) == ".content":
            return False
        if self.options.column_kinds or sheet.role == "nodes":
            return True
        if self.options.feature_columns or not any(
            files.is_same(other.source, sheet.source) for other in sheets(*self.labels)
        ):
            return False
        label = sheet.matches([*self.options.listed("label_columns")[-1:], "label"][0])
        spared = {0, *label, *sheet.named(names.NODE | names.ONLY_LABEL | {""})}
        cells = (cell for i in set(range(sheet.width)) - spared for cell in sheet.column(i))
        return not all(map(NUMBER.fullmatch, cells))


def sheets(*sources: Any) -> list[Sheet]:
    return [source for source in sources if isinstance(source, Sheet)]


def _is_plain(sheet: Sheet) -> bool:
    """As `predict`, `suggest` and the page write it."""
    return bool(sheet.named({"node"}) and (sheet.named({"label"}) or own_output.columns(sheet)))


def _same_file(sheet: Sheet, given: dict[Sheet, NodeColumns]) -> list[int]:
    """The columns of a sheet that were given as the labels."""
    same = (r for other, r in given.items() if other.is_same_table(sheet))
    return [i for columns in same for i in columns.labels]


def _agree(sheet: Sheet, node: int, column: int, found: list[Labels]) -> bool:
    if not found:
        return False
    rows = sheet.read([node], [column])
    given = pd.concat([_spelled(part.nodes, part.labels) for part in found])
    both = given.merge(_spelled(rows[node], rows[column]), on="node")
    return bool((both["cell_x"] == both["cell_y"]).mean() >= AGREEING)


def _spelled(*columns: pd.Series) -> pd.DataFrame:
    nodes, cells = (ids.respelled(as_names(each)) for each in columns)
    return pd.DataFrame({"node": nodes, "cell": cells}).dropna()
