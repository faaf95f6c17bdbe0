"""The Cartesian product: stored, reduced or filtered."""

from . import _core
from ._types import Array, ArrayLike, Comparison, Operation, Reduction


def outer(a: ArrayLike, b: ArrayLike, op: Operation, *, out: Array | None = None) -> Array:
    """`op(a[i], b[j])` for every pair, as an array of shape `(len(a), len(b))`.

    The dtype is NumPy's for that operation. `abs_diff` of integers is their exact distance,
    unsigned, and `hamming` counts the bits that differ, as uint8.

    >>> lw.outer([1, 2], [4, 5, 6], "bitwise_or")
    array([[5, 5, 7],
           [6, 7, 6]])
    """
    return _core.outer(a, b, op, out)


def outer_reduce(
    a: ArrayLike,
    b: ArrayLike,
    op: Operation,
    reduce: Reduction,
    *,
    axis: int | None = None,
    out: Array | None = None,
) -> Array:
    """`outer(a, b, op)` reduced along `axis` as by NumPy, without ever being stored.

    >>> lw.outer_reduce([0.9, 5.2], [1, 3, 5], "abs_diff", "argmin", axis=1)
    array([0, 2])
    >>> lw.outer_reduce([1, 2], [4, 5, 6], "bitwise_or", "sum")
    np.int64(36)
    """
    return _core.outer_reduce(a, b, op, reduce, axis, out)


def outer_select(
    a: ArrayLike, b: ArrayLike, op: Operation, compare: Comparison, threshold: float
) -> tuple[Array, Array]:
    """The positions `(i, j)` where `outer(a, b, op)` compares so with `threshold`, in row order.

    The product is never stored.

    >>> lw.outer_select([0b1011, 0b0100], [0b0110, 0b1111], "hamming", "<=", 1)
    (array([0, 1]), array([1, 0]))
    """
    return _core.outer_select(a, b, op, compare, threshold)
