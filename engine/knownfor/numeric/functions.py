"""Elementary functions of a vector, each good to about the last digit of a float32."""

import math

from knownfor.numeric.compiling import inlined
from knownfor.numeric.vectors import Vector, exponent, greatest, ldexp, least, rounded

_LOG_2 = math.log(2)
_LARGEST_EXPONENT = 80
"""Arguments of `exp` are held within this of zero, so that no result is subnormal, which is slow."""


@inlined
def log(x: Vector) -> Vector:
    """For positive values: the series of artanh, after taking out the power of 2."""
    power = exponent(x)
    near_one = ldexp(x, 0 - power)
    ratio = (near_one - 1) / (near_one + 1)
    square = ratio * ratio
    return power * _LOG_2 + ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))


@inlined
def exp(x: Vector) -> Vector:
    """The Taylor series, after taking out the power of 2."""
    x = greatest(least(x, _LARGEST_EXPONENT), -_LARGEST_EXPONENT)
    power = rounded(x * (1 / _LOG_2))
    rest = x - power * _LOG_2
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120 + rest * (1 / 720))))))
    return ldexp(series, power)


@inlined
def sine(x: Vector) -> Vector:
    """The Taylor series, for angles from -pi/2 to pi/2."""
    square = x * x
    tail = 1 / 5040 - square * (1 / 362_880 - square * (1 / 39_916_800))
    return x * (1 - square * (1 / 6 - square * (1 / 120 - square * tail)))


@inlined
def exp_digamma(x: Vector) -> Vector:
    """exp(digamma(x)), by the asymptotic series at x + 4 and the recurrence digamma(x) = digamma(x + 1) - 1/x."""
    steps = (2 * x + 1) / (x * (x + 1)) + (2 * x + 5) / ((x + 2) * (x + 3))
    middle = x + 3.5
    inverse = 1 / (middle * middle)
    return middle * (1 + inverse * (1 / 24 - inverse * (37 / 5760 - inverse * (10_313 / 2_903_040)))) * exp(0 - steps)
