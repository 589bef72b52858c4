"""How figures and advice are put to the user, for every task."""

from collections.abc import Callable, Iterable

import numpy as np

from deeper_insights.uncertainty.estimate import LEVEL, Estimate

CHECK_SIZE = 100  # random labels, which give an interval of ten points either way at the most
HOW_TO_CHECK = (
    f"label a random sample (suggest --random --count {CHECK_SIZE}) and give it as --check-labels"
)
MOST_NAMED = 5


def percent(share: float) -> str:
    """Only all is 100%, and only nothing is 0%."""
    if 0.995 <= share < 1:
        return "over 99%"
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def about(share: float) -> str:
    words = percent(share)
    return f"about {words}" if words[0].isdigit() else words


def amount(value: float) -> str:
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if 100 <= abs(rounded) < 1e15 else f"{rounded:g}"


def with_interval(estimate: Estimate, shown: Callable[[float], str] = percent) -> str:
    value, low, high = estimate
    interval = "" if np.isnan(low) else f" ({LEVEL:.0%} interval {shown(low)} to {shown(high)})"
    return shown(value) + interval


def very_likely(estimate: Estimate, shown: Callable[[float], str] = percent) -> str:
    """The interval in plain words, to end a sentence with."""
    _, low, high = estimate
    return "" if np.isnan(low) else f", and very likely {shown(low)} to {shown(high)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def named(names: Iterable[object]) -> str:
    quoted = [f"'{name}'" for name in names]
    more = f" and {len(quoted) - MOST_NAMED:,} more" if quoted[MOST_NAMED:] else ""
    return ", ".join(quoted[:MOST_NAMED]) + more
