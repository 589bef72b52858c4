"""Do the numbers of labels tell the sizes of the classes, or did the user choose them?

A random sample has more labels of the larger classes. A user who labels what they know has more
of some classes for no such reason, and the views then favour those classes wrongly.
"""

import numpy as np
from scipy.special import expit

PRIOR_ODDS = 2  # of chosen counts: taking them for random costs more than the opposite error
# In units of the shift that equal classes would give: how far from none that of a random sample
# may be, and how far from it that of chosen labels.
RANDOM_DEVIATION, CHOSEN_DEVIATION = 0.2, 0.7
LEAST_VARIANCE = 1e-12
CENTRING = 0.4  # the share of a class's mean score that is put down to luck


def chance_of_chosen(labels: np.ndarray, hidden: np.ndarray, unlabelled: np.ndarray) -> float:
    """The last two are probabilities, classes × nodes, that make no use of the class sizes."""
    evidence = _by_quotas(np.bincount(labels)) + _by_shift(labels, hidden, unlabelled)
    return float(expit(np.log(PRIOR_ODDS) + evidence))


def _by_quotas(counts: np.ndarray) -> float:
    """Log odds. People give several classes the same number of labels, and chance seldom does.

    With unknown sizes, random counts are geometric. Chosen ones repeat earlier ones, as in the
    Chinese restaurant process.
    """
    mean = counts.mean()
    log_chances = counts * np.log(mean / (1 + mean)) - np.log1p(mean)
    earlier = np.tril(counts[:, None] == counts, -1).sum(axis=1)
    repeats = np.logaddexp(np.log(earlier[earlier > 0]) - log_chances[earlier > 0], 0)
    return repeats.sum() - np.log(np.arange(1, len(counts) + 1)).sum()


def _by_shift(labels: np.ndarray, hidden: np.ndarray, unlabelled: np.ndarray) -> float:
    """Log odds. However a classifier errs, it treats a random sample like the other nodes.

    So compare how much probability it gives the classes with many labels, in the two.
    """
    counts = np.bincount(labels)
    excess = counts / len(labels) - 1 / len(counts)
    inside, outside = excess @ hidden, excess @ unlabelled
    shift = inside.mean() - outside.mean()
    if_equal = inside.mean() - np.average(inside, weights=1 / counts[labels])
    random = outside.var() * (1 / len(inside) + 1 / len(outside))
    random += (RANDOM_DEVIATION * if_equal) ** 2 + LEAST_VARIANCE
    chosen = random + (CHOSEN_DEVIATION * if_equal) ** 2
    return (shift**2 / random - (shift - if_equal) ** 2 / chosen + np.log(random / chosen)) / 2


def class_bias(means: np.ndarray, counts: np.ndarray, chosen: float) -> np.ndarray:
    """What the mean scores, views × classes, owe to the choice of labels and not to the classes.

    That is their trend with the log counts, and a share of the rest, which is the luck of a few
    labels as much as the size of a class.
    """
    logs = log_counts(counts)
    trend = np.outer(means @ logs, logs) / (logs @ logs + LEAST_VARIANCE)
    return chosen * (trend + CENTRING * (means - trend))


def log_counts(counts: np.ndarray) -> np.ndarray:
    """Centred, and 0 for a class without labels."""
    logs = np.log(counts.clip(min=1), dtype=np.float32)
    return (logs - logs[counts > 0].mean()) * (counts > 0)
