"""What a user can say about their files. The command line and `graphs:` share these names."""

from argparse import BooleanOptionalAction
from dataclasses import dataclass, field, fields
from typing import Any

from deeper_insights.core.errors import InputError

SCALINGS = ("auto", "rows", "standard", "maxabs", "columns", "none")
KINDS = ("number", "boolean", "category", "date", "dmy", "mdy", "text", "list")
ROLES = ("id", "label", "ignore")
TARGETS = ("class", "number", "tags", "search")


def _option(meaning: str, default: Any = None, **argument: Any) -> Any:
    return field(default=default, metadata={"help": meaning, **argument})


@dataclass(frozen=True)
class Options:
    target: str | None = _option("what to predict; default: told by the labels", choices=TARGETS)
    positive: str | None = _option("search for this class; any other label is a counter-example")
    link_by: str | None = _option(
        "columns of the node table; rows that share a value in one are linked", action="append"
    )
    edge_columns: str | None = _option("SOURCE,TARGET[,WEIGHT], by name or number from 1")
    edge_types: str | None = _option("the column of edge types, or none; default: by its name")
    directed: bool = _option("edges lead from source to target; default: as declared", False)
    bipartite: bool | None = _option(
        "whether sources and targets are two kinds of nodes, so that one id may name two",
        action=BooleanOptionalAction,
    )
    label_columns: str | None = _option(
        "[NODE,]LABEL, by name or number from 1; or a column for each class"
    )
    feature_columns: str | None = _option("NODE[,FEATURE…] if wide, NODE,FEATURE,VALUE if long")
    feature_layout: str | None = _option("default: told by the columns", choices=("wide", "long"))
    column_kinds: str | None = _option(
        f"COLUMN:KIND,… for the node table; a kind is one of {', '.join(KINDS + ROLES)}",
        action="append",
    )
    encoder: str | None = _option("a pretrained sentence encoder for text: its name or folder")
    device: str = _option("on which that encoder runs; default: cpu", "cpu")
    keep_columns: str | None = _option(
        "your columns to copy into the output: their names, or all",
        nargs="?",
        const="all",
        action="append",
    )
    unlabelled: str | None = _option(
        "further labels that mean 'no label'; '' makes even NA and ? classes", action="append"
    )
    duplicates: str = _option(
        "how the weights of repeated and opposite edges merge; default: max",
        "max",
        choices=("max", "min", "sum", "mean"),
    )
    header: str | None = _option(
        "the files that begin with a header: all, none, or some of edges,labels,features,nodes",
        action="append",
    )
    separator: str | None = _option("one character, tab, or whitespace; default: sniffed")
    decimal: str | None = _option("the decimal mark; default: sniffed", choices=(".", ","))
    encoding: str = _option("of text files; default: UTF-8", "utf-8-sig")
    scaling: str = _option("of the features; default: auto", "auto", choices=SCALINGS)
    accept_missing: bool = _option("accept nodes that another file lacks", False)

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if choices and value not in (*choices, option.default):
                raise InputError(
                    f"{option.name}: unknown value {value!r}. Allowed: {', '.join(choices)}."
                )

    def listed(self, option: str) -> list[str]:
        """The items of an option: text with commas or, in Python, a number, list or mapping."""
        value = getattr(self, option)
        if value is None or isinstance(value, bool):
            return ["all"] if value else []
        if isinstance(value, dict):
            return [f"{key}:{item}" for key, item in value.items()]
        values = value if isinstance(value, list | tuple | set) else [value]
        return [item.strip() for text in values for item in str(text).split(",")]

    def declared_kinds(self) -> dict[str, str]:
        """What `column_kinds` says of each column."""
        declared = {}
        for item in self.listed("column_kinds"):
            name, _, kind = map(str.strip, item.rpartition(":"))
            if kind not in KINDS + ROLES:
                allowed = ", ".join(KINDS + ROLES)
                raise InputError(f"{hint('column_kinds')}: '{item}' ends in none of {allowed}.")
            declared[name] = kind
        return declared

    def with_header(self) -> list[str]:
        """The roles whose files `header` says to begin with one."""
        roles, named = ["edges", "labels", "features", "nodes"], self.listed("header")
        if set(named) - {*roles, "all", "none"}:
            raise InputError(f"{hint('header')}: give all, none, or some of {','.join(roles)}.")
        return roles if "all" in named else named


def hint(option: str, value: str = "") -> str:
    """How to give an option, in both spellings."""
    return f"--{option.replace('_', '-')} {value}".strip() + f" (config key {option})"
