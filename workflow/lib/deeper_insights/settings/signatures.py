"""What a step declares, ours or a user's. It is read from the source, because the Snakefile must
know it and cannot afford to import torch or Numba."""

import ast
from inspect import Parameter, Signature
from typing import Any, Literal, NamedTuple

from deeper_insights.core.code import locate
from deeper_insights.settings.options import TYPES


class Declaration(NamedTuple):
    """Annotations and defaults are syntax trees. None stands for what only the import will tell."""

    is_class: bool | None = None
    signature: Signature | None = None  # of the function, or of the class's `__init__`
    attributes: tuple[Parameter, ...] = ()  # those that a class annotates

    @property
    def parameters(self) -> list[Parameter]:
        return list(self.signature.parameters.values()) if self.signature else []

    def takes(self, name: str) -> bool:
        """By that name: `**keywords` might swallow it."""
        return any(parameter.name == name for parameter in self.parameters)

    @property
    def takes_target(self) -> bool:
        """Whether the parameter after the graph is annotated as a `Target`."""
        annotations = (each.annotation for each in self.parameters[1:2] if each.annotation)
        return any(ast.unparse(each).strip("'") == "Target" for each in annotations)

    @property
    def option_types(self) -> dict[str, Any]:
        return {option.name: _option_type(option.annotation) for option in self._options}

    @property
    def defaults(self) -> dict[str, Any]:
        return {option.name: ast.literal_eval(option.default) for option in self._options}

    @property
    def _options(self) -> list[Parameter]:
        """An option has a default, and a type from `options.py` or a `Literal`."""
        declared = self.attributes if self.is_class else self.parameters
        return [p for p in declared if p.default is not p.empty and _option_type(p.annotation)]


def declaration(path: str) -> Declaration:
    """Of the function or class at `module:name`."""
    module, _, name = path.partition(":")
    file = locate(module)
    if file is None or file.suffix != ".py":
        return Declaration()
    try:
        found = _last_binding(ast.parse(file.read_bytes()), name)
    except SyntaxError:  # the job that imports it will say where
        return Declaration()
    if isinstance(found, ast.ClassDef):
        built = None if found.decorator_list else _last_binding(found, "__init__")
        return Declaration(True, _signature(built, skipped=1), _attributes(found))
    signature = _signature(found)
    return Declaration(False, signature) if signature else Declaration()


def _last_binding(scope: ast.Module | ast.ClassDef, name: str) -> ast.stmt | None:
    for statement in reversed(scope.body):
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            if statement.name == name:
                return statement
        elif any(
            isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name
            for node in ast.walk(statement)
        ):
            return statement
    return None


def _signature(function: ast.stmt | None, skipped: int = 0) -> Signature | None:
    """None for a decorated function, whose parameters may be other than they seem."""
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return None
    found = function.args
    positional = [*found.posonlyargs, *found.args]
    defaults = [None] * (len(positional) - len(found.defaults)) + found.defaults
    pairs = list(zip(positional, defaults, strict=True))
    kinds: dict[Any, list[tuple[ast.arg | None, ast.expr | None]]] = {
        Parameter.POSITIONAL_OR_KEYWORD: [*pairs[skipped:]],
        Parameter.VAR_POSITIONAL: [(found.vararg, None)],
        Parameter.KEYWORD_ONLY: list(zip(found.kwonlyargs, found.kw_defaults, strict=True)),
        Parameter.VAR_KEYWORD: [(found.kwarg, None)],
    }
    return Signature(
        [
            _parameter(argument.arg, kind, argument.annotation, default)
            for kind, arguments in kinds.items()
            for argument, default in arguments
            if argument
        ]
    )


def _attributes(found: ast.ClassDef) -> tuple[Parameter, ...]:
    return tuple(
        _parameter(each.target.id, Parameter.KEYWORD_ONLY, each.annotation, each.value)
        for each in found.body
        if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
    )


def _parameter(name: str, kind: Any, annotation: Any, default: ast.expr | None) -> Parameter:
    return Parameter(name, kind, annotation=annotation, default=default or Parameter.empty)


def _option_type(annotation: ast.expr | None) -> Any:
    match annotation:
        case ast.Subscript(value=ast.Name(id="Literal"), slice=values):
            return Literal[ast.literal_eval(values)]
        case ast.Name(id=name):
            return TYPES.get(name)
    return None
