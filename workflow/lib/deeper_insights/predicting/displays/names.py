"""Classes and tags: each name has a colour, and each node a probability for each name."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.predicting.colours import class_colours
from deeper_insights.predicting.displays.base import Display, Groups
from deeper_insights.predicting.evidence import indicators, largest
from deeper_insights.predicting.web.packing import pairs

LEAST_SHARE = 0.005  # a name that is less likely is not offered, unless all are as unlikely
SEPARATOR = ";"


class NameDisplay(Display):
    offered: int  # of the likeliest names

    @property
    def members(self) -> sp.csr_array:
        """Nodes × names."""
        return indicators(self.result.codes, len(self.names))

    @cached_property
    def groups(self) -> Groups:
        """The largest first, as the first colours are the easiest to tell apart."""
        names, members = self.names, self.members
        order = np.argsort(-members.sum(axis=0), kind="stable")
        codes = np.append(order.argsort(), -1)[self.result.codes]
        return Groups(
            [names[k] for k in order], class_colours(len(order)), codes, members[:, order]
        )

    def likely(self, nodes: np.ndarray) -> dict[str, list[int]]:
        """In percent. Of a labelled node, they come from a run in which its label was hidden."""
        result, is_given = self.result, self.result.given[nodes]
        rows = result.outputs[nodes] * result.answered[nodes, None]
        rows[is_given] = result.out_of_fold[result.target.rows.searchsorted(nodes[is_given])]
        rows = np.where(rows >= min(LEAST_SHARE, 1 / len(self.names)), rows, 0)
        return pairs(100 * largest(sp.csr_array(rows), self.offered))


class ClassDisplay(NameDisplay):
    scripts = ("names.js", "classes.js")
    noun, plural, achievement = "class", "classes", "got a class"
    caption = "A colour is a class."
    offered = 4

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        names = [*self.names, None]
        return {
            "labels": [names[code] for code in self.result.codes[nodes]],
            "likely": self.likely(nodes),
        }

    def describe(self, outputs: np.ndarray) -> list[str]:
        names = self.names
        return [names[code] for code in outputs.argmax(axis=1)]


class TagDisplay(ClassDisplay):
    scripts = ("names.js", "tags.js")
    noun, plural, achievement = "tag", "tags", "got tags"
    caption = "A colour is a node's likeliest tag."
    offered = 6

    @property
    def members(self) -> sp.csr_array:
        tags = self._labels.str.split(SEPARATOR).explode()
        columns = pd.Index(self.names).get_indexer(tags)
        entries = tags.index[columns >= 0], columns[columns >= 0]
        shape = len(self._labels), len(self.names)
        return sp.csr_array((np.ones(len(entries[0])), entries), shape)

    @cached_property
    def _labels(self) -> pd.Series:
        return self.result.table["label"].astype("str").fillna("").replace("", SEPARATOR)

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        labels = np.where(self.result.answered[nodes], self._labels.iloc[nodes], None)
        return {"labels": labels.tolist(), "likely": self.likely(nodes)}
