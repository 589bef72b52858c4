"""Questions about the named graphs, each as the two tables that a user would bring."""

from pathlib import Path

import pandas as pd

from deeper_insights.data.real import twitch_tables, walmart_tables

Tables = tuple[pd.DataFrame, pd.DataFrame]  # edges, and nodes with their labels


def twitch_views(folder: Path) -> Tables:
    return twitch_tables(folder, "views")


def twitch_days(folder: Path) -> Tables:
    return twitch_tables(folder, "days")


def twitch_partners(folder: Path) -> Tables:
    return twitch_tables(folder, "partner")


def walmart_products(folder: Path) -> Tables:
    return walmart_tables(folder)


def walmart_baskets(folder: Path) -> Tables:
    """A basket's tags are the departments of its products, which are themselves not told."""
    edges, nodes = walmart_tables(folder)
    departments = edges["target"].map(nodes.set_index("id")["label"]).str.replace(",", "")
    tags = departments.groupby(edges["source"]).unique().map(sorted).str.join(";")
    return edges, nodes.assign(label=nodes["id"].map(tags))
