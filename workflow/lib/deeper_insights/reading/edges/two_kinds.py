"""Tables of edges between two kinds of nodes, such as users and items, that share their numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import ids
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Kept, Labels
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import bare_name

Part = TypeVar("Part", bound=Labels | Features | Kept)
ID_SPACE = re.compile(r":(?:START_|END_)?ID\((.+?)\)")  # Neo4j's
# What tells the two ends of an edge apart, and not two kinds of nodes.
SIDE = re.compile(
    r"(?i)^(from|to|start|end|src|dst|source|target|left|right|first|second|von|nach|other)"
    r"|(from|to|src|dst|source|target|left|right|[\W_][abijuvxy]|(?-i:[AB])|\d)$"
)
ROLE = re.compile(
    r"follow|friend|parent|child|manager|send|receiv|recipient|neighbo|cit[ei]|ego|alter|origin"
    r"|winner|calle|mentor|trust|partner"
)
THING = re.compile(
    r"(user|customer|client|member|person|author|actor|student|patient|row|item|product|movie|film"
    r"|book|song|track|artist|paper|article|post|page|business|merchant|course|group|club|event"
    r"|company|drug|disease|tag|word|doc|document|device|order|column)s?"
)
LOOPS_BY_CHANCE = 5  # where so many are expected, there is none in fewer than 1% of graphs


@dataclass(frozen=True)
class Kinds:
    """The kind that the labels are of keeps its ids. Any other gets its name before them."""

    names: dict[str, str]  # of the kinds, as the edges' columns spell them, by their stems
    prefixes: dict[str, str]  # likewise; there are none unless two kinds share an id

    @classmethod
    def of(cls, inputs: list[Edges], parts: Sequence[Labels | Features], options: Options) -> Self:
        pairs = [_header(edges) for edges in inputs if _has_two_kinds(edges, options)]
        kinds = cls({_stem(name): name for pair in pairs for name in pair}, {})
        if not pairs:
            return kinds
        found = [(_stem(_kind(part.origin.id_name)), ids.respelled(part.nodes)) for part in parts]
        plain = kinds._plain(found)
        for edges in inputs:
            sides = (ids.respelled(edges.nodes[edges.side(end)]) for end in (0, 1))
            found += zip(kinds._stems(edges), sides, strict=True)
        uses = pd.concat(pd.Series(stem, nodes) for stem, nodes in found if stem in kinds.names)
        if uses.reset_index().drop_duplicates().iloc[:, 0].is_unique:
            return kinds
        return cls(
            kinds.names, {stem: f"{name}:" for stem, name in kinds.names.items() if stem != plain}
        )

    def edges(self, edges: Edges) -> Edges:
        prefixes = [self.prefixes.get(stem, "") for stem in self._stems(edges)]
        if not any(prefixes):
            return edges
        text, origin = ids.respelled(edges.nodes), edges.origin.copy()
        origin.how.append(f"two kinds of nodes, of which one is named like {max(prefixes)}1")
        offsets = np.array([0, len(text)])
        return replace(
            edges,
            nodes=(prefixes[0] + text).append(prefixes[1] + text),
            ends=edges.ends + offsets[:, None],
            lone=(edges.lone[0], np.add(edges.lone[1], len(text))),
            origin=origin,
        ).without_unused_nodes()

    def part(self, part: Part) -> Part:
        if not (prefix := self.prefixes.get(_stem(_kind(part.origin.id_name)))):
            return part
        nodes = pd.Series(prefix + ids.respelled(part.nodes), part.nodes.index)
        return part._replace(nodes=nodes)  # type: ignore[return-value]

    def _plain(self, parts: list[tuple[str, pd.Index]]) -> str:
        """The kind named above the first table's ids, or the one that our output left plain."""
        named = [stem for stem, _ in parts if stem in self.names]
        unseen = [
            stem
            for stem, name in self.names.items()
            if not any(nodes.str.startswith(f"{name}:").any() for _, nodes in parts)
        ]
        return [*named, *unseen, *self.names][0]

    def _stems(self, edges: Edges) -> list[str]:
        """`user_a,user_b` in a further file are of the kind `user`."""
        header = _header(edges)
        return [
            _stem(name) if _stem(name) in self.names else _without_side(name) for name in header
        ]


def _has_two_kinds(edges: Edges, options: Options) -> bool:
    if edges.lines is None:
        if options.bipartite:
            cause = "is for a table of edges: other graphs list their nodes."
            raise InputError(f"{hint('bipartite')} {cause}")
        return False
    if options.bipartite is not None:
        return options.bipartite
    if any(map(ID_SPACE.search, edges.header)):
        return len(set(_header(edges))) > 1
    if not edges.header or _names_roles(edges.header):
        return False
    numbers = ids.compact(edges.nodes)
    if numbers.dtype.kind not in "iu":  # a name on both sides is no coincidence
        return False
    are_things = all(THING.fullmatch(_stem(name)) for name in edges.header)
    return are_things or _refuse_if_numbered_apart(edges, numbers)


def _names_roles(header: tuple[str, ...]) -> bool:
    """Such as `u,v`, `from_user,to_user`, `user,mentioned_user` or `ego,alter`."""
    short, long = sorted(map(_without_side, header), key=len)
    is_familiar = not (names.SOURCE | names.TARGET).isdisjoint(map(bare_name, header))
    is_symbol = min(map(len, header)) < 3
    return is_familiar or is_symbol or long.endswith(short) or bool(ROLE.search(f"{short} {long}"))


def _refuse_if_numbered_apart(edges: Edges, numbers: pd.Index) -> bool:
    """Two numberings would each begin near 0, and now and then pair a number with itself."""
    sources, targets = (np.bincount(side, minlength=len(numbers)) for side in edges.ends)
    shared = np.count_nonzero(sources * targets)
    if not shared or any(numbers[side > 0].min() > len(numbers) for side in (sources, targets)):
        return False
    forth = numbers[edges.ends[0]] - numbers[edges.ends[1]]
    by_chance = sources @ targets / len(forth)
    if (forth != 0).all() and (by_chance >= LOOPS_BY_CHANCE or len(set(np.sign(forth))) == 1):
        return False
    raise InputError(
        f"{edges.origin.name}: the columns {ids.quoted(edges.header)} share ids, {shared:,} in "
        f"all. If they are two kinds of nodes, give {hint('bipartite')}. If an id means the same "
        "node in both, give --no-bipartite."
    )


def _header(edges: Edges) -> list[str]:
    return [_kind(name) for name in edges.header or ("source", "target")]


def _kind(name: str) -> str:
    return found[1] if (found := ID_SPACE.search(name)) else name


def _stem(name: str) -> str:
    return bare_name(name).removesuffix("id")


def _without_side(name: str) -> str:
    return _stem(SIDE.sub("", re.sub(r"(?i)[\W_]?id$", "", name)))
