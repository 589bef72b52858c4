"""Sizes beyond which we refuse at once, before memory runs out."""

from deeper_insights.core.errors import InputError

LIMITS = {
    "bytes in a file": 20_000_000_000,
    "nodes": 20_000_000,
    "rows": 200_000_000,
    "features": 20_000_000,
    "feature values": 1_000_000_000,
    "classes": 1000,
    "nodes × classes": 500_000_000,
}


def check(what: str, size: int, where: object) -> None:
    if size > LIMITS[what]:
        raise InputError(f"{where}: {size:,} {what} exceed the limit of {LIMITS[what]:,}.")
