"""Label budgets: how many labels a run gets, and how they are drawn. See config/README.md."""

import re
from collections.abc import Sequence
from fractions import Fraction
from string import ascii_lowercase

from deeper_insights.core.errors import InputError

PATTERN = r"(?:[\d.]+pct(?:ceil)?|\d+perclass|\d+uniform|\d+to\d+|public|own)"


def is_rate(budget: str) -> bool:
    return budget.endswith("pct")


def is_rate_per_class(budget: str) -> bool:
    return budget.endswith("pctceil")


def is_count(budget: str) -> bool:
    return budget.endswith("perclass")


def is_uniform(budget: str) -> bool:
    return budget.endswith("uniform")


def lopsided(budget: str) -> tuple[int, int] | None:
    """The labels of most classes and of the two favoured ones, if the budget is of that kind."""
    match = re.fullmatch(r"(\d+)to(\d+)", budget)
    return (int(match[1]), int(match[2])) if match else None


def amount(budget: str) -> Fraction:
    """The percentage or the count, exactly: ⌊n · rate⌋ must not suffer rounding."""
    return Fraction(budget.rstrip(ascii_lowercase))


def title(budget: str) -> str:
    if counts := lopsided(budget):
        return "{} per class but {} in two".format(*counts)
    return (
        budget.replace("pctceil", "% of each class")
        .replace("pct", "%")
        .replace("perclass", " per class")
        .replace("uniform", " at random")
    )


def label_count(dataset: str, budget: str, nodes: int, classes: int, available: int) -> int:
    """How many labels a rate or a count gives, out of `available` labelled nodes."""
    count = int(nodes * amount(budget) / 100 if is_rate(budget) else classes * amount(budget))
    return check_count(dataset, budget, count, nodes, classes, available)


def check_count(
    dataset: str, budget: str, count: int, nodes: int, classes: int, available: int
) -> int:
    if not classes <= count < available:
        least = -(-10_000 * classes // nodes) / 100
        raise InputError(
            f"budgets.{dataset}: {budget} gives {count} labels. Allowed: from {classes}, one for "
            f"each class ({least:g}pct or 1perclass), to {available - 1}, so that one is left "
            "to test on."
        )
    return count


def runs_in(budgets: Sequence[str], rows: int) -> list[tuple[str, int]]:
    """The budget and run of each row of a batch's file: run by run, so the first rows stay."""
    return [(budgets[row % len(budgets)], row // len(budgets)) for row in range(rows)]
