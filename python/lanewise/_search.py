"""Search in sorted tables."""

from typing import Any

from numpy.typing import DTypeLike

from . import _core
from ._types import Array, ArrayLike, Direction, Law, Side

_PICKLE_FORMAT = 1


class SortedIndex(_core.Index):
    """An index of sorted keys, for a table that is searched more than once.

    It is accepted wherever `table` or `xp` is. It copies the keys, stays on their device, and
    refuses keys that are not sorted. With `offsets`, table `i` is `keys[offsets[i]:offsets[i + 1]]`.
    Without, each row of the keys is a table.

    >>> index = lw.SortedIndex([1, 5, 9, 2, 4], offsets=[0, 3, 5])
    >>> len(index), index.table_count
    (5, 2)
    >>> lw.searchsorted(index, [6, 6], table_ids=[0, 1])
    array([2, 2])
    """

    __module__ = "lanewise"

    def __init__(self, keys: ArrayLike, offsets: ArrayLike | None = None) -> None:
        super().__init__(keys, offsets, None)

    def __len__(self) -> int:
        """The number of keys in all tables."""
        return self._summary()[0]

    @property
    def table_count(self) -> int:
        """The number of tables."""
        return self._summary()[1]

    @property
    def nbytes(self) -> int:
        """The memory that the index holds, its keys included."""
        return self._summary()[2]

    def __repr__(self) -> str:
        keys, tables, nbytes, dtype, device = self._summary()
        place = "cpu" if device < 0 else f"cuda:{device}"
        return f"SortedIndex({keys=}, {tables=}, dtype={dtype}, device={place}, {nbytes=})"

    # Loading builds the index anew, so its layout may differ between versions.
    def __reduce__(self) -> tuple[Any, ...]:
        return _unbuilt, (type(self),), (_PICKLE_FORMAT, *self._arguments())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_FORMAT:
            raise ValueError(
                f"lanewise.SortedIndex: the pickle has format {state[0]}, expected {_PICKLE_FORMAT}"
            )
        super().__init__(*state[1:])


def _unbuilt(kind: type[SortedIndex]) -> SortedIndex:
    return kind.__new__(kind)


def searchsorted(
    table: ArrayLike | SortedIndex,
    queries: ArrayLike,
    side: Side = "left",
    *,
    table_ids: ArrayLike | None = None,
    query_offsets: ArrayLike | None = None,
    global_positions: bool = False,
    index_dtype: DTypeLike | None = None,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """For each query, the number of keys below it, or with `side="right"` at or below it.

    As in NumPy, `table` is taken to be sorted. Each row of an N-D table is a table, and the rows
    are broadcast against the queries' leading axes. Or `table_ids` names each query's table, or
    `query_offsets` says where each table's queries start. Positions count within a table, or with
    `global_positions` over all keys.

    >>> lw.searchsorted([1, 3, 3, 7], [3, 0, 8.5])
    array([1, 0, 4])
    >>> lw.searchsorted([[1, 3], [10, 30]], [3, 20], side="right")
    array([[2, 2],
           [0, 1]])
    """
    return _core.searchsorted(
        table, queries, side, table_ids, query_offsets, global_positions, index_dtype, out, check
    )


def asof(
    table: ArrayLike | SortedIndex,
    queries: ArrayLike,
    *,
    direction: Direction = "backward",
    tolerance: Any = None,
    allow_exact_matches: bool = True,
    table_groups: ArrayLike | None = None,
    query_groups: ArrayLike | None = None,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """For each query, the position in `table` that `pandas.merge_asof` would match, or -1.

    Queries need no order. `tolerance` is inclusive, and for times it is a timedelta. With groups,
    which are integers of any size in any order, a query meets only the rows of its own group, and
    the table need only be sorted within each. The groups of a `SortedIndex` are its tables.

    >>> lw.asof([1, 4, 9], [0, 5, 8], direction="nearest", tolerance=1)
    array([0, 1, 2])
    >>> lw.asof([5, 1, 7, 2], [6, 6, 6], table_groups=[70, 3, 70, 3], query_groups=[3, 70, 4])
    array([ 3,  0, -1])
    """
    return _core.asof(
        table,
        queries,
        direction,
        tolerance,
        allow_exact_matches,
        table_groups,
        query_groups,
        out,
        check,
    )


def interp(
    x: ArrayLike,
    xp: ArrayLike | SortedIndex,
    fp: ArrayLike,
    left: float | None = None,
    right: float | None = None,
    *,
    law: Law = "linear",
    extrapolate: bool = False,
    table_ids: ArrayLike | None = None,
    out: Array | None = None,
    check: bool = True,
) -> Array:
    """The values `fp` at the knots `xp`, interpolated at `x` as by `numpy.interp`.

    `fp` has the shape of `xp`, and may have columns after that. Outside the knots the result is
    `left` or `right`, else with `extrapolate` the end interval continued, else the end value. It is
    float32 where `x`, `xp` and `fp` are all floats of at most 32 bits, else float64.

    >>> lw.interp([2, 5], [1, 4], [1, 16])
    array([ 6., 16.])
    >>> lw.interp([2, 5], [1, 4], [1, 16], law="log_log", extrapolate=True).round(9)
    array([ 4., 25.])
    """
    return _core.interp(x, xp, fp, left, right, law, extrapolate, table_ids, out, check)
