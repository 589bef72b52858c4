"""Each node has a set of tags."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from deeper_insights.graphs.target import assign_folds
from deeper_insights.tasks import accepting
from deeper_insights.tasks.by_class import precision_and_recall
from deeper_insights.tasks.task import (
    NOT_ACCEPTED,
    Assessment,
    Calibration,
    Task,
    Wishes,
    condition,
    counted_source,
    most_doubtful,
    withheld,
)
from deeper_insights.tasks.wording import about, percent, very_likely, with_interval
from deeper_insights.uncertainty.acceptance import Predictions
from deeper_insights.uncertainty.estimate import Estimate, ratio
from deeper_insights.uncertainty.sample import Evidence, Sample
from deeper_insights.uncertainty.selection import Difference, compare

SEPARATOR = ";"
MOST_SCORES = 500_000  # nodes × tags that choose the threshold; more would not move it
FOLDS = 5
MOSTLY = 0.9  # if so many labelled nodes have a tag, every node keeps its likeliest
# A given tag is suspect below this part of its usual share, and a missing one above this chance.
SUSPECT_BELOW, MISSING_ABOVE = 1 / 10, 0.9
REVIEWED_SHARE = 0.1  # of the predictions: those with the most tags in doubt


@dataclass(frozen=True, eq=False)
class Tags(Task):
    """A value is a boolean for each of `names`, and the outputs are their probabilities."""

    names: np.ndarray

    name = "tags"
    loss = "logistic"
    title = "tags"
    columns = ("label",)
    answer = "label"
    wishes = ("precision",)
    how_to_label = f" with the tags joined by {SEPARATOR} or a lone {SEPARATOR} for none"

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values

    def strata(self, values: np.ndarray) -> np.ndarray:
        """Each node's rarest tag, which a fold could most easily take all of."""
        return np.where(values, values.sum(axis=0), np.inf).argmin(axis=1)

    def labels(self, values: np.ndarray) -> pd.Series:
        sets, places = np.unique(np.packbits(values, axis=1), axis=0, return_inverse=True)
        names, rows = self.names.astype(str), np.unpackbits(sets, 1, len(self.names)).astype(bool)
        joined = np.array([SEPARATOR.join(names[row]) for row in rows], dtype=object)
        return pd.Series(joined[places], dtype="str")

    def as_written(self, values: np.ndarray) -> pd.Series:
        return self.labels(values).replace("", SEPARATOR)

    def differences(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray
    ) -> list[Difference]:
        words = "seem to have fewer tags than most", "seem to have more tags than most"
        return [compare(hidden.outputs.sum(axis=1), others.sum(axis=1), *words)]

    def calibrate(self, evidence: Evidence, wishes: Wishes) -> Calibration:
        calibration = _fit_choice(evidence.hidden)

        def right(outputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
            return _mistakes(_chosen(outputs, calibration), truth) == 0

        sets = partial(_whole_sets, calibration=calibration)
        return calibration | accepting.calibrate(evidence, sets, right, 1, wishes.precision)

    def answers(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray
    ) -> pd.DataFrame:
        first = {"label": self.labels(_chosen(outputs, calibration)).mask(np.isnan(outputs[:, 0]))}
        if "accepted_from" in calibration:
            first |= accepting.column(_whole_sets(outputs, calibration), calibration)
        names = [f"p_{name}" for name in self.names]
        probabilities = pd.DataFrame(outputs.astype(float).round(6), columns=names)
        return pd.concat([pd.DataFrame(first), probabilities], axis=1)

    def members(self, table: pd.DataFrame) -> np.ndarray:
        tags = table["label"].astype("str").reset_index(drop=True).str.split(SEPARATOR).explode()
        columns = pd.Index(self.names.astype(str)).get_indexer(tags)
        members = np.zeros((len(table), len(self.names)), dtype=bool)
        members[tags.index[columns >= 0], columns[columns >= 0]] = True
        return members

    def codes(self, table: pd.DataFrame) -> np.ndarray:
        """The likeliest of the chosen tags."""
        chosen = self.members(table)
        probabilities = table[[f"p_{name}" for name in self.names]].to_numpy()
        return np.where(chosen.any(axis=1), np.where(chosen, probabilities, -1).argmax(axis=1), -1)

    def estimate(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        if not (sample := evidence.sample):
            return Assessment(withheld("How many tags are right", evidence))
        chosen = _chosen_unseen(sample, evidence.hidden)
        value, low, high = ratio(sample, *_f1_terms(chosen, sample.truth, axis=1))
        micro = Estimate(value, low, float(np.minimum(high, 1)))
        twice_right, named = _f1_terms(chosen, sample.truth, axis=0)
        macro = float((twice_right / named.clip(min=1)).sum() / max(np.count_nonzero(named), 1))
        commonest = _commonest((evidence.hidden or sample).truth[:, : len(self.names)])
        baseline = _micro_f1(np.broadcast_to(commonest, chosen.shape), sample.truth)
        estimates = {"micro_f1": micro, "macro_f1": Estimate(macro), "baseline": Estimate(baseline)}
        headline = (
            f"Counting wrong and missed tags alike, the chosen tags score {about(value)}"
            f"{very_likely(micro)}. Giving every node the commonest tags would score "
            f"{percent(baseline)}. {condition(evidence)}"
        )
        details = [
            f"Micro-F1: {with_interval(micro)}, from {counted_source(evidence)}",
            f"Macro-F1, in which each tag counts alike: {percent(macro)}",
        ]
        poor = "The tags were found no better than by guessing. Give more labels, or features."
        figure = f"Estimated micro-F1: {percent(value)}"
        return Assessment(headline, figure, details, estimates, [poor] if value <= baseline else [])

    def about_wishes(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> str:
        if wishes.precision is None:
            return ""
        made = _whole_sets(evidence.others, calibration)
        return accepting.in_words(evidence, calibration, wishes.precision, made)

    def by_class(self, evidence: Evidence) -> pd.DataFrame:
        rows = evidence.sample or evidence.hidden
        chosen, true = _chosen_unseen(rows, evidence.hidden), rows.truth[:, : len(self.names)]
        return precision_and_recall(self.names, evidence.sample, chosen, true)

    def score(self, table: pd.DataFrame, truth: np.ndarray) -> float:
        """The micro-F1."""
        return _micro_f1(self.members(table), truth)

    def losses(self, table: pd.DataFrame, truth: np.ndarray) -> np.ndarray:
        """One less each node's F1."""
        twice_right, named = _f1_terms(self.members(table), truth, axis=1)
        return (named - twice_right) / named.clip(min=1)

    def suspects(self, evidence: Evidence, calibration: Calibration) -> pd.DataFrame:
        """`likelier` lacks the tags that seem wrong, and has those that seem to be missing."""
        hidden, counts = evidence.hidden, evidence.hidden.truth.sum(axis=0)
        unlikely = hidden.outputs * len(hidden) < SUSPECT_BELOW * counts
        # The lack of a tag's signs only speaks against a label if most of its nodes show them.
        unlikely &= 2 * (hidden.truth & (hidden.outputs > 0.5)).sum(axis=0) > counts
        wrong = np.where(hidden.truth, unlikely, hidden.outputs > MISSING_ABOVE)
        against = (wrong * np.abs(hidden.truth - hidden.outputs.astype(float))).max(axis=1)
        rows = np.argsort(-against, kind="stable")[: np.count_nonzero(against)]
        likelier = (hidden.truth ^ wrong)[rows]
        emptied = ~likelier.any(axis=1)
        likelier[emptied] = _chosen(hidden.outputs[rows[emptied]], calibration)
        columns = {
            "given": self.labels(hidden.truth[rows]),
            "likelier": self.labels(likelier),
            "probability": against[rows].round(6),
        }
        return pd.DataFrame(columns).set_axis(hidden.nodes[rows])

    def doubt(self, outputs: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        """The variance of the node's tags, beside that which none but a guess would have."""
        variance = (outputs * (1 - outputs)).sum(axis=1)
        return variance / outputs.sum(axis=1).clip(min=1)

    def to_review(self, outputs: np.ndarray, table: pd.DataFrame) -> tuple[np.ndarray, str]:
        doubt = self.doubt(outputs, table)
        if "accepted" in table:
            rows = ~table["accepted"].to_numpy()
            return most_doubtful(table[rows], doubt[rows], len(table)), NOT_ACCEPTED
        return most_doubtful(table, doubt, int(REVIEWED_SHARE * len(table))), "the least sure"

    def changes(self, before: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
        """The number of tags that came or went."""
        old, new = (table["label"].astype("str").fillna("") for table in (before, now))
        sets = zip(old.str.split(SEPARATOR), new.str.split(SEPARATOR), strict=True)
        return pd.Series([len(({*a} ^ {*b}) - {""}) for a, b in sets], now.index, float)


def _fit_choice(hidden: Sample) -> dict[str, np.ndarray]:
    """One threshold for all tags: that with the best micro-F1 on the hidden labels."""
    hidden = hidden[np.arange(0, len(hidden), 1 + hidden.outputs.size // MOST_SCORES)]
    keeps = hidden.truth.any(axis=1).sum() >= MOSTLY * len(hidden)
    threshold = _best_threshold(_with_likeliest(hidden.outputs, keeps), hidden.truth)
    return {"threshold": np.array(threshold), "keeps_likeliest": np.array(keeps)}


def _chosen_unseen(sample: Sample, hidden: Sample) -> np.ndarray:
    """Each row's tags by a threshold that was fitted without it, which cannot flatter it."""
    chosen = np.zeros(sample.outputs.shape, dtype=bool)
    for fold in assign_folds(sample.truth.sum(axis=1), FOLDS):
        choice = _fit_choice(hidden[~np.isin(hidden.nodes, sample.nodes[fold])])
        chosen[fold] = _chosen(sample.outputs[fold], choice)
    return chosen


def _with_likeliest(outputs: np.ndarray, keeps: bool | np.ndarray) -> np.ndarray:
    """Scores in which each node's likeliest tag passes any threshold."""
    scores, rows = outputs.copy(), np.flatnonzero(keeps & (outputs.max(axis=1) > 0))
    scores[rows, outputs[rows].argmax(axis=1)] = 1
    return scores


def _chosen(outputs: np.ndarray, calibration: Calibration) -> np.ndarray:
    return _with_likeliest(outputs, calibration["keeps_likeliest"]) >= calibration["threshold"]


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    if not truth.any():
        return 0.5
    values, places, counts = np.unique(-scores, return_inverse=True, return_counts=True)
    right = np.bincount(places.ravel(), truth.ravel()).cumsum()
    best = np.argmax(right / (counts.cumsum() + truth.sum()))
    return float(-(values[best] + np.append(values, 0)[best + 1]) / 2) or 0.5


def _commonest(truth: np.ndarray) -> np.ndarray:
    """The one set of tags that scores best if every node gets it."""
    counts = truth.sum(axis=0)
    ordered = np.sort(counts)[::-1]
    f1 = ordered.cumsum() / (len(truth) * np.arange(1, len(counts) + 1) + counts.sum())
    return counts >= ordered[f1.argmax()]


def _whole_sets(outputs: np.ndarray, calibration: Calibration) -> Predictions:
    """The chance that just the chosen tags are true, were they independent."""
    chances = np.where(_chosen(outputs, calibration), outputs, 1 - outputs)
    return Predictions(np.zeros(len(outputs), dtype=int), chances.prod(axis=1))


def _f1_terms(chosen: np.ndarray, truth: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """F1's numerator and denominator. The truth may have further tags, which were never given."""
    chosen = np.pad(chosen, [(0, 0), (0, truth.shape[1] - chosen.shape[1])])
    return 2 * (chosen & truth).sum(axis=axis), chosen.sum(axis=axis) + truth.sum(axis=axis)


def _mistakes(chosen: np.ndarray, truth: np.ndarray) -> np.ndarray:
    twice_right, named = _f1_terms(chosen, truth, axis=1)
    return named - twice_right


def _micro_f1(chosen: np.ndarray, truth: np.ndarray) -> float:
    twice_right, named = _f1_terms(chosen, truth, axis=1)
    return float(twice_right.sum() / max(named.sum(), 1))
