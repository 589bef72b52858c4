"""What the number of labels of each class says about how the labels were drawn."""

from dataclasses import replace

import numpy as np

from deeper_insights.uncertainty.sample import Sample
from deeper_insights.uncertainty.selection import mean_ranks

FEW = 10  # labels of a class
# Counts are lopsided if this share of the classes has few labels, and the rest so many times more.
THIN_CLASSES, GAP = 1 / 3, 5
# They are also if the accuracy would be this much lower among classes of equal size.
LEANING = 0.25
# The standard errors by which the graph must speak against classes of equal size to clear them.
# Many hundreds of labels are seldom picked class by class, so less will do for those.
CLEARS, CLEARS_MANY, MANY = 3.3, 1.65, 500


def is_quota(counts: np.ndarray) -> bool:
    """Whether someone evidently took the same number of labels of most classes."""
    tied = np.count_nonzero(counts == counts.max()) > 1
    return bool(tied and (np.median(counts) == counts.max() or 2 * counts.min() > counts.max()))


def with_class_sizes(sample: Sample, others: np.ndarray) -> Sample:
    """For labels whose counts say nothing of the classes' sizes. Those are taken to lie midway
    between equal sizes and the predicted ones, which favour the easy classes."""
    sizes = np.full(others.shape[1], 1 / others.shape[1])
    if len(others):
        sizes = (sizes + others.mean(axis=0, dtype=float)) / 2
    return replace(sample, weights=sizes[sample.truth] / np.bincount(sample.truth)[sample.truth])


def is_lopsided(counts: np.ndarray, sample: Sample, others: np.ndarray) -> bool:
    """Whether the accuracy rests on classes being rare, which may only be rarely labelled."""
    right, sizes = sample.outputs.argmax(axis=1) == sample.truth, np.bincount(sample.truth)
    leans = right.mean() - np.average(right, weights=1 / sizes[sample.truth]) > LEANING
    needed = CLEARS_MANY if len(sample) >= MANY and not has_gap(counts) else CLEARS
    return (leans or has_gap(counts)) and _errors_from_equal(sample, others) < needed


def has_gap(counts: np.ndarray) -> bool:
    ordered = np.sort(counts)
    gaps = (ordered[1:] >= GAP * ordered[:-1]) & (ordered[:-1] < FEW)
    return bool(gaps[np.arange(1, len(counts)) >= THIN_CLASSES * len(counts)].any())


def _errors_from_equal(sample: Sample, others: np.ndarray) -> float:
    """How much more the other nodes look like the much-labelled classes than they would if all
    classes were equally large. It is near zero if the graph cannot tell the classes apart."""
    if not len(others):
        return 0
    sizes = np.bincount(sample.truth, minlength=others.shape[1]).astype(np.float32)
    ranks = mean_ranks(np.append(sample.outputs @ sizes, others @ sizes))
    labelled, unlabelled = np.split(ranks, [len(sample)])
    # A class's only label is left out: while it is hidden, its class is unknown to the method.
    weights = (sizes[sample.truth] > 1) / sizes[sample.truth]
    if not weights.any():
        return 0
    weights /= weights.sum()
    error = (ranks.std() or 1) * np.sqrt(weights @ weights + 1 / len(others))
    return float((unlabelled.mean() - weights @ labelled) / error)
