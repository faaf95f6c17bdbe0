import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import INTEGERS, NUMBERS, edges, plain_asof, same

DIRECTIONS = ["backward", "forward", "nearest"]
OPTIONS = st.fixed_dictionaries(
    {
        "direction": st.sampled_from(DIRECTIONS),
        "tolerance": st.none() | st.integers(0, 6),
        "allow_exact_matches": st.booleans(),
    }
)


def merge_asof(table, queries, table_groups=0, query_groups=0, **options):
    left = pd.DataFrame({"key": queries, "group": query_groups}).sort_values("key")
    right = pd.DataFrame({"key": table, "group": table_groups, "row": np.arange(len(table))})
    right = right.sort_values("key", kind="stable")
    rows = pd.merge_asof(left, right, on="key", by="group", **options)["row"]
    return rows.set_axis(left.index).sort_index().fillna(-1).to_numpy(np.int64)


def keys(dtype):
    return st.lists(st.integers(-15, 15), max_size=30).map(lambda each: np.array(each, dtype))


@given(st.sampled_from(["int32", "int64", "float32", "float64"]), st.data(), OPTIONS)
def test_agrees_with_pandas(on, dtype, data, options):
    table, queries = np.sort(data.draw(keys(dtype))), data.draw(keys(dtype))
    expected = merge_asof(table, queries, **options)
    same(on.asof(table, queries, **options), expected)
    same(on.asof(on.SortedIndex(table), queries, **options), expected)


@given(
    keys("int64"), keys("int64"), st.sampled_from(INTEGERS), st.booleans(), st.randoms(), OPTIONS
)
def test_groups_agree_with_pandas(on, table, queries, dtype, are_small, random, options):
    labels = np.arange(4, dtype=dtype) if are_small else edges(dtype)[[0, 1, -2, -1]]
    table_groups = labels[[random.randrange(3) for _ in table]]
    query_groups = labels[[random.randrange(4) for _ in queries]]
    for label in labels:  # sorted within each group, but not as a whole
        table[table_groups == label] = np.sort(table[table_groups == label])
    groups = {"table_groups": table_groups, "query_groups": query_groups}
    same(
        on.asof(table, queries, **groups, **options),
        merge_asof(table, queries, **groups, **options),
    )


@pytest.mark.parametrize("labels, step", [(3, 1), (20_000, 1), (3, 2**50), (20_000, -(2**40))])
def test_many_grouped_rows(on, labels, step):
    random = np.random.default_rng(labels)
    table, queries = np.sort(random.integers(0, 10**6, 150_000)), random.integers(0, 10**6, 50_000)
    groups = {
        "table_groups": random.integers(0, labels, len(table)) * step,
        "query_groups": random.integers(0, labels + 1, len(queries)) * step,
    }
    same(on.asof(table, queries, **groups), merge_asof(table, queries, **groups))


def test_groups_of_unlike_types_compare_exactly(on):
    table, queries = np.array([1, 1]), np.array([5, 5])
    for other in 7, 2**64 - 1:
        groups = {
            "table_groups": np.array([other, 3], np.uint64),
            "query_groups": np.array([-1, 3]),
        }
        same(on.asof(table, queries, **groups), [-1, 1])


def test_the_groups_of_an_index_are_its_tables(on):
    index = on.SortedIndex(np.array([1, 5, 2, 4]), np.array([0, 2, 4]))
    same(on.asof(index, np.array([4, 4, 1]), query_groups=np.array([0, 1, 1])), [0, 3, -1])
    with pytest.raises(ValueError, match=r"query_groups\[0\] is 2"):
        on.asof(index, np.array([4]), query_groups=np.array([2]))


def test_rows_of_tables(on):
    same(on.asof(np.array([[1, 5], [2, 4]]), np.array([[4, 0], [4, 3]])), [[0, -1], [1, 0]])


@pytest.mark.parametrize("key", NUMBERS)
def test_any_two_types(on, key):
    table = np.sort(edges(key))
    for queries in map(edges, NUMBERS):
        for direction in "backward", "forward":
            expected = plain_asof(table.tolist(), queries.tolist(), direction)
            same(on.asof(table, queries, direction=direction), expected)


@pytest.mark.parametrize(
    "table, queries, options, expected",
    [
        ([1, 4], [5], {"direction": "forward"}, [-1]),
        ([], [5], {"direction": "forward"}, [-1]),
        ([1, 2, 3], [0.5], {}, [-1]),
        ([1, 2, 3], [0.5, 1.1, 4], {"direction": "nearest"}, [0, 0, 2]),
        (
            np.int32([2**31 - 1]),
            np.int32([2**31 - 2]),
            {"direction": "forward", "tolerance": 10},
            [0],
        ),
        (np.int8([-100]), np.int8([100]), {"tolerance": 5}, [-1]),
        ([-(2**63)], [2**63 - 1, 2**63 - 2], {"tolerance": 2**64 - 2}, [-1, 0]),
        ([0], [1], {"tolerance": 10**30}, [0]),
        ([0], [1, 2], {"tolerance": np.float32(1.5)}, [0, -1]),
        ([0, 30], [30], {"tolerance": 10, "allow_exact_matches": False}, [-1]),
        ([1, np.nan], [np.nan, 2], {"direction": "nearest"}, [-1, 0]),
    ],
)
def test_cases_that_peers_get_wrong(on, table, queries, options, expected):
    same(on.asof(np.array(table), np.array(queries), **options), expected)


@pytest.mark.parametrize(
    "direction, exact, inexact",
    [
        ("backward", [-1, 1, 1, 3, 3], [-1, -1, 1, 1, 3]),
        ("forward", [0, 0, 2, 2, -1], [0, 2, 2, -1, -1]),
        ("nearest", [0, 1, 1, 3, 3], [0, 2, 1, 1, 3]),
    ],
)
def test_duplicates(on, direction, exact, inexact):
    table, queries = np.array([1, 1, 3, 3]), np.arange(5)
    same(on.asof(table, queries, direction=direction), exact)
    same(on.asof(table, queries, direction=direction, allow_exact_matches=False), inexact)


@pytest.mark.parametrize(
    "table, options, error, message",
    [
        ([1, 3, 2], {}, ValueError, "not sorted: the key at position 2"),
        ([5, 1, 4], {"table_groups": [8, 2, 8], "query_groups": 2}, ValueError, "row 2 .* row 0"),
        ([1, 2], {"table_groups": [0, 0]}, ValueError, "only one of table_groups and query_groups"),
        ([1, 2], {"table_groups": [0], "query_groups": 0}, ValueError, "table_groups has shape"),
        (
            [1, 2],
            {"table_groups": [0.5, 1], "query_groups": 0},
            TypeError,
            "table_groups has dtype",
        ),
        ([1, 2], {"tolerance": -1}, ValueError, "tolerance is negative"),
        ([1, 2], {"tolerance": np.nan}, ValueError, "tolerance is NaN"),
        ([1, 2], {"tolerance": np.timedelta64(1, "ns")}, TypeError, "expected a number"),
        ([1, 2], {"direction": "\udcff"}, ValueError, "direction is"),
        ([1, 2], {"direction": "up"}, ValueError, "direction is 'up'"),
    ],
)
def test_bad_arguments(on, table, options, error, message):
    with pytest.raises(error, match="^lanewise.asof: .*" + message):
        on.asof(np.array(table), np.array([2]), **options)


def test_an_unchecked_unsorted_table_stays_within_itself(on):
    table = np.random.default_rng(0).permutation(1000)
    positions = on.asof(table, np.arange(-5, 1005), check=False)
    assert ((positions >= -1) & (positions < 1000)).all()
