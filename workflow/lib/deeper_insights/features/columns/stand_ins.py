"""Numbers that stand for a missing value, such as -9999, and would flatten the true ones."""

import re

import numpy as np

CODE = re.compile(r"-1|-9|-?(9{2,}[789]?(\.9+)?|([678])\3+)|-?3276[78]|65535|-?214748364[78]")
FAR = 3  # times the range of the true values; any other number must lie so far outside it
# Of the rows that have such a number. Fewer are outliers, and more make it the usual value.
SHARES = 0.01, 0.9
FEWEST_VALUES = 5  # distinct ones, to tell a range by


def codes(values: np.ndarray) -> np.ndarray:
    """Those that are spelled as survey and sensor files spell a gap, and do not fit the rest."""
    rest, found = values, list[float]()
    while len(rest) and (ends := [end for end in (rest.min(), rest.max()) if _is_code(end)]):
        rest, found = rest[~np.isin(rest, ends)], found + ends
    if not (found and len(rest) and np.ptp(rest)):
        return np.empty(0)
    low, high, candidates = rest.min(), rest.max(), np.unique(found)
    outside = np.maximum(low - candidates, candidates - high)
    has_wrong_sign = (candidates < 0) & (low >= 0) & (outside > 1)
    return candidates[has_wrong_sign | (outside > 2 * max(high - low, 1))]


def stand_ins(values: np.ndarray) -> np.ndarray:
    """The codes, and one more value that recurs far from all others, such as the year 0."""
    found = codes(values)
    values = values[~np.isin(values, found)] if len(found) else values
    for end in (values.min(), values.max()) if len(values) > FEWEST_VALUES else ():
        rest = values[values != end]
        count = len(values) - len(rest)
        recurs = count > 1 and SHARES[0] <= count / len(values) < SHARES[1]
        is_far = recurs and abs(rest - end).min() > FAR * np.ptp(rest)
        if is_far and len(np.unique(rest)) >= FEWEST_VALUES:
            return np.append(found, end)
    return found


def _is_code(value: float) -> bool:
    return bool(CODE.fullmatch(np.format_float_positional(value, trim="-")))
