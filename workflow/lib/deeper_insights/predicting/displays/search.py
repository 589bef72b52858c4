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
RANKS = {"Ranks 1 to 10": "#7f0000", "Ranks 11 to 100": RED, "Ranks 101 to 1,000": "#f5cd94"}
LAST_RANKS = [10, 100, 1000]


class SearchDisplay(Display):
    scripts = ("search.js",)
    noun, plural, achievement = "rank", "ranks", "were ranked"
    caption = "The darker the red, the better the rank."
    first_list, advice = "Ranking", "The top of the ranking"

    @cached_property
    def ranks(self) -> np.ndarray:
        return self.result.answers["rank"].to_numpy(float, na_value=np.nan)

    @cached_property
    def groups(self) -> Groups:
        target, colours = self.result.target, GIVEN | RANKS | {"Lower ranks": NO_COLOUR}
        codes = len(GIVEN) + np.digitize(self.ranks, LAST_RANKS, right=True)
        codes[~self.result.answered] = -1
        codes[target.rows] = ~target.values
        return Groups([*colours], [*colours.values()], codes, indicators(codes, len(colours)))

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        scores = self.result.answers["score"].iloc[nodes].to_numpy(float, na_value=np.nan)
        given = {0: self.names[0], 1: f"not {self.names[0]}"}
        return {
            "labels": list(map(given.get, self.groups.codes[nodes].tolist())),
            "ranks": whole(self.ranks[nodes]),
            "chances": whole(100 * scores) if self.result.is_probability else None,
        }

    def describe(self, outputs: np.ndarray) -> list[str]:
        return [f"a score of {score:.2f}" for score in outputs[:, 0]]
