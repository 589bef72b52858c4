"""Every kind of target."""

from deeper_insights.tasks.classes import Classes
from deeper_insights.tasks.number import Number
from deeper_insights.tasks.search import Search
from deeper_insights.tasks.tags import Tags

TASKS = (Classes, Number, Tags, Search)
