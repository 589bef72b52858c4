"""The rows of all label sources in one table, so that every source is cleaned alike."""

import re
from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import ids
from deeper_insights.reading.labels import kinds, marks
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Labels

ROLES = ("labels", "corrections", "check labels")
SEVERAL = 0.1  # of the nodes: if fewer have a second row, it is more likely a slip than a tag


class LabelTable:
    """`rows` has a node's number, a label, and the part, line and role that they come from."""

    def __init__(
        self, placed: list[tuple[Labels, np.ndarray]], nodes: pd.Index, complete: list[bool]
    ) -> None:
        """Each part comes with its node numbers. A `complete` one has a row for every node."""
        self.parts, self.nodes, self.complete = [part for part, _ in placed], nodes, complete
        self.names = pd.Index([])  # of classes or tags, if they were settled before
        self.where = " and ".join(p.origin.name for p in self.parts if p.role == "labels")
        tables = [_rows(part, places, number) for number, (part, places) in enumerate(placed)]
        nothing = pd.DataFrame(columns=["node", "label", "part", "line", "role", "repeated"])
        self.rows = pd.concat(tables or [nothing], ignore_index=True)

    def deciding(self) -> pd.DataFrame:
        """The rows that say what kind the target is: the labels, or else whatever there is."""
        found = (self.rows[self.rows["role"] == role] for role in ROLES)
        return next((rows for rows in found if len(rows)), self.rows).reset_index(drop=True)

    def drop_marks(self, options: Options) -> list[str]:
        """Returns a line for the summary if there were any."""
        codes, distinct = self.rows["label"].factorize()
        texts = [";".join(map(str, c)) if isinstance(c, frozenset) else str(c) for c in distinct]
        names = np.array(list(map(ids.fold, texts)), dtype=object)
        # A class of our own output, or of a model, is beyond doubt.
        is_ours = self.rows["part"].isin([i for i, part in enumerate(self.parts) if part.kind])
        certain = {*names[codes[is_ours]], *map(ids.fold, self.names)} - {""}
        learnt = set(codes[self.rows["role"] != "check labels"])
        judged = {names[i]: texts[i] for i in learnt if names[i] not in certain}
        for_blanks = self._for_blanks(names[codes], options)
        missing = marks.among_labels(judged, for_blanks, options) - certain - {""}
        is_mark = np.array([name in missing for name in names], dtype=bool)[codes]
        # A set without tags is a label, unless that is how unlabelled nodes are written.
        is_label = (self.rows["label"] == frozenset()) & ("" not in for_blanks)
        marked = self.rows["label"][is_mark]
        self.rows = self.rows[~is_mark & ((names[codes] != "") | is_label)]
        line = f"Marked as having no label: {len(marked):,}, by {ids.quoted(marked.unique())}"
        return [line] if len(marked) else []

    def numbers(self, rows: pd.DataFrame, options: Options) -> np.ndarray:
        """Each part has a decimal mark of its own."""
        values = pd.Series(np.nan, rows.index)
        for number, cells in rows.groupby("part")["label"]:
            has_semicolons = "separated by semicolons" in self.parts[int(str(number))].origin.how
            values[cells.index] = kinds.numbers(cells, options.decimal, has_semicolons)
        return values.to_numpy()

    def as_numbers(self, options: Options) -> list[str]:
        values = self.numbers(self.rows, options)
        for _, row in self.rows[~np.isfinite(values)][:1].iterrows():
            mend = f"If it means 'no label', give it as {hint('unlabelled')}."
            raise self._error(row, f"the label '{row['label']}' is no number. {mend}")
        self.rows = self.rows.assign(label=values)
        return []

    def as_names(self, as_tags: bool) -> list[str]:
        """One spelling for each class or tag. Returns a line for the summary if there were more."""
        sets = self._sets(as_tags)
        if not as_tags:
            for _, row in self.rows[sets.map(len) > 1][:1].iterrows():
                mend = f"For several labels, give {hint('target', 'tags')}."
                raise self._error(row, f"a class is needed, and this is a set of them. {mend}")
        spelling = _spellings(sets[self.rows["role"] == "labels"], sets, self.names)
        named = {each: frozenset(map(spelling.get, each)) for each in sets.unique()}
        labels = [named[each] if as_tags else next(iter(named[each]), None) for each in sets]
        self.rows = self.rows.assign(label=pd.Series(labels, sets.index, object)).dropna()
        changed = [f"'{a}' is '{b}'" for a, b in spelling.items() if str(a) != str(b)]
        return [f"Spellings joined: {len(changed):,} ({', '.join(changed[:5])})"] if changed else []

    def by_node(self, as_tags: bool) -> list[pd.Series]:
        """The labels, the corrections and the check labels. Of the last two, a later part wins."""
        found: list[pd.Series] = []
        for role in ROLES:
            if (rows := self.rows[self.rows["role"] == role]).empty:
                found.append(pd.Series([], pd.Index([], int), object))
                continue
            if role != "labels":
                rows = rows[rows["part"] == rows.groupby("node")["part"].transform("max")]
            if role == "corrections":  # the labels that our own output only repeats
                rows = rows[~(rows["repeated"] & rows["label"].eq(rows["node"].map(found[0])))]
            found.append(self._one_each(rows.drop_duplicates(["node", "label"]), as_tags))
        return found

    def _sets(self, as_tags: bool) -> pd.Series:
        """Each part has a separator of its own, which does not split an earlier part's tags."""
        found, known = [pd.Series(dtype=object)], set[object]()
        for _, cells in self.rows.groupby("part")["label"]:
            codes, distinct = cells.factorize()
            mark = kinds.separator(distinct, is_declared=True)
            sets = [
                kinds.tags(cell, mark)
                if isinstance(cell, frozenset) or (as_tags and cell not in known)
                else frozenset([cell])
                for cell in distinct
            ]
            known.update(*sets)
            found.append(pd.Series(sets, dtype=object).take(codes).set_axis(cells.index))
        return pd.concat(found).reindex(self.rows.index)

    def _one_each(self, rows: pd.DataFrame, as_tags: bool) -> pd.Series:
        again = rows["node"].duplicated(keep=False)
        labels = rows.set_index("node")["label"].astype(object)
        if again.any() and not as_tags:
            node = rows["node"][rows["node"].duplicated()].iloc[0]
            first, second = (row for _, row in rows[rows["node"] == node][:2].iterrows())
            origin = self.parts[first["part"]].origin
            place = f"{origin.unit} {first['line']} of {origin.name}"
            both = ids.quoted([first["label"], second["label"]])
            cause = f"node '{self.nodes[node]}' has two labels, {both} (the first on {place})."
            raise self._error(second, f"{cause} For several labels, give {hint('target', 'tags')}.")
        if again.any():
            joined = labels[again.to_numpy()].groupby("node").agg(lambda s: frozenset().union(*s))
            labels = pd.concat([labels[~again.to_numpy()], joined])
        return labels.set_axis(labels.index.astype(int)).sort_index()

    def _for_blanks(self, names: np.ndarray, options: Options) -> set[str]:
        """The marks without which no node would be unlabelled, or that most nodes have."""
        found = set[str]()
        possible = marks.MARKS.union(map(ids.fold, options.listed("unlabelled")))
        for number, part in enumerate(self.parts):
            counts = Counter(names[(self.rows["part"] == number) & (self.rows["role"] == "labels")])
            has_blank = counts.total() < len(part.labels)
            present = sorted(possible & counts.keys(), key=lambda mark: (-counts[mark], mark))
            if counts.keys() == {"-1", "1"}:
                continue  # the usual names of two classes
            if present and self.complete[number] and not has_blank:
                found.add(present[0])
            found.update(mark for mark in present if 2 * counts[mark] > len(self.nodes))
        return found

    def _error(self, row: pd.Series, cause: str) -> InputError:
        return self.parts[row["part"]].origin.error(row["line"], cause)


