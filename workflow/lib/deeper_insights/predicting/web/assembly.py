"""Join the page's source files into one."""

import re
from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
# The scripts become one module, and so share their names. The task's own go between these.
BASICS = ["data.js", "elements.js", "search.js", "choices.js", "task.js"]
PARTS = ["decisions.js", "notices.js", "map.js", "lists.js", "legend.js", "panel.js", "main.js"]


def assemble(task_scripts: tuple[str, ...], **facts: Any) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    scripts = [*BASICS, *(f"../displays/{name}" for name in task_scripts), *PARTS]
    sources = {"style": _read("page.css"), "script": "\n".join(map(_read, scripts))}
    text = environment.from_string(_read("page.html")).render(facts | sources)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text) + "\n"  # half a pair cannot be saved


def _read(name: str) -> str:
    return (HERE / name).read_text("utf-8")
