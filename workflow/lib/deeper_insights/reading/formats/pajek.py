"""Pajek's networks and projects. networkx misreads lists, two-mode matrices and relations."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from deeper_insights.reading import files, limits
from deeper_insights.reading.formats.tables import GraphTables, Record, several_graphs
from deeper_insights.reading.tables.cells import NUMBER

CELL = re.compile(r'"([^"]*)"|\[[^]]*\]|(\S+)')  # a span of time, such as [1-5], is skipped
OTHER_OBJECTS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
NODE_LOOKS = {"ic", "bc", "bw", "lc", "la", "lr", "lphi", "fos", "font", "phi", "r", "q", "url"}
NODE_LOOKS |= {"x_fact", "y_fact", "s_size"}
EDGE_LOOKS = {"w", "c", "p"}  # width, colour and pattern
Row = list[str]


def read(path: Path, encoding: str) -> GraphTables:
    tables, first_mode = GraphTables(numbered=True), 0
    names: list[str | None] = []
    relations: dict[str, str] = {}
    name, is_network = None, True
    for (section, *arguments), rows in _sections(files.text(path, encoding)):
        if section == "*network" or section in OTHER_OBJECTS:
            name, is_network = " ".join(arguments), section == "*network"
            if not is_network:
                tables.warnings.append(f"the {section[1:]} '{name}' is not read.")
        elif not is_network or (len(names) > 1 and section != "*vertices"):
            continue
        elif section == "*vertices":
            names.append(name)
            limits.check("nodes", count := int(arguments[0]), path)
            first_mode, name = int([*arguments, "0"][1]), None
            _add_nodes(tables, count, rows)
        else:
            number = "".join(arguments[:1]).lstrip(":")  # of the relation, as in *Arcs :1 "likes"
            if number and len(arguments) > 1:
                relations[number] = arguments[1]
            if section == "*matrix":
                section, rows = _from_matrix(rows, list(map(str, tables.nodes)), first_mode)
            _add_edges(tables, section, rows, number, relations)
    if len(names) > 1:
        raise several_graphs(names)
    tables.check_ends("vertex's number")
    return tables


def _sections(text: str) -> Iterator[tuple[Row, list[Row]]]:
    for section in re.split(r"(?m)^[ \t]*(?=\*)", text)[1:]:
        lines = (line for line in section.splitlines() if not line.lstrip().startswith("%"))
        cells = ([m[m.lastindex] for m in CELL.finditer(line) if m.lastindex] for line in lines)
        (title, *arguments), *rows = filter(None, cells)
        yield [title.lower(), *arguments], rows


def _add_nodes(tables: GraphTables, count: int, rows: list[Row]) -> None:
    """A row has a number, a label, coordinates, a shape, and pairs of a key and a value."""
    if len(rows) < count:
        tables.nodes |= {str(number): {} for number in range(1, count + 1)}
    for number, *cells in rows:
        label, rest = cells[:1], cells[1:]
        while rest and NUMBER.fullmatch(rest[0]):
            del rest[0]
        attributes = _paired(rest[len(rest) % 2 :], NODE_LOOKS)
        if label and label != [number]:
            attributes = {"caption" if "label" in attributes else "label": label[0]} | attributes
        tables.add_node(number, attributes)


def _add_edges(
    tables: GraphTables, section: str, rows: list[Row], usual: str, relations: dict[str, str]
) -> None:
    if section not in ("*arcs", "*edges", "*arcslist", "*edgeslist"):
        raise ValueError(f"its section {section} is unknown.")
    for row in rows:
        number = row.pop(0)[:-1] if row[0].endswith(":") else usual
        attributes: Record = {"relation": relations.get(number, number)} if number else {}
        source, *targets = row
        if not section.endswith("list"):
            targets, rest = [row[1]], row[2:]
            if rest and NUMBER.fullmatch(rest[0]):
                attributes["weight"] = float(rest.pop(0))
            attributes |= _paired(rest, EDGE_LOOKS)
        for target in targets:
            tables.add_edge(source, target, section.startswith("*arcs"), attributes)


def _from_matrix(rows: list[Row], nodes: Row, first_mode: int) -> tuple[str, list[Row]]:
    """With two modes, the rows are the first nodes and the columns the others."""
    sources, targets = nodes[: first_mode or None], nodes[first_mode:]
    matrix = np.array([cell for row in rows for cell in row], dtype=float)
    if matrix.size != len(sources) * len(targets):
        raise ValueError(f"its matrix needs {len(sources)} rows of {len(targets)} numbers.")
    matrix = matrix.reshape(len(sources), -1)
    section = "*edges" if first_mode or np.array_equal(matrix, matrix.T) else "*arcs"
    return section, [[sources[i], targets[j], str(matrix[i, j])] for i, j in np.argwhere(matrix)]


def _paired(cells: Row, looks: set[str]) -> Record:
    pairs = zip(cells[::2], cells[1::2], strict=False)
    return {"label" if key == "l" else key: value for key, value in pairs if key not in looks}
