"""Sixteen float32 values as one value inside kernels.

The operations are LLVM's generic vector ones, so they compile to whatever the processor has. Arrays used with them
are C-contiguous float32, and rows are padded with zeros to a multiple of `LANES`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from knownfor.numeric.compiling import inlined, kernel

Index = int | np.integer
LANES = 16
_INT32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(_INT32, LANES)
_ALIGNMENT = 4 * LANES


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """A matrix whose rows are whole, aligned cache lines."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data % _ALIGNMENT // 4
    return memory[start : start + rows * width].reshape(rows, width)


def padded(matrix: np.ndarray) -> np.ndarray:
    copy = padded_zeros(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


_VECTOR = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix_type = signature.args[0]
    matrix = context.make_array(matrix_type)(context, builder, arguments[0])
    index = [
        context.cast(builder, arguments[at], signature.args[at], types.intp) for at in range(1, matrix_type.ndim + 1)
    ]
    return cgutils.get_item_pointer(context, builder, matrix_type, matrix, index)


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), arguments, **options)


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == _VECTOR:
        return value
    first = builder.insert_element(_FLOATS(None), context.cast(builder, value, value_type, types.float32), _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)(None))


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), _FLOATS.as_pointer())
        return builder.load(address, align=4, typ=_FLOATS)

    return _VECTOR(matrix, row, column), build


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), _FLOATS.as_pointer())
        builder.store(arguments[3], address, align=4)

    return types.void(matrix, row, column, vector), build


def _build_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT32(0), _INT32(3), _INT32(1))


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start fetching the cache line of `matrix[row, column]`."""
    return types.void(matrix, row, column), _build_prefetch


@intrinsic
def prefetch_entry(typing: Any, array: Any, position: Any) -> Any:
    """`prefetch` for an array of one dimension. A position past its end does no harm."""
    return types.void(array, position), _build_prefetch


@intrinsic
def broadcast(typing: Any, value: Any) -> Any:
    return _VECTOR(value), lambda context, builder, _, arguments: _as_vector(context, builder, arguments[0], value)


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), zero, arguments[0], fastmath=("reassoc",))

    return types.float32(vector), build


def _lanewise(result: Any, emit: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on two vectors, either of which may be a number."""

    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(
                builder, *(_as_vector(context, builder, *pair) for pair in zip(arguments, signature.args, strict=True))
            )

        return result(left, right), build

    return operation


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    operation = _lanewise(_VECTOR, lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))

    @overload(symbol, jit_options={"forceinline": True})
    def _(left, right):  # type: ignore[no-untyped-def]  # numba requires both signatures to match to the letter.
        return (lambda left, right: operation(left, right)) if _VECTOR in (left, right) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

least = _lanewise(_VECTOR, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
greatest = _lanewise(_VECTOR, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
lanes_above = _lanewise(
    types.int64,
    lambda builder, a, b: builder.zext(
        builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES)), ir.IntType(64)
    ),
)
"""A bit for each lane in which the first vector is the greater."""


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    @intrinsic
    def operation(typing: Any, vector: Any) -> Any:
        return _VECTOR(vector), lambda context, builder, _, arguments: emit(builder, arguments[0])

    return operation


def _running_sums(builder: Any, vector: Any) -> Any:
    for shift in (1, 2, 4, 8):
        moved = _INTEGERS([lane - shift if lane >= shift else LANES for lane in range(LANES)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, _FLOATS(0.0), moved))
    return vector


def _exponent(builder: Any, vector: Any) -> Any:
    root_of_half = _INTEGERS(0x3F3504F3)
    above = builder.sub(builder.bitcast(vector, _INTEGERS), root_of_half)
    return builder.sitofp(builder.ashr(above, _INTEGERS(23)), _FLOATS)


def _doubled(builder: Any, vector: Any, times: Any) -> Any:
    shift = builder.shl(builder.fptosi(times, _INTEGERS), _INTEGERS(23))
    return builder.bitcast(builder.add(builder.bitcast(vector, _INTEGERS), shift), _FLOATS)


root = _unary(lambda builder, a: _call(builder, f"llvm.sqrt.v{LANES}f32", _FLOATS, a))
rounded = _unary(lambda builder, a: _call(builder, f"llvm.rint.v{LANES}f32", _FLOATS, a))
running_sums = _unary(_running_sums)
exponent = _unary(_exponent)
"""The whole number nearest to the base-2 logarithm of a positive value."""
doubled = _lanewise(_VECTOR, _doubled)
"""The first vector times 2 to the power of the second, which holds whole numbers."""


@intrinsic
def where(typing: Any, bits: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes whose bit is set, and `other` in the rest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.bitcast(builder.trunc(arguments[0], ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
        return builder.select(mask, *(_as_vector(context, builder, arguments[at], signature.args[at]) for at in (1, 2)))

    return _VECTOR(bits, chosen, other), build


@intrinsic
def uniforms(typing: Any, key: Any) -> Any:
    """Random numbers strictly between 0 and 1 for each 64-bit key: `draws.scramble` in eight lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), LANES // 2)
        first = builder.insert_element(words(None), builder.shl(arguments[0], ir.IntType(64)(3)), _INT32(0))
        keys = builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES // 2)(None))
        bits = builder.add(keys, words(list(range(LANES // 2))))
        for factor, shift in ((0x9E3779B97F4A7C15, 30), (0xBF58476D1CE4E5B9, 27), (0x94D049BB133111EB, 31)):
            bits = builder.mul(bits, words(factor - 2**64))
            bits = builder.xor(bits, builder.lshr(bits, words(shift)))
        odd = builder.or_(builder.lshr(builder.bitcast(bits, _INTEGERS), _INTEGERS(8)), _INTEGERS(1))
        return builder.fmul(builder.sitofp(odd, _FLOATS), _FLOATS(2.0**-24))

    return _VECTOR(key), build


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, _, arguments: builder.ctpop(arguments[0])


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return bits(bits), lambda context, builder, _, arguments: builder.cttz(arguments[0], cgutils.true_bit)


@inlined
def dot(left: np.ndarray, left_row: Index, right: np.ndarray, right_row: Index) -> np.float32:
    sums = broadcast(0)
    for column in range(0, left.shape[1], LANES):
        sums = sums + load(left, left_row, column) * load(right, right_row, column)
    return total(sums)


@inlined
def add_scaled(
    target: np.ndarray,
    row: Index,
    scale: np.float32,
    source: np.ndarray,
    source_row: Index,
    keep: float | np.float32 = 1,
) -> None:
    """target[row] = keep x target[row] + scale x source[source_row]"""
    for column in range(0, target.shape[1], LANES):
        store(target, row, column, load(target, row, column) * keep + load(source, source_row, column) * scale)


@inlined
def sigmoid(vector: Any) -> Any:
    """To within 1e-5: a short series for exp(-x / 64), squared six times."""
    x = greatest(least(vector, 20), -20) * (-1 / 64)
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    for _ in range(6):
        power = power * power
    return 1 / (1 + power)


@kernel
def pair_dots(left: np.ndarray, left_row: np.ndarray, right: np.ndarray, right_row: np.ndarray) -> np.ndarray:
    """`left[left_row[i]] . right[right_row[i]]` for each i."""
    products = np.empty(len(left_row), np.float32)
    for pair in range(len(left_row)):
        for column in range(0, right.shape[1], LANES):
            prefetch(right, right_row[min(pair + 8, len(left_row) - 1)], column)
        products[pair] = dot(left, left_row[pair], right, right_row[pair])
    return products
