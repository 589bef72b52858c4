"""Encode the features of all files side by side, with a row for every node."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns import scaling
from deeper_insights.features.columns.column import Matrix
from deeper_insights.features.columns.encoder import Encoded, Table, TableEncoder
from deeper_insights.reading import ids, limits
from deeper_insights.reading.nodes.features import explaining
from deeper_insights.reading.nodes.leaks import Leaks
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Features, Placed

COLUMNS_LISTED = 50  # in the summary; of more, those that were read alike share a line
USUAL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEAK = "filled in for the labelled nodes and not for the others"


class FeatureMatrix(NamedTuple):
    matrix: sp.csr_array
    described: np.ndarray  # whether a node came with any value
    encoder: TableEncoder
    left_out: list[str]  # the columns that came with the labels
    summary: list[str]
    warnings: list[str]

    def uses(self, part: Features) -> bool:
        """Whether any feature comes from this file."""
        return bool(self.encoder.columns if part.matrix is None else self.encoder.number_scaler)


def encode(
    placed: list[Placed],
    adjacency: sp.csr_array,
    labels: pd.Series,
    options: Options,
    last: FeatureMatrix | None = None,
) -> FeatureMatrix:
    """`labels` are those of all sources, by node number. They only tell which columns leak.

    `last` was made of the same files and nodes, and is returned if the same columns leak.
    """
    node_table, plain = _by_form(placed)
    table = Table(adjacency.shape[0])
    if node_table:
        table = table._replace(columns=node_table[0].columns, column_rows=node_table[1])
    leaks = Leaks(labels, adjacency, list(table.columns), table.column_rows)
    left_out = [column.name for column in leaks.among_columns()]
    table = table._replace(columns=[c for c in table.columns if c.name not in left_out])
    encoder = TableEncoder(options.scaling, str(options.encoder or ""), options.device)
    if plain and (matrix := plain[0].matrix) is not None:
        if options.scaling == "standard":
            limits.check("feature values", matrix.shape[0] * matrix.shape[1], "scaling: standard")
        leaking = leaks.among_numbers(matrix, plain[1])
        left_out += list(map(str, plain[0].names[leaking]))
        encoder.number_names, encoder.is_long = plain[0].names[~leaking], plain[0].is_long
        if not leaking.all():
            numbers = matrix[:, ~leaking] if leaking.any() else matrix
            table = table._replace(numbers=numbers, number_rows=plain[1])
    if last and last.left_out == left_out:
        return last

    with _explaining(node_table):
        x, described = encoder.fit_transform(table)
    summary = _about_columns(node_table[0], encoder, left_out) if node_table else []
    if unused := left_out[len(leaks.columns) - len(table.columns) :]:  # of the plain numbers
        summary.append(f"Columns left out, as they are {LEAK}: {ids.quoted(unused, 20)}")
    summary.append(f"Features per node: {x.shape[1]:,}{_about_scaling(encoder)}")
    warnings = _about_cells(node_table) + _about_options(encoder)
    return FeatureMatrix(x, described, encoder, left_out, summary, warnings)


def encode_with(
    encoder: TableEncoder, placed: list[Placed], count: int
) -> tuple[Encoded, list[str]]:
    """For other nodes than those that the encoder learnt from. Also returns warnings."""
    node_table, plain = _by_form(placed)
    table = Table(count)
    if encoder.columns:
        found = [column.name for column in node_table[0].columns] if node_table else []
        _check_present([each.name for each in encoder.columns], found, node_table)
        assert node_table
        table = table._replace(columns=node_table[0].columns, column_rows=node_table[1])
    if encoder.number_scaler:
        if not plain:
            raise InputError(f"The model needs the nodes' numbers: give {hint('features')}.")
        table = table._replace(numbers=_in_order(plain, encoder.number_names), number_rows=plain[1])
    with _explaining(node_table):
        return encoder.transform(table), _about_cells(node_table)


def _by_form(placed: list[Placed]) -> tuple[Placed | None, Placed | None]:
    """The node table, and the plain numbers."""
    tables = [each for each in placed if each[0].matrix is None]
    plain = [each for each in placed if each[0].matrix is not None]
    return next(iter(tables), None), next(iter(plain), None)


def _check_present(needed: Iterable[Any], found: Iterable[Any], placed: Placed | None) -> None:
    present = set(found)
    if missing := [name for name in dict.fromkeys(needed) if name not in present]:
        lack = f"{placed[0].origin.name} lacks them" if placed else f"give {hint('nodes')}"
        raise InputError(f"The model needs the column(s) {ids.quoted(missing, 20)}: {lack}.")


def _in_order(plain: Placed, names: pd.Index) -> Matrix:
    """The columns with these names. In a list of each node's features, any may be absent."""
    part = plain[0]
    assert part.matrix is not None
    if part.names.equals(names):
        return part.matrix
    if not part.is_long:
        _check_present(names, part.names, plain)
        return part.matrix[:, part.names.get_indexer(names)]
    absent = sp.csr_array((len(part.nodes), 1))
    padded = sp.hstack([sp.csr_array(part.matrix), absent], format="csr")
    return padded[:, ids.positions(names, part.names)]


def _explaining(node_table: Placed | None) -> AbstractContextManager[None]:
    return explaining(node_table[0].origin) if node_table else nullcontext()


def _about_columns(part: Features, encoder: TableEncoder, left_out: list[str]) -> list[str]:
    how = dict(part.roles)
    for column in part.columns:
        notes = [f"left out, as it is {LEAK}"] if column.name in left_out else column.notes
        how[column.name] = "id and " * (how[column.name] == "id") + ", ".join(notes)
    alike: dict[str, list[str]] = {}
    for name, text in how.items():
        alike.setdefault(text, []).append(name)
    lines = [f"Column '{name}': {text}" for name, text in how.items()]
    if len(how) > COLUMNS_LISTED:
        lines = [f"Columns {ids.quoted(group)}: {text}" for text, group in alike.items()]
    if any(text.startswith("text") for text in how.values()) and not encoder.pretrained:
        example = hint("encoder", USUAL_ENCODER)
        lines.append(f"Text is read word by word. To add its meaning, give {example}.")
    return lines


def _about_scaling(encoder: TableEncoder) -> str:
    chosen = [encoder.scaling.replace("auto", "columns")] if encoder.columns else []
    chosen += [encoder.number_scaler.scaling] if encoder.number_scaler else []
    return "".join(f"; scaling: {name} ({scaling.MEANINGS[name]})" for name in chosen)


def _about_cells(node_table: Placed | None) -> list[str]:
    if not node_table:
        return []
    name, columns = node_table[0].origin.name, node_table[0].columns
    return list(dict.fromkeys(f"{name}: {text}" for c in columns for text in c.warnings))


def _about_options(encoder: TableEncoder) -> list[str]:
    warnings = []
    if encoder.pretrained and not any(each.kind == "encoded" for each in encoder.columns):
        warnings.append(f"{hint('encoder')} is unused, as no column of a node table is text.")
    scalers = filter(None, (encoder.column_scaler, encoder.number_scaler))
    if encoder.scaling == "rows" and any(scaler.flattens for scaler in scalers):
        warnings.append(
            "Dividing each row by its sum flattens these features, as a few columns outweigh the "
            f"rest or the rows become alike. Leave out {hint('scaling', 'rows')}."
        )
    return warnings
