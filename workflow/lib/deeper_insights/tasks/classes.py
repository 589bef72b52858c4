"""Each node belongs to one class."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deeper_insights.graphs.classification import Classification
from deeper_insights.graphs.labels import UNKNOWN
from deeper_insights.tasks import accepting
from deeper_insights.tasks.by_class import precision_and_recall
from deeper_insights.tasks.task import (
    NOT_ACCEPTED,
    Assessment,
    Calibration,
    InGraph,
    Task,
    Wishes,
    condition,
    counted_source,
    most_doubtful,
    withheld,
)
from deeper_insights.tasks.wording import about, percent, very_likely, with_interval
from deeper_insights.uncertainty import class_counts
from deeper_insights.uncertainty.acceptance import Predictions
from deeper_insights.uncertainty.estimate import Estimate, Z, share
from deeper_insights.uncertainty.sample import Evidence, Sample
from deeper_insights.uncertainty.selection import Difference, compare, compare_means

# A hidden label is suspect if its class gets less than this part of an even share.
SUSPECT_BELOW = 1 / 4
UNSURE_BELOW = 0.7  # confidence
COLLAPSED_SHARE, FEWEST_TO_COLLAPSE = 0.95, 4  # of the predictions


@dataclass(frozen=True, eq=False)
class Classes(Classification, Task):
    title = "classes"
    columns = ("label", "confidence")
    answer = "label"
    wishes = ("precision",)

    def labels(self, values: np.ndarray) -> pd.Series:
        """A missing value for `UNKNOWN`."""
        names = pd.Series(self.names).infer_objects()
        if (values == UNKNOWN).any() and names.dtype.kind in "iu":
            names = names.astype("Int64")  # a gap would turn them into floats
        return names.reindex(values).reset_index(drop=True)

    def evidence(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray, in_graph: InGraph
    ) -> Evidence:
        counts = np.unique(labels, return_counts=True)[1]
        if class_counts.is_quota(counts) and not class_counts.has_gap(counts):
            if counts.min() == 1:
                return Evidence(hidden, None, others, note="A class's only label cannot be hidden.")
            note = "This holds if your labels were drawn at random within each class."
            return Evidence(
                hidden, class_counts.with_class_sizes(hidden, others), others, note=note
            )
        found = super().evidence(labels, hidden, others, in_graph)
        if found.sample and class_counts.is_lopsided(counts, hidden, others):
            why = (
                "Your labels may be no random sample: some classes have far fewer than others, "
                "and nothing shows whether those are rare or only rarely labelled."
            )
            return Evidence(hidden, None, others, note=why)
        return found

    def differences(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray
    ) -> list[Difference]:
        counts = np.bincount(labels, minlength=len(self.names))
        ours, theirs = _predictions(hidden.outputs), _predictions(others)
        # Without the node's own label, or labelled nodes would always seem to be of common classes.
        common = np.log1p(counts[ours.classes] - (ours.classes == hidden.truth))
        few = "are mostly of a few classes, unlike the other nodes"
        harder, easier = "are harder than most", "are easier than most"
        return [
            compare_means(common, np.log1p(counts[theirs.classes]), "", few, mutual=True),
            compare(ours.confidence, theirs.confidence, harder, easier),
        ]

    def calibrate(self, evidence: Evidence, wishes: Wishes) -> Calibration:
        return accepting.calibrate(
            evidence, _predictions, _right, len(self.names), wishes.precision
        )

    def answers(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray
    ) -> pd.DataFrame:
        made, shown = _predictions(outputs), outputs.astype(float).round(6)
        first = {
            "label": self.labels(np.where(np.isnan(made.confidence), UNKNOWN, made.classes)),
            "confidence": shown.max(axis=1),
            **accepting.column(made, calibration),
        }
        probabilities = pd.DataFrame(shown, columns=[f"p_{name}" for name in self.names])
        return pd.concat([pd.DataFrame(first), probabilities], axis=1)

    def members(self, table: pd.DataFrame) -> np.ndarray:
        return self.encode(self.codes(table))

    def codes(self, table: pd.DataFrame) -> np.ndarray:
        return pd.Index(self.names, tupleize_cols=False).get_indexer(table["label"])

    def estimate(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        sample, made = evidence.sample, _predictions(evidence.others)
        warnings = self._collapse(made.classes)
        if not sample:
            headline = withheld("How many predictions are right", evidence)
            return Assessment(headline, warnings=warnings)

        right = _right(sample.outputs, sample.truth)
        sizes = np.bincount(sample.truth, sample.weights)
        accuracy = _widened(share(sample, right), sample, made.confidence)
        balanced = float(np.average(right, weights=sample.weights / sizes[sample.truth]))
        estimates = {"accuracy": accuracy, "balanced_accuracy": Estimate(balanced)}
        found, guessing = percent(accuracy.value), 1 / len(self.names)
        headline = f"{about(accuracy.value).capitalize()} of the predictions are right"
        headline += f"{very_likely(accuracy)}."
        if not sample.is_weighted:  # equal counts hide the classes' sizes
            estimates["baseline"] = Estimate(guessing := float(sizes.max() / sizes.sum()))
            headline += f" Always guessing the largest class would get {percent(guessing)}."
        details = [
            f"Accuracy: {with_interval(accuracy)}, from {counted_source(evidence)}",
            f"Balanced accuracy, in which each class counts alike: {percent(balanced)}",
        ]
        if unseen := self._unseen(sample, evidence.hidden):
            details.append(f"Of classes that have no label yet: about {unseen:.1%} of the nodes")
        if accuracy.value <= guessing:
            warnings.append(
                f"The labels were found no better than by guessing ({found} against "
                f"{percent(guessing)}). Give more labels, or other features."
            )
        headline = f"{headline} {condition(evidence)}"
        return Assessment(headline, f"Estimated accuracy: {found}", details, estimates, warnings)

    def about_wishes(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> str:
        made = _predictions(evidence.others)
        return accepting.in_words(evidence, calibration, wishes.precision, made, self.names)

    def by_class(self, evidence: Evidence) -> pd.DataFrame:
        rows = evidence.sample or evidence.hidden
        predicted, true = self.encode(rows.outputs.argmax(axis=1)), self.encode(rows.truth)
        return precision_and_recall(self.names, evidence.sample, predicted, true)

    def _unseen(self, sample: Sample, hidden: Sample) -> float:
        """The share of the sample whose class has no other label (Good 1953)."""
        counts = np.bincount(hidden.truth, minlength=sample.truth.max() + 1)[sample.truth]
        return float(np.mean(counts == np.isin(sample.nodes, hidden.nodes))) if len(hidden) else 0

    def _collapse(self, predicted: np.ndarray) -> list[str]:
        counts = np.bincount(predicted, minlength=1)
        if len(predicted) < FEWEST_TO_COLLAPSE or counts.max() < COLLAPSED_SHARE * len(predicted):
            return []
        return [
            f"The predictions collapse to one class: {counts.max():,} of {len(predicted):,} nodes "
            f"are '{self.names[counts.argmax()]}'. Give the other classes more labels, or try "
            "another method."
        ]

    def score(self, table: pd.DataFrame, truth: np.ndarray) -> float:
        """The accuracy."""
        return float(1 - self.losses(table, truth).mean())

    def losses(self, table: pd.DataFrame, truth: np.ndarray) -> np.ndarray:
        codes = pd.Index(list(map(str, self.names))).get_indexer(table["label"].astype("str"))
        return (codes != truth).astype(float)

    def suspects(self, evidence: Evidence, calibration: Calibration) -> pd.DataFrame:
        """The label with the least probability comes first, as it does in cleanlab.

        A class's only label is never suspect, as no other label can speak for it.
        """
        hidden = evidence.hidden
        own = hidden.outputs[np.arange(len(hidden)), hidden.truth]
        likelier, probability = _predictions(hidden.outputs)
        has_others = np.bincount(hidden.truth)[hidden.truth] > 1
        rows = np.flatnonzero((own < SUSPECT_BELOW / len(self.names)) & has_others)
        rows = rows[np.lexsort([-probability[rows], own[rows]])]
        columns = {
            "given": self.labels(hidden.truth[rows]),
            "likelier": self.labels(likelier[rows]),
            "probability": probability[rows].astype(float).round(6),
        }
        return pd.DataFrame(columns).set_axis(hidden.nodes[rows])

    def doubt(self, outputs: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        return narrow_lead(outputs)

    def to_review(self, outputs: np.ndarray, table: pd.DataFrame) -> tuple[np.ndarray, str]:
        if "accepted" in table:
            table = table[~table["accepted"]]
            return most_doubtful(table, 1 - table["confidence"], len(table)), NOT_ACCEPTED
        count = int((~(table["confidence"] >= UNSURE_BELOW)).sum())
        nodes = most_doubtful(table, 1 - table["confidence"], count)
        below = f"confidence below {UNSURE_BELOW:.0%}"
        return nodes, below if len(nodes) == count else "the least sure"

    def changes(self, before: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
        old, new = (table["label"].astype("str").fillna("") for table in (before, now))
        return (old != new) * now["confidence"].fillna(1)


def narrow_lead(probabilities: np.ndarray) -> np.ndarray:
    """How near the second likeliest class is to the first, from 0 to 1."""
    return 1 - np.ptp(np.sort(probabilities, axis=1)[:, -2:], axis=1)


def _predictions(outputs: np.ndarray) -> Predictions:
    return Predictions(outputs.argmax(axis=1), outputs.max(axis=1))


def _right(outputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return outputs.argmax(axis=1) == truth


def _widened(accuracy: Estimate, sample: Sample, others: np.ndarray) -> Estimate:
    """By how much more accurate the other nodes are, if their confidence is not the sample's.

    So it is when a few chosen labels, too few to be noted, have joined a random sample.
    """
    confidence = sample.outputs.max(axis=1)
    if sample.is_weighted or not len(others) or not (variance := confidence.var()):
        return accuracy
    gap = others.mean(dtype=float) - confidence.mean()
    if abs(gap) <= Z * np.sqrt(variance * (1 / len(sample) + 1 / len(others))):
        return accuracy
    right = _right(sample.outputs, sample.truth)
    shift = float(gap * np.cov(confidence, right, bias=True)[0, 1] / variance)
    value, low, high = accuracy
    return Estimate(value, max(0, low + min(shift, 0)), min(1, high + max(shift, 0)))
