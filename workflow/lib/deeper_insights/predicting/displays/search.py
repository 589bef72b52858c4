"""A search: the examples and the top of the ranking stand out, and the rest is grey."""

from functools import cached_property
from typing import Any

import numpy as np

from deeper_insights.predicting.colours import NO_COLOUR
from deeper_insights.predicting.displays.base import Display, Groups
from deeper_insights.predicting.evidence import indicators
from deeper_insights.predicting.web.packing import whole
from deeper_insights.reporting.style import BLUE, GREEN, RED

# The script takes the colours of yes and no from the first two.
GIVEN = {"Examples": GREEN, "Counter-examples": BLUE}
CANDIDATES = {"Candidates 1 to 10": "#7f0000", "11 to 100": RED, "101 to 1,000": "#f5cd94"}
ENDS = [10, 100, 1000]


class SearchDisplay(Display):
    scripts = ("search.js",)
    noun, plural, achievement = "rank", "ranks", "were ranked"
    caption = "The darker the red, the better the rank."
    first_list, advice = "Ranking", "The top of the ranking"

    @cached_property
    def groups(self) -> Groups:
        result, colours = self.result, GIVEN | CANDIDATES | {"The rest": NO_COLOUR}
        codes, ranking = np.where(result.answered, len(colours) - 1, -1), result.to_review[0]
        codes[ranking] = len(GIVEN) + np.digitize(np.arange(len(ranking)), ENDS)
        codes[result.target.rows] = ~result.target.values
        return Groups([*colours], [*colours.values()], codes, indicators(codes, len(colours)))

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        table = self.result.answers[["rank", "score"]].iloc[nodes]
        ranks, scores = table.to_numpy(float, na_value=np.nan).T
        answers = self.result.task.labels(np.array([True, False])).tolist()
        return {
            "labels": list(map(dict(enumerate(answers)).get, self.groups.codes[nodes].tolist())),
            "ranks": whole(ranks),
            "yesAndNo": answers,
            "chances": whole(100 * scores) if self.result.is_probability else None,
        }

    def describe(self, outputs: np.ndarray) -> list[str]:
        return [f"a score of {score:.2f}" for score in outputs[:, 0]]
