"""How the picture and the review page show each kind of target: a class here, and its script."""

from deeper_insights.predicting.displays.base import Display
from deeper_insights.predicting.displays.names import ClassDisplay, TagDisplay
from deeper_insights.predicting.displays.numbers import NumberDisplay
from deeper_insights.predicting.displays.search import SearchDisplay
from deeper_insights.predicting.result import Result

DISPLAYS: dict[str, type[Display]] = {
    "class": ClassDisplay,
    "number": NumberDisplay,
    "tags": TagDisplay,
    "search": SearchDisplay,
}


def display_of(result: Result) -> Display:
    return DISPLAYS[result.task.name](result)