def has_several_rows(rows: pd.DataFrame) -> bool:
    """Whether, within one file, enough nodes have rows with different labels."""
    again = rows[rows.duplicated(["part", "node"], keep=False)]
    distinct = set(zip(again["part"], again["node"], map(ids.fold, again["label"]), strict=True))
    counts = Counter((part, node) for part, node, _ in distinct)
    return sum(count > 1 for count in counts.values()) >= max(2, SEVERAL * rows["node"].nunique())


def _rows(part: Labels, places: np.ndarray, number: int) -> pd.DataFrame:
    role = np.where(part.held_out, "check labels", np.full(len(places), part.role))
    columns = {"node": places, "label": part.labels.to_numpy(object), "part": number}
    rows = pd.DataFrame(columns | {"line": part.labels.index, "role": role})
    return rows.assign(repeated=part.repeated).astype({"label": object})[part.labels.notna().array]


def _key(name: object) -> str:
    """What the spellings of a name have in common. As classes, `a;b` and `b;a` are the same."""
    return ";".join(sorted(re.split(" ?[;|] ?", ids.fold(name))))


def _spellings(given: pd.Series, every: pd.Series, settled: pd.Index) -> dict[object, object]:
    """For each name in `every` set, the commonest of its spellings, above all in the `given`."""
    given_uses, uses = (Counter(chain.from_iterable(sets)) for sets in (given, every))
    keys = {_key(name) for name in given_uses}
    if len(keys) == 1 < len(given_uses) and len(min(keys)) <= 2:
        return {name: name for name in uses}  # only their case tells AA, Aa and aa apart
    ranked = sorted(uses, key=lambda name: (-given_uses[name], -uses[name], str(name)))
    best = {_key(name): name for name in reversed([*settled, *ranked])}
    if given_uses and all(isinstance(name, str) for name in given_uses):
        has_twins = len(keys) < len(given_uses) and all(re.fullmatch(ids.DIGITS, k) for k in keys)
        best = {key: key if has_twins else str(name) for key, name in best.items()}  # 1 and 1.0
    return {name: best[_key(name)] for name in uses}
