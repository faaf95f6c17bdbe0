"""Splitting items into groups, and moving them by index."""

from typing import Any

from . import _core
from ._types import Array, ArrayLike


def stable_partition(
    a: ArrayLike, mask: ArrayLike, *, out: Array | None = None
) -> tuple[Array, Array]:
    """`a[mask]` followed by `a[~mask]`, and the length of the first as an array without axes.

    The count stays on the device, so the call never waits for a GPU. `out` may be `a`.

    >>> a = np.array([0, 2, -2, -1, 1, 3])
    >>> lw.stable_partition(a, a > 0)
    (array([ 2,  1,  3,  0, -2, -1]), array(3))
    """
    return _core.stable_partition(a, mask, out)


def select(a: ArrayLike, mask: ArrayLike, *, out: Array | None = None) -> Array:
    """`a[mask]`, for a mask of bools.

    `out` needs room for all that is selected, and may be `a`. Its filled front is returned.

    >>> lw.select([10, 20, 30], [True, False, True])
    array([10, 30])
    """
    return _core.select(a, mask, out)


def partition_by(buckets: ArrayLike, k: int, *, check: bool = True) -> tuple[Array, Array]:
    """The stable order that groups items by bucket, from 0 to `k - 1`, and the groups' offsets.

    >>> lw.partition_by([2, 0, 2, 1], 3)
    (array([1, 3, 0, 2]), array([0, 1, 2, 4]))
    """
    return _core.partition_by(buckets, k, check)


def gather(
    a: ArrayLike,
    indices: ArrayLike,
    *,
    fill: Any = None,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """`a[indices]`, except that an index outside `a`, a negative one too, gives `fill`.

    Without a fill such an index raises `IndexError`, so the -1 of `asof` never reads the last row.
    A fill needs a dtype of 1, 2, 4, 8 or 16 bytes.

    >>> lw.gather([10, 20], [1, -1], fill=0)
    array([20,  0])
    """
    return _core.gather(a, indices, fill, out, check)


def scatter(out: Array, indices: ArrayLike, values: ArrayLike, *, check: bool = True) -> Array:
    """Sets `out[indices] = values`, and returns `out`. A negative index raises `IndexError`.

    Where an index repeats, one of its values wins, whole.

    >>> lw.scatter(np.zeros(4, int), [3, 0], [7, 8])
    array([8, 0, 0, 7])
    """
    return _core.scatter(out, indices, values, check)
