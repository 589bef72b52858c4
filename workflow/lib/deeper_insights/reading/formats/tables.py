"""What the reader of a whole graph yields."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

Record = dict[str, Any]


@dataclass
class GraphTables:
    """A row for each node, by its id, and for each edge. A row holds the attributes."""

    nodes: dict[Hashable, Record] = field(default_factory=dict)
    ends: list[tuple[Hashable, Hashable]] = field(default_factory=list)
    edges: list[Record] = field(default_factory=list)
    numbered: bool = False  # the ids only count the nodes, whose names are likely an attribute
    warnings: list[str] = field(default_factory=list)

    def add_node(self, node: Hashable, attributes: Record) -> None:
        self.nodes.setdefault(node, {}).update(attributes)

    def add_edge(self, source: Any, target: Any, directed: bool, attributes: Record) -> None:
        self.ends.append((source, target))
        self.edges.append({"directed": directed} | attributes)

    def check_ends(self, what: str = "node's id") -> None:
        """For formats that must list every node."""
        for end in (end for pair in self.ends for end in pair if end not in self.nodes):
            raise ValueError(f"an edge ends at {end!r}, which is no {what}.")

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edges with their ends first, and the nodes with their ids first."""
        ends = pd.DataFrame(self.ends, columns=["source", "target"], dtype=object)
        ids = pd.DataFrame({"node": list(self.nodes)}, dtype=object)
        return (
            pd.concat([ends, pd.DataFrame(self.edges)], axis=1),
            pd.concat([ids, pd.DataFrame(list(self.nodes.values()))], axis=1),
        )


def several_graphs(names: list[str | None]) -> ValueError:
    named = [f"'{name}'" if name else f"number {i}" for i, name in enumerate(names, 1)]
    return ValueError(
        f"it holds {len(names)} graphs, {' and '.join(named)}. Save each in a file of its own."
    )
