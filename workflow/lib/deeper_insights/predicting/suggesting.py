"""The nodes that a user should label next, as a table to fill in."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import generator
from deeper_insights.graphs.products import Rows
from deeper_insights.predicting import sampling
from deeper_insights.predicting.tables import with_kept
from deeper_insights.reading.dataset import Dataset
from deeper_insights.tasks.wording import CHECK_SIZE
from deeper_insights.uncertainty.choosing import choose
from deeper_insights.uncertainty.random_order import random_order

if TYPE_CHECKING:
    from deeper_insights.predicting.result import Result

UNSURE = 0.7  # a guess below this confidence
# The first labels gain most by being chosen. Of the later ones, one in so many is random.
ALL_CHOSEN, RANDOM_EVERY = 10, 3
AT_RANDOM = "Drawn at random"


def random_sample(data: Dataset, offered: np.ndarray, count: int, seed: int) -> pd.DataFrame:
    nodes = _at_random(data, offered, count, seed)
    return _to_fill_in(data, pd.DataFrame({"reason": AT_RANDOM}, nodes))


def suggestions(
    data: Dataset, offered: np.ndarray, count: int, seed: int, space: Rows, result: "Result | None"
) -> pd.DataFrame:
    """The most useful of the `offered` nodes first. Without a `result` there are no guesses."""
    if result and result.task.follows_ranking:
        nodes = result.to_review[0][offered[result.to_review[0]]][:count]
        reasons = [f"Number {place:,} of the candidates" for place in range(1, len(nodes) + 1)]
        return _to_fill_in(data, _guesses(result, nodes).assign(reason=reasons))

    count = min(count, int(offered.sum()))
    places = _random_places(data, count, seed)
    drawn = _at_random(data, offered, len(places), seed)
    doubt = None
    if result:
        doubt = np.nan_to_num(result.task.doubt(result.outputs, result.answers), nan=1)
    rest, rng = np.setdiff1d(np.flatnonzero(offered), drawn), generator(seed, "predict", "suggest")
    known = np.append(data.target.rows, drawn)
    nodes, stands_for = choose(data.graph, space, known, rest, count - len(drawn), doubt, rng)
    chosen = _guesses(result, nodes) if result else pd.DataFrame({"confidence": np.nan}, nodes)
    chosen["reason"] = np.array(list(map(_reason, stands_for, chosen["confidence"])), dtype=str)
    # A random node gets no guess, which would sway the label that is to check the guesses.
    mixed = np.insert(nodes, places - np.arange(len(places)), drawn)
    if "guess" in chosen and chosen["guess"].dtype.kind in "iu" and len(drawn):
        chosen = chosen.astype({"guess": "Int64"})  # a gap would turn them into floats
    return _to_fill_in(data, chosen.reindex(mixed).fillna({"reason": AT_RANDOM}))


def _at_random(data: Dataset, offered: np.ndarray, count: int, seed: int) -> np.ndarray:
    order = random_order(data.nodes, seed)
    return order[offered[order]][:count]


def _random_places(data: Dataset, count: int, seed: int) -> np.ndarray:
    """The rows of the list that get a random node, until there are enough for an estimate."""
    drawn = sampling.drawn_at_random(data, sampling.is_of_labelled_kind(data), seed)
    beyond = len(data.target) + np.arange(1, count + 1) - ALL_CHOSEN
    places = np.flatnonzero((beyond > 0) & (beyond % RANDOM_EVERY == 0))
    places = places.clip(min=1)[places.clip(min=1) < count]  # the best node stays the first
    return places[: 0 if data.check else max(CHECK_SIZE - len(drawn), 0)]


def _guesses(result: "Result", nodes: np.ndarray) -> pd.DataFrame:
    guess, confidence = result.task.guesses(result.answers.loc[nodes])
    return pd.DataFrame({"guess": guess, "confidence": confidence}, nodes).round({"confidence": 3})


def _to_fill_in(data: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    columns = rows.reindex(columns=["label", "guess", "confidence", "reason"])
    nodes, shown = rows.index.to_numpy(int), data.texts if data.kept is None else data.kept
    return with_kept(data.nodes[nodes], columns.astype({"label": "str"}), shown)


def _reason(stands_for: float, confidence: float) -> str:
    others = float(f"{stands_for - 1:.2g}")
    reason = (
        f"Typical of about {others:,.0f} other nodes" if others >= 2 else "Like few other nodes"
    )
    return f"{reason}; the guess is unsure" if confidence < UNSURE else reason
