import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import INTEGERS, NUMBERS, any_array, edges, exact_bounds, same, sample

import lanewise as lw

SIDES = ["left", "right"]


@given(any_array(), st.data(), st.sampled_from(SIDES))
def test_agrees_with_numpy(on, table, data, side):
    table = np.sort(table)
    queries = data.draw(any_array([table.dtype], 0, 3, 5))
    same(on.searchsorted(table, queries, side), np.searchsorted(table, queries, side))


@pytest.mark.parametrize("key", NUMBERS)
def test_any_two_types_compare_exactly(on, key):
    table = np.sort(edges(key))
    index = on.SortedIndex(table)
    for queries in map(edges, NUMBERS):
        for side in SIDES:
            expected = exact_bounds(table, queries, side)
            same(on.searchsorted(table, queries, side), expected)
            same(on.searchsorted(index, queries, side), expected)
        both = np.stack([table, table])
        same(on.searchsorted(both, queries), np.stack([exact_bounds(table, queries)] * 2))


def test_cases_that_peers_get_wrong(on):
    same(on.searchsorted(np.array([1, 2, 3]), np.array([0.5])), [0])
    table, queries = np.array([1, 3, np.nan, np.nan]), np.array([4, np.inf, np.nan])
    same(on.searchsorted(table, queries), [2, 2, 2])
    same(on.searchsorted(table, queries, "right"), [2, 2, 4])
    same(on.searchsorted(2**62 + np.arange(100, dtype=np.uint64), np.array([2**62 + 25])), [25])
    same(on.searchsorted(np.array([1, 200], np.uint8), np.array([300, -1])), [2, 0])
    unlike_ranges = np.array([[1, 4, 8], [5, 50, 150]])
    same(on.searchsorted(unlike_ranges, np.array([10, 100])), [[3, 3], [1, 2]])


@pytest.mark.parametrize("dtype", ["int32", "float32", "int64", "float64"])
@pytest.mark.parametrize("keys", [3000, 70_001])
def test_enough_queries_to_build_an_index(on, dtype, keys):
    random = np.random.default_rng(keys)
    table = np.sort((random.lognormal(size=keys) * 1e4).astype(dtype))
    queries = np.sort(random.lognormal(size=1_100_003) * 1e4).astype(dtype)[::-1]
    expected = np.searchsorted(table, queries)
    same(on.searchsorted(table, queries), expected)
    same(on.searchsorted(on.SortedIndex(table), queries, index_dtype="int32"), expected, np.int32)


@pytest.mark.parametrize(
    "tables, queries",
    [((4,), (4, 6)), ((4,), (6,)), ((1,), (3, 6)), ((2, 1), (3, 6)), ((2, 3), (5, 1, 3, 2))]
    + [((4,), ()), ((0,), (0, 6)), ((4,), (4, 0)), ((1,), (0, 2))],
)
def test_rows_of_tables_broadcast(on, tables, queries):
    table, sought = np.sort(sample("float32", (*tables, 9))), sample("float32", queries, 1)
    batch = np.broadcast_shapes(tables, queries[:-1])
    expected = np.empty(batch + queries[-1:], np.int64)
    for at in np.ndindex(batch):
        row = np.broadcast_to(table, (*batch, 9))[at]
        expected[at] = np.searchsorted(row, np.broadcast_to(sought, expected.shape)[at])
    starts = 9 * np.arange(table.size // 9).reshape(tables + (1,) * len(queries[-1:]))
    for each in table, on.SortedIndex(table):
        same(on.searchsorted(each, sought), expected)
        same(on.searchsorted(each, sought, global_positions=True), expected + starts)


@pytest.mark.parametrize("integer", INTEGERS)
def test_ragged_tables_by_id_and_by_offsets(on, integer):
    keys, offsets = np.array([99, 1, 5, 9, 2, 4, -7]), np.array([1, 4, 4, 6], integer)
    index = on.SortedIndex(keys, offsets)
    queries, ids = np.array([6, 0, 6, 3, 9]), np.array([0, 0, 1, 2, 2], integer)
    for routing in {"table_ids": ids}, {"query_offsets": np.array([0, 2, 3, 5], integer)}:
        same(on.searchsorted(index, queries, **routing), [2, 0, 0, 1, 2])
        same(on.searchsorted(index, queries, global_positions=True, **routing), [3, 1, 4, 5, 6])
        same(
            on.searchsorted(index, queries, index_dtype=np.int32, **routing), [2, 0, 0, 1, 2], "i4"
        )
    same(on.searchsorted(index, queries, table_ids=2), [2, 0, 2, 1, 2])


def test_a_scalar_gives_a_scalar_as_in_numpy():
    assert type(lw.searchsorted([1, 2, 3], 2.5)) is np.int64


@pytest.mark.parametrize(
    "options, error, message",
    [
        ({"table_ids": np.array([0, 2])}, ValueError, r"table_ids\[1\] is 2"),
        ({"table_ids": np.array([-1, 0])}, ValueError, r"table_ids\[0\] is -1"),
        ({"table_ids": np.array([0.0, 1.0])}, TypeError, "table_ids has dtype float64"),
        ({"table_ids": np.array([0, 1, 1])}, ValueError, r"table_ids \(3,\) do not broadcast"),
        ({"query_offsets": np.array([0, 1, 1])}, ValueError, "offset 2 of query_offsets"),
        ({"query_offsets": np.array([0, 2])}, ValueError, r"query_offsets has shape \(2,\)"),
        ({"query_offsets": [0, 1, 2], "table_ids": [0, 1]}, ValueError, "both given"),
        ({"side": "middle"}, ValueError, "side is 'middle', expected one of 'left', 'right'"),
        ({"index_dtype": np.int16}, TypeError, "index_dtype is int16"),
        ({"global_positions": "no"}, TypeError, "global_positions is 'no'"),
    ],
)
def test_bad_options(on, options, error, message):
    with pytest.raises(error, match="^lanewise.searchsorted: .*" + message):
        on.searchsorted(np.array([[1, 2], [3, 4]]), np.array([1, 2]), **options)


def test_ragged_tables_need_a_route(on):
    with pytest.raises(ValueError, match="many tables"):
        on.searchsorted(on.SortedIndex(np.array([1, 2]), [0, 1, 2]), np.array([1, 2]))
