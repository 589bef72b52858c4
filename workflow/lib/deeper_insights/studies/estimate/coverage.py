"""Does the estimate hold, do accepted predictions reach their precision, are wrong labels found?"""

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import Seed, generator
from deeper_insights.evaluation.scoring import accuracy
from deeper_insights.graphs.classification import class_numbers
from deeper_insights.graphs.labels import UNKNOWN, class_count, labelled
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.suggesting import suggestions
from deeper_insights.studies.case import Case
from deeper_insights.studies.estimate.results import result_of
from deeper_insights.tasks.classes import Classes
from deeper_insights.tasks.task import Wishes
from deeper_insights.uncertainty.estimate import Estimate

FLIPPED_SHARE = 0.1
PRECISION = 0.9


def measure(
    case: Case, budgets: list[str], runs: int, folds: int, doubled: str | None = None
) -> pd.DataFrame:
    """The budget `doubled` is run once more, with as many labels again that `suggest` asked for."""

    def predict(given: np.ndarray, seed: Seed) -> Result:
        return result_of(case, Classes.target(given), seed, folds, Wishes(PRECISION))

    rows = []
    for budget in budgets:
        for number, (given, seed, _), test in case.runs(budget, runs):
            result, noisy = predict(given, seed), flipped(given, generator(*seed, "flips"))
            names = {"dataset": case.dataset, "budget": budget, "run": number}
            rows.append(names | _scores(result, test) | _suspects(predict(noisy, seed), given))
            if budget == doubled:
                given, test = _with_suggested(result, case.truth.labels, test)
                scores = _scores(predict(given, seed), test)
                rows.append(names | {"budget": f"{budget} and as many suggested"} | scores)
    return pd.DataFrame(rows)


def _scores(result: Result, test: np.ndarray) -> dict[str, float]:
    """In percent. `hindsight` is the most that a threshold on the confidence could accept."""
    estimate, low, high = result.assessment.estimates.get("accuracy", Estimate(np.nan))
    predicted, accepted = result.outputs.argmax(axis=1), np.asarray(result.accepted)
    nodes = labelled(test)
    nodes = nodes[np.argsort(-result.outputs[nodes].max(axis=1), kind="stable")]
    running = (predicted[nodes] == test[nodes]).cumsum() / np.arange(1, len(nodes) + 1)
    shares = {
        "estimate": estimate,
        "low": low,
        "high": high,
        "accepted": accepted[nodes].mean(),
        "hindsight": (np.flatnonzero(running >= PRECISION).max(initial=-1) + 1) / len(nodes),
    }
    return {
        "accuracy": accuracy(predicted, test),
        "precision": accuracy(predicted, np.where(accepted, test, UNKNOWN)),
        **{name: 100 * share for name, share in shares.items()},
    }


def _with_suggested(
    result: Result, truth: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """More given labels, and the test labels in their numbering, where new classes come next.

    A test node that is asked for becomes a given one.
    """
    known, offered = result.target.rows, result.candidates & (truth != UNKNOWN)
    asked = suggestions(result.data, offered, len(known), result.seed, result.space, result).index
    known = np.append(known, asked)
    tested = np.setdiff1d(labelled(test), known)
    given, test = np.full_like(test, UNKNOWN), np.full_like(test, UNKNOWN)
    given[known], test[tested] = np.split(
        pd.factorize(truth[np.r_[known, tested]])[0], [len(known)]
    )
    return given, test


def _suspects(noisy: Result, given: np.ndarray) -> dict[str, int]:
    wrong = class_numbers(noisy.target) != given
    found = int(wrong[noisy.suspects.index].sum())
    counts = {"labels": len(noisy.target), "flipped": int(wrong.sum())}
    return counts | {"found": found, "false_alarms": len(noisy.suspects) - found}


def flipped(given: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A tenth of the labels, and at least one, moved to another class. No class loses its last."""
    known, noisy, classes = rng.permutation(labelled(given)), given.copy(), class_count(given)
    spare = np.delete(known, np.unique(given[known], return_index=True)[1])
    nodes = rng.permutation(spare)[: max(1, round(FLIPPED_SHARE * len(known)))]
    noisy[nodes] = (given[nodes] + rng.integers(1, classes, len(nodes))) % classes
    return noisy
