"""Which nodes get a prediction, and which labels stand for them in an estimate."""

from dataclasses import replace
from functools import partial

import numpy as np

from deeper_insights.core.seeds import generator
from deeper_insights.graphs.products import Rows
from deeper_insights.reading.dataset import Dataset
from deeper_insights.settings.methods import Method
from deeper_insights.tasks.task import task_of
from deeper_insights.uncertainty.kinds import of_labelled_kind
from deeper_insights.uncertainty.random_order import labelled_top, random_order
from deeper_insights.uncertainty.sample import Evidence, Sample, support
from deeper_insights.uncertainty.selection import in_graph

# If this share of the labels were `suggest`'s random nodes, the others were probably its choice.
SUGGESTED_SHARE = 0.1


def sources_of(data: Dataset, method: Method) -> np.ndarray:
    """Where each node's answer comes from."""
    components, reads_features = data.graph.components, method.features != "unused"
    cases = {
        "given": data.target.is_given,
        "predicted": np.isin(components, components[data.target.rows]),
        "features_only": np.isin(components, components[data.described]) & reads_features,
    }
    return np.select(list(cases.values()), list(cases), "unreachable")


def is_free(data: Dataset) -> np.ndarray:
    """Whether each node has neither a label nor a check label."""
    return ~(data.target.is_given | data.check.is_given)


def is_of_labelled_kind(data: Dataset) -> np.ndarray:
    # Labels that are all alike may share a feature that tells their value, and not a kind of node.
    varied = len(np.unique(data.target.values, axis=0)) > 1
    return of_labelled_kind(data.graph, np.flatnonzero(~is_free(data)), by_features=varied)


def drawn_at_random(data: Dataset, eligible: np.ndarray, seed: int) -> np.ndarray:
    """The labelled nodes that `suggest` asked for at random, from among the `eligible` ones."""
    order = random_order(data.nodes, seed)
    return labelled_top(order[(eligible & ~data.check.is_given)[order]], data.target.is_given)


def evidence_of(
    data: Dataset,
    outputs: np.ndarray,
    hidden: Sample,
    eligible: np.ndarray,
    space: Rows,
    seed: int,
) -> Evidence:
    """`outputs` are NaN for a node without a prediction, and `eligible` nodes can get a label."""
    others = np.flatnonzero(eligible & ~data.target.is_given & ~np.isnan(outputs[:, 0]))
    nothing = Evidence(hidden, None, outputs[others])
    if check := data.check:
        near = support(data.graph.adjacency[check.rows], data.target.is_given)
        if checked := Sample.of(check.values, outputs[check.rows], near, check.rows):
            return nothing._replace(sample=checked, source="check labels")
        return nothing._replace(note="No node with a check label got a prediction.")
    if not hidden:
        return nothing._replace(note="No label could be hidden.")

    drawn = hidden[np.isin(hidden.nodes, drawn_at_random(data, eligible, seed))]
    first = hidden[~np.isin(hidden.nodes, data.added)]  # a review picks the hard nodes
    found = nothing._replace(note="Labels that come from a review are no random sample.")
    if np.isin(first.nodes, drawn.nodes).sum() < SUGGESTED_SHARE * len(first):
        found = _if_random(data, outputs, hidden, first, others, space, seed)
    if drawn and not found.sample:
        found = nothing._replace(sample=drawn, source="labels that suggest drew at random")
    if not (sample := found.sample):
        return found
    # Hidden labels help to predict each other, which can double the variance. And the other nodes
    # are a sample too, which matters if they are few.
    effect = 1 + len(sample) / len(hidden) + (len(sample) / len(others) if len(others) else 0)
    return found._replace(sample=replace(sample, design_effect=effect))


def _if_random(
    data: Dataset,
    outputs: np.ndarray,
    hidden: Sample,
    first: Sample,
    others: np.ndarray,
    space: Rows,
    seed: int,
) -> Evidence:
    """The `first` labels are compared with all nodes that had none when they were drawn."""
    target, added = data.target.without(data.added), hidden[np.isin(hidden.nodes, data.added)]
    near, rng = support(data.graph.adjacency, target.is_given), generator(seed, "selection")
    compared = partial(in_graph, first.nodes, np.append(others, added.nodes), near, space, rng)
    rest = np.vstack([outputs[others], added.outputs])
    found = task_of(target).evidence(target.values, first, rest, compared)
    return found._replace(hidden=hidden, others=rest[: len(others)])
