"""Join the page's source files into one."""

import re
from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
# They become one module, in this order, and so share their names. The task's scripts come next,
# and main.js last.
SCRIPTS = [
    "data.js",
    "task.js",
    "elements.js",
    "search.js",
    "decisions.js",
    "notices.js",
    "map.js",
    "lists.js",
    "legend.js",
    "choices.js",
    "panel.js",
]


def assemble(task_scripts: tuple[str, ...], **facts: Any) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    scripts = [*SCRIPTS, *(f"../displays/{name}" for name in task_scripts), "main.js"]
    sources = {"style": _read("page.css"), "script": "\n".join(map(_read, scripts))}
    text = environment.from_string(_read("page.html")).render(facts | sources)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text) + "\n"  # half a pair cannot be saved


def _read(name: str) -> str:
    return (HERE / name).read_text("utf-8")
