"""SIMD vectors: sixteen float32 values, called lanes, as one value inside kernels.

The operations are LLVM's generic vector ones, so they compile to whatever the processor has. Arrays used with them
are C-contiguous float32, and rows are padded with zeros to a multiple of `LANES`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from knownfor.numeric.compiling import inlined, kernel

Index = int | np.integer
Vector: TypeAlias = Any
"""A vector exists only in compiled code, so Python has no type for it."""
LANES = 16

# The SplitMix64 generator of Steele, Lea and Flood (2014).
SPLITMIX_INCREMENT = 0x9E3779B97F4A7C15
SPLITMIX_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SPLITMIX_SECOND_MULTIPLIER = 0x94D049BB133111EB

_FLOAT_BYTES = 4
_MANTISSA_BITS = 23
_ROOT_OF_HALF_BITS = 0x3F3504F3
_SIGMOID_LIMIT = 20
_PREFETCH_DISTANCE = 8
_INT32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(_INT32, LANES)
_ALIGNMENT = _FLOAT_BYTES * LANES


def padded_width(columns: int) -> int:
    """Rounded up to whole vectors."""
    return (columns + LANES - 1) // LANES * LANES


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """A matrix whose rows are whole, aligned cache lines."""
    width = padded_width(columns)
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data % _ALIGNMENT // _FLOAT_BYTES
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
        return builder.load(address, align=_FLOAT_BYTES, typ=_FLOATS)

    return _VECTOR(matrix, row, column), build


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """`matrix[row, column : column + LANES] = vector`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), _FLOATS.as_pointer())
        builder.store(arguments[3], address, align=_FLOAT_BYTES)

    return types.void(matrix, row, column, vector), build


def _build_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
    # The three flags ask to read, to keep the line in every level of the cache, and for data.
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
    """The same number in every lane."""
    return _VECTOR(value), lambda context, builder, _, arguments: _as_vector(context, builder, arguments[0], value)


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        zero = ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), zero, arguments[0], fastmath=("reassoc",))

    return types.float32(vector), build


def _lanewise(result: Any, emit: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on two vectors, either of which may be a number."""

    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = _as_vector(context, builder, arguments[0], signature.args[0])
            second = _as_vector(context, builder, arguments[1], signature.args[1])
            return emit(builder, first, second)

        return result(left, right), build

    return operation


def _lanes_above(builder: Any, left: Any, right: Any) -> Any:
    is_above = builder.fcmp_ordered(">", left, right)
    bits = builder.bitcast(is_above, ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


def _overload_operator(symbol: Callable[..., Any], instruction: str) -> None:
    operation = _lanewise(_VECTOR, lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))

    @overload(symbol, jit_options={"forceinline": True})
    def _(left, right):  # type: ignore[no-untyped-def]  # numba requires both signatures to match to the letter.
        return (lambda left, right: operation(left, right)) if _VECTOR in (left, right) else None


_overload_operator(operator.add, "fadd")
_overload_operator(operator.sub, "fsub")
_overload_operator(operator.mul, "fmul")
_overload_operator(operator.truediv, "fdiv")

least = _lanewise(_VECTOR, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
greatest = _lanewise(_VECTOR, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
lanes_above = _lanewise(types.int64, _lanes_above)
"""A bit for each lane in which the first vector is the greater."""


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    @intrinsic
    def operation(typing: Any, vector: Any) -> Any:
        return _VECTOR(vector), lambda context, builder, _, arguments: emit(builder, arguments[0])

    return operation


def _running_sums(builder: Any, vector: Any) -> Any:
    """The Hillis-Steele prefix sum."""
    for shift in (1, 2, 4, 8):
        moved = _INTEGERS([lane - shift if lane >= shift else LANES for lane in range(LANES)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, _FLOATS(0.0), moved))
    return vector


def _exponent(builder: Any, vector: Any) -> Any:
    root_of_half = _INTEGERS(_ROOT_OF_HALF_BITS)
    above = builder.sub(builder.bitcast(vector, _INTEGERS), root_of_half)
    return builder.sitofp(builder.ashr(above, _INTEGERS(_MANTISSA_BITS)), _FLOATS)


def _ldexp(builder: Any, vector: Any, times: Any) -> Any:
    shift = builder.shl(builder.fptosi(times, _INTEGERS), _INTEGERS(_MANTISSA_BITS))
    return builder.bitcast(builder.add(builder.bitcast(vector, _INTEGERS), shift), _FLOATS)


root = _unary(lambda builder, a: _call(builder, f"llvm.sqrt.v{LANES}f32", _FLOATS, a))
rounded = _unary(lambda builder, a: _call(builder, f"llvm.rint.v{LANES}f32", _FLOATS, a))
running_sums = _unary(_running_sums)
exponent = _unary(_exponent)
"""The whole number nearest to the base-2 logarithm of a positive value."""
ldexp = _lanewise(_VECTOR, _ldexp)
"""The first vector times 2 to the power of the second, which holds whole numbers."""


@intrinsic
def where(typing: Any, bits: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes whose bit is set, and `other` in the rest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.bitcast(builder.trunc(arguments[0], ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
        if_set = _as_vector(context, builder, arguments[1], signature.args[1])
        if_clear = _as_vector(context, builder, arguments[2], signature.args[2])
        return builder.select(mask, if_set, if_clear)

    return _VECTOR(bits, chosen, other), build


@intrinsic
def uniforms(typing: Any, key: Any) -> Any:
    """Random numbers strictly between 0 and 1 for each 64-bit key: SplitMix64 on eight words at once."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), LANES // 2)
        first = builder.insert_element(words(None), builder.shl(arguments[0], ir.IntType(64)(3)), _INT32(0))
        keys = builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES // 2)(None))
        bits = builder.add(keys, words(list(range(LANES // 2))))
        rounds = ((SPLITMIX_INCREMENT, 30), (SPLITMIX_FIRST_MULTIPLIER, 27), (SPLITMIX_SECOND_MULTIPLIER, 31))
        for factor, shift in rounds:
            bits = builder.mul(bits, words(factor - 2**64))
            bits = builder.xor(bits, builder.lshr(bits, words(shift)))
        # Each half of a word gives 24 bits. Setting the lowest keeps the result above 0.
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
def sigmoid(vector: Vector) -> Vector:
    """To within 1e-5: the Taylor series of exp(-x / 64), squared six times."""
    x = greatest(least(vector, _SIGMOID_LIMIT), -_SIGMOID_LIMIT) * (-1 / 64)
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
            prefetch(right, right_row[min(pair + _PREFETCH_DISTANCE, len(left_row) - 1)], column)
        products[pair] = dot(left, left_row[pair], right, right_row[pair])
    return products
