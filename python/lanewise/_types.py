"""Names for the annotations."""

from typing import Any, Literal, TypeAlias

# The four libraries' arrays have no type in common, and a result's library is that of the
# arguments, so a type checker is told nothing about either.
Array: TypeAlias = Any
ArrayLike: TypeAlias = Any

Side: TypeAlias = Literal["left", "right"]
Direction: TypeAlias = Literal["backward", "forward", "nearest"]
Law: TypeAlias = Literal["linear", "histogram", "log_x", "log_y", "log_log"]
Operation: TypeAlias = Literal[
    "add",
    "subtract",
    "multiply",
    "minimum",
    "maximum",
    "abs_diff",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "hamming",
]
Reduction: TypeAlias = Literal["sum", "min", "max", "argmin", "argmax"]
Comparison: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]
