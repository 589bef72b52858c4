"""Sixteen floats as one Numba value, which LLVM keeps in the widest registers the CPU has."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORD = ir.IntType(32)
_INTEGERS = ir.VectorType(_WORD, LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


VECTOR = _Vector()


def _emit(signature: Any, build: Callable[..., Any]) -> Any:
    return signature, lambda _context, builder, _signature, values: build(builder, *values)


def _call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, name), values, **flags)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [values[1]])


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous float32 array of width 16. Bounds are not checked."""
    return VECTOR(array, types.intp), lambda c, b, s, v: b.load(_address(c, b, s, v), align=4)


@intrinsic
def store(_typing: Any, array: Any, row: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, types.intp, VECTOR), build


def _element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [values[1]])


def _as(builder: Any, address: Any, kind: Any) -> Any:
    return builder.bitcast(address, kind.as_pointer())


@intrinsic
def load_at(_typing: Any, array: Any, place: Any) -> Any:
    """The sixteen floats from `place` of a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _element(context, builder, signature, values)
        return builder.load(_as(builder, address, _FLOATS), align=4)

    return VECTOR(array, types.intp), build


@intrinsic
def store_at(_typing: Any, array: Any, place: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _element(context, builder, signature, values)
        builder.store(values[2], _as(builder, address, _FLOATS), align=4)

    return types.void(array, types.intp, VECTOR), build


@intrinsic
def item(_typing: Any, array: Any, origin: Any, offset: Any) -> Any:
    """array[origin + offset], in two steps, so that a loop over offsets takes the first once."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(builder.gep(_element(context, builder, signature, values), [values[2]]))

    return array.dtype(array, types.intp, types.intp), build


def _first(builder: Any, count: Any) -> Any:
    """A mask of so many lanes."""
    return builder.icmp_signed("<", _INTEGERS(list(range(LANES))), _spread(builder, count))


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, _WORD(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


@intrinsic
def load_some(_typing: Any, array: Any, start: Any, count: Any) -> Any:
    """`count` floats from place `start` of a contiguous array, and then zeros."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        where = _element(context, builder, signature, values), _WORD(4), _first(builder, values[2])
        return _call(builder, "llvm.masked.load.v16f32.p0", _FLOATS, *where, _FLOATS(None))

    return VECTOR(array, types.intp, types.int32), build


@intrinsic
def store_some(_typing: Any, array: Any, start: Any, count: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        where = _element(context, builder, signature, values), _WORD(4), _first(builder, values[2])
        _call(builder, "llvm.masked.store.v16f32.p0", ir.VoidType(), values[3], *where)

    return types.void(array, types.intp, types.int32, VECTOR), build


@intrinsic
def prefetch(_typing: Any, array: Any, place: Any) -> Any:
    """Start to bring this place of a contiguous array into every cache, for reading."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _element(context, builder, signature, values)
        address = _as(builder, address, ir.IntType(8))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *map(_WORD, (0, 3, 1)))

    return types.void(array, types.intp), build


@intrinsic
def splat(_typing: Any, number: Any) -> Any:
    return _emit(VECTOR(types.float32), _spread)


@intrinsic
def fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a · b + c."""
    return _emit(VECTOR(a, b, c), lambda ll, *v: _call(ll, "llvm.fmuladd.v16f32", _FLOATS, *v))


@intrinsic
def sqrt(_typing: Any, a: Any) -> Any:
    return _emit(VECTOR(a), lambda ll, v: _call(ll, "llvm.sqrt.v16f32", _FLOATS, v))


@intrinsic
def total(_typing: Any, a: Any) -> Any:
    def build(builder: Any, value: Any) -> Any:
        name, zero = "llvm.vector.reduce.fadd.v16f32", ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), zero, value, fastmath=("reassoc",))

    return _emit(types.float32(a), build)


@intrinsic
def dots(_typing: Any, array: Any, row: Any, vector: Any) -> Any:
    """The dot product of `vector` with each of the sixteen rows from `row`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def pick(a: Any, b: Any, lanes: Any) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(_WORD, len(lanes))(list(lanes)))

        first = _address(context, builder, signature, values)
        rows = (builder.load(builder.gep(first, [_WORD(i)]), align=4) for i in range(LANES))
        products = [builder.fmul(each, values[2]) for each in rows]
        sums = [builder.fadd(pick(p, p, range(8)), pick(p, p, range(8, 16))) for p in products]
        # Each step adds pairs of lanes and joins two sums. Only the last crosses 128 bits.
        neighbours, halves = ([0, 2, 8, 10, 4, 6, 12, 14], 1), ([0, 1, 2, 3, 8, 9, 10, 11], 4)
        for lanes, gap in (neighbours, neighbours, halves):
            sums = [
                builder.fadd(pick(a, b, lanes), pick(a, b, [lane + gap for lane in lanes]))
                for a, b in zip(sums[::2], sums[1::2], strict=True)
            ]
        return pick(sums[0], sums[1], range(LANES))

    return VECTOR(array, types.intp, VECTOR), build


@intrinsic
def if_greater(_typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def build(builder: Any, left: Any, right: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), *choices)

    return _emit(VECTOR(a, b, then, otherwise), build)


@intrinsic
def masked(_typing: Any, a: Any, bits: Any) -> Any:
    """Zero the lanes whose bit is not set."""

    def build(builder: Any, value: Any, mask: Any) -> Any:
        lanes = builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES))
        return builder.select(lanes, value, _FLOATS(None))

    return _emit(VECTOR(a, types.uint16), build)


@intrinsic
def exp(_typing: Any, a: Any) -> Any:
    """eᵃ for a ≤ 0, to float32 precision: 2ⁿ times the series of the remainder."""

    def build(builder: Any, x: Any) -> Any:
        def constant(value: float) -> Any:
            return _FLOATS([value] * LANES)

        def multiply_add(*values: Any) -> Any:
            return _call(builder, "llvm.fmuladd.v16f32", _FLOATS, *values)

        floor = constant(-50.0)  # keeps gradients clear of slow subnormal numbers
        x = builder.select(builder.fcmp_ordered("<", x, floor), floor, x)
        n = builder.fptosi(multiply_add(x, constant(1.44269504), constant(-0.5)), _INTEGERS)
        remainder = multiply_add(builder.sitofp(n, _FLOATS), constant(-0.69314718), x)
        series = constant(1 / 720)
        for factorial in (120, 24, 6, 2, 1, 1):
            series = multiply_add(series, remainder, constant(1 / factorial))
        power = builder.shl(builder.add(n, _INTEGERS([127] * LANES)), _INTEGERS([23] * LANES))
        return builder.fmul(series, builder.bitcast(power, _FLOATS))

    return _emit(VECTOR(a), build)


@intrinsic
def lowest_bit(_typing: Any, word: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""
    defined = ir.IntType(1)(0)
    return _emit(types.int64(types.int64), lambda builder, value: builder.cttz(value, defined))


def _define(function: Any, instruction: str) -> None:
    @intrinsic
    def apply(_typing: Any, a: Any, b: Any) -> Any:
        return _emit(VECTOR(a, b), lambda builder, *v: getattr(builder, instruction)(*v))

    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == VECTOR else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
