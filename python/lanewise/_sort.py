"""Sorting along an axis, or within ragged segments."""

from numpy.typing import DTypeLike

from . import _core
from ._types import Array, ArrayLike


def sort(
    a: ArrayLike,
    axis: int | None = -1,
    *,
    offsets: ArrayLike | None = None,
    descending: bool = False,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """`a` sorted along `axis`, or with `offsets` within each `a[offsets[i]:offsets[i + 1]]`.

    NaN and NaT come last in both directions. Items outside every segment stay where they are.
    `out` may be `a`.

    >>> lw.sort([[3, 1, 2], [9, 7, 8]], descending=True)
    array([[3, 2, 1],
           [9, 8, 7]])
    >>> lw.sort([9, 3, 1, 7, 5], offsets=[1, 3, 5])
    array([9, 1, 3, 5, 7])
    """
    return _core.sort(a, axis, offsets, descending, out, check)


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    *,
    offsets: ArrayLike | None = None,
    descending: bool = False,
    global_positions: bool = False,
    index_dtype: DTypeLike | None = None,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """The positions that sort `a` as `sort` does. Keys that tie keep their order.

    Positions count within their row or segment, or with `global_positions` within the flattened
    array. An item outside every segment gets its own position in the array.

    >>> lw.argsort([5, 2, 7, 7, 1], offsets=[0, 2, 5])
    array([1, 0, 2, 0, 1])
    >>> lw.argsort([5, 2, 7, 7, 1], offsets=[0, 2, 5], global_positions=True)
    array([1, 0, 4, 2, 3])
    """
    return _core.argsort(a, axis, offsets, descending, global_positions, index_dtype, out, check)


def sort_by_key(
    keys: ArrayLike,
    *values: ArrayLike,
    axis: int | None = -1,
    offsets: ArrayLike | None = None,
    descending: bool = False,
    out: tuple[Array, ...] | None = None,
    check: bool = True,
) -> tuple[Array, ...]:
    """`(keys, *values)`, all in the stable order that sorts `keys`.

    Each of `values` has the keys' shape, and any dtype. Each of `out` may be its own input.

    >>> lw.sort_by_key([3, 1, 3], [0.5, 1.5, 2.5])
    (array([1, 3, 3]), array([1.5, 0.5, 2.5]))
    """
    return _core.sort_by_key((keys, *values), axis, offsets, descending, out, check)
