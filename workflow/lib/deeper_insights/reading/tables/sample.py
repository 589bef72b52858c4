"""A table's first rows as text. Every guess about the table rests on them."""

from functools import cached_property
from itertools import zip_longest

from deeper_insights.reading.tables.cells import bare_name


class Sample:
    """`rows` are by line number, and `top` is the first of them."""

    def __init__(self, rows: dict[int, list[str]]) -> None:
        self.rows = rows
        self.first_line, self.top = next(iter(rows.items()))
        self.width = max(map(len, rows.values()))

    def starting_at(self, line: int) -> "Sample":
        return Sample({other: row for other, row in self.rows.items() if other >= line})

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*self.rows.values(), fillvalue=""))

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The columns under each bare name of the top row."""
        positions: dict[str, list[int]] = {}
        for i, name in enumerate(self.top):
            positions.setdefault(bare_name(name), []).append(i)
        return positions
