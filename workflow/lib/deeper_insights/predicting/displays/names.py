"""Classes and tags: each name has a colour, and each node a probability for each name."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from deeper_insights.predicting.colours import class_colours
from deeper_insights.predicting.displays.base import Display, Groups
from deeper_insights.predicting.evidence import largest
from deeper_insights.predicting.web.packing import pairs

LEAST_SHARE = 0.005  # a name that is less likely is not offered, unless all are as unlikely


class NameDisplay(Display):
    offered: int  # of the likeliest names

    @cached_property
    def groups(self) -> Groups:
        """The largest first, as the first colours are the easiest to tell apart."""
        result, names = self.result, self.names
        members = sp.csr_array(result.task.members(result.answers), dtype=float)
        order = np.argsort(-members.sum(axis=0), kind="stable")
        codes = np.append(order.argsort(), -1)[result.codes]
        colours = class_colours(len(names))
        return Groups([names[k] for k in order], colours, codes, members[:, order])

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        """A labelled node's percentages come from a run in which its label was hidden."""
        result, is_given, answered = self.result, self.result.given[nodes], self.result.answered
        rows = result.outputs[nodes] * answered[nodes, None]
        rows[is_given] = result.out_of_fold[result.target.rows.searchsorted(nodes[is_given])]
        last = -min(self.offered, len(self.names))  # to sort hundreds of names would take long
        least = np.partition(rows, last)[:, [last]].clip(min(LEAST_SHARE, 1 / len(self.names)))
        rows = np.where(rows >= least, rows, 0)
        labels = result.answers["label"].iloc[nodes].astype("str").fillna("")
        return {
            "labels": labels.astype(object).where(answered[nodes], None).tolist(),
            "likely": pairs(100 * largest(sp.csr_array(rows), self.offered)),
        }

    def describe(self, outputs: np.ndarray) -> list[str]:
        names = self.names
        return [names[code] for code in outputs.argmax(axis=1)]


class ClassDisplay(NameDisplay):
    scripts = ("names.js", "classes.js")
    noun, plural, achievement = "class", "classes", "got a class"
    caption = "A colour is a class."
    offered = 4


class TagDisplay(NameDisplay):
    scripts = ("names.js", "tags.js")
    noun, plural, achievement = "tag", "tags", "got tags"
    caption = "A colour is a node's likeliest tag."
    offered = 6
