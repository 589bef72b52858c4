"""Are the new nodes like the hidden ones, on which the model's figures were measured?"""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Block
from deeper_insights.predicting.saved.student import Guesses
from deeper_insights.uncertainty.selection import COMPARED, compare

# Stricter than for a sample of labels: many measures are tried, and a refit takes time.
SIGNIFICANT, NOTABLE = 4, 0.5  # standard errors, and standard deviations
GRAIN = 0.25  # of the outputs; a test of ranks would tell 0.99 from 0.999
NAMED = 3  # differences
FEWEST = 10  # old nodes to compare with
DEGREE = 1  # its place among the traits
GROWTH = 0.3  # in the logarithm of the degree; less comes of the graph's own growth


def traits(guesses: Guesses, features: sp.csr_array, mean: np.ndarray) -> np.ndarray:
    """What is compared, for some of the nodes of the labelled kind that got outputs."""
    rows = np.flatnonzero(guesses.of_labelled_kind & ~np.isnan(guesses.outputs[:, 0]))
    rows = rows[:: 1 + len(rows) // COMPARED]
    outputs = (guesses.outputs[rows] / GRAIN).round() * GRAIN
    general = np.diff(features.indptr)[rows], guesses.support[rows, 0], abs(outputs - mean).max(1)
    return np.column_stack([*general, guesses.columns[rows], outputs]).astype(np.float32)


def differences(
    new: np.ndarray, groups: list[np.ndarray], columns: np.ndarray, blocks: tuple[Block, ...]
) -> list[str]:
    """In words, from the group of old nodes that is most alike. `columns` are the student's."""
    comparable = [old for old in groups if len(old) >= FEWEST and len(new)]
    found = [_differences(new, old, _words(columns, blocks)) for old in comparable]
    return min(found, key=len, default=[])


def _differences(new: np.ndarray, old: np.ndarray, words: Iterator[tuple[str, str]]) -> list[str]:
    found = [
        compare(one, other, *both) for one, other, both in zip(new.T, old.T, words, strict=False)
    ]
    if abs(np.log1p(new[:, DEGREE]).mean() - np.log1p(old[:, DEGREE]).mean()) < GROWTH:
        del found[DEGREE]
    clear = [d for d in found if abs(d.errors) > SIGNIFICANT and abs(d.deviations) > NOTABLE]
    ordered = sorted(clear, key=lambda difference: -abs(difference.errors))
    return list(dict.fromkeys(d.words for d in ordered if d.words))[:NAMED]


def _words(columns: np.ndarray, blocks: tuple[Block, ...]) -> Iterator[tuple[str, str]]:
    """For each trait, what a lower and a higher value mean."""
    yield "have fewer words or values that the model knows", ""
    yield "have fewer edges", "have more edges"
    yield "get less clear answers", ""
    for column in columns:
        name = next((f"'{b.name}'" for b in blocks if b.start <= column < b.stop), "their features")
        yield (f"differ in {name}",) * 2
    while True:
        yield ("get other answers",) * 2
