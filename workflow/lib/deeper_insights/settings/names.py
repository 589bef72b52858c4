"""A graph may be called anything, but its name also has to serve in paths and job commands."""

import re

from deeper_insights.core.errors import InputError


def slug(name: str) -> str:
    """Letters, digits and underscores, joined by single dots or hyphens."""
    return re.sub(r"[^\w.]+|\.{2,}", "-", name).strip(".-")


def with_slugs(settings: dict) -> dict:
    """Refer to each of the user's graphs by its slug, and keep its name as the title."""
    slugs = {name: slug(name) for name in settings["graphs"]}
    for name, short in slugs.items():
        if not short or short.endswith(".truth") or list(slugs.values()).count(short) > 1:
            raise InputError(f"graphs.{name}: allowed is a name with letters or digits of its own.")

    def renamed(names: list[str] | None) -> list[str] | None:
        return names and [slugs.get(name, name) for name in names]

    studies = settings["studies"]
    studies["dataset"] = slugs.get(studies["dataset"], studies["dataset"])
    studies["compared_on"] = renamed(studies["compared_on"])
    for section in (settings, settings["audit"], settings["survey"], settings["survey_real"]):
        section["datasets"] = renamed(section["datasets"])
    settings["graphs"] = {
        name: {"title": name} | graph for name, graph in settings["graphs"].items()
    }
    for key in ("graphs", "budgets", "runs"):
        settings[key] = {slugs.get(name, name): value for name, value in settings[key].items()}
    return settings
